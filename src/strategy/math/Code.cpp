#include "Code.h"

using llvm::StringRef;

namespace amp::math {

void Change::add(const Change &More) {
  llvm::append_range(Rewrites, More.Rewrites);
  for (auto Part : {&Change::Attributes, &Change::Prototypes})
    for (const auto &[Where, Texts] : More.*Part)
      (this->*Part)[Where].insert(Texts.begin(), Texts.end());
  Users.insert(More.Users.begin(), More.Users.end());
}

Code::Code(const Program &P)
    : P(P), Links(P), Effect(P, Links), Shared(P), Excerpt(P),
      Readers(P.Decls) {
  for (Id<Expr> Node : P.Exprs.ids())
    if (Id<Decl> Read = declBehind(P, P.Exprs[Node]);
        Read && !P.Exprs[Node].IsWritten)
      Readers[Read].push_back(Node);
}

Id<Expr> Code::bare(Id<Expr> Node) const {
  return P.Exprs[Node].IsInserted ? operand(Node, 0) : Node;
}

Id<Expr> Code::userOf(Id<Expr> Node) const {
  Id<Expr> User = Links.Parent[Node];
  return User && P.Exprs[User].IsInserted ? userOf(User) : User;
}

bool Code::isWrittenNumber(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  if (!E.Constant || !E.Whole)
    return false;
  // A macro with arguments, such as `REAL(0.5)`, only gives it a suffix.
  StringRef Text = P.textOf(E.Whole);
  if (llvm::isAlpha(Text.front()) && Text.contains('('))
    Text = Text.split('(').second;
  return Text.find_first_not_of("0123456789.eEfF+-*/() ") == Text.npos &&
         Text.find_first_of("0123456789") < Text.find_first_of("eEfF");
}

Expected<Span> Code::spanOf(Id<Expr> Node, const Span &Within) const {
  if (!holds(Within, P.Exprs[Node].Whole))
    return fail("a macro's body spells a part that would have to change");
  return P.Exprs[Node].Whole;
}

Expected<std::vector<Piece>> Code::factor(Id<Expr> Node,
                                          const Span &Within) const {
  const Expr &E = P.Exprs[Node];
  Span Text = AMP_TRY(spanOf(Node, Within));
  if (llvm::is_contained(
          {ExprKind::Binary, ExprKind::Conditional, ExprKind::Assign},
          E.Kind) &&
      !E.IsParenthesised)
    return std::vector<Piece>{"(", Text, ")"};
  return std::vector<Piece>{Text};
}

Expected<Span> Code::operatorOf(Id<Expr> Node) const {
  const Span &Whole = P.Exprs[Node].Whole;
  Span Left = AMP_TRY(spanOf(operand(Node, 0), Whole)),
       Right = AMP_TRY(spanOf(operand(Node, 1), Whole));
  StringRef Gap =
      P.textOf(between(Whole, Left.End, std::max(Left.End, Right.Begin)));
  StringRef Sign = Gap.trim();
  if (!llvm::is_contained({"+", "-", "/", "/="}, Sign))
    return fail("more than its operator stands between its operands");
  uint32_t Begin = Left.End + (Sign.data() - Gap.data());
  return between(Whole, Begin, Begin + Sign.size());
}

Rewrite Code::replacing(Id<Expr> Node, std::vector<Piece> Pieces) const {
  if (P.Exprs[Node].IsParenthesised) {
    Pieces.insert(Pieces.begin(), "(");
    Pieces.emplace_back(")");
  }
  return {P.Exprs[Node].Whole, std::move(Pieces)};
}

Error Code::checkUnrewritten(const Span &Where) const {
  for (const Rewrite &Each : P.Rewrites)
    if (holds(Each.Where, Where) ||
        (holds(Where, Each.Where) && Each.Where.Begin != Each.Where.End))
      return fail("another strategy has rewritten it");
  return Error::success();
}

Error Code::checkUnclaimed(Id<Stmt> Node) const {
  if (!Effect.ownerOf(Node))
    return fail("it stands in a statement expression");
  if (std::string Reason = Shared.whyNotEditable(Node, Effect.ownerOf(Node));
      !Reason.empty())
    return fail("{}", Reason);
  return checkUnrewritten(extentOf(P, Node));
}

Error Code::checkUnclaimed(Id<Expr> Node) const {
  if (std::string Reason = Shared.whyNotEditable(Node); !Reason.empty())
    return fail("{}", Reason);
  const Expr &E = P.Exprs[Node];
  if (!E.Owner)
    return fail("it is outside all functions");
  for (const Definition &Each : P.Functions[E.Owner].Definitions)
    if (Each.OpeningBrace &&
        StringRef(P.textOf(between(Each.Extent, Each.Extent.Begin,
                                   Each.OpeningBrace.Begin)))
            .contains("constexpr"))
      return fail("its function is constexpr");
  return checkUnrewritten(E.Whole);
}

Span Code::startOfFunction(Id<Stmt> Within) const {
  const Function &F = P.Functions[Effect.ownerOf(Within)];
  const Span &Inner = P.Stmts[Within].Whole;
  for (const Definition &Each : F.Definitions) {
    if (!Each.OpeningBrace || !Each.Extent.contains(Inner))
      continue;
    StringRef Head = P.textOf(
        between(Each.Extent, Each.Extent.Begin, Each.OpeningBrace.Begin));
    StringRef Rest = Head;
    while (Rest.consume_front("template")) {
      for (int Depth = 0; !Rest.empty() && (Rest.front() != '>' || --Depth > 0);
           Rest = Rest.drop_front())
        Depth += Rest.front() == '<';
      Rest = Rest.substr(1).ltrim();
    }
    bool IsLambda = F.Class && P.Records[F.Class].Name.empty();
    if (IsLambda || Rest.empty() ||
        !(llvm::isAlpha(Rest.front()) || Rest.front() == '_') ||
        Rest.contains('"') || Rest.contains("constexpr"))
      return {};
    uint32_t At = Each.Extent.Begin + (Head.size() - Rest.size());
    return between(Inner, At, At);
  }
  return {};
}

std::vector<Id<Expr>> Code::nodesIn(Id<Stmt> Node) const {
  std::vector<Id<Expr>> Nodes;
  forEachExpr(P, Node, [&](Id<Expr> Part) { Nodes.push_back(Part); });
  return Nodes;
}

} // namespace amp::math
