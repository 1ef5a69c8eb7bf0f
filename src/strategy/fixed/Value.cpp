#include "Value.h"

#include <cmath>

namespace amp::fixed {
namespace {

constexpr double WordEnd = 0x1p31, WideEnd = 0x1.fp62;
/// What a function gives when it has no result.
constexpr double Huge = WordEnd - 1;
/// Bits by which a value within an expression may outgrow what was seen.
constexpr int Headroom = 2;
/// A guard within an expression is never tighter than this, since a value that
/// was all round-off in the profile says nothing about other runs.
constexpr int TightestGuard = 26;
/// What `amp_qdiv_near` keeps, less some to spare.
constexpr int BitsOfReciprocals = 21;

/// How far it can go to the left.
int roomOf(const Value &V) {
  return std::max(0, (V.IsNamed ? 30 : 31) - bitsOf(V.Most));
}

bool isFree(const Value &V) { return V.Is == Kind::Constant || V.IsInvariant; }

/// As `expect`, for the result of one float operation.
void expectResult(Value &V, const Fact &Known, double Otherwise) {
  V.expect(Known, Otherwise);
  V.FloatError += std::ldexp(V.largest(), V.Frac - 24);
}

Value nearSeen(Value V) {
  int Bits = exponentOf(V.Seen) + Headroom + V.Frac;
  return fitted(std::move(V), std::clamp(Bits, TightestGuard, 30));
}

/// The format of a result that a function can give in any.
int fracOfResult(Want Wanted, double Seen) {
  return std::min(Wanted.Frac, fracFor(Seen) + (Wanted.IsExact ? 1 : -1));
}

double mostAt(llvm::ArrayRef<Value> Parts, int Frac) {
  double Most = 0;
  for (const Value &Each : Parts)
    Most += Each.Frac == Frac ? Each.Most
            : Each.Is == Kind::Constant
                ? shifted(Each, Frac).Most
                : std::ceil(std::ldexp(Each.Most, Frac - Each.Frac));
  return Most;
}

/// A constant takes the format of the others. But integers are exact in theirs,
/// however coarse it is, and then it needs all its own bits.
int finestOf(llvm::ArrayRef<Value> Parts) {
  int Finest = INT_MIN;
  bool AreExact = true;
  for (const Value &Each : Parts)
    if (Each.Is != Kind::Constant) {
      Finest = std::max(Finest, Each.Frac);
      forEachPart(Each, [&](const Value &V) {
        AreExact &=
            !V.Parts.empty() || V.Is == Kind::Integer || V.Is == Kind::Constant;
      });
    }
  for (const Value &Each : Parts)
    if (Each.Is == Kind::Constant && AreExact) {
      int Frac = Each.Frac;
      while (!Each.IsNamed && Frac > 0 &&
             std::fmod(std::ldexp(Each.Seen, Frac), 2) == 0)
        --Frac;
      Finest = std::max(Finest, Frac);
    }
  return Finest;
}

/// Changes a part of a sum, and keeps its sign.
template <typename Change> void update(Value &Part, Change Changed) {
  bool IsNegated = std::exchange(Part.IsNegated, false);
  Part = Changed(std::move(Part));
  Part.IsNegated = IsNegated;
}

Value plainSum(std::vector<Value> Parts, int Frac) {
  double Seen = 0;
  for (Value &Each : Parts) {
    update(Each, [&](Value V) { return shifted(std::move(V), Frac); });
    Seen += Each.Seen;
  }
  if (Parts.size() == 1 && !Parts[0].IsNegated)
    return std::move(Parts[0]);
  Value Made = over(Kind::Sum, std::move(Parts));
  Made.Most = mostAt(Made.Parts, Frac);
  Made.Seen = Seen;
  return Made;
}

/// Adds the 64-bit parts of each format before any of them is rounded.
void gatherWide(std::vector<Value> &Parts) {
  std::map<int, std::vector<Value>> ByFrac;
  std::vector<Value> Others;
  for (Value &Each : Parts)
    if (Each.IsWide &&
        mostAt(ByFrac[Each.Frac], Each.Frac) + Each.Most < WideEnd)
      ByFrac[Each.Frac].push_back(std::move(Each));
    else
      Others.push_back(std::move(Each));
  for (auto &[Frac, Alike] : ByFrac)
    if (!Alike.empty())
      Others.push_back(Alike.size() == 1 ? std::move(Alike[0])
                                         : plainSum(std::move(Alike), Frac));
  Parts = std::move(Others);
}

/// The format, among those that hold the sum and keep enough of it, that takes
/// the fewest shifts.
int fracOfSum(std::vector<Value> &Parts, Want Wanted, const Fact &Known) {
  int Finest = finestOf(Parts);
  auto RoomFor = [&] {
    int Frac = std::max(Finest, Wanted.IsExact ? Wanted.Frac : Finest);
    while (mostAt(Parts, Frac) >= WordEnd)
      --Frac;
    return Frac;
  };
  int Enough = std::min(Wanted.Frac, Finest);
  if (Known.Most > 0)
    Enough = std::min(Enough, Known.Significant + 6 - exponentOf(Known.Most));
  if (RoomFor() + 3 < Enough)
    for (Value &Each : Parts)
      if (Each.Is != Kind::Constant)
        update(Each, nearSeen);
  int Room = RoomFor(), Best = Room;
  auto ShiftsFor = [&](int Frac) {
    return (Wanted.IsExact && Frac != Wanted.Frac) +
           llvm::count_if(Parts, [&](const Value &Each) {
             return !isFree(Each) && Each.Frac != Frac;
           });
  };
  for (int Frac = Room; Frac >= std::min(Enough, Room); --Frac)
    if (ShiftsFor(Frac) < ShiftsFor(Best))
      Best = Frac;
  return Best;
}

Value multiplied(Kind Is, Value A, Value B, const Fact &Known) {
  int Dropped = Is == Kind::HighProduct ? 32 : 0;
  int Frac = A.Frac + B.Frac - Dropped;
  double Most = std::ceil(std::ldexp(A.Most * B.Most, -Dropped));
  double Seen = A.Seen * B.Seen;
  Value Made = over(Is, std::move(A), std::move(B));
  Made.Frac = Frac;
  Made.Most = Most;
  Made.IsWide = Is == Kind::WideProduct;
  expectResult(Made, Known, Seen);
  return Made;
}

Value toBits(Value V, int Bits) {
  int Frac = V.Frac - std::max(0, bitsOf(V.Most) - Bits);
  return shifted(std::move(V), Frac);
}

} // namespace

void Value::expect(const Fact &Known, double Otherwise) {
  Seen = Known.Most > 0 ? Known.Most : Otherwise;
  Least = Known.Least;
  OfSeen = Known.Largest > 0 ? Known.Largest / Seen : 1;
  OfLeast = Known.Smallest > 0 ? Known.Smallest / Least : 1;
  MayBeZero = true;
}

double Value::bound() const { return std::ldexp(Most, -Frac); }

void forEachPart(const Value &Whole,
                 llvm::function_ref<void(const Value &)> Visit) {
  Visit(Whole);
  for (const Value &Part : Whole.Parts)
    forEachPart(Part, Visit);
}

int bitsOf(double Most) { return Most < 1 ? 0 : std::ilogb(Most) + 1; }

int fracFor(double Seen) { return 30 - Headroom - exponentOf(Seen); }

Value over(Kind Is, std::vector<Value> Parts) {
  const Value &Like = Parts.back();
  Value Made{Is, Like.Frac, Like.Frac, Like.Most, Like.Seen, Like.Least};
  if (Parts.size() == 1) {
    Made.OfSeen = Like.OfSeen;
    Made.OfLeast = Like.OfLeast;
  }
  Made.IsWide = Like.IsWide;
  Made.MayBeZero = Like.MayBeZero || Parts.size() > 1;
  Made.IsInvariant = llvm::all_of(Parts, isFree) &&
                     llvm::any_of(Parts, std::mem_fn(&Value::IsInvariant));
  Made.Parts = std::move(Parts);
  return Made;
}

Value constant(double Number, Id<Expr> Source, bool IsNamed) {
  Value Made{Kind::Constant};
  Made.Number = Number;
  Made.Seen = Made.Least = std::abs(Number);
  Made.MayBeZero = Number == 0;
  Made.Source = Source;
  Made.IsNamed = IsNamed;
  int Frac = Number == 0 ? 0 : 30 - IsNamed - std::ilogb(Number);
  Made = shifted(std::move(Made), std::min(Frac, 3 * MostExponent));
  return Made.Most < WordEnd ? Made : shifted(Made, Made.Frac - 1);
}

Value shifted(Value V, int Frac) {
  int By = Frac - V.Frac;
  if (V.Is == Kind::Constant) {
    V.Frac = V.OwnFrac = Frac;
    V.Most = std::ceil(std::ldexp(V.Seen, Frac));
    if (V.IsNamed)
      V.Most = std::ldexp(1, bitsOf(V.Most)) - 1;
    return V;
  }
  if (By == 0)
    return V;
  Value Made = over(Kind::Shift, std::move(V));
  Made.Amount = By;
  Made.Frac = Frac;
  Made.Most = std::ceil(std::ldexp(Made.Most, By));
  return Made;
}

Value fitted(Value V, int Bits) {
  Bits = std::max(Bits, 0);
  if (bitsOf(V.Most) <= Bits && !V.IsWide)
    return V;
  if (V.Is != Kind::Fit)
    V = over(bitsOf(V.Most) <= Bits ? Kind::Narrow : Kind::Fit, std::move(V));
  V.Amount = Bits;
  V.Most = std::min(V.Most, std::ldexp(1, Bits) - 1);
  V.IsWide = false;
  return V;
}

Value narrowed(Value V, Want Wanted, const Fact &Known) {
  if (!V.IsWide)
    return V;
  int Finest = std::min(Wanted.Frac, V.Frac);
  int Proved = std::min(Finest, V.Frac + 29 - bitsOf(V.Most));
  bool IsEnough =
      Proved >= std::min(Finest, Known.Significant + 4 - exponentOf(V.Seen));
  int Frac =
      IsEnough ? Proved : std::max(Proved, std::min(Finest, fracFor(V.Seen)));
  V = shifted(std::move(V), Frac);
  V.Rounds = V.Is == Kind::Shift && Known.Significant == AllBits;
  return Frac == Proved ? fitted(std::move(V), 30) : nearSeen(std::move(V));
}

Value stored(Value V, const QFormat &Into, bool Rounds) {
  if (V.Is == Kind::Select && V.Frac == V.OwnFrac) {
    // An arm that is in range then needs no guard.
    for (Value &Arm : llvm::drop_begin(V.Parts))
      Arm = stored(std::move(Arm), Into, Rounds);
    V.Frac = V.OwnFrac = Into.Frac;
    V.Most = std::max(V.Parts[1].Most, V.Parts[2].Most);
    return V;
  }
  int By = Into.Frac - V.Frac;
  // The guard of the store takes the place of the value's own.
  if (V.Is == Kind::Fit && By >= 0 && V.Frac == V.Parts[0].Frac) {
    V = Value(std::move(V.Parts[0]));
    if (V.Is == Kind::Enter)
      V.Frac = V.OwnFrac = Into.Frac;
    By = Into.Frac - V.Frac;
  }
  if (By > 0 && V.Is != Kind::Constant)
    return shifted(fitted(std::move(V), Into.Bits - By), Into.Frac);
  V = shifted(std::move(V), Into.Frac);
  V.Rounds |= Rounds && By < 0 && V.IsWide;
  // Another build may make it as large as its place allows.
  if (V.Is == Kind::Constant && V.IsNamed)
    V.Most = std::max(V.Most, std::ldexp(1, Into.Bits) - 1);
  return fitted(std::move(V), Into.Bits);
}

void align(llvm::MutableArrayRef<Value> Values) {
  int Frac = finestOf(Values);
  for (const Value &Each : Values)
    while (mostAt(Each, Frac) >= (Each.IsNamed ? WordEnd / 2 : WordEnd))
      --Frac;
  for (Value &Each : Values)
    Each = shifted(std::move(Each), Frac);
}

Value negated(Value V) {
  V.IsNegated = true;
  return over(Kind::Sum, std::move(V));
}

Value sum(std::vector<Value> Parts, Want Wanted, const Fact &Known) {
  double Seen = 0, Largest = 0, Additions = Parts.size() - 1;
  for (const Value &Each : Parts) {
    Seen += Each.Seen;
    Largest += Each.largest();
  }
  gatherWide(Parts);
  int Frac = Parts[0].Frac;
  if (Parts.size() > 1 || !Parts[0].IsWide) {
    for (Value &Each : Parts)
      update(Each,
             [&](Value V) { return narrowed(std::move(V), Wanted, Known); });
    Frac = fracOfSum(Parts, Wanted, Known);
  }
  Value Made = plainSum(std::move(Parts), Frac);
  if (Additions > 0)
    Made.expect(Known, Seen);
  Made.FloatError += Additions * std::ldexp(Largest, Frac - 24);
  return Made;
}

Value product(Value A, Value B, Want Wanted, const Fact &Known) {
  if (A.Is == Kind::Constant || (A.IsInvariant && !isFree(B)))
    std::swap(A, B);
  if (B.Is == Kind::Constant && !B.IsNamed && A.Is != Kind::Constant) {
    if (int Exponent = 0; std::frexp(B.Seen, &Exponent) == 0.5) {
      A.Frac -= Exponent - 1;
      A.Seen *= B.Seen;
      A.Least *= B.Seen;
      return B.Number < 0 ? negated(std::move(A)) : A;
    }
    if (B.Seen == std::floor(B.Seen) && B.Seen * A.Most < WordEnd)
      B = shifted(std::move(B), 0);
  }
  if (Known.Word == 16 && A.Most * B.Most >= WordEnd) {
    A = toBits(std::move(A), std::max(15, 30 - bitsOf(B.Most)));
    B = toBits(std::move(B), 30 - bitsOf(A.Most));
  }
  if (A.Most * B.Most < WordEnd)
    return multiplied(Kind::Product, std::move(A), std::move(B), Known);

  // The high word is one instruction, but has few bits unless the operands
  // fill their words. Moving a constant or an invariant costs nothing.
  double Seen = Known.Most > 0 ? Known.Most : A.Seen * B.Seen;
  int Enough = std::min(Wanted.Frac, Known.Significant - exponentOf(Seen));
  auto High = [&] { return A.Frac + B.Frac - 32; };
  if (High() + roomOf(A) + roomOf(B) < Enough)
    return multiplied(Kind::WideProduct, std::move(A), std::move(B), Known);
  auto Move = [&](Value &Moved) {
    int By = roomOf(Moved);
    if (Wanted.IsExact)
      By = std::min(By, Wanted.Frac - High());
    int Frac = Moved.Frac + By;
    Moved = shifted(std::move(Moved), Frac);
  };
  if (isFree(B))
    Move(B);
  for (Value *Each : {&A, &B})
    if (High() < Enough)
      Move(*Each);
  return multiplied(Kind::HighProduct, std::move(A), std::move(B), Known);
}

Value quotient(Value A, Value B, Want Wanted, const Fact &Known) {
  if (B.Is == Kind::Constant && B.Number != 0) {
    Value Inverse = constant(1 / B.Number, B.Source, B.IsNamed);
    Inverse.IsReciprocal = true;
    return product(std::move(A), std::move(Inverse), Wanted, Known);
  }
  double Seen = Known.Most > 0 ? Known.Most : A.Seen / B.Seen;
  // Even unscaled, the quotient by a small integer can leave no headroom.
  if (int Finest = fracOfResult({.IsExact = Wanted.IsExact}, Seen) + B.Frac;
      A.Frac > Finest)
    A = shifted(std::move(A), Finest);
  int Unscaled = A.Frac - B.Frac;
  int Amount = std::clamp(fracOfResult(Wanted, Seen) - Unscaled, 0, 62);
  // A divisor that keeps its size needs no search for its leading bit.
  int Top = std::min(exponentOf(B.Seen) + 1 + B.Frac, 31);
  bool IsSteady = B.Seen <= 32 * B.Least &&
                  Known.Significant <= BitsOfReciprocals && Top > 8 &&
                  Amount <= Top + 24;
  // From there down, the quotient is the high word of a product.
  if (IsSteady &&
      exponentOf(Seen) + Unscaled + Top - 8 >= Known.Significant + 2)
    Amount = std::min(Amount, Top - 8);
  Value Made = over(Kind::Quotient, std::move(A), std::move(B));
  Made.Amount = Amount;
  Made.Number = IsSteady ? Top : 0;
  Made.Frac = Unscaled + Made.Amount;
  Made.Most = Huge;
  expectResult(Made, Known, Seen);
  return nearSeen(std::move(Made));
}

Value called(std::string Function, std::vector<Value> Arguments, Want Wanted,
             const Fact &Known) {
  bool IsSine = Function == "sin" || Function == "cos";
  bool IsExact = Function.starts_with('f');
  Value &X = Arguments[0];
  if (IsExact) {
    align(Arguments);
  } else if (IsSine || Function == "exp") {
    QFormat Taken{32, std::clamp(X.Frac, 2, 61)};
    if (Taken.Frac != X.Frac)
      X = stored(std::move(X), Taken);
  }
  double Most = std::max(X.Most, Arguments.back().Most);
  double Seen = std::max(X.Seen, Arguments.back().Seen);
  int From = X.Frac;
  Value Made = over(Kind::Call, std::move(Arguments));
  Made.Name = std::move(Function);
  Made.Most = Most;
  Made.expect(Known, Seen);
  if (IsExact)
    return Made;

  Made.Frac = fracOfResult(Wanted, Made.Seen);
  Made.Most = Huge;
  if (IsSine) {
    Made.Frac = 30;
    Made.Most = 0x1p30 + 32;
  } else if (Made.Name == "sqrt") {
    Made.Amount = std::clamp(2 * Made.Frac - From, 1, 30);
    Made.Amount -= (Made.Amount + From) & 1;
    Made.Frac = (From + Made.Amount) / 2;
  } else if (Made.Name == "log") {
    Made.Frac = std::clamp(Made.Frac, 0, 30);
  }
  Made.OwnFrac = Made.Frac;
  // libm is good to about a unit in the last place.
  Made.FloatError = std::ldexp(Made.largest(), Made.Frac - 23);
  return IsSine ? Made : nearSeen(std::move(Made));
}

} // namespace amp::fixed
