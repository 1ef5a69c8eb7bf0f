// What a plan says of fixed point: a format for each group, and for each
// operation what the profile saw. The code follows from these alone.
#pragma once

#include "amp/analysis/Groups.h"
#include "amp/strategy/fixed/Fixed.h"

namespace amp::fixed {

/// A real x is held as the integer x * 2^Frac.
struct QFormat {
  int Word = 32;
  int Frac = 0;
  /// Every store keeps that integer below 2^Bits in magnitude. The bits above
  /// are room for sums.
  int Bits = 30;

  /// `q3_28`; an `m` stands for a minus.
  std::string name() const;
  static std::optional<QFormat> named(llvm::StringRef Name);

  auto operator<=>(const QFormat &) const = default;
};

/// Magnitudes beyond 2 to this power, or its inverse, stay in float.
constexpr int MostExponent = 40;
/// Conversions to and from float take at most this many fractional bits, or as
/// few.
constexpr int MostFrac = 90;
/// Asks for every bit that 32-bit words can give.
constexpr int AllBits = 31;

/// The least e with `Size` <= 2^e, within the exponents that we handle.
int exponentOf(double Size);

/// About a node's values.
struct Fact {
  /// Powers of two around the magnitudes other than zero; 0 if unknown.
  double Most = 0, Least = 0;
  /// Of an operation in fixed point: the bits that its largest result keeps.
  /// 0 for one that stays in float, and for a read.
  int Significant = 0;
  /// 16 if products are to be of halves.
  int Word = 32;

  // No plan holds these, so the code does not depend on them.
  double Count = 0;
  /// `Most` and `Least`, before they were rounded.
  double Largest = 0, Smallest = 0;
  bool MayBeZero = true;

  /// Takes in the magnitudes of another node.
  void widenTo(const Fact &Other);
};

struct LoopFact {
  /// The most trips that it can make; 0 if that is unknown.
  int64_t Trips = 0;
  int Unroll = 0;
  /// It is the outermost of a matrix product.
  bool IsTiled = false;
};

struct Allocation {
  std::map<Id<Group>, QFormat> Stored;
  std::map<Id<Expr>, Fact> Facts;
  /// By the block that stands for the whole loop.
  std::map<Id<Stmt>, LoopFact> Loops;
  /// Functions that keep their float code to fall back on, each with the
  /// relative error that its results may have.
  std::map<Id<Function>, double> Regions;

  Fact factOf(Id<Expr> Node) const {
    auto Known = Facts.find(Node);
    return Known == Facts.end() ? Fact() : Known->second;
  }
};

Choices choicesFor(const Program &P, const Groups &Tied,
                   const Allocation &Made);

/// What has to be added to the first choices for the second to hold instead.
Choices overriding(const Choices &First, const Choices &Second);

/// Leaves out what earlier passes have removed or split.
Expected<Allocation> allocationOf(const Program &P, const Groups &Tied,
                                  const Choices &Chosen);

} // namespace amp::fixed
