// Expressions as symbols. Integers and addresses become polynomials, so that
// `a[i * n + k]`, `row[k]` and `m(i, k)` can be compared and taken apart.
// Whether a symbol keeps its value is for analysis/Effects.h to say.
#pragma once

#include "amp/model/Program.h"

namespace amp {

struct Term;

/// A polynomial over terms. What is no integer is a sum of one term; an address
/// is its pointer or array plus an offset in elements.
struct Sum {
  using Product = std::vector<Id<Term>>; ///< Sorted.
  std::map<Product, int64_t> Parts;

  Sum() = default;
  Sum(int64_t Number);
  Sum(Id<Term> Symbol) : Parts{{{Symbol}, 1}} {}

  std::optional<int64_t> number() const;
  /// The term that it is, if it is one.
  Id<Term> term() const;
  /// What multiplies the term, in the products that have it.
  Sum coefficientOf(Id<Term> Symbol) const;

  auto operator<=>(const Sum &) const = default;
};

Sum operator+(Sum A, const Sum &B);
Sum operator*(const Sum &A, const Sum &B);
inline Sum operator-(const Sum &A, const Sum &B) { return A + B * -1; }

enum class TermKind : uint8_t {
  Unknown, ///< Equal to no other.
  Variable,
  Counter, ///< Made by a user of the analysis.
  Literal, ///< A real, or the name of a constant: another build may change it.
  This,
  Address, ///< Of what is no element.
  Member,
  Element, ///< What its address points to.
  Data,    ///< The first element's address, of a contiguous container.
  Call,
  Operation, ///< With no operator: a conditional, or a conversion.
};

struct Term {
  TermKind Kind = TermKind::Unknown;
  std::vector<Sum> Operands;
  Id<Decl> Referenced;
  Id<Function> Callee;
  Operator Op = Operator::None;
  std::string Text;
  // These are no part of its identity.
  Type Ty;
  bool IsZero = false; ///< A written number.
  /// Nodes whose text means it wherever their variables are in scope.
  std::vector<Id<Expr>> Spellings;
};

/// What stands for some variables, and for `this`.
struct Bindings {
  std::map<Id<Decl>, Sum> Values;
  std::optional<Sum> This;
  /// Calls of functions that just return an expression stand for that.
  bool Inlines = true;
};

class Terms {
public:
  explicit Terms(const Program &P) : P(P) {}

  /// Of a pure expression.
  Sum valueOf(Id<Expr> Node, const Bindings &Known = {});
  /// The bindings within a call of a function whose body is, but for
  /// assertions and declarations, one statement; and that statement.
  std::optional<std::pair<Bindings, Id<Stmt>>>
  enter(Id<Function> Callee, llvm::ArrayRef<Sum> Arguments);
  std::vector<Sum> argumentsOf(const Expr &Call, const Bindings &Known);

  /// As an assignment to the type would store it.
  Sum converted(Id<Expr> Node, const Type &To, const Bindings &Known);

  /// The type of `ptrdiff_t`.
  static constexpr Type Offset{
      .Kind = TypeKind::Integer, .Bits = 64, .IsSigned = true};

  Id<Term> unknown(const Type &Ty) { return All.add({.Ty = Ty}); }
  Id<Term> counter(std::string Name, const Type &Ty) {
    return All.add(
        {.Kind = TermKind::Counter, .Text = std::move(Name), .Ty = Ty});
  }
  Id<Term> intern(Term New);
  const Term &operator[](Id<Term> Symbol) const { return All[Symbol]; }

  /// Whether it is or holds such a term, however deep.
  bool holds(const Sum &Whole, llvm::function_ref<bool(Id<Term>)> Is) const;
  Sum substitute(const Sum &Whole, const std::map<Id<Term>, Sum> &Values);
  /// The pointer or array in an address; none if it is not just one.
  Id<Term> baseOf(const Sum &Address) const;

  /// Sums are exact. This is set once an expression has been read that would
  /// wrap at 32 bits instead.
  bool MayWrap = false;

private:
  Sum valueOfParts(Id<Expr> Node, const Bindings &Known);
  Sum valueOfCall(const Expr &E, const Bindings &Known);
  Sum elementAt(const Sum &Address, const Type &Ty);
  Sum operation(Operator Op, const Type &Ty, llvm::ArrayRef<Sum> Operands);
  bool isBound(Id<Expr> Node, const Bindings &Known) const;

  const Program &P;
  Table<Term> All;
  std::map<std::tuple<TermKind, std::vector<Sum>, Id<Decl>, Id<Function>,
                      Operator, std::string>,
           Id<Term>>
      Interned;
  /// Of inlined calls.
  unsigned Depth = 0;
};

} // namespace amp
