#include "Sites.h"
#include "amp/emit/Shipped.h"

using llvm::StringRef;

namespace amp::operators {
namespace {

bool isInfix(const Expr &E) {
  return (E.Kind == ExprKind::Binary || E.Kind == ExprKind::Assign) &&
         E.Operands.size() == 2;
}

Span spanning(const Span &First, const Span &Last) {
  return {First.File, First.Begin, Last.End, First.Copy};
}

/// The words before a definition's body.
Identifiers headOf(const Program &P, const Definition &Body) {
  return Body.Extent
             ? identifiersIn(StringRef(P.textOf(Body.Extent)).split('{').first)
             : Identifiers();
}

/// Where a call or hidden code names something.
std::optional<Span> findName(const Program &P,
                             llvm::function_ref<bool(StringRef)> Matches) {
  for (const Expr &E : P.Exprs)
    if ((E.Callee && Matches(lastNameOf(P.Functions[E.Callee].Name))) ||
        (E.Kind == ExprKind::Variable && Matches(P.Decls[E.Referenced].Name)))
      return E.At;
  for (const InactiveRegion &Region : P.Inactive)
    if (llvm::any_of(Region.Names, Matches))
      return Region.Where;
  return {};
}

} // namespace

Span textOf(const Program &P, Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  return E.IsInserted || E.Kind == ExprKind::Bind ? textOf(P, E.Operands[0])
                                                  : E.Whole;
}

bool encloses(const Program &P, const Span &Outer, const Span &Inner) {
  if (!holds(Outer, Inner))
    return false;
  StringRef Before = P.textOf({Outer.File, Outer.Begin, Inner.Begin});
  StringRef After = P.textOf({Outer.File, Inner.End, Outer.End});
  return Before.ltrim("( \t\r\n\\").empty() &&
         After.ltrim(") \t\r\n\\").empty();
}

std::optional<Span> useOfEnvironment(const Program &P) {
  return findName(P, [](StringRef Name) {
    return llvm::is_contained(
        llvm::split("fesetround fesetenv feupdateenv feholdexcept fetestexcept "
                    "fegetexceptflag feenableexcept fpsetround fpgetsticky",
                    ' '),
        Name);
  });
}

Sites::Sites(const Program &P)
    : P(P), Links(P), Written(P), Effect(P, Links), Proven(P),
      Constants(P.Exprs) {
  ReadsErrno = findName(P, [](StringRef Name) {
                 return Name == "errno" || Name.starts_with("__errno");
               }).has_value();
  for (Id<Expr> Node : P.Exprs.ids())
    if (Span Key = keyOf(Node))
      Sharers[Key].push_back(Node);
  readStatements();
}

void Sites::readStatements() {
  for (Id<Stmt> Each : P.Stmts.ids()) {
    const Stmt &S = P.Stmts[Each];
    Discarded.insert(S.Step);
    if (S.Kind == StmtKind::Expression)
      Discarded.insert(S.Value);
    else if (S.Kind == StmtKind::If || S.Kind == StmtKind::Loop ||
             S.Kind == StmtKind::DoLoop)
      Tested.insert(S.Value);
    for (Id<Stmt> Outer = Each; Outer; Outer = Effect.parentOf(Outer))
      if (P.Stmts[Outer].Directive == "atomic")
        Atomic.insert(S.Value);
  }
}

Span Sites::keyOf(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  if (E.LeftInMacro && E.RightInMacro)
    return {E.LeftInMacro.File, E.LeftInMacro.End, E.RightInMacro.Begin};
  if (E.Kind == ExprKind::Binary || E.Kind == ExprKind::Assign)
    return E.At;
  return E.Kind == ExprKind::Call   ? E.Token
         : E.Kind == ExprKind::Cast ? E.Whole
                                    : Span();
}

llvm::ArrayRef<Id<Expr>> Sites::sharersOf(const Span &Key) const {
  auto Found = Sharers.find(Key);
  if (Found == Sharers.end())
    return {};
  return Found->second;
}

bool Sites::isPrinted(const Span &Text) const {
  return llvm::all_of(P.Rewrites, [&](const Rewrite &Earlier) {
    return !holds(Earlier.Where, Text) ||
           llvm::any_of(Earlier.Pieces, [&](const Piece &Part) {
             const Span *Quoted = std::get_if<Span>(&Part);
             return Quoted && holds(*Quoted, Text);
           });
  });
}

bool Sites::isUntouched(const Span &Text) const {
  return Text && isPrinted(Text) &&
         llvm::none_of(P.Rewrites, [&](const Rewrite &Earlier) {
           return Earlier.Where.Begin < Earlier.Where.End &&
                  holds(Text, Earlier.Where);
         });
}

std::optional<Site> Sites::of(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  Site Found{E.Whole};
  for (Id<Expr> Operand : E.Operands)
    Found.Operands.push_back(textOf(P, Operand));
  if (E.LeftInMacro && E.RightInMacro) {
    Found = {spanning(E.LeftInMacro, E.RightInMacro),
             {E.LeftInMacro, E.RightInMacro}};
    // An argument without parentheses gives the operator other operands.
    Span Gap = keyOf(Node);
    if (auto Other = P.Unwrappable.lower_bound({Gap.File, Gap.Begin});
        Other != P.Unwrappable.end() && Gap.contains(*Other))
      return {};
  } else if (isInfix(E)) {
    const Span &Left = Found.Operands[0], &Right = Found.Operands[1];
    Span Bare = spanning(Left, Right);
    if (!Left || !Right || Left.File != Right.File || !holds(Bare, E.At) ||
        Left.End > E.At.Begin || E.At.End > Right.Begin ||
        llvm::isAlpha(P.textOf(E.At).front()) || P.textOf(E.At).front() == '_')
      return {};
    // An assignment needs its parentheses, and so may a `static_cast`.
    Id<Expr> Parent = Links.Parent[Node];
    if (E.Kind == ExprKind::Assign || !encloses(P, E.Whole, Bare) ||
        (Parent && P.Exprs[Parent].IsInserted && !P.Files[Bare.File].IsReadAsC))
      Found.Where = Bare;
  }
  if (!Found.Where || !isPrinted(Found.Where) ||
      !llvm::all_of(Found.Operands,
                    [&](const Span &Each) { return holds(Found.Where, Each); }))
    return {};
  for (const Rewrite &Earlier : P.Rewrites)
    if (Earlier.Where.Begin < Earlier.Where.End &&
        holds(Found.Where, Earlier.Where) &&
        llvm::none_of(
            Found.Operands,
            [&](const Span &Each) { return holds(Each, Earlier.Where); }))
      return {};
  return Found;
}

bool Sites::isConstexpr(const Function &F) const {
  return llvm::any_of(F.Definitions, [&](const Definition &Body) {
    Identifiers Head = headOf(P, Body);
    return Head.contains("constexpr") || Head.contains("consteval");
  });
}

std::string Sites::whyLeft(Id<Function> Owner) const {
  const Function &F = P.Functions[Owner];
  if (!F.IsInScope)
    return "--only leaves it out";
  if (isConstexpr(F))
    return "it is constexpr, which the operators are not";
  for (const Definition &Body : F.Definitions)
    if (Identifiers Head = headOf(P, Body);
        F.IsExternal && Head.contains("inline") && !Head.contains("static") &&
        P.Files[Body.Extent.File].IsReadAsC)
      return "C lets no external inline function call a static one";
  return "";
}

/// Hidden code may use the macro on other types.
bool Sites::isInRiskyMacro(const Span &Where) const {
  if (P.Inactive.empty() || !Where || !P.isInMacroBody(Where))
    return false;
  StringRef Before =
      StringRef(P.Files[Where.File].Text).take_front(Where.Begin);
  std::string Macro(Before.rsplit("define").second.ltrim().take_while(
      [](char C) { return llvm::isAlnum(C) || C == '_'; }));
  return llvm::any_of(P.Inactive, [&](const InactiveRegion &Region) {
    // Another definition of it is no use.
    return Region.Names.contains(Macro) &&
           StringRef(P.textOf(Region.Where)).count(Macro) >
               StringRef(P.textOf(Region.Where)).count("define " + Macro);
  });
}

std::string Sites::whyLeft(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  if (std::string Reason = Written.whyNotEditable(Node); !Reason.empty())
    return Reason;
  Id<Expr> Root = Node;
  while (Links.Parent[Root])
    Root = Links.Parent[Root];
  if (Atomic.contains(Root))
    return "OpenMP prescribes the form of an atomic statement";
  if (isInRiskyMacro(keyOf(Node) ? keyOf(Node) : E.Whole))
    return "code that `#if` leaves out uses its macro too";
  return "";
}

bool Sites::mayWrap(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  // A macro may take an argument without parentheses apart.
  return isUntouched(E.Whole) && whyLeft(Node).empty() &&
         (!isInfix(E) || E.IsParenthesised ||
          sharersOf(keyOf(Node)).size() == Written.instancesOf(Node).size());
}

bool Sites::isConstant(Id<Expr> Node) const {
  if (Constants[Node])
    return *Constants[Node];
  Constants[Node] = false;
  const Expr &E = P.Exprs[Node];
  auto AreConstant = [&](auto &Nodes) {
    return llvm::all_of(Nodes, [&](Id<Expr> Each) { return isConstant(Each); });
  };
  bool Found = AreConstant(E.Operands);
  switch (E.Kind) {
  case ExprKind::SizeOf:
    Found = true;
    break;
  case ExprKind::Literal:
    Found = E.Ty.Kind != TypeKind::Pointer;
    break;
  case ExprKind::Variable: {
    const Decl &D = P.Decls[E.Referenced];
    Found = D.Ty.IsConst && !D.Ty.IsVolatile && D.Kind != DeclKind::Parameter &&
            !Links.Stores[E.Referenced].empty() &&
            AreConstant(Links.Stores[E.Referenced]);
    break;
  }
  case ExprKind::Call:
    Found &= P.roleOf(E) == Role::Math || isConstexpr(P.Functions[E.Callee]) ||
             P.Functions[E.Callee].Name.starts_with("__builtin_");
    break;
  case ExprKind::Opaque:
  case ExprKind::Assign:
  case ExprKind::New:
    Found = false;
    break;
  default:
    break;
  }
  return *(Constants[Node] = Found);
}

bool Sites::isDiscarded(Id<Expr> Node) const {
  Id<Expr> Parent = Links.Parent[Node];
  if (!Parent)
    return Discarded.contains(Node);
  const Expr &E = P.Exprs[Parent];
  return E.Op == Operator::Comma &&
         (E.Operands[0] == Node || isDiscarded(Parent));
}

bool Sites::isTested(Id<Expr> Node) const {
  Id<Expr> Parent = Links.Parent[Node];
  if (!Parent)
    return Tested.contains(Node);
  const Expr &E = P.Exprs[Parent];
  return (E.Kind == ExprKind::Conditional && E.Operands[0] == Node) ||
         (E.Kind == ExprKind::Unary && E.Ty.Bits == 1) ||
         llvm::is_contained({Operator::And, Operator::Or, Operator::Not}, E.Op);
}

std::optional<Type> Sites::demandOn(Id<Expr> Node) const {
  if (isTested(Node))
    return Type{.Kind = TypeKind::Integer, .Bits = 1};
  Id<Expr> Parent = Links.Parent[Node];
  if (!Parent || P.Exprs[Node].IsPlace || P.Exprs[Node].IsWritten)
    return {};
  const Expr &E = P.Exprs[Parent];
  // A compiler does `fabs` and its kin in float, if their argument is one.
  if (E.Kind == ExprKind::Call)
    return E.Computed == Format::None || E.IsOverloaded ||
                   !isLibm(P.Functions[E.Callee].Name) ||
                   isCorrectlyRounded(lastNameOf(P.Functions[E.Callee].Name))
               ? std::nullopt
               : std::optional(realType(E.Computed));
  bool Converts = E.Kind == ExprKind::Bind || E.Kind == ExprKind::Cast ||
                  E.Kind == ExprKind::Conditional ||
                  (E.Kind == ExprKind::Assign && E.Op == Operator::None);
  return Converts && isNumber(E.Ty) ? std::optional(E.Ty) : std::nullopt;
}

} // namespace amp::operators
