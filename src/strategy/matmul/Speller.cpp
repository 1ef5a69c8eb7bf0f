#include "Speller.h"
#include "amp/model/Uses.h"

namespace amp::matmul {
namespace {

bool needsParentheses(const Expr &E) {
  return !E.IsParenthesised &&
         (llvm::is_contained({ExprKind::Binary, ExprKind::Conditional,
                              ExprKind::Unary, ExprKind::Cast,
                              ExprKind::Dereference},
                             E.Kind) ||
          E.Op == Operator::Other);
}

const char *symbolOf(Operator Op) {
  switch (Op) {
  case Operator::Add:
    return " + ";
  case Operator::Subtract:
    return " - ";
  case Operator::Multiply:
    return " * ";
  case Operator::Divide:
    return " / ";
  default:
    return nullptr;
  }
}

} // namespace

Code operator+(Code A, const Code &B) {
  for (const Piece &Each : B.Pieces)
    if (auto *Last = std::get_if<std::string>(&A.Pieces.back());
        Last && std::holds_alternative<std::string>(Each))
      *Last += std::get<std::string>(Each);
    else
      A.Pieces.push_back(Each);
  return A;
}

Code join(llvm::ArrayRef<Code> Parts, const std::string &Separator) {
  Code All;
  for (auto [Position, Each] : llvm::enumerate(Parts))
    All = All + (Position ? Separator : "") + Each;
  return All;
}

size_t Speller::widthOf(const Code &Text) const {
  size_t Width = 0;
  for (const Piece &Each : Text.Pieces)
    Width += std::holds_alternative<Span>(Each)
                 ? P.textOf(std::get<Span>(Each)).size()
                 : std::get<std::string>(Each).size();
  return Width;
}

Code Speller::refuse(std::string Reason) {
  Failure = std::move(Reason);
  return {};
}

Code Speller::cast(const std::string &To, const Code &Operand) const {
  return isCxx() ? call(To, Operand) : '(' + To + ')' + Operand;
}

Code Speller::polynomial(const Sum &Value, bool Widens) {
  // Pointers, then what is added, then what is subtracted; numbers last.
  std::vector<std::pair<Sum::Product, int64_t>> Parts(Value.Parts.begin(),
                                                      Value.Parts.end());
  auto Key = [&](const auto &Part) {
    bool IsInteger = Part.first.empty() ||
                     Symbols[Part.first[0]].Ty.Kind == TypeKind::Integer;
    return std::tuple(IsInteger, Part.second < 0, -int(Part.first.size()),
                      Part.first);
  };
  llvm::sort(Parts, [&](auto &A, auto &B) { return Key(A) < Key(B); });
  Code All = Parts.empty() ? "0" : "";
  for (auto [Position, Part] : llvm::enumerate(Parts)) {
    auto &[Factors, Times] = Part;
    std::vector<Code> Written;
    bool IsProduct = Factors.size() + (std::abs(Times) != 1) > 1;
    for (Id<Term> Each : Factors) {
      const Type &Ty = Symbols[Each].Ty;
      bool Casts =
          Widens && Ty.Kind == TypeKind::Integer &&
          (!Ty.IsSigned || (IsProduct && Written.empty() && Ty.Bits < 64));
      Written.push_back(Casts ? cast("ptrdiff_t", term(Each)) : term(Each));
    }
    if (Factors.empty() || std::abs(Times) != 1)
      Written.emplace_back(std::to_string(std::abs(Times)));
    All = All +
          (Times < 0  ? Position ? " - " : "-"
           : Position ? " + "
                      : "") +
          join(Written, " * ");
  }
  return All;
}

Code Speller::operand(const Sum &Value) {
  if (Value.term() || Value.number().value_or(-1) >= 0)
    return polynomial(Value, /*Widens=*/false);
  return "(" + size(Value) + ")";
}

Code Speller::element(const Sum &Address) {
  Id<Term> Base = Symbols.baseOf(Address);
  if (!Base)
    return refuse("an element is not reached by plain indexing");
  Sum Index = Address - Base;
  bool IsPlain = Index.term() || Index.number();
  // A container would warn of a signed index.
  bool IsContainer = Symbols[Base].Kind == TermKind::Data && IsPlain;
  return (IsContainer ? operand(Symbols[Base].Operands[0]) : term(Base)) + "[" +
         polynomial(Index, !IsPlain) + "]";
}

Code Speller::addressOf(Id<Term> Place) {
  const Term &T = Symbols[Place];
  if (T.Kind == TermKind::Element)
    if (Id<Term> Base = Symbols.baseOf(T.Operands[0]);
        Base && Symbols[Base].Kind != TermKind::Element)
      return size(T.Operands[0]);
  return "&" + fromParts(T);
}

Code Speller::member(const Sum &Object, const std::string &Name) {
  Id<Term> Holder = Object.term();
  if (Holder && Symbols[Holder].Kind == TermKind::Element)
    if (Id<Term> Pointer = Symbols[Holder].Operands[0].term();
        Pointer && Symbols[Pointer].Kind != TermKind::Data)
      return term(Pointer) + "->" + Name;
  return operand(Object) + "." + Name;
}

Code Speller::callOf(const Term &T) {
  std::vector<Code> Given;
  for (const Sum &Each : T.Operands)
    Given.push_back(polynomial(Each, /*Widens=*/!T.Callee));
  if (!T.Callee)
    return call(T.Text, Given);
  const Function &F = P.Functions[T.Callee];
  if (T.Operands.size() == F.Parameters.size())
    return call(F.Name, Given);
  std::string Name = lastNameOf(F.Name);
  Code Rest = join(llvm::ArrayRef(Given).drop_front(), ", ");
  if (Name == "operator[]")
    return Given[0] + "[" + Rest + "]";
  return (Name == "operator()" ? Given[0] : member(T.Operands[0], Name)) + "(" +
         Rest + ")";
}

Code Speller::operation(const Term &T) {
  // Sums have lost the casts on which unsigned arithmetic would depend.
  bool IsUnsigned = llvm::any_of(T.Operands, [&](const Sum &Each) {
    return Symbols.holds(Each, [&](Id<Term> Part) {
      return Symbols[Part].Ty.Bits && !Symbols[Part].Ty.IsSigned;
    });
  });
  if (T.Op == Operator::Negate && !IsUnsigned)
    return "(-" + operand(T.Operands[0]) + ")";
  if (T.Op == Operator::None && T.Operands.size() == 1 && T.Ty.isReal())
    return "(" + cast(keywordOf(T.Ty.Real), operand(T.Operands[0])) + ")";
  if (!symbolOf(T.Op) || IsUnsigned)
    return refuse("a bound or a factor cannot be written before the nest");
  return "(" + operand(T.Operands[0]) + symbolOf(T.Op) +
         operand(T.Operands[1]) + ")";
}

Code Speller::variable(Id<Decl> Named) {
  const Decl &D = P.Decls[Named];
  // An accessor's global could be hidden where the nest is.
  if (D.Owner != Owner && llvm::any_of(P.Decls, [&](const Decl &Other) {
        return Other.Owner == Owner && Other.Name == D.Name;
      }))
    return refuse(fmt::format("a local variable hides `{}`", D.Name));
  return D.Name;
}

Code Speller::fromParts(const Term &T) {
  switch (T.Kind) {
  case TermKind::Variable:
    return variable(T.Referenced);
  case TermKind::Counter:
    return T.Text;
  case TermKind::Literal:
    return !T.Spellings.empty() && needsParentheses(P.Exprs[T.Spellings[0]])
               ? '(' + T.Text + ')'
               : T.Text;
  case TermKind::This:
    return "this";
  case TermKind::Address:
    return "(&" + operand(T.Operands[0]) + ")";
  case TermKind::Member:
    return member(T.Operands[0], lastNameOf(P.Decls[T.Referenced].Name));
  case TermKind::Element:
    return T.Ty.Kind == TypeKind::Record && T.Operands[0].term() &&
                   Symbols[T.Operands[0].term()].Kind != TermKind::Data
               ? "(*" + operand(T.Operands[0]) + ")"
               : element(T.Operands[0]);
  case TermKind::Data:
    return member(T.Operands[0], T.Text) + "()";
  case TermKind::Call:
    return callOf(T);
  case TermKind::Operation:
    return operation(T);
  case TermKind::Unknown:
    break;
  }
  return refuse("a bound or a factor cannot be written before the nest");
}

Code Speller::term(Id<Term> Symbol) {
  const Term &T = Symbols[Symbol];
  for (Id<Expr> Node : T.Spellings)
    if (const Expr &E = P.Exprs[Node]; Nest.contains(E.Whole) &&
                                       E.Whole.Copy == Nest.Copy &&
                                       E.Ty.Kind == T.Ty.Kind) {
      // Only a real can have edits in it. Text keeps instances alike.
      bool HoldsReal = false;
      walk(P, Node, [&](Id<Expr> Part) {
        return !(HoldsReal |= P.Exprs[Part].Ty.isReal());
      });
      Code Quoted =
          HoldsReal ? Code(E.Whole) : Code(std::string(P.textOf(E.Whole)));
      return needsParentheses(E) ? "(" + Quoted + ")" : Quoted;
    }
  return fromParts(T);
}

} // namespace amp::matmul
