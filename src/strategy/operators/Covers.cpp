#include "Covers.h"

using llvm::StringRef;

namespace amp::operators {
namespace {

std::optional<Op> plainOperatorOf(Operator Written) {
  static const std::map<Operator, Op> Plain = {
      {Operator::Add, Op::Add},
      {Operator::Subtract, Op::Sub},
      {Operator::Multiply, Op::Mul},
      {Operator::Divide, Op::Div},
      {Operator::Less, Op::Less},
      {Operator::LessEqual, Op::LessEqual},
      {Operator::Greater, Op::Greater},
      {Operator::GreaterEqual, Op::GreaterEqual},
      {Operator::Equal, Op::Equal},
      {Operator::NotEqual, Op::NotEqual}};
  auto Found = Plain.find(Written);
  return Found == Plain.end() ? std::nullopt : std::optional(Found->second);
}

/// `sqrt` for `std::sqrt` and `__builtin_sqrtf`; empty for the project's own.
std::string libmNameOf(const Function &F) {
  StringRef Name = F.Name;
  if (!Name.consume_front("std::"))
    Name.consume_front("__builtin_");
  if (Name == "ldexpf" || Name == "scalbnf")
    Name = Name.drop_back();
  return F.Definitions.empty() ? mathNameIn(Name, Format::Double) : "";
}

Cover with(Cover Base, Op Which, std::initializer_list<Argument> Arguments) {
  Base.Does.Which = Which;
  Base.Arguments = Arguments;
  return Base;
}

Argument negatedIf(bool Negates, Argument Given) {
  Given.IsNegated ^= Negates;
  return Given;
}

} // namespace

Freedom Covers::freedomOf(Id<Expr> Node) const {
  auto Found = Allowed.ByKey.find(Code.keyOf(Node));
  return Found == Allowed.ByKey.end() ? Freedom::Full : Found->second;
}

const std::optional<Cover> &Covers::of(Id<Expr> Node) {
  if (auto Known = Best.find(Node); Known != Best.end())
    return Known->second;
  std::optional<Cover> Found = find(Node);
  if (Found) {
    std::string Reason = Code.whyLeft(Node);
    if (freedomOf(Node) == Freedom::None)
      Reason = "a macro or a template shares its text with uses that need "
               "something else";
    if (!Reason.empty()) {
      Left[Node] = Reason;
      Found.reset();
    }
  }
  return Best[Node] = std::move(Found);
}

std::optional<Cover> Covers::plain(Id<Expr> Node, const Site &At) {
  const Expr &E = P.Exprs[Node];
  std::optional<Op> Which = plainOperatorOf(E.Op);
  if (!Which)
    return {};
  Cover Made{{*Which, formatOf(Node)}};
  Made.At = At;
  Made.GivesBool = E.isComparison() && E.Ty.Bits == 1 && !Code.isTested(Node);
  for (auto [Operand, Text] : llvm::zip(E.Operands, At.Operands))
    Made.Arguments.push_back(argument(Operand, Text, Made.Does.Real));
  if (E.Operands.size() == 1)
    Made.Arguments.push_back({.Number = 1});
  return Made;
}

std::optional<Cover> Covers::plainCoverOf(Id<Expr> Node) {
  const std::optional<Cover> &Own = of(Node);
  if (!Own || freedomOf(Node) != Freedom::Full || Own->Back ||
      Own->As > Cover::Store || Own->Does.Real != P.Exprs[Node].Ty.Real)
    return {};
  if (Own->Does.Which == Op::Sin || Own->Does.Which == Op::Cos)
    return Own;
  Operator Written = P.Exprs[Node].Op;
  if (Written != Operator::Add && Written != Operator::Subtract)
    return {};
  std::optional<Cover> Made = plain(Node, Own->At);
  if (Made)
    Made->As = Own->As;
  return Made;
}

/// Products and quotients with a power of two, and squares.
void Covers::addScalings(const Cover &Plain, std::vector<Cover> &Into) {
  bool Divides = Plain.Does.Which == Op::Div;
  if (!Divides && areSame(Plain.Arguments[0], Plain.Arguments[1]))
    Into.push_back(with(Plain, Op::Square, {Plain.Arguments[0]}));
  for (size_t Position = Divides; Position < 2; ++Position) {
    Argument Factor = Plain.Arguments[Position];
    double Value = numberIn(Factor, Plain.Does.Real).value_or(0);
    int Exponent = 0;
    if (std::abs(std::frexp(Value, &Exponent)) != 0.5 ||
        std::abs(--Exponent) > 126)
      continue;
    const Argument &Other = Plain.Arguments[1 - Position];
    Argument Scaled = negatedIf(Value < 0, Other);
    Exponent = Divides ? -Exponent : Exponent;
    // A name stays in the text, as its value may be changed.
    Factor.IsInverted = true;
    if (!isSpelledOut(Factor) && Divides)
      Into.push_back(with(Plain, Op::Mul, {Other, Factor}));
    else if (isSpelledOut(Factor))
      Into.push_back(
          std::abs(Exponent) == 1
              ? with(Plain, Exponent > 0 ? Op::Mul2 : Op::Div2, {Scaled})
              : with(Plain, Op::ScaleB, {Scaled, {.Number = Exponent}}));
  }
}

/// The factors of a term that is a product, written right there.
std::optional<Cover> Covers::productIn(const Argument &Term, Format Real) {
  if (!Term.Node)
    return {};
  const Expr &E = P.Exprs[Term.Node];
  if (E.Kind != ExprKind::Binary || E.Op != Operator::Multiply ||
      E.Computed != Real || !of(Term.Node) ||
      freedomOf(Term.Node) != Freedom::Full || !Code.isUntouched(Term.Text) ||
      !encloses(P, Term.Text, of(Term.Node)->At.Where))
    return {};
  return plain(Term.Node, of(Term.Node)->At);
}

void Covers::addSums(Id<Expr> Node, const Cover &Plain,
                     std::vector<Cover> &Into) {
  bool Subtracts = Plain.Does.Which == Op::Sub;
  Argument Terms[] = {Plain.Arguments[0],
                      negatedIf(Subtracts, Plain.Arguments[1])};
  if (!Subtracts && areSame(Terms[0], Terms[1]))
    Into.push_back(with(Plain, Op::Mul2, {Terms[0]}));
  if (isNonNegative(Terms[0]) && isNonNegative(Terms[1]))
    Into.push_back(with(Plain, Op::AddNonNegative, {Terms[0], Terms[1]}));
  if (!Allowed.MayRoundOtherwise(P.Exprs[Node].Owner))
    return;

  struct Product {
    Id<Expr> Node;
    Argument X, Y;
    bool IsSquare;
  };
  std::vector<Product> Products;
  for (size_t Position : {1, 0}) {
    const Argument &Term = Terms[Position], &Rest = Terms[1 - Position];
    std::optional<Cover> Factors = productIn(Term, Plain.Does.Real);
    if (!Factors)
      continue;
    const Argument &X = Factors->Arguments[0], &Y = Factors->Arguments[1];
    bool IsSquare = !Term.IsNegated && areSame(X, Y);
    Products.push_back({Term.Node, negatedIf(Term.IsNegated, X), Y, IsSquare});
    Into.push_back(IsSquare && isNonNegative(Rest)
                       ? with(Plain, Op::Fsa, {X, Rest})
                       : with(Plain, Op::Fma, {Products.back().X, Y, Rest}));
    Into.back().Fused = {Term.Node};
  }
  if (Products.size() < 2)
    return;
  const Product &First = Products[1], &Second = Products[0];
  Into.push_back(
      First.IsSquare && Second.IsSquare
          ? with(Plain, Op::Sos, {First.X, Second.X})
          : with(Plain, Op::Dp2, {First.X, First.Y, Second.X, Second.Y}));
  Into.back().Fused = {First.Node, Second.Node};
}

/// Chooses between `x = f(x, y)` and `f_to(&x, y)`.
bool Covers::shapeStore(Id<Expr> Node, Cover &Made) {
  const Expr &E = P.Exprs[Node];
  Id<Expr> Place = E.Operands[0], Value = valueStoredBy(E);
  Effects During = Value ? Code.Effect.of(Value) : Effects();
  Made.Back = conversion(realType(Made.Does.Real), E.Ty);
  Made.As = Cover::Store;
  Effects Own = Code.Effect.of(Place);
  Own.Written.Named.erase(P.Exprs[Place].Referenced);
  bool IsPure = Own.Unknown.empty() && Own.Written.Named.empty() &&
                llvm::all_of(P.Exprs[Place].Operands, [&](Id<Expr> Part) {
                  return Code.Effect.of(Part).isPure();
                });
  if (IsPure && !Own.Read.meets(During.Written) &&
      (During.Unknown.empty() || !Own.Read.touchesMemory()))
    return isOrderFree(Made);
  // The place is then the first or the last argument, and is left out.
  Made.As = Cover::Update;
  if (Made.Back || (E.IsPlace && !Code.isDiscarded(Node)) ||
      !llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Fma},
                          Made.Does.Which))
    return false;
  llvm::erase_if(Made.Arguments,
                 [&](const Argument &Each) { return Each.Node == Place; });
  return isOrderFree(Made) && (Own.Unknown.empty() || During.Unknown.empty()) &&
         llvm::none_of(P.Exprs[Place].Operands, [&](Id<Expr> Part) {
           Effects Address = Code.Effect.of(Part);
           return Address.Read.meets(During.Written) ||
                  Address.Written.meets(During.Read);
         });
}

std::optional<Cover> Covers::ofCall(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  std::string Name = libmNameOf(P.Functions[E.Callee]);
  bool Scales = Name == "ldexp" || Name == "scalbn";
  bool IsFree = Allowed.MayRoundOtherwise(E.Owner);
  static const std::map<std::string, std::pair<Op, size_t>> Known = {
      {"sqrt", {Op::Sqrt, 1}},    {"sin", {Op::Sin, 1}},
      {"cos", {Op::Cos, 1}},      {"fma", {Op::Fma, 3}},
      {"pow", {Op::Square, 2}},   {"ldexp", {Op::ScaleB, 2}},
      {"scalbn", {Op::ScaleB, 2}}};
  auto Found = Known.find(Name);
  if (Found == Known.end() || Found->second.second != E.Operands.size() ||
      !E.Ty.isReal() || E.Ty.Real == Format::Wider || !E.Token ||
      (E.Computed == Format::None && !Scales))
    return {};
  // The C library's `fma` is not always fused, nor its `pow` exact.
  if (Name != "sqrt" && !Scales && !IsFree)
    return {};

  Cover Made{
      {Found->second.first, Name == "sqrt" ? formatOf(Node) : E.Ty.Real}};
  std::optional<Site> At = Code.of(Node);
  if (At && At->Where.contains(E.Token)) {
    Made.At = *At;
    for (auto [Operand, Text] : llvm::zip(E.Operands, At->Operands))
      Made.Arguments.push_back(P.Exprs[Operand].Kind == ExprKind::Bind
                                   ? Argument{Operand, Text}
                                   : argument(Operand, Text, Made.Does.Real));
  } else if (Code.isUntouched(E.Token) && !StringRef(P.Files[E.Token.File].Text)
                                               .take_front(E.Token.Begin)
                                               .ends_with("::")) {
    Made = {{Made.Does.Which, E.Ty.Real}, {}, {}, Cover::Renamed, {E.Token}};
  } else {
    return {};
  }
  if (Name == "pow") {
    if (Made.Arguments.empty() ||
        numberIn(Made.Arguments[1], E.Ty.Real) != 2.0 ||
        !isSpelledOut(Made.Arguments[1]))
      return {};
    Made.Arguments.pop_back();
  }
  if (Code.ReadsErrno) {
    Left[Node] = "the program reads errno, which our operators do not set";
    return {};
  }
  price(Made);
  return Made;
}

/// A written cast to a real gives way to its conversion. Other casts stay.
std::optional<Cover> Covers::ofCast(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  if (!E.Ty.isReal() || E.IsInserted)
    return {};
  std::optional<Site> At = Code.of(Node);
  std::optional<Use> Converts = conversionOf(E.Operands[0]);
  if (!At || !Converts || !Code.isUntouched(At->Where) ||
      freedomOf(Node) != Freedom::Full)
    return {};
  StringRef Text = P.textOf(At->Where);
  if (!Text.starts_with("(") && !Text.starts_with("static_cast"))
    return {};
  Cover Made{*Converts, {{E.Operands[0], At->Operands[0]}}};
  Made.At = *At;
  price(Made);
  return Made;
}

std::optional<Cover> Covers::find(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  if (Code.isConstant(Node))
    return {};
  if (E.Kind == ExprKind::Call)
    return ofCall(Node);
  if (E.Kind == ExprKind::Cast)
    return ofCast(Node);
  if ((E.Computed != Format::Float && E.Computed != Format::Double) ||
      (E.Kind != ExprKind::Binary && E.Kind != ExprKind::Assign))
    return {};
  auto Leave = [&](const char *Reason) {
    Left[Node] = Reason;
    return std::nullopt;
  };
  std::optional<Site> At = Code.of(Node);
  std::optional<Cover> Plain = At ? plain(Node, *At) : std::nullopt;
  if (!Plain)
    return Leave("no one text that a patch can change spells it");
  bool Stores = E.Kind == ExprKind::Assign;
  if (Stores && P.Exprs[E.Operands[0]].Ty.IsVolatile)
    return Leave("it updates something volatile or atomic");
  if (E.Operands.size() == 1 && !Code.isDiscarded(Node))
    return Leave("the value of its increment is used");
  for (size_t Next = 1; Next < At->Operands.size(); ++Next)
    if (P.textOf({At->Where.File, At->Operands[Next - 1].End,
                  At->Operands[Next].Begin})
            .find('#') != std::string_view::npos)
      return Leave("a preprocessor directive stands within it");

  std::vector<Cover> Candidates = {*Plain};
  Op Which = Plain->Does.Which;
  if (freedomOf(Node) == Freedom::Full &&
      (Which == Op::Mul || Which == Op::Div))
    addScalings(*Plain, Candidates);
  if (freedomOf(Node) == Freedom::Full &&
      (Which == Op::Add || Which == Op::Sub))
    addSums(Node, *Plain, Candidates);
  // A compiler needs no call for a factor of 1 or -1.
  if (const Cover &Last = Candidates.back();
      Last.Does.Which == Op::ScaleB && Last.Arguments[1].Number == 0)
    return {};
  std::optional<Cover> Cheapest;
  for (Cover &Each : Candidates) {
    price(Each);
    if ((!Cheapest || Each.Cost < Cheapest->Cost) &&
        (Stores ? shapeStore(Node, Each) : isOrderFree(Each)))
      Cheapest = std::move(Each);
  }
  if (!Cheapest)
    return Leave("the order of its operands' side effects may matter");
  return Cheapest;
}

} // namespace amp::operators
