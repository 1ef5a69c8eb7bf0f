#include "amp/analysis/Effects.h"

namespace amp {
namespace {

template <typename T>
bool intersect(const std::set<T> &A, const std::set<T> &B) {
  return llvm::any_of(A, [&](const T &Each) { return B.contains(Each); });
}

void merge(Touched &Into, const Touched &More) {
  Into.Named.insert(More.Named.begin(), More.Named.end());
  Into.Exposed.insert(More.Exposed.begin(), More.Exposed.end());
  Into.Indirect.insert(More.Indirect.begin(), More.Indirect.end());
}

void giveUp(Effects &Into, std::string Reason) {
  if (Into.Unknown.empty())
    Into.Unknown = std::move(Reason);
}

/// A struct, or a character, may cover anything.
std::set<Format> typesOf(const Type &Ty) {
  if (Ty.isReal())
    return {Ty.Real};
  if (Ty.Kind == TypeKind::Pointer || Ty.Bits > 8 || Ty.Bits == 1)
    return {Format::None};
  return {Format::None, Format::Float, Format::Double, Format::Wider};
}

bool isStaticConstant(const Decl &D) {
  return D.Kind == DeclKind::Global && D.Ty.IsConst;
}

bool onlyLooksInto(const Function &Member) {
  return llvm::is_contained({"operator[]", "operator*", "operator->", "size",
                             "data", "get", "empty", "front", "back"},
                            llvm::StringRef(lastNameOf(Member.Name)));
}

enum class FirstUse : uint8_t { None, Read, Write };

/// Finds whether code may read a variable before it has written it.
struct Liveness {
  const Program &P;
  const EffectAnalysis &Effect;
  Id<Decl> Variable;

  FirstUse in(Id<Expr> Node) const {
    if (!Node)
      return FirstUse::None;
    const Expr &E = P.Exprs[Node];
    if (E.Op == Operator::Comma)
      return in(E.Operands[0]) != FirstUse::None ? in(E.Operands[0])
                                                 : in(E.Operands[1]);
    if (Effect.of(Node).Read.Named.contains(Variable))
      return FirstUse::Read;
    const Expr &Target =
        E.Kind == ExprKind::Assign ? P.Exprs[E.Operands[0]] : E;
    return Target.Referenced == Variable ? FirstUse::Write : FirstUse::None;
  }

  /// `Skips` is set once a jump may pass over what follows.
  FirstUse in(llvm::ArrayRef<Id<Stmt>> Sequence, bool &Skips) const {
    for (Id<Stmt> Each : Sequence) {
      if (FirstUse Use = in(Each);
          Use == FirstUse::Read || (Use == FirstUse::Write && !Skips))
        return Use;
      Skips |= Effect.of(Each).Jumps;
    }
    return FirstUse::None;
  }

  FirstUse in(Id<Stmt> Node) const {
    const Stmt &S = P.Stmts[Node];
    if (bool Skips = false; S.Kind == StmtKind::Block)
      return in(S.Children, Skips);
    if (FirstUse Use = in(S.Value);
        Use == FirstUse::Read ||
        (Use == FirstUse::Write && S.Kind != StmtKind::DoLoop))
      return Use;
    bool Reads = in(S.Step) == FirstUse::Read ||
                 llvm::any_of(S.Children, [&](Id<Stmt> Child) {
                   return S.Kind == StmtKind::Switch
                              ? Effect.of(Child).Read.Named.contains(Variable)
                              : in(Child) == FirstUse::Read;
                 });
    return Reads ? FirstUse::Read : FirstUse::None;
  }
};

} // namespace

bool Touched::meets(const Touched &Other) const {
  return intersect(Named, Other.Named) || intersect(Indirect, Other.Indirect) ||
         intersect(Indirect, Other.Exposed) ||
         intersect(Exposed, Other.Indirect);
}

bool isAssertion(const Program &P, const Stmt &S) {
  if (S.Kind != StmtKind::Expression || !S.Whole || P.Macros.contains("assert"))
    return false;
  llvm::StringRef Text = P.textOf(S.Whole);
  return Text.consume_front("assert") && Text.ltrim().starts_with("(") &&
         !Text.contains("++") && !Text.contains("--");
}

EffectAnalysis::EffectAnalysis(const Program &P, const Uses &Links)
    : P(P), Links(Links), Parents(P.Stmts), Owners(P.Stmts), Escapes(P.Decls) {
  for (Id<Function> Each : P.Functions.ids())
    for (const Definition &Defined : P.Functions[Each].Definitions)
      for (std::vector Open = {Defined.Body}; !Open.empty();) {
        Id<Stmt> Node = Open.back();
        Open.pop_back();
        Owners[Node] = Each;
        for (Id<Stmt> Child : P.Stmts[Node].Children)
          if (Child) {
            Parents[Child] = Node;
            Open.push_back(Child);
          }
      }
}

bool EffectAnalysis::escapes(Id<Decl> Declared) const {
  const Decl &D = P.Decls[Declared];
  auto Exposes = [&](Id<Expr> Mention) {
    const Expr &E = P.Exprs[Mention];
    if (E.Owner != D.Owner || (E.IsPlace && !E.IsWritten))
      return true;
    // In C++, an assignment gives the variable itself.
    Id<Expr> Store = E.IsWritten ? Links.Parent[Mention] : Id<Expr>();
    Id<Expr> User =
        Store && P.Exprs[Store].IsPlace ? Links.Parent[Store] : Id<Expr>();
    return User && P.Exprs[User].Op != Operator::Comma;
  };
  if (!Escapes[Declared])
    Escapes[Declared] =
        (D.Kind != DeclKind::Local && D.Kind != DeclKind::Parameter) ||
        D.IsReference || llvm::any_of(Links.Mentions[Declared], Exposes);
  return *Escapes[Declared];
}

void EffectAnalysis::addAccess(Touched &Into, const Expr &Place) const {
  if (Place.Kind == ExprKind::Assign || Place.Kind == ExprKind::Conditional ||
      Place.Kind == ExprKind::Literal || Place.Op == Operator::Comma ||
      P.roleOf(Place) == Role::Math)
    return;
  bool IsNamed = Place.Referenced && Place.Kind != ExprKind::Cast;
  if (IsNamed) {
    Into.Named.insert(Place.Referenced);
    const Decl &D = P.Decls[Place.Referenced];
    if (!escapes(Place.Referenced) ||
        (D.Ty.IsConst && !D.IsReference && D.Kind != DeclKind::Field))
      return;
    // Two names can mean one object in a union, or where one is a whole struct.
    Id<Record> Holder = Place.Kind == ExprKind::Member
                            ? P.Exprs[Place.Operands[0]].Ty.Struct
                            : Id<Record>();
    if (Holder && P.Records[Holder].IsUnion)
      return Into.Indirect.merge(typesOf({}));
    IsNamed = !D.IsReference && Place.Ty.Kind != TypeKind::Record;
  }
  (IsNamed ? Into.Exposed : Into.Indirect).merge(typesOf(Place.Ty));
}

const Effects &EffectAnalysis::summaryOf(Id<Function> Called) const {
  const Function &F = P.Functions[Called];
  auto [Known, IsNew] = Summaries.try_emplace(Called);
  if (!IsNew)
    return Known->second;
  // This is also what a recursive call finds.
  Known->second.Unknown = fmt::format("it calls `{}`", F.Name);
  if (F.Definitions.empty() || !F.Overriders.empty())
    return Known->second;
  Effects Found;
  for (const Definition &Defined : F.Definitions)
    add(Found, Defined.Body, false, false);
  for (Touched *Each : {&Found.Read, &Found.Written})
    std::erase_if(Each->Named, [&](Id<Decl> Declared) {
      return P.Decls[Declared].Owner == Called &&
             P.Decls[Declared].Kind != DeclKind::Global;
    });
  return Known->second = std::move(Found);
}

void EffectAnalysis::addCall(Effects &Into, const Expr &Call) const {
  const Function &F = P.Functions[Call.Callee];
  llvm::StringRef Name = F.Name;
  if (F.Definitions.empty() &&
      (F.Does == Role::Math || Name.contains("isnan") ||
       Name.contains("isinf") || Name.contains("isfinite") || Name == "abs" ||
       Name == "labs" || Name == "__builtin_expect"))
    return;
  if ((F.Does == Role::Container && onlyLooksInto(F)) ||
      llvm::is_contained({"std::min", "std::max", "std::abs"}, Name)) {
    // What they read, they take by reference.
    for (Id<Expr> Each : Call.Operands) {
      const Expr &Given = P.Exprs[Each].Kind == ExprKind::Bind
                              ? P.Exprs[P.Exprs[Each].Operands[0]]
                              : P.Exprs[Each];
      if (Given.Ty.Kind == TypeKind::Container)
        Into.Read.Indirect.insert(Format::None);
      else if (Given.IsPlace)
        addAccess(Into.Read, Given);
    }
    return;
  }
  const Effects &Inner = summaryOf(Call.Callee);
  merge(Into.Read, Inner.Read);
  merge(Into.Written, Inner.Written);
  Into.Asserts |= Inner.Asserts;
  giveUp(Into, Inner.Unknown);
}

void EffectAnalysis::add(Effects &Into, Id<Expr> Root) const {
  walk(P, Root, [&](Id<Expr> Node) {
    const Expr &E = P.Exprs[Node];
    if (E.Kind == ExprKind::SizeOf)
      return false;
    if (E.Ty.IsVolatile)
      giveUp(Into, "it touches something volatile");
    if (E.Kind == ExprKind::Call)
      addCall(Into, E);
    else if (E.Kind == ExprKind::Opaque || E.Kind == ExprKind::New ||
             (E.Kind == ExprKind::Unary && E.Op == Operator::None &&
              E.Ty.IsVoid && !E.Operands.empty() &&
              P.Exprs[E.Operands[0]].Ty.Kind == TypeKind::Pointer))
      giveUp(Into, "it has a construct whose effects are not known");
    else if (E.Kind == ExprKind::Bind &&
             !isStaticConstant(P.Decls[E.Referenced]) &&
             P.Decls[E.Referenced].Kind != DeclKind::Parameter &&
             P.Decls[E.Referenced].Kind != DeclKind::Result)
      Into.Written.Named.insert(E.Referenced);
    if (E.IsRead)
      addAccess(Into.Read, E);
    if (E.IsWritten) {
      addAccess(Into.Written, E);
      if (E.Kind == ExprKind::Conditional || E.Kind == ExprKind::Assign ||
          E.Op == Operator::Comma)
        giveUp(Into, "it assigns to a computed place");
    }
    return true;
  });
}

void EffectAnalysis::add(Effects &Into, Id<Stmt> Node, bool InLoop,
                         bool InSwitch) const {
  if (!Node)
    return;
  const Stmt &S = P.Stmts[Node];
  if (isAssertion(P, S)) {
    // It may read anything, but the program means the same without it.
    Into.Asserts = true;
    walk(P, S.Value, [&](Id<Expr> Part) {
      if (P.Exprs[Part].IsRead)
        addAccess(Into.Read, P.Exprs[Part]);
      return true;
    });
    return;
  }
  using enum StmtKind;
  Into.Jumps |= S.Kind == Return || S.Kind == Goto ||
                (S.Kind == Continue && !InLoop) ||
                (S.Kind == Break && !InLoop && !InSwitch) ||
                (S.Kind == Label && !InSwitch);
  if (S.Kind == Opaque && !S.Directive.ends_with("simd") &&
      !S.Directive.starts_with("parallel for"))
    giveUp(Into, S.Directive.empty()
                     ? "it has a statement whose effects are not known"
                     : "it has an OpenMP `" + S.Directive + '`');
  for (Id<Decl> Each : S.Declared)
    if (!isStaticConstant(P.Decls[Each]))
      Into.Written.Named.insert(Each);
  add(Into, S.Value);
  add(Into, S.Step);
  for (Id<Stmt> Child : S.Children)
    add(Into, Child, InLoop || S.Kind == Loop || S.Kind == DoLoop,
        InSwitch || S.Kind == Switch);
}

Effects EffectAnalysis::of(Id<Expr> Node) const {
  Effects Found;
  add(Found, Node);
  return Found;
}

Effects EffectAnalysis::of(Id<Stmt> Node) const {
  Effects Found;
  add(Found, Node, false, false);
  return Found;
}

bool EffectAnalysis::isInvariant(Id<Expr> Node, const Effects &During) const {
  Effects Own = of(Node);
  bool NamesChanged = false;
  // A variable that is declared in there is another one each time.
  walk(P, Node, [&](Id<Expr> Part) {
    const Expr &E = P.Exprs[Part];
    NamesChanged |= E.Kind == ExprKind::Variable &&
                    During.Written.Named.contains(E.Referenced);
    return true;
  });
  return Own.isPure() && !NamesChanged && !Own.Read.meets(During.Written) &&
         (During.Unknown.empty() || !Own.Read.touchesMemory());
}

bool EffectAnalysis::isDeadAfter(Id<Decl> Declared, Id<Stmt> Node) const {
  Id<Function> Owner = Owners[Node];
  if (!Owner || escapes(Declared))
    return false;
  Liveness Uses{P, *this, Declared};
  bool Skips = false;
  for (Id<Stmt> Inner = Node; Id<Stmt> Outer = Parents[Inner]; Inner = Outer) {
    const Stmt &S = P.Stmts[Outer];
    FirstUse Use = FirstUse::None;
    if (S.Kind == StmtKind::Block)
      Use = Uses.in(
          llvm::ArrayRef(llvm::find(S.Children, Inner) + 1, S.Children.end()),
          Skips);
    else if (S.Kind != StmtKind::If && Uses.in(Outer) == FirstUse::Read)
      Use = FirstUse::Read;
    if (Use == FirstUse::Read)
      return false;
    if (Use == FirstUse::Write)
      break;
  }
  // A `goto` or a statement expression can lead to any read.
  for (const Definition &Defined : P.Functions[Owner].Definitions)
    if (holds(P, Defined.Body, StmtKind::Goto))
      return false;
  for (Id<Expr> Each : Links.Nodes[Owner])
    if (P.Exprs[Each].Kind == ExprKind::Opaque && P.Exprs[Each].Whole &&
        llvm::StringRef(P.textOf(P.Exprs[Each].Whole)).contains("({"))
      return false;
  return true;
}

} // namespace amp
