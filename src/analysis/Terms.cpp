#include "amp/analysis/Terms.h"
#include "amp/analysis/Effects.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <llvm/Support/SaveAndRestore.h>

using llvm::StringRef;

namespace amp {
namespace {

/// Keeps the coefficients of any index that people write from overflowing.
constexpr double LargestNumber = 1 << 20;
constexpr unsigned DeepestCall = 6;
constexpr size_t LongestProduct = 64;

bool isContiguous(StringRef Member) {
  return llvm::is_contained(
      {"std::vector", "std::array", "std::span", "std::unique_ptr"},
      Member.rsplit("::").first);
}

bool isName(StringRef Text) {
  return !Text.empty() && !llvm::isDigit(Text.front()) &&
         llvm::all_of(Text, [](char C) {
           return llvm::isAlnum(C) || C == '_' || C == ':';
         });
}

void flatten(const Program &P, Id<Stmt> Node, std::vector<Id<Stmt>> &Into) {
  const Stmt &S = P.Stmts[Node];
  if (S.Kind == StmtKind::Block)
    for (Id<Stmt> Child : S.Children)
      flatten(P, Child, Into);
  else if (!isAssertion(P, S))
    Into.push_back(Node);
}

} // namespace

Sum::Sum(int64_t Number) {
  if (Number)
    Parts[{}] = Number;
}

std::optional<int64_t> Sum::number() const {
  if (Parts.empty())
    return 0;
  return Parts.rbegin()->first.empty() ? std::optional(Parts.begin()->second)
                                       : std::nullopt;
}

Id<Term> Sum::term() const {
  return Parts.size() == 1 && Parts.begin()->first.size() == 1 &&
                 Parts.begin()->second == 1
             ? Parts.begin()->first[0]
             : Id<Term>();
}

Sum Sum::coefficientOf(Id<Term> Symbol) const {
  Sum Found;
  for (const auto &[Whole, Times] : Parts) {
    Product Factors = Whole;
    if (auto At = llvm::find(Factors, Symbol); At != Factors.end()) {
      Factors.erase(At);
      Found.Parts[Factors] = Times;
    }
  }
  return Found;
}

Sum operator+(Sum A, const Sum &B) {
  for (const auto &[Factors, Times] : B.Parts)
    if ((A.Parts[Factors] += Times) == 0)
      A.Parts.erase(Factors);
  return A;
}

Sum operator*(const Sum &A, const Sum &B) {
  Sum Total;
  for (const auto &[Left, LeftTimes] : A.Parts)
    for (const auto &[Right, RightTimes] : B.Parts) {
      Sum::Product Factors;
      std::ranges::merge(Left, Right, std::back_inserter(Factors));
      Sum One;
      One.Parts[Factors] = LeftTimes * RightTimes;
      Total = std::move(Total) + One;
    }
  return Total;
}

Id<Term> Terms::intern(Term New) {
  Id<Term> &Known = Interned[{New.Kind, New.Operands, New.Referenced,
                              New.Callee, New.Op, New.Text}];
  return Known ? Known : Known = All.add(std::move(New));
}

bool Terms::holds(const Sum &Whole,
                  llvm::function_ref<bool(Id<Term>)> Is) const {
  for (const auto &[Factors, Times] : Whole.Parts)
    for (Id<Term> Each : Factors)
      if (Is(Each) || llvm::any_of(All[Each].Operands, [&](const Sum &Operand) {
            return holds(Operand, Is);
          }))
        return true;
  return false;
}

Sum Terms::substitute(const Sum &Whole, const std::map<Id<Term>, Sum> &Values) {
  Sum Total;
  for (const auto &[Factors, Times] : Whole.Parts) {
    Sum Product = Times;
    for (Id<Term> Each : Factors) {
      Term New = All[Each];
      New.Spellings.clear();
      for (Sum &Operand : New.Operands)
        Operand = substitute(Operand, Values);
      Product = Product * (Values.contains(Each) ? Values.at(Each)
                           : New.Operands == All[Each].Operands
                               ? Each
                               : intern(std::move(New)));
    }
    Total = Total + Product;
  }
  return Total;
}

Id<Term> Terms::baseOf(const Sum &Address) const {
  Id<Term> Base;
  for (const auto &[Factors, Times] : Address.Parts)
    for (Id<Term> Each : Factors)
      if (All[Each].Ty.Kind != TypeKind::Integer &&
          (std::exchange(Base, Each) || Factors.size() > 1 || Times != 1))
        return {};
  return Base;
}

Sum Terms::elementAt(const Sum &Address, const Type &Ty) {
  if (Id<Term> Pointer = Address.term();
      Pointer && All[Pointer].Kind == TermKind::Address)
    return All[Pointer].Operands[0];
  return baseOf(Address)
             ? intern(
                   {.Kind = TermKind::Element, .Operands = {Address}, .Ty = Ty})
             : unknown(Ty);
}

std::vector<Sum> Terms::argumentsOf(const Expr &Call, const Bindings &Known) {
  std::vector<Sum> Given;
  for (Id<Expr> Each : Call.Operands) {
    Sum Value = valueOf(Each, Known);
    // A method's object comes first, be it written with `.` or `->`.
    if (const Type &Ty = P.Exprs[Each].Ty;
        Given.empty() && P.Functions[Call.Callee].Class &&
        P.Exprs[Each].Kind != ExprKind::Bind && Ty.Kind == TypeKind::Pointer)
      Value = elementAt(Value, {.Kind = TypeKind::Record, .Struct = Ty.Struct});
    Given.push_back(std::move(Value));
  }
  return Given;
}

std::optional<std::pair<Bindings, Id<Stmt>>>
Terms::enter(Id<Function> Callee, llvm::ArrayRef<Sum> Arguments) {
  const Function &F = P.Functions[Callee];
  bool HasObject = F.Class && Arguments.size() == F.Parameters.size() + 1;
  if (F.Definitions.size() != 1 || !F.Overriders.empty() ||
      Depth == DeepestCall ||
      Arguments.size() != F.Parameters.size() + HasObject)
    return std::nullopt;
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  Bindings Within;
  if (HasObject)
    Within.This = Arguments.front();
  for (auto [Parameter, Value] :
       llvm::zip(F.Parameters, Arguments.drop_front(HasObject)))
    Within.Values[Parameter] = Value;
  std::vector<Id<Stmt>> Body;
  flatten(P, F.Definitions[0].Body, Body);
  if (Body.empty())
    return std::nullopt;
  for (Id<Stmt> Each : llvm::drop_end(Body)) {
    const Stmt &S = P.Stmts[Each];
    if (S.Kind != StmtKind::Expression ||
        P.Exprs[S.Value].Kind != ExprKind::Bind ||
        P.Decls[P.Exprs[S.Value].Referenced].Kind != DeclKind::Local)
      return std::nullopt;
    Within.Values[P.Exprs[S.Value].Referenced] = valueOf(S.Value, Within);
  }
  return std::pair(std::move(Within), Body.back());
}

Sum Terms::valueOfCall(const Expr &E, const Bindings &Known) {
  const Function &F = P.Functions[E.Callee];
  std::vector<Sum> Given = argumentsOf(E, Known);
  std::string Name = lastNameOf(F.Name);
  if (F.Does == Role::Container && isContiguous(F.Name) &&
      (Name == "operator[]" || Name == "data" || Name == "get")) {
    Sum First =
        intern({.Kind = TermKind::Data,
                .Operands = {Given[0]},
                .Text = F.Name.starts_with("std::unique_ptr") ? "get" : "data",
                .Ty = {TypeKind::Pointer}});
    return Given.size() == 1 ? First : elementAt(First + Given[1], E.Ty);
  }
  Id<Term> Call = intern({.Kind = TermKind::Call,
                          .Operands = Given,
                          .Callee = E.Callee,
                          .Ty = E.Ty});
  auto Entered = Known.Inlines ? enter(E.Callee, Given) : std::nullopt;
  if (!Entered || P.Stmts[Entered->second].Kind != StmtKind::Return ||
      !P.Stmts[Entered->second].Value)
    return Call;
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  Sum Result = valueOf(P.Stmts[Entered->second].Value, Entered->first);
  // A getter's parts may be private, so it stays whole.
  bool Varies = holds(
      Call, [&](Id<Term> Each) { return All[Each].Kind == TermKind::Counter; });
  return Varies || Result.term() ? Result : Call;
}

Sum Terms::operation(Operator Op, const Type &Ty,
                     llvm::ArrayRef<Sum> Operands) {
  return intern(
      {.Kind = TermKind::Operation,
       .Operands = Operands,
       .Op = Op,
       .Text = fmt::format("{} {} {}", Ty.Bits, Ty.IsSigned, int(Ty.Real)),
       .Ty = Ty});
}

Sum Terms::converted(Id<Expr> Node, const Type &To, const Bindings &Known) {
  const Type &From = P.Exprs[Node].Ty;
  bool Keeps = To.Kind == TypeKind::Integer
                   ? From.Kind == TypeKind::Integer &&
                         (To.Bits >= 32 || From.Bits == To.Bits)
                   : To.isReal() == From.isReal();
  MayWrap |= Keeps && To.Bits == 32 && !To.IsSigned;
  return Keeps ? valueOf(Node, Known)
               : operation(Operator::None, To, valueOf(Node, Known));
}

Sum Terms::valueOfParts(Id<Expr> Node, const Bindings &Known) {
  const Expr &E = P.Exprs[Node];
  auto Operand = [&](size_t Position) {
    return valueOf(E.Operands[Position], Known);
  };
  auto Operation = [&] {
    return operation(E.Op, E.Ty,
                     llvm::to_vector_of<Sum>(llvm::map_range(
                         llvm::seq(E.Operands.size()), Operand)));
  };
  bool IsExact = E.Ty.Kind == TypeKind::Pointer || E.Ty.Bits >= 32;
  StringRef Text = E.Whole ? P.textOf(E.Whole) : "";
  StringRef Bare = Text.ltrim("( ").rtrim(") ");
  if (E.Constant == 0 && E.Ty.isReal() && !Text.empty() && !isName(Bare))
    return intern({.Kind = TermKind::Literal,
                   .Text = Text.str(),
                   .Ty = E.Ty,
                   .IsZero = true});
  if ((E.Constant || E.Kind == ExprKind::SizeOf) && isName(Bare))
    return intern({.Kind = TermKind::Literal, .Text = Text.str(), .Ty = E.Ty});

  switch (E.Kind) {
  case ExprKind::Literal:
    if (E.Ty.Kind == TypeKind::Pointer && E.Ty.Struct &&
        (Text.empty() || Text == "this"))
      return Known.This ? intern({.Kind = TermKind::Address,
                                  .Operands = {*Known.This},
                                  .Ty = E.Ty})
                        : intern({.Kind = TermKind::This, .Ty = E.Ty});
    if (E.Ty.Kind == TypeKind::Integer && E.Constant &&
        (Bare.empty() || llvm::isDigit(Bare.front())) &&
        std::abs(*E.Constant) <= LargestNumber)
      return int64_t(*E.Constant);
    return E.Constant && !Text.empty() ? intern({.Kind = TermKind::Literal,
                                                 .Text = Text.str(),
                                                 .Ty = E.Ty})
                                       : unknown(E.Ty);
  case ExprKind::Variable:
    if (auto Bound = Known.Values.find(E.Referenced);
        Bound != Known.Values.end())
      return Bound->second;
    return intern(
        {.Kind = TermKind::Variable, .Referenced = E.Referenced, .Ty = E.Ty});
  case ExprKind::Member: {
    const Type &Holder = P.Exprs[E.Operands[0]].Ty;
    Sum Object = Holder.Kind == TypeKind::Pointer
                     ? elementAt(Operand(0), {.Kind = TypeKind::Record,
                                              .Struct = Holder.Struct})
                     : Operand(0);
    return intern({.Kind = TermKind::Member,
                   .Operands = {Object},
                   .Referenced = E.Referenced,
                   .Ty = E.Ty});
  }
  case ExprKind::Index:
    return elementAt(Operand(0) + Operand(1), E.Ty);
  case ExprKind::Dereference:
    return E.Operands.size() == 1 ? elementAt(Operand(0), E.Ty) : unknown(E.Ty);
  case ExprKind::AddressOf: {
    Sum Place = Operand(0);
    if (Id<Term> Each = Place.term();
        Each && All[Each].Kind == TermKind::Element)
      return All[Each].Operands[0];
    return intern({.Kind = TermKind::Address, .Operands = {Place}, .Ty = E.Ty});
  }
  case ExprKind::Bind:
    return converted(E.Operands[0], E.Ty, Known);
  case ExprKind::Cast:
    return E.Ty.Kind == TypeKind::Integer || E.IsInserted
               ? converted(E.Operands[0], E.Ty, Known)
           : E.IsLimit ? unknown(E.Ty)
                       : Operation();
  case ExprKind::Unary:
    return IsExact && E.Op == Operator::Negate && E.Ty.IsSigned
               ? Operand(0) * -1
           : E.Op != Operator::None ? Operation()
                                    : unknown(E.Ty);
  case ExprKind::Binary: {
    if (!IsExact ||
        !llvm::is_contained(
            {Operator::Add, Operator::Subtract, Operator::Multiply}, E.Op) ||
        (E.Ty.Kind == TypeKind::Integer &&
         P.Exprs[E.Operands[0]].Ty.Kind != TypeKind::Integer))
      return Operation();
    MayWrap |= E.Ty.Bits == 32 && !E.Ty.IsSigned;
    Sum Left = Operand(0), Right = Operand(1);
    Sum Whole = E.Op == Operator::Add        ? Left + Right
                : E.Op == Operator::Subtract ? Left - Right
                                             : Left * Right;
    bool IsSmall = Whole.Parts.size() <= LongestProduct &&
                   llvm::all_of(Whole.Parts, [](auto &Part) {
                     return std::abs(Part.second) <= LargestNumber * 1024;
                   });
    return IsSmall ? Whole : unknown(E.Ty);
  }
  case ExprKind::Conditional:
    return Operation();
  case ExprKind::Call:
    return valueOfCall(E, Known);
  default:
    return unknown(E.Ty);
  }
}

bool Terms::isBound(Id<Expr> Node, const Bindings &Known) const {
  bool Found = false;
  walk(P, Node, [&](Id<Expr> Part) {
    return !(Found |= P.Exprs[Part].Kind == ExprKind::Variable &&
                      Known.Values.contains(P.Exprs[Part].Referenced));
  });
  return Found;
}

Sum Terms::valueOf(Id<Expr> Node, const Bindings &Known) {
  Sum Value = valueOfParts(Node, Known);
  if (Id<Term> Each = Value.term();
      Each && P.Exprs[Node].Whole && !Depth && !Known.This &&
      !isBound(Node, Known) && P.Exprs[Node].Kind != ExprKind::AddressOf &&
      !llvm::is_contained(All[Each].Spellings, Node))
    All[Each].Spellings.push_back(Node);
  return Value;
}

} // namespace amp
