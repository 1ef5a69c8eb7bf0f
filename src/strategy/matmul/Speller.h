// Writes terms as source, for the place where a nest begins. It quotes the
// user's own text wherever it can, so that their macros and names stay.
#pragma once

#include "amp/analysis/Terms.h"

namespace amp::matmul {

struct Code {
  std::vector<Piece> Pieces;

  Code(std::string Text = "") : Pieces{std::move(Text)} {}
  Code(const char *Text) : Code(std::string(Text)) {}
  Code(Span Quoted) : Pieces{Quoted} {}

  bool operator==(const Code &) const = default;
};

Code operator+(Code A, const Code &B);
Code join(llvm::ArrayRef<Code> Parts, const std::string &Separator);
inline Code call(const std::string &Name, llvm::ArrayRef<Code> Arguments) {
  return Name + '(' + join(Arguments, ", ") + ")";
}

class Speller {
public:
  Speller(const Program &P, const Terms &Symbols, Span Nest, Id<Function> Owner)
      : P(P), Symbols(Symbols), Nest(Nest), Owner(Owner) {}

  /// So that any operator may stand beside it.
  Code operand(const Sum &Value);
  /// An integer that is worked out in `ptrdiff_t`, so that it cannot wrap.
  Code size(const Sum &Value) { return polynomial(Value, /*Widens=*/true); }
  Code addressOf(Id<Term> Place);
  Code cast(const std::string &To, const Code &Operand) const;
  /// What a call takes as its object, before the `.` or the brackets.
  Code term(Id<Term> Symbol);

  bool isCxx() const { return !P.Files[Nest.File].IsReadAsC; }
  size_t widthOf(const Code &Text) const;

  /// Why something could not be written, if it could not.
  std::string Failure;

private:
  Code polynomial(const Sum &Value, bool Widens);
  Code fromParts(const Term &T);
  Code member(const Sum &Object, const std::string &Name);
  Code element(const Sum &Address);
  Code callOf(const Term &T);
  Code operation(const Term &T);
  Code variable(Id<Decl> Named);
  Code refuse(std::string Reason);

  const Program &P;
  const Terms &Symbols;
  Span Nest;
  Id<Function> Owner;
};

} // namespace amp::matmul
