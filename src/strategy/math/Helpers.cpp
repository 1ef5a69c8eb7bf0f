#include "Helpers.h"

using llvm::StringRef;

namespace amp::math {
namespace {

/// Compilers unroll a loop this short, and can then vectorise around it.
constexpr double ShortLoop = 16;

bool isShort(const Code &C, Id<Stmt> Whole) {
  auto Loop = llvm::expectedToOptional(countedLoopOf(C.P, C.Effect, Whole));
  if (!Loop)
    return false;
  std::optional<double> Start = C.P.Exprs[Loop->Start].Constant,
                        Limit = C.P.Exprs[Loop->Limit].Constant;
  return Start && Limit && std::abs(*Limit - *Start) <= ShortLoop;
}

void noteRead(const Code &C, Id<Expr> Node, bool IsLent, HelperFacts &Facts) {
  const Program &P = C.P;
  const Expr *Root = &P.Exprs[Node];
  bool IsThroughPointer = false;
  while (Root->Kind == ExprKind::Member ||
         (Root->Kind == ExprKind::Index &&
          P.Exprs[Root->Operands[0]].Ty.Kind == TypeKind::Array)) {
    Root = &P.Exprs[Root->Operands[0]];
    if ((IsThroughPointer = Root->Ty.Kind == TypeKind::Pointer))
      break;
  }
  if (Root->Kind != ExprKind::Variable) {
    Facts.ReadsMemory |=
        Root->Kind != ExprKind::Conditional && P.roleOf(*Root) != Role::Math;
    return;
  }
  const Decl &D = P.Decls[Root->Referenced];
  if (IsThroughPointer || D.IsReference)
    Facts.ReadsMemory |=
        !IsLent || D.Kind != DeclKind::Parameter || D.Owner != Root->Owner ||
        llvm::any_of(C.Links.Mentions[Root->Referenced],
                     [&](Id<Expr> Each) { return P.Exprs[Each].IsWritten; });
  else if (D.Kind != DeclKind::Global)
    Facts.ReadsMemory |= D.Owner != Root->Owner;
  else if (!D.Ty.IsConst && D.Ty.isReal())
    Facts.Globals.insert(Root->Referenced);
  else
    Facts.ReadsMemory |= !D.Ty.IsConst && !P.Exprs[Node].Ty.IsConst;
}

/// The loop's own accesses cover what it lends, but not what a helper does.
void addFacts(const Code &C, Id<Expr> Call, bool IsFromLoop,
              HelperFacts &Facts) {
  const Program &P = C.P;
  bool IsLent =
      IsFromLoop && llvm::all_of(P.Exprs[Call].Operands, [&](Id<Expr> Each) {
        const Expr &E = P.Exprs[Each];
        return placeLentBy(C, Each) ||
               (E.Kind == ExprKind::Bind && E.Ty.Kind != TypeKind::Pointer);
      });
  for (const Definition &Each : P.Functions[P.Exprs[Call].Callee].Definitions) {
    forEachStmt(C.P, Each.Body, [&](Id<Stmt> Node) {
      StmtKind Kind = P.Stmts[Node].Kind;
      Facts.HasConditions |= Kind == StmtKind::If || Kind == StmtKind::Switch;
      Facts.Iterates |= Kind == StmtKind::DoLoop || Kind == StmtKind::Goto ||
                        (isLoop(P, Node) && !isShort(C, Node));
    });
    for (Id<Expr> Node : C.nodesIn(Each.Body)) {
      const Expr &E = P.Exprs[Node];
      Facts.Nodes.push_back(Node);
      if (E.Kind == ExprKind::Index && !P.Exprs[E.Operands[1]].Constant) {
        const Expr &Array = P.Exprs[E.Operands[0]];
        Facts.Iterates |=
            E.IsWritten ||
            (Array.Ty.Kind == TypeKind::Array && Array.Referenced &&
             P.Decls[Array.Referenced].Kind == DeclKind::Local);
      }
      Facts.HasConditions |= E.Kind == ExprKind::Conditional ||
                             E.Op == Operator::And || E.Op == Operator::Or;
      if (E.Kind == ExprKind::Call &&
          !P.Functions[E.Callee].Definitions.empty())
        addFacts(C, Node, false, Facts);
      if (E.IsRead &&
          (E.Ty.isReal() || E.Ty.Kind == TypeKind::Record || E.Ty.Bits == 8))
        noteRead(C, Node, IsLent, Facts);
    }
  }
}

StringRef namespaceOf(const Function &F) {
  return StringRef(F.Name).drop_back(lastNameOf(F.Name).size());
}

} // namespace

Id<Expr> placeLentBy(const Code &C, Id<Expr> Argument) {
  const Expr &Given = C.P.Exprs[Argument];
  if (Given.Kind != ExprKind::Bind)
    return {};
  const Expr &Value = C.P.Exprs[Given.Operands[0]];
  if (Value.Kind == ExprKind::AddressOf)
    return Value.Operands[0];
  return Value.IsPlace && C.P.Decls[Given.Referenced].IsReference
             ? Given.Operands[0]
             : Id<Expr>();
}

HelperFacts factsOf(const Code &C, llvm::ArrayRef<Id<Expr>> Calls) {
  HelperFacts Facts;
  for (Id<Expr> Each : Calls)
    addFacts(C, Each, true, Facts);
  return Facts;
}

Expected<Rewrite> CallRewriter::callCopy(Id<Stmt> User, Id<Expr> Call,
                                         const Span &Within,
                                         const std::string &Misses) {
  const Program &P = C.P;
  const Expr &E = P.Exprs[Call];
  const Function &F = P.Functions[E.Callee];
  const Definition &Defined = F.Definitions.front();
  const Decl &Result = P.Decls[F.Result];
  auto Text = llvm::find_if(F.Declarations, [&](const Declaration &Each) {
    return Each.Extent == Defined.Extent;
  });
  if (!F.IsCopyable || F.Definitions.size() > 1 ||
      Text == F.Declarations.end() || !Defined.OpeningBrace ||
      F.Parameters.empty() || E.Operands.size() != F.Parameters.size() ||
      !Result.Ty.isReal() || !isFloatOrDouble(Result.Ty.Real))
    return fail(
        "`{}` is no plain function that gives a real, so it cannot be copied",
        F.Name);
  Id<Stmt> Block = P.Stmts[Defined.Body].Children.back();
  AMP_CHECK(C.checkUnclaimed(Block));
  Span Braces = P.Stmts[Block].Whole;
  StringRef Head = P.textOf(between(Braces, Text->Name.End, Braces.Begin));
  StringRef AfterName = holds(Within, E.Token)
                            ? P.textOf(between(Within, E.Token.End, Within.End))
                            : "";
  if (!Head.ltrim().starts_with("(") || !Head.rtrim().ends_with(")") ||
      Head.contains('#') || !AfterName.ltrim().starts_with("("))
    return fail("a macro or an old style spells `{}` or its call", F.Name);

  bool NotesMisses = llvm::any_of(factsOf(C, Call).Nodes, [&](Id<Expr> Node) {
    std::optional<MathCall> Inner = mathCallAt(C, Node);
    return Inner && Inner->Kind == CallKind::Fitted;
  });
  std::string Name = "amp_lane_" + lastNameOf(F.Name);
  std::string Signature = fmt::format(
      "AMP_MATH_INLINE {} {}({}{}", keywordOf(Result.Ty.Real), Name,
      NotesMisses ? "amp_misses *amp_out, " : "",
      AMP_TRY(C.Excerpt.textOf(
          between(Braces, Text->Name.End + Head.find('(') + 1, Braces.Begin))));
  Span End{Braces.File, Braces.End, Braces.End};

  Span UserStart = C.startOfFunction(User);
  const Function &Caller = P.Functions[C.Effect.ownerOf(User)];
  if (Braces.File != Within.File && P.Files[Braces.File].IsUnit)
    return fail("`{}` is defined in another file", F.Name);
  if (Braces.File == Within.File && Braces.Begin > Within.Begin) {
    if (!UserStart || !Caller.IsCopyable ||
        namespaceOf(Caller) != namespaceOf(F) ||
        StringRef(Signature).contains('='))
      return fail(
          "`{}` is defined after the loop, where its copy cannot be declared",
          F.Name);
    Added.Prototypes[UserStart].insert(StringRef(Signature).rtrim().str() +
                                       ';');
    Added.Users.insert(UserStart);
  }
  std::vector<Rewrite> Own =
      AMP_TRY(rewrite(Block, C.nodesIn(Block), Braces, "amp_out"));
  Added.Rewrites.push_back(
      {End, {"\n\n" + Signature + AMP_TRY(C.Excerpt.textOf(Braces, Own))}});
  Added.Users.insert({Braces.File, Defined.Extent.Begin, Defined.Extent.End});
  return Rewrite{
      between(Within, E.Token.Begin, E.Token.End + AfterName.find('(') + 1),
      {Name + '(' + (NotesMisses ? Misses + ", " : "")}};
}

Expected<std::vector<Rewrite>>
CallRewriter::rewrite(Id<Stmt> User, llvm::ArrayRef<Id<Expr>> Nodes,
                      const Span &Within, const std::string &Misses) {
  std::vector<Rewrite> Made = InPlace;
  for (Id<Expr> Node : Nodes) {
    const Expr &E = C.P.Exprs[Node];
    if (std::optional<MathCall> Call = mathCallAt(C, Node)) {
      // These vectorise as they are, unless a C++ overload stands between.
      bool IsBuiltIn = Call->Name == "fabs" || Call->Name == "copysign";
      if (Call->Kind == CallKind::Simple &&
          (!holds(Within, E.Whole) || (IsBuiltIn && !E.IsOverloaded)))
        continue;
      AMP_TRY(C.spanOf(Node, Within));
      llvm::append_range(Made, AMP_TRY(rewritesFor(C, *Call, Fitted, Misses)));
    } else if (E.Kind == ExprKind::Call &&
               !C.P.Functions[E.Callee].Definitions.empty()) {
      Expected<Rewrite> Copy = callCopy(User, Node, Within, Misses);
      if (Copy)
        Made.push_back(*Copy);
      else if (llvm::any_of(factsOf(C, Node).Nodes, [&](Id<Expr> Each) {
                 std::optional<MathCall> Inner = mathCallAt(C, Each);
                 return Inner && (Inner->Kind == CallKind::Fitted ||
                                  Inner->Kind == CallKind::Other);
               }))
        return Copy.takeError();
      else // The compiler may well inline it.
        llvm::consumeError(Copy.takeError());
    }
  }
  return Made;
}

} // namespace amp::math
