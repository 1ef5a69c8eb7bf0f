// The text around a loop that runs in blocks. The loop itself stays, and runs
// the trips that the blocks leave.
//
//   {
//     i = 0;
//     if (n - i >= AMP_LANES && tests) {
//       before
//       for (; n - i >= AMP_LANES; i += AMP_LANES) {
//         block
//       }
//       after
//     }
//     for (; i < n; i++) body
//   }
#pragma once

#include "Heads.h"
#include "Overlap.h"

namespace amp::math {

constexpr unsigned Lanes = 16;

/// Lines of C. One that holds the loop's body has that body's indentation.
using Lines = std::vector<std::string>;

struct Blocks : Guard {
  Lines Before, Block, After;
  /// A block can `break`. The loop then runs that block's trips.
  bool Breaks = false;
};

class Frame : public Head {
public:
  Frame(const Program &P, Head Parts);

  std::vector<Rewrite> around(const Blocks &Fast) const;
  /// Goes before a statement.
  std::string eachLane() const {
    return fmt::format("AMP_EACH_LANE({})", Counter);
  }
  std::string eachCheckedLane(std::string_view Misses) const {
    return fmt::format("AMP_EACH_CHECKED_LANE({}, {})", Counter, Misses);
  }
  /// One level further in.
  std::string nested(const std::string &Line) const {
    return Tab + shifted(Line, 1);
  }

private:
  std::string shifted(const std::string &Text, unsigned Levels) const;

  const Program &P;
  std::string Indent, Tab;
};

/// `amp_x_role`, for a mention of `x` or `x[i]`; none that is taken.
std::string nameAfter(const Program &P, Id<Expr> Mention, std::string_view Role,
                      std::set<std::string> &Taken);

} // namespace amp::math
