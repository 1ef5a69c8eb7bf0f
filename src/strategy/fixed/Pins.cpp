// Float and double convert to each other unasked, but an integer that stands
// for a real does not. So beyond the pins of groups, all that would reach one
// without an expression for us to edit keeps it in float.
#include "Code.h"

#include <llvm/Support/Regex.h>

namespace amp::fixed {
namespace {

/// Members that take and give no element by value.
bool onlyHandlesMemory(llvm::StringRef Name) {
  return llvm::is_contained(
      {"operator[]", "operator*", "operator++", "operator!=", "operator==",
       "operator=",  "at",        "front",      "back",       "data",
       "get",        "size",      "empty",      "begin",      "end",
       "clear",      "swap",      "reserve",    "resize",     "vector",
       "array",      "move"},
      Name);
}

/// Whether the result of this scanf does not tell which arguments it filled.
bool countsOddly(llvm::StringRef Call) {
  static const llvm::Regex Odd("%([hljzt]*n|[0-9]+[$])");
  return Odd.match(Call);
}

} // namespace

void Code::pin(Id<Group> Each, std::string Reason, Span Where) {
  if (Each)
    Pins.try_emplace(Each, Pin{std::move(Reason), Where});
}

std::optional<Pin> Code::pinOf(Id<Group> Each) const {
  auto Known = Pins.find(Each);
  return Known == Pins.end() ? Tied.All[Each].Pinned : Known->second;
}

void Code::findPinsOfCall(Id<Expr> Node) {
  const Expr &Call = P.Exprs[Node];
  const Function &F = P.Functions[Call.Callee];
  std::string Name = lastNameOf(F.Name);
  bool TakesElements = llvm::count_if(Call.Operands, [&](Id<Expr> Operand) {
                         return !isShared(P.Exprs[Operand]);
                       }) > 1;
  bool IsUnseen =
      F.Does == Role::Container
          ? !onlyHandlesMemory(Name) || TakesElements
          : F.Does == Role::Reduce || F.Does == Role::AnyFormat ||
                F.Does == Role::Message || Call.IsOverloaded ||
                (F.Does == Role::Scan && (usesOurNames(Call.Owner) ||
                                          countsOddly(P.textOf(Call.Whole))));
  if (!IsUnseen)
    return;
  std::string Reason =
      fmt::format("`{}` would take its integers for its values", Name);
  if (F.Does == Role::Container)
    pin(Tied.OfExpr[Node], Reason, Call.At);
  for (Id<Expr> Operand : Call.Operands)
    if (isShared(P.Exprs[Operand]) || P.Exprs[Operand].Kind == ExprKind::Bind)
      pin(Tied.OfExpr[Operand], Reason, Call.At);
}

/// Libraries call what they are handed, and build objects from numbers. Code
/// that `#if` hides would compile with an integer too.
void Code::findUnseenUses() {
  auto PinSignature = [&](const Function &F, const char *Reason, Span Where) {
    for (Id<Decl> Part :
         llvm::concat<const Id<Decl>>(F.Parameters, llvm::ArrayRef(F.Result)))
      if (P.Decls[Part].Ty.isReal())
        pin(Tied.OfDecl[Part], Reason, Where);
  };
  const char *Reason = "a library may hand it a value unseen";
  for (const Function &F : P.Functions)
    if (std::string Name = lastNameOf(F.Name);
        Name.starts_with("operator") ||
        (F.Class && Name == lastNameOf(P.Records[F.Class].Name)))
      PinSignature(F, Reason, P.Decls[F.Result].Where);
  for (const Record &Class : P.Records)
    for (Id<Function> Each : Class.CallOperators)
      PinSignature(P.Functions[Each], Reason, {});
  for (const Expr &E : P.Exprs) {
    if (E.Kind == ExprKind::FunctionName)
      PinSignature(P.Functions[E.Callee], Reason, E.At);
    if (E.Kind != ExprKind::Call)
      continue;
    const Function &F = P.Functions[E.Callee];
    if (std::string Name = lastNameOf(F.Name);
        !F.Definitions.empty() ||
        !(Name.starts_with("make_") || Name.find("emplace") != Name.npos))
      continue;
    for (Id<Record> Built :
         {E.Ty.Struct,
          E.Operands.empty() ? Id<Record>() : P.Exprs[E.Operands[0]].Ty.Struct})
      if (Built)
        for (Id<Decl> Field : P.Records[Built].Fields)
          pin(Tied.OfDecl[Field], Reason, E.At);
  }

  Reason = "code that this build leaves out uses it (see --unused)";
  for (const InactiveRegion &Region : P.Inactive) {
    auto Sees = [&](const Span &Where, bool IsExternal) {
      return Where && (IsExternal || Where.File == Region.Where.File ||
                       !P.Files[Where.File].IsUnit);
    };
    for (const Function &F : P.Functions)
      if (Region.Names.contains(lastNameOf(F.Name)) &&
          Sees(P.Decls[F.Result].Where, F.IsExternal))
        PinSignature(F, Reason, Region.Where);
    for (Id<Decl> Each : P.Decls.ids())
      if (const Decl &D = P.Decls[Each];
          Tied.OfDecl[Each] && Region.Names.contains(lastNameOf(D.Name)) &&
          (D.Owner ? llvm::any_of(P.Functions[D.Owner].Definitions,
                                  [&](const Definition &Body) {
                                    return Body.Extent.contains(Region.Where);
                                  })
                   : Sees(D.Where, D.IsExternal)))
        pin(Tied.OfDecl[Each], Reason, Region.Where);
  }
}

void Code::findPins() {
  for (Id<Group> Each : Tied.All.ids()) {
    const Group &G = Tied.All[Each];
    if (G.Pinned)
      pin(Each, G.Pinned->Reason, G.Pinned->Where);
    if (G.Members.empty() || G.Real == Format::Wider)
      pin(Each, "it is no float or double that the project declares", {});
    else if (llvm::none_of(G.Members, [&](Id<Decl> Member) {
               return P.Decls[Member].IsInScope;
             }))
      pin(Each, "--only leaves it out", P.Decls[G.Members[0]].Where);
    for (Id<Decl> Member : G.Members) {
      const Decl &D = P.Decls[Member];
      if (D.Kind == DeclKind::TemplateParameter ||
          (D.IsDeduced && D.Ty.isReal() && !D.IsReference))
        pin(Each, "its type is deduced", D.Where);
      if (D.Owner && P.Functions[D.Owner].Does != Role::Unknown &&
          D.Kind != DeclKind::Local)
        pin(Each, "its function is chosen by the types of its arguments",
            D.Where);
    }
    for (auto [Node, Given] : G.Stores) {
      const Expr &E = P.Exprs[Node];
      Id<Expr> Top = topOf(Node);
      bool IsStatic = P.Exprs[Top].Kind == ExprKind::Bind &&
                      (!E.Owner || P.Decls[P.Exprs[Top].Referenced].Kind ==
                                       DeclKind::Global);
      if (E.Kind == ExprKind::Call)
        pin(Each, "a library function stores into it", E.At);
      else if (IsStatic && Given && !P.Exprs[Given].Constant)
        pin(Each, "its initialiser is no plain constant", E.At);
    }
  }

  for (const Spelling &S : P.Spellings)
    if (S.Source && S.Kind != SpellingKind::Declarator)
      pin(Tied.OfSpelling[S.Source],
          "the name of its type also serves other code",
          P.Spellings[S.Source].Where);
  for (Id<Expr> Node : P.Exprs.ids()) {
    const Expr &E = P.Exprs[Node];
    if (E.Kind == ExprKind::Call)
      findPinsOfCall(Node);
    else if (E.Ty.IsVolatile)
      pin(Tied.OfExpr[Node], "it is volatile", E.At);
    else if (E.Kind == ExprKind::New && E.Ty.holdsReals() &&
             llvm::any_of(E.Operands, [&](Id<Expr> Operand) {
               return P.Exprs[Operand].Ty.isReal() ||
                      (P.textOf(E.Whole).find('[') == std::string_view::npos);
             }))
      pin(Tied.OfExpr[Node], "`new` gives it a value", E.At);
  }

  findUnseenUses();
  auto PinWithin = [&](Id<Expr> Top, const char *Reason, bool OnlyCompared) {
    walk(P, Top, [&](Id<Expr> Node) {
      const Expr &E = P.Exprs[Node];
      if (!OnlyCompared || (E.Ty.isReal() && Links.Parent[Node] &&
                            P.Exprs[Links.Parent[Node]].isComparison()))
        pin(Tied.OfExpr[Node], Reason, E.At);
      return true;
    });
  };
  for (Id<Stmt> Each : P.Stmts.ids()) {
    const Stmt &S = P.Stmts[Each];
    if (S.Kind == StmtKind::Loop || S.Kind == StmtKind::DoLoop)
      PinWithin(S.Value, "it decides when a loop ends", true);
    if (!S.Directive.empty())
      forEachStmt(P, Each, [&](Id<Stmt> Inner) {
        PinWithin(P.Stmts[Inner].Value, "OpenMP may combine it unguarded",
                  false);
      });
  }
}

} // namespace amp::fixed
