#include "Stores.h"
#include "Accesses.h"

#include <llvm/Support/SaveAndRestore.h>

namespace amp::matmul {
namespace {

/// Past this, an expression is no plain sum of products.
constexpr size_t MostAddends = 16;

Addends obstacle(std::string Reason) {
  return {{.Obstacle = std::move(Reason)}};
}

Addends scaled(Addends Value, const Factor &By) {
  for (Addend &Each : Value) {
    Each.Scale.IsNegated ^= By.IsNegated;
    llvm::append_range(Each.Scale.Times, By.Times);
    llvm::append_range(Each.Scale.Over, By.Over);
  }
  return Value;
}

bool isNumber(const Addends &Value) {
  return Value.size() == 1 && Value[0].Reads.empty() &&
         Value[0].SummedOver.empty() && !Value[0].Carried &&
         Value[0].Obstacle.empty();
}

Addends times(Addends Left, Addends Right) {
  if (Left.empty() || Right.empty())
    return obstacle("a factor is zero");
  if (isNumber(Left))
    return scaled(Right, Left[0].Scale);
  if (isNumber(Right))
    return scaled(Left, Right[0].Scale);
  // To multiply out two sums would bring in cancellation.
  for (const Addends *Each : {&Left, &Right}) {
    const Addend &One = Each->front();
    if (!One.Obstacle.empty())
      return {One};
    if (Each->size() > 1 || One.Carried || !One.SummedOver.empty())
      return obstacle("a factor is computed, not read from an array");
  }
  llvm::append_range(Left[0].Reads, Right[0].Reads);
  return scaled(Left, Right[0].Scale);
}

/// Takes out the addend that is just the target, if there is one such.
bool takeOwn(Addends &Value, llvm::function_ref<bool(const Addend &)> IsOwn) {
  auto Own = llvm::find_if(Value, IsOwn);
  if (llvm::count_if(Value, IsOwn) != 1 || !Own->Scale.isOne())
    return false;
  Value.erase(Own);
  return true;
}

class Reader {
public:
  Reader(const Program &P, const EffectAnalysis &Effect, Nest &Into)
      : P(P), Effect(Effect), Into(Into), Symbols(Into.Symbols),
        Does(Effect.of(Into.Root)) {
    AsWritten.Inlines = false;
    forget(Does);
  }

  Error read(Id<Stmt> Node);

  std::vector<Store> Stores;

private:
  void forget(const Effects &Of);
  void bind(Id<Decl> Variable, const Sum &Value) {
    Known.Values[Variable] = AsWritten.Values[Variable] = Value;
  }
  bool isFixed(const Sum &Value) const;
  Expected<Access> accessTo(Id<Term> Element) const;
  Addends addendsOf(const Sum &Value) const;
  Addends addendsOfOperation(const Term &Of) const;
  void noteAccessors(Id<Expr> Root);

  Expected<NestLoop> loopOf(const CountedLoop &Loop);
  Error readLoop(Id<Stmt> Node);
  Error readExpression(Id<Expr> Node, const Bindings &Scope);
  Error store(Id<Term> Target, const Sum &Value);

  const Program &P;
  const EffectAnalysis &Effect;
  Nest &Into;
  Terms &Symbols;
  const Effects Does;
  /// For integers, pointers and references.
  Bindings Known, AsWritten;
  std::map<Id<Decl>, Addends> Reals;
  std::map<Id<Term>, Id<Term>> Accessors;
  LoopList Within;
  size_t Order = 0;
  bool IsConditional = false;
};

void Reader::forget(const Effects &Of) {
  for (Id<Decl> Each : Of.Written.Named)
    if (const Decl &D = P.Decls[Each]; D.Ty.isReal() && !D.IsReference)
      Reals[Each] = obstacle(fmt::format(
          "`{}` carries a value from one trip to the next", D.Name));
    else if (!D.IsReference || !Known.Values.contains(Each))
      bind(Each, Symbols.unknown(D.Ty));
}

/// Whether only a store that overlaps it could change it during the nest.
bool Reader::isFixed(const Sum &Value) const {
  return !varies(Symbols, Value) && !Symbols.holds(Value, [&](Id<Term> Each) {
    const Term &T = Symbols[Each];
    if (!T.Callee)
      return T.Kind == TermKind::Variable && Reals.contains(T.Referenced);
    if (const Function &F = P.Functions[T.Callee]; F.Definitions.empty())
      return F.Does == Role::Container && T.Ty.isReal();
    return T.Spellings.empty() || !Effect.isInvariant(T.Spellings[0], Does);
  });
}

Expected<Access> Reader::accessTo(Id<Term> Element) const {
  Access Found = AMP_TRY(accessOf(Into, Element));
  for (auto [Level, Each] : llvm::enumerate(Found.Subscripts))
    for (const auto &[Factors, Times] :
         (Level ? Each.Index : Each.Index + Each.Base).Parts)
      for (Id<Term> Part : Factors)
        if (Symbols[Part].Kind != TermKind::Counter && !isFixed(Part))
          return fail("an index or a pointer may change while the nest runs");
  if (Found.Subscripts.empty() && !isFixed(Element))
    return fail("an index or a pointer may change while the nest runs");
  if (auto Through = Accessors.find(Element); Through != Accessors.end())
    Found.Accessor = Through->second;
  Found.Within = Within;
  Found.Order = Order;
  return Found;
}

Addends Reader::addendsOfOperation(const Term &Of) const {
  auto Operand = [&](size_t Position) {
    return addendsOf(Of.Operands[Position]);
  };
  if (Of.Op == Operator::None && Of.Operands.size() == 1)
    return Operand(0);
  if (Of.Op == Operator::Negate)
    return scaled(Operand(0), {.IsNegated = true});
  if (Of.Op == Operator::Multiply)
    return times(Operand(0), Operand(1));
  if (Of.Op == Operator::Divide && isFixed(Of.Operands[1]))
    return scaled(Operand(0), {.Over = {Of.Operands[1]}});
  if (Of.Op != Operator::Add && Of.Op != Operator::Subtract)
    return obstacle("it computes more than sums of products");
  Addends Both = Operand(0);
  llvm::append_range(
      Both, scaled(Operand(1), {.IsNegated = Of.Op == Operator::Subtract}));
  return Both.size() > MostAddends ? obstacle("its sums are too long") : Both;
}

Addends Reader::addendsOf(const Sum &Value) const {
  Id<Term> Symbol = Value.term();
  if (Value == 0 || (Symbol && Symbols[Symbol].IsZero))
    return {};
  if (isFixed(Value))
    return {{.Scale = {.Times = {Value}}}};
  if (!Symbol || !Symbols[Symbol].Ty.isReal())
    return obstacle("it computes with an integer that varies");
  const Term &T = Symbols[Symbol];
  if (T.Kind == TermKind::Variable)
    return Reals.at(T.Referenced);
  if (T.Kind == TermKind::Operation)
    return addendsOfOperation(T);
  if (T.Kind == TermKind::Call)
    return obstacle(fmt::format("it calls `{}`", P.Functions[T.Callee].Name));
  Expected<Access> Read = accessTo(Symbol);
  return Read ? Addends{{.Reads = {*Read}}}
              : obstacle(llvm::toString(Read.takeError()));
}

void Reader::noteAccessors(Id<Expr> Root) {
  Id<Record> Own = P.Functions[P.Exprs[Root].Owner].Class;
  walk(P, Root, [&](Id<Expr> Node) {
    const Expr &E = P.Exprs[Node];
    if (!E.Ty.isReal() ||
        (E.Kind != ExprKind::Call && E.Kind != ExprKind::Index &&
         E.Kind != ExprKind::Dereference))
      return true;
    Sum Written = Symbols.valueOf(Node, AsWritten);
    if (Symbols.holds(Written, [&](Id<Term> Each) {
          Id<Function> Callee = Symbols[Each].Callee;
          return Callee && P.Functions[Callee].Class &&
                 P.Functions[Callee].Class != Own && varies(Symbols, Each);
        }))
      Accessors[Symbols.valueOf(Node, Known).term()] = Written.term();
    return true;
  });
}

Expected<NestLoop> Reader::loopOf(const CountedLoop &Loop) {
  const Decl &Variable = P.Decls[Loop.Counter];
  const Type &Compared = P.Exprs[Loop.Limit].Ty;
  NestLoop Made{.Counter = Symbols.counter(Variable.Name, Variable.Ty),
                .Whole = Loop.Whole,
                .Variable = Loop.Counter,
                .IsDirect = Loop.Step == 1,
                .IsUnsigned = !Variable.Ty.IsSigned ||
                              (!Compared.IsSigned && Compared.Bits >= 32)};
  bool Includes =
      Loop.Test == Operator::LessEqual || Loop.Test == Operator::GreaterEqual;
  Sum Start = Symbols.valueOf(Loop.Start, Known),
      Limit = Symbols.valueOf(Loop.Limit, Known);
  if (Made.IsDirect) {
    Made.Begin = Start;
    Made.End = Limit + Includes;
  } else {
    if (Made.IsUnsigned && Loop.Step > 0 && Start.number().value_or(-1) < 0)
      return fail("`{}` could wrap around", Variable.Name);
    int64_t Stride = std::abs(Loop.Step);
    Made.End = (Loop.Step > 0 ? Limit - Start : Start - Limit) + Includes;
    if (Stride > 1)
      Made.End = Symbols.intern({.Kind = TermKind::Call,
                                 .Operands = {Made.End, Stride},
                                 .Text = "amp_trips",
                                 .Ty = Terms::Offset});
  }
  for (auto [Bound, Hull] : {std::pair(&Made.Begin, &Made.First),
                             std::pair(&Made.End, &Made.Limit)}) {
    *Hull = *Bound;
    auto Followed = llvm::find_if(Within, [&](size_t Each) {
      return Bound->coefficientOf(Into.Loops[Each].Counter) == 1;
    });
    if (Followed != Within.end()) {
      const NestLoop &Outer = Into.Loops[*Followed];
      *Hull = *Bound - Outer.Counter +
              (Bound == &Made.Begin ? Outer.First : Outer.Limit - 1);
    }
    if (!isFixed(*Hull))
      return fail("the bounds of `{}` make neither a rectangle nor a triangle",
                  Variable.Name);
  }
  bind(Loop.Counter,
       Made.IsDirect ? Made.Counter : Start + Sum(Made.Counter) * Loop.Step);
  return Made;
}

Error Reader::readLoop(Id<Stmt> Node) {
  CountedLoop Loop = AMP_TRY(countedLoopOf(P, Effect, Node));
  Into.Loops.push_back(AMP_TRY(loopOf(Loop)));
  Within.push_back(Into.Loops.size() - 1);
  Effects Body = Effect.of(Loop.Body);
  if (Body.Jumps)
    return fail("a `continue` can skip a part of it");
  std::map<Id<Decl>, Addends> Before = Reals;
  forget(Body);
  for (auto &[Variable, Value] : Reals)
    if (Body.Written.Named.contains(Variable))
      Value = {{.Carried = Variable}};
  AMP_CHECK(read(Loop.Body));

  std::map<Id<Decl>, Addends> After = Reals;
  forget(Loop.Does);
  for (auto &[Variable, Added] : After) {
    if (!Body.Written.Named.contains(Variable) || IsConditional ||
        !takeOwn(Added,
                 [&](const Addend &Each) { return bool(Each.Carried); }) ||
        llvm::none_of(Stores, [&](const Store &Each) {
          return Each.Adds && Symbols[Each.Target].Referenced == Variable;
        }))
      continue;
    Addends &Total = Reals[Variable] = Before[Variable];
    for (Addend &Each : Added) {
      Each.SummedOver.push_back(Within.back());
      Each.Sums = P.Decls[Variable].Ty.Real;
      Each.SumsFirst = Before[Variable].empty();
      Total.push_back(std::move(Each));
    }
  }
  Within.pop_back();
  return Error::success();
}

Error Reader::store(Id<Term> Target, const Sum &Value) {
  const Term &T = Symbols[Target];
  Store Made{
      .Target = Target, .Within = Within, .IsConditional = IsConditional};
  if (T.Kind == TermKind::Variable && !Effect.escapes(T.Referenced)) {
    Addends Whole = addendsOf(Value);
    Reals[T.Referenced] = {{.Carried = T.Referenced}};
    Made.Value = addendsOf(Value);
    Made.Adds = takeOwn(Made.Value, [&](const Addend &Each) {
      return Each.Carried == T.Referenced;
    });
    // Another variable's sum so far is no sum of this one.
    for (Addend &Each : Whole)
      if (Each.Carried && Each.Carried != T.Referenced)
        Each = obstacle("it uses a sum before that is complete")[0];
    Reals[T.Referenced] = std::move(Whole);
  } else if (T.Kind == TermKind::Element) {
    Made.Element = AMP_TRY(accessTo(Target));
    Made.Value = addendsOf(Value);
    Made.Adds = takeOwn(Made.Value, [&](const Addend &Each) {
      return Each.Reads.size() == 1 && Each.Reads[0].Element == Target &&
             Each.Reads[0].Order == Order;
    });
  } else {
    return fail("it writes a real that is neither an element nor a plain local "
                "variable");
  }
  Stores.push_back(std::move(Made));
  return Error::success();
}

Error Reader::readExpression(Id<Expr> Node, const Bindings &Scope) {
  const Expr &E = P.Exprs[Node];
  if (Effect.of(Node).isPure())
    return Error::success();
  ++Order;
  auto IsPure = [&](Id<Expr> Each) { return Effect.of(Each).isPure(); };
  if (E.Kind == ExprKind::Call && llvm::all_of(E.Operands, IsPure))
    if (auto Setter = Symbols.enter(E.Callee, Symbols.argumentsOf(E, Scope));
        Setter && &Scope == &Known &&
        P.Stmts[Setter->second].Kind == StmtKind::Expression)
      return readExpression(P.Stmts[Setter->second].Value, Setter->first);
  bool Binds = E.Kind == ExprKind::Bind;
  if (!Binds && E.Kind != ExprKind::Assign)
    return fail("a statement does more than one assignment");
  Id<Expr> Given = valueStoredBy(E);
  bool IsChain = Given && P.Exprs[Given].Kind == ExprKind::Assign;
  if ((Given && !IsChain && !IsPure(Given)) ||
      (!Binds && !llvm::all_of(P.Exprs[E.Operands[0]].Operands, IsPure)))
    return fail("a statement does more than one assignment");
  if (IsChain) {
    AMP_CHECK(readExpression(Given, Scope));
    ++Order;
  }

  const Expr &Named = Binds ? E : P.Exprs[E.Operands[0]];
  bool IsAlias =
      Binds && P.Decls[E.Referenced].IsReference && P.Exprs[Given].IsPlace;
  if (!E.Ty.isReal() || IsAlias) {
    if (!Named.Referenced ||
        (!Binds && P.Decls[Named.Referenced].IsReference) ||
        (E.Ty.Kind != TypeKind::Integer && E.Ty.Kind != TypeKind::Pointer &&
         !IsAlias))
      return fail("it writes more than reals and plain local variables");
    if (E.Op != Operator::None) {
      bind(Named.Referenced, Symbols.unknown(E.Ty));
      return Error::success();
    }
    // An assignment converts as an initialiser does.
    Sum Value = Symbols.converted(Given, E.Ty, Scope);
    AsWritten.Values[Named.Referenced] =
        Symbols.converted(Given, E.Ty, AsWritten);
    Known.Values[Named.Referenced] = Value;
    return Error::success();
  }

  Id<Term> Target = Binds ? Symbols.intern({.Kind = TermKind::Variable,
                                            .Referenced = E.Referenced,
                                            .Ty = E.Ty})
                          : Symbols.valueOf(E.Operands[0], Scope).term();
  if (!Target || (Binds && P.Decls[E.Referenced].IsReference))
    return fail("it writes a real that is neither an element nor a plain local "
                "variable");
  Sum Value = Given ? Symbols.valueOf(Given, Scope) : 1;
  if (E.Op != Operator::None)
    Value = Symbols.intern({.Kind = TermKind::Operation,
                            .Operands = {Target, Value},
                            .Op = E.Op,
                            .Ty = E.Ty});
  return store(Target, Value);
}

Error Reader::read(Id<Stmt> Node) {
  const Stmt &S = P.Stmts[Node];
  if (isLoop(P, Node))
    return readLoop(Node);
  if (S.Kind == StmtKind::Expression) {
    if (isAssertion(P, S))
      return fail("it holds an assertion");
    noteAccessors(S.Value);
    return readExpression(S.Value, Known);
  }
  bool Branches = S.Kind == StmtKind::If && Effect.of(S.Value).isPure();
  bool RunsOnce =
      S.Kind == StmtKind::Block || S.Kind == StmtKind::Opaque ||
      (S.Kind == StmtKind::DoLoop && P.Exprs[S.Value].Constant == 0);
  if (!Branches && !RunsOnce)
    return fail(
        "it holds a statement other than a `for`, an `if` or an assignment");
  llvm::SaveAndRestore Guarded(IsConditional, IsConditional || Branches);
  for (Id<Stmt> Child : S.Children) {
    AMP_CHECK(read(Child));
    if (Branches)
      forget(Effect.of(Node));
  }
  return Error::success();
}

} // namespace

Expected<std::vector<Store>>
readStores(const Program &P, const EffectAnalysis &Effect, Nest &Into) {
  Reader Reading(P, Effect, Into);
  AMP_CHECK(Reading.read(Into.Root));
  return std::move(Reading.Stores);
}

} // namespace amp::matmul
