// Finds the cheapest operators that compute an expression, bottom-up.
#pragma once

#include "Sites.h"
#include "amp/strategy/operators/Library.h"

namespace amp::operators {

/// One operator in one format.
struct Use {
  Op Which = Op::Add;
  Format Real = Format::None;

  const Binary &binary() const {
    return Real == Format::Float ? Binary32 : Binary64;
  }
  auto operator<=>(const Use &) const = default;
};

/// An operand of the source, or else a number.
struct Argument {
  Id<Expr> Node;
  Span Text;
  std::optional<Use> Conversion;
  bool IsNegated = false;
  /// It stands as `1 / x`.
  bool IsInverted = false;
  int Number = 0;
};

struct Cover {
  enum Shape : uint8_t {
    Value,   ///< `f(x, y)`
    Store,   ///< `x = f(x, y)`
    Update,  ///< `f_to(&x, y)`
    Renamed, ///< Only a call's name changes.
  };

  Use Does;
  llvm::SmallVector<Argument, 4> Arguments;
  /// The products that it takes in.
  llvm::SmallVector<Id<Expr>, 2> Fused;
  Shape As = Value;
  Site At;
  /// For a store: back to the type of its place.
  std::optional<Use> Back;
  /// In C++, a comparison's type may pick an overload.
  bool GivesBool = false;
  /// In instructions, with all below it.
  unsigned Cost = 0;
};

/// How far selection may go for a text. It goes less far until all the nodes
/// that share the text agree.
enum class Freedom : uint8_t { Full, Plain, None };

struct Limits {
  /// Whether a function's results may change in their last bits.
  std::function<bool(Id<Function>)> MayRoundOtherwise;
  std::map<Span, Freedom> ByKey;
};

class Covers {
public:
  Covers(const Sites &Code, const Limits &Allowed)
      : Code(Code), P(Code.P), Allowed(Allowed) {}

  /// None if it needs no operator, or can have none.
  const std::optional<Cover> &of(Id<Expr> Node);
  /// The operator that converts its value for a context that stays as it is.
  std::optional<Use> conversionOf(Id<Expr> Node);

  /// A sum or a difference as it is written, or a sine or a cosine, for a pair.
  std::optional<Cover> plainCoverOf(Id<Expr> Node);
  unsigned costOf(const Argument &Given);

  /// The operations that stay with the compiler's library, and why.
  std::map<Id<Expr>, std::string> Left;

private:
  std::optional<Cover> find(Id<Expr> Node);
  std::optional<Cover> plain(Id<Expr> Node, const Site &At);
  std::optional<Cover> ofCall(Id<Expr> Node);
  std::optional<Cover> ofCast(Id<Expr> Node);
  void addScalings(const Cover &Plain, std::vector<Cover> &Into);
  void addSums(Id<Expr> Node, const Cover &Plain, std::vector<Cover> &Into);
  std::optional<Cover> productIn(const Argument &Term, Format Real);
  bool shapeStore(Id<Expr> Node, Cover &Made);

  Freedom freedomOf(Id<Expr> Node) const;
  Format formatOf(Id<Expr> Node) const;
  Type deliveredBy(Id<Expr> Node);
  Argument argument(Id<Expr> Node, const Span &Text, Format Real);
  std::optional<Use> conversion(const Type &From, const Type &To) const;
  std::optional<double> numberIn(const Argument &Given, Format Real) const;
  bool isSpelledOut(const Argument &Given) const;
  bool areSame(const Argument &A, const Argument &B) const;
  bool isNonNegative(const Argument &Given) const;
  bool isOrderFree(const Cover &Made) const;
  void price(Cover &Made);

  const Sites &Code;
  const Program &P;
  const Limits &Allowed;
  std::map<Id<Expr>, std::optional<Cover>> Best;
};

} // namespace amp::operators
