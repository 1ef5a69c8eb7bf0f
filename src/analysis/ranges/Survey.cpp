#include "Survey.h"
#include "amp/model/Lookup.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Regex.h>

using llvm::StringRef;

namespace amp::ranges {
namespace {

/// The object-like macros that the text defines.
llvm::SmallVector<StringRef> macrosDefinedIn(StringRef Text) {
  static const llvm::Regex Define(
      "^[ \t]*#[ \t]*define[ \t]+([A-Za-z0-9_]+)[ \t\\]", llvm::Regex::Newline);
  llvm::SmallVector<StringRef> Names, Parts;
  for (; Define.match(Text, &Parts);
       Text = Text.drop_front(Parts[0].end() - Text.begin()))
    Names.push_back(Parts[1]);
  return Names;
}

class Surveyor {
public:
  explicit Surveyor(Survey &Found)
      : Found(Found), P(Found.P), Links(Found.Links), InBody(P.Exprs) {}

  void run() {
    findBodies();
    findCallers();
    findHiddenJumps();
    for (const auto &[Region, Meant] :
         llvm::zip(P.Inactive, meaningsOfInactiveCode(P)))
      readInactive(Region, Meant);
    findConfigured();
    for (Id<Expr> Node : P.Exprs.ids())
      if (Id<Decl> Target = variableStoredBy(P, P.Exprs[Node]))
        if (!isOrdered(Node, Target))
          Found.Unordered.insert(Target);
    // Such as the variable of a `catch`, or a structured binding.
    for (Id<Decl> Each : P.Decls.ids())
      if (P.Decls[Each].Kind == DeclKind::Local && !Declared.contains(Each) &&
          llvm::none_of(Links.Stores[Each], [&](Id<Expr> Store) {
            return P.Exprs[Store].Kind == ExprKind::Bind;
          }))
        Found.Exposed.insert(Each);
  }

private:
  void findBodies();
  void own(Id<Stmt> Root, Id<Function> Owner);
  void readDirective(Id<Stmt> Directive);
  void findCallers();
  void findHiddenJumps();
  void readInactive(const InactiveRegion &Region, const Meanings &Meant);
  void findConfigured();
  bool isOrdered(Id<Expr> Store, Id<Decl> Target) const;

  Survey &Found;
  const Program &P;
  const Uses &Links;
  Table<Expr, bool> InBody;
  std::set<Id<Decl>> Declared;
  /// Their statements do not show all the ways that control can take.
  std::set<Id<Function>> Unstructured;
  llvm::StringSet<> Redefined;
};

void Surveyor::own(Id<Stmt> Root, Id<Function> Owner) {
  const Stmt &S = P.Stmts[Root];
  Found.Owners[Root] = Owner;
  for (Id<Expr> Tree : {S.Value, S.Step})
    if (Tree)
      InBody[Tree] = true;
  if (!S.Directive.empty())
    readDirective(Root);
  else if (S.Kind == StmtKind::Goto || S.Kind == StmtKind::Opaque)
    Found.WithGoto.insert(Owner);
  for (Id<Stmt> Child : S.Children)
    if (Child)
      own(Child, Owner);
}

void Surveyor::findBodies() {
  for (Id<Function> Each : P.Functions.ids())
    for (const Definition &Body : P.Functions[Each].Definitions)
      own(Body.Body, Each);
  for (const Stmt &S : P.Stmts)
    Declared.insert(S.Declared.begin(), S.Declared.end());
  for (Id<Expr> Node : P.Exprs.ids())
    if (!Links.Parent[Node] && !InBody[Node])
      Found.Loose[P.Exprs[Node].Owner].push_back(Node);
}

/// Other threads and the directive's clauses change what it writes. That leaves
/// its own variables and the counters of its loops, which are private.
void Surveyor::readDirective(Id<Stmt> Directive) {
  std::set<Id<Decl>> Private;
  forEachStmt(P, Directive, [&](Id<Stmt> Each) {
    const Stmt &S = P.Stmts[Each];
    Private.insert(S.Declared.begin(), S.Declared.end());
    if (S.Step)
      Private.insert(variableStoredBy(P, P.Exprs[S.Step]));
  });
  const Span &Where = P.Stmts[Directive].Whole;
  StringRef Text = Where ? P.textOf(Where) : "";
  bool WritesUnseen = !Text.contains("omp") || Text.contains("linear") ||
                      (Text.contains("reduction") && Text.contains('['));
  forEachExpr(P, Directive, [&](Id<Expr> Node) {
    const Expr &E = P.Exprs[Node];
    if (E.Kind != ExprKind::Variable || Private.contains(E.Referenced))
      return;
    if (WritesUnseen || (E.IsWritten && isNumber(E.Ty)))
      Found.Exposed.insert(E.Referenced);
  });
}

void Surveyor::findCallers() {
  std::set<Id<Function>> Called;
  for (const Expr &E : P.Exprs)
    if (E.Callee)
      (E.Kind == ExprKind::Call ? Called : Found.Open).insert(E.Callee);
  Found.IsPartial =
      llvm::none_of(P.Functions,
                    [](const Function &F) { return F.Name == "main"; }) ||
      llvm::any_of(Called, [&](Id<Function> Each) {
        const Function &F = P.Functions[Each];
        return F.Definitions.empty() && !F.Declarations.empty() && !F.Class &&
               F.Does == Role::Unknown;
      });
  for (Id<Function> Each : P.Functions.ids()) {
    const Function &F = P.Functions[Each];
    // The library's templates call members, and find functions by their types.
    auto IsFoundByType = [&](Id<Decl> Parameter) {
      const Decl &D = P.Decls[Parameter];
      return (D.Ty.Struct || StringRef(F.Name).contains("operator")) &&
             !(D.Where && P.Files[D.Where.File].IsReadAsC);
    };
    if (!isSeen(F) || !Called.contains(Each) || F.Class || F.IsExported ||
        F.Name == "main" || (F.IsExternal && Found.IsPartial) ||
        !P.Decls[F.Result].Pin.empty() ||
        llvm::any_of(F.Parameters, IsFoundByType))
      Found.Open.insert(Each);
  }
}

void Surveyor::findHiddenJumps() {
  // Those in statement expressions, whose statements belong to no body.
  std::vector<Span> Jumps;
  for (Id<Stmt> Each : P.Stmts.ids())
    if (!Found.Owners[Each] &&
        llvm::is_contained({StmtKind::Break, StmtKind::Continue, StmtKind::Goto,
                            StmtKind::Label, StmtKind::Opaque},
                           P.Stmts[Each].Kind))
      Jumps.push_back(P.Stmts[Each].Whole);
  for (const Expr &E : P.Exprs) {
    if (!E.Owner)
      continue;
    StringRef Callee = E.Callee ? StringRef(P.Functions[E.Callee].Name) : "";
    if (Callee.ends_with("setjmp") || Callee.ends_with("context") ||
        Callee == "vfork" || (E.Kind == ExprKind::Opaque && !Jumps.empty()))
      Unstructured.insert(E.Owner);
  }
}

void Surveyor::readInactive(const InactiveRegion &Region,
                            const Meanings &Meant) {
  for (StringRef Macro : macrosDefinedIn(P.textOf(Region.Where)))
    Redefined.insert(Macro);
  auto IsVisible = [&](const Span &Where) {
    return Where &&
           (Where.File == Region.Where.File || !P.Files[Where.File].IsUnit);
  };
  bool Branches = llvm::any_of(
      llvm::split("if else for while do goto switch case break continue", ' '),
      [&](StringRef Word) { return Region.Names.contains(Word.str()); });
  for (Id<Function> Each : Meant.Around) {
    if (Branches)
      Unstructured.insert(Each);
    if (Region.Names.contains("return"))
      Found.Exposed.insert(P.Functions[Each].Result);
  }
  for (Id<Function> Each : Meant.Functions)
    if (const Function &F = P.Functions[Each];
        F.IsExternal || IsVisible(P.Decls[F.Result].Where)) {
      Found.Open.insert(Each);
      Found.Exposed.insert(F.Result);
    }
  for (Id<Decl> Each : Meant.Decls)
    if (const Decl &D = P.Decls[Each];
        D.Owner || D.IsExternal || IsVisible(D.Where))
      Found.Exposed.insert(Each);
  for (Id<Record> Each : Meant.Records)
    Found.Exposed.insert(P.Records[Each].Fields.begin(),
                         P.Records[Each].Fields.end());
}

void Surveyor::findConfigured() {
  if (Redefined.empty())
    return;
  for (Id<Expr> Node : P.Exprs.ids()) {
    const Expr &E = P.Exprs[Node];
    if (E.Kind != ExprKind::Literal)
      continue;
    bool IsConfigured = E.At && Redefined.contains(P.textOf(E.At));
    if (E.Token && P.isInMacroBody(E.Token)) {
      StringRef Before =
          StringRef(P.Files[E.Token.File].Text).take_front(E.Token.Begin);
      for (StringRef Macro : macrosDefinedIn(Before.substr(Before.rfind('#'))))
        IsConfigured |= Redefined.contains(Macro);
    }
    if (IsConfigured)
      Found.Configured.insert(Node);
  }
}

bool Surveyor::isOrdered(Id<Expr> Store, Id<Decl> Target) const {
  Id<Function> Owner = P.Exprs[Store].Owner;
  if (Owner != P.Decls[Target].Owner || Unstructured.contains(Owner))
    return false;
  Id<Expr> Node = Store;
  for (; Id<Expr> Parent = Links.Parent[Node]; Node = Parent) {
    const Expr &E = P.Exprs[Parent];
    // These may not evaluate their operands.
    if (E.Kind == ExprKind::Opaque || E.Kind == ExprKind::SizeOf ||
        (E.Kind == ExprKind::Unary && E.Op == Operator::None && E.Ty.Bits > 1))
      return false;
    // The arguments of a call come in any order.
    bool IsShared = false;
    if (E.Kind == ExprKind::Call || E.Kind == ExprKind::List)
      for (Id<Expr> Other : E.Operands)
        walk(P, Other, [&](Id<Expr> Each) {
          IsShared |= P.Exprs[Each].Referenced == Target;
          return Each != Node;
        });
    if (IsShared)
      return false;
  }
  return InBody[Node];
}

} // namespace

Survey::Survey(const Program &P) : P(P), Links(P), Owners(P.Stmts) {
  Surveyor(*this).run();
}

Id<Decl> variableStoredBy(const Program &P, const Expr &Node) {
  if (Node.Kind == ExprKind::Bind &&
      P.Decls[Node.Referenced].Kind == DeclKind::Local)
    return Node.Referenced;
  if (Node.Kind == ExprKind::Assign &&
      P.Exprs[Node.Operands[0]].Kind == ExprKind::Variable)
    return P.Exprs[Node.Operands[0]].Referenced;
  return {};
}

bool isSeen(const Function &F) {
  return !F.Definitions.empty() && F.Overriders.empty() &&
         F.Does == Role::Unknown;
}

llvm::ArrayRef<Id<Decl>> unboundBy(const Program &P, const Expr &Call) {
  const Function &F = P.Functions[Call.Callee];
  if (!isSeen(F) || F.Class || Call.Operands.empty() ||
      P.Exprs[Call.Operands[0]].Kind == ExprKind::Bind)
    return {};
  return F.Parameters;
}

bool isKnownCall(const Program &P, const Expr &Call) {
  if (Call.Kind != ExprKind::Call || !isNumber(Call.Ty))
    return false;
  const Function &F = P.Functions[Call.Callee];
  return F.Definitions.empty() && F.Declarations.empty() &&
         (F.Does == Role::Math || hasKnownResult(F.Name)) &&
         llvm::all_of(Call.Operands, [&](Id<Expr> Argument) {
           return isNumber(P.Exprs[Argument].Ty);
         });
}

} // namespace amp::ranges
