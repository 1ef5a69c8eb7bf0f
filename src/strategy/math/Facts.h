// What the profile and the build say of the code that could change.
#pragma once

#include "Calls.h"
#include "amp/strategy/Strategy.h"
#include "amp/strategy/math/Functions.h"

namespace amp::math {

struct BuildFacts {
  /// Why nothing can be changed there, if so.
  std::string Obstacle;
  /// gcc at -O2, which vectorises only what needs no test and leaves no rest.
  bool IsTimid = false;
  /// gcc, for any x86-64.
  bool IsBaseline = false;
};

class Facts {
public:
  Facts(const Code &C, const Evidence &Known);

  const SiteProfile *siteOf(Id<Expr> Node) const {
    return Known.Seen.find(C.P.Exprs[Node].Site, C.P.Exprs[Node].Computed);
  }
  double workOf(llvm::ArrayRef<Id<Expr>> Nodes) const;
  /// How many trips it makes at a time, if anything shows that.
  std::optional<double> tripsOf(Id<Stmt> Loop) const;
  BuildFacts buildOf(Id<Function> Within) const;
  /// Whether a patch can call libm, as `fma` may, without a change to the
  /// build.
  bool linksLibm() const;
  /// For a call's arguments, with room to spare; or why it must stay libm's.
  Expected<FunctionRequest> requestFor(const MathCall &Call) const;

private:
  /// How often the busiest operation ran that is in no further loop.
  double countIn(Id<Stmt> Node) const;

  const Code &C;
  const Evidence &Known;
  std::map<SiteId, unsigned> Instances;
  /// The first place that does so, if any.
  Span ReadsErrno, UsesEnvironment;
};

} // namespace amp::math
