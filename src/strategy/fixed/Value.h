// Fixed-point code as trees of integer operations. Each node has a proved bound
// on its integer. The builders keep every bound within its word, by a shift
// where that loses nothing of use and by a guard where it would, so no tree can
// overflow.
#pragma once

#include "Allocation.h"

namespace amp::fixed {

enum class Kind : uint8_t {
  // Leaves. `Source` is their text.
  Read,      ///< Of the group `Held`.
  Temporary, ///< The variable `Name`.
  Constant,  ///< `Number`.
  Integer,
  Enter,  ///< From float or double. With a part, `Source` is a `+=` or the like
          ///< on that.
  Native, ///< A condition that stays as it is.

  Shift,  ///< By `Amount`, to the left if that is positive.
  Narrow, ///< To 32 bits, which is proved to lose nothing.
  Sum,
  Product,
  HighProduct,
  WideProduct,
  /// Its dividend is scaled by 2^`Amount`. If `Number` is not 0, its divisor is
  /// likely to be a little below 2^`Number`.
  Quotient,
  Call, ///< Of the function that is `Name` in libm.
  Select,

  Fit,   ///< The guard that it is below 2^`Amount`.
  Clear, ///< The guard that it is `Number` steps or more from zero.

  Store, ///< Its parts are the place and the value.
  Give,  ///< To what an initialiser, an argument or a `return` sets.
  Scan,  ///< A call of scanf, with a `Give` for each of its fixed targets.
  Compare,
  Leave, ///< To float or double.
  Truncate,
};

struct Value {
  Kind Is = Kind::Read;
  /// A product with a power of two changes this, and nothing else.
  int Frac = 0;
  /// What `Frac` was when it was built.
  int OwnFrac = 0;
  /// The proved bound on the magnitude of the integer.
  double Most = 0;
  /// What the profile leads us to expect of the magnitude of the real.
  double Seen = 0, Least = 0;
  /// Those are powers of two. Times these, they are the magnitudes of the runs,
  /// which only error bounds use.
  double OfSeen = 1, OfLeast = 1;
  /// In steps, the round-off of the float operations that it stands for.
  double FloatError = 0;

  int Amount = 0;
  double Number = 0;
  Id<Expr> Source;
  Id<Group> Held;
  std::string Name;
  std::vector<Value> Parts;

  bool IsWide = false;
  /// As a part of a sum.
  bool IsNegated = false;
  /// In the loop that it stands in.
  bool IsInvariant = false;
  bool MayBeZero = true;
  bool Rounds = false;
  /// A constant that another build could define otherwise, and so is guarded.
  bool IsNamed = false;
  /// A constant whose guard has to be a constant expression too.
  bool IsInitialiser = false;
  /// A constant that is one over its text.
  bool IsReciprocal = false;

  double bound() const;
  double largest() const { return Seen * OfSeen; }
  /// Takes the magnitudes from the profile, if it has them.
  void expect(const Fact &Known, double Otherwise);
};

void forEachPart(const Value &Whole,
                 llvm::function_ref<void(const Value &)> Visit);

/// The least n with `Most` < 2^n.
int bitsOf(double Most);

/// What the user of a value can make use of.
struct Want {
  int Frac = 1000;
  /// It will shift the value to just that.
  bool IsExact = false;
};

/// The fractional bits that leave such a magnitude its headroom in 30 bits.
int fracFor(double Seen);

Value over(Kind Is, std::vector<Value> Parts);
template <typename... Values> Value over(Kind Is, Value First, Values... More) {
  std::vector<Value> Parts;
  Parts.push_back(std::move(First));
  (Parts.push_back(std::move(More)), ...);
  return over(Is, std::move(Parts));
}

Value constant(double Number, Id<Expr> Source, bool IsNamed);
/// Without a guard: the caller knows that it fits.
Value shifted(Value V, int Frac);
/// With a guard, unless the bound makes that needless. Gives 32 bits.
Value fitted(Value V, int Bits);
/// Brings a 64-bit value to 32 bits, and leaves others as they are.
Value narrowed(Value V, Want Wanted, const Fact &Known);
Value stored(Value V, const QFormat &Into, bool Rounds = false);
/// In the finest format that holds each of them.
void align(llvm::MutableArrayRef<Value> Values);

// `Known` is about the result. Operands have 32 bits, but for those of a sum.
Value negated(Value V);
Value sum(std::vector<Value> Parts, Want Wanted, const Fact &Known);
Value product(Value A, Value B, Want Wanted, const Fact &Known);
Value quotient(Value A, Value B, Want Wanted, const Fact &Known);
/// Of `sqrt`, `sin`, `cos`, `exp`, `log`, `fabs`, `fmin` or `fmax`.
Value called(std::string Function, std::vector<Value> Arguments, Want Wanted,
             const Fact &Known);

} // namespace amp::fixed
