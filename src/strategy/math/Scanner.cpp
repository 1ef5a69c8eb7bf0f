#include "Scanner.h"
#include "Helpers.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/Support/SaveAndRestore.h>

namespace amp::math {
namespace {

/// None stands for a point that no path reaches.
using Paths = std::optional<Certain>;

void join(Paths &Into, const Paths &Other) {
  if (!Into) {
    Into = Other;
  } else if (Other) {
    llvm::set_intersect(Into->Assigned, Other->Assigned);
    llvm::set_intersect(Into->Touched, Other->Touched);
    llvm::set_intersect(Into->Stored, Other->Stored);
  }
}

/// Of a local struct whose fields are only ever read and assigned by name.
bool isPrivateField(const Code &C, Id<Expr> Field) {
  const Program &P = C.P;
  if (P.Exprs[Field].Kind != ExprKind::Member)
    return false;
  const Expr &Whole = P.Exprs[P.Exprs[Field].Operands[0]];
  if (Whole.Kind != ExprKind::Variable)
    return false;
  const Decl &D = P.Decls[Whole.Referenced];
  return D.Kind == DeclKind::Local && D.Ty.Kind == TypeKind::Record &&
         !D.IsReference && !P.Records[D.Ty.Struct].IsUnion &&
         llvm::all_of(C.Links.Mentions[Whole.Referenced], [&](Id<Expr> Each) {
           if (!C.userOf(Each))
             return false;
           if (!C.userOf(Each))
             return false;
           const Expr &User = P.Exprs[C.userOf(Each)];
           return User.Kind == ExprKind::Member && User.Owner == D.Owner &&
                  User.Ty.isReal() && !P.Decls[User.Referenced].IsReference &&
                  (User.IsRead || User.IsWritten);
         });
}

class Scanner {
public:
  Scanner(const Code &C, Body &Found) : C(C), P(C.P), Found(Found) {}

  Error run();

private:
  Error scan(Id<Stmt> Node);
  Error scanInnerLoop(Id<Stmt> Node);
  Error scan(Id<Expr> Node);
  Error scanStore(Id<Expr> Node);
  Error scanCall(Id<Expr> Node);
  Error note(Id<Expr> Place, bool Reads, bool Writes);
  void define(Id<Decl> Variable, Id<Expr> Value);
  void bindElement();
  bool isLinear(const Sum &Subscript) const;
  Access accessTo(Id<Term> Place) const;

  const Code &C;
  const Program &P;
  Body &Found;
  Bindings Known;
  Paths Here = Certain(), AtContinue;
  std::optional<size_t> Inner;
  std::map<Id<Decl>, unsigned> Stores;
};

bool Scanner::isLinear(const Sum &Subscript) const {
  return llvm::all_of(llvm::make_first_range(Subscript.Parts),
                      [&](const Sum::Product &Factors) {
                        auto Counts = [&](Id<Term> Each) {
                          return Found.Symbols[Each].Kind == TermKind::Counter;
                        };
                        return llvm::count_if(Factors, Counts) <= 1 &&
                               llvm::all_of(Factors, [&](Id<Term> Each) {
                                 return Counts(Each) || !Found.varies(Each);
                               });
                      });
}

Access Scanner::accessTo(Id<Term> Place) const {
  Access New{.Place = Place, .Base = Place, .Inner = Inner};
  do {
    const Term &T = Found.Symbols[New.Base];
    if (T.Kind == TermKind::Member) {
      New.Fields.push_back(T.Referenced);
      New.Base = T.Operands[0].term();
    } else if (T.Kind == TermKind::Element) {
      New.Base = Found.Symbols.baseOf(T.Operands[0]);
      New.Subscripts.push_back(T.Operands[0] - New.Base);
      New.IsLinear &= isLinear(New.Subscripts.back());
    } else {
      break;
    }
  } while (Found.Symbols[New.Base].Ty.Kind != TypeKind::Pointer);
  New.IsLinear &= !Found.varies(New.Base);
  return New;
}

Error Scanner::note(Id<Expr> Place, bool Reads, bool Writes) {
  const Expr &E = P.Exprs[Place];
  if (E.Kind == ExprKind::Variable && !C.Effect.escapes(E.Referenced) &&
      E.Ty.Kind != TypeKind::Record) {
    if (!Stores.contains(E.Referenced))
      return Error::success();
    if (!llvm::is_contained(Found.Scalars[E.Referenced], Place))
      Found.Scalars[E.Referenced].push_back(Place);
    if (Reads && !Here->Assigned.contains(E.Referenced) &&
        !Found.Declared.contains(E.Referenced))
      Found.Carried.insert(E.Referenced);
    if (Writes)
      Here->Assigned.insert(E.Referenced);
    return Error::success();
  }
  // Since only reals are stored, integers and pointers stay as they are.
  if (!Writes && !E.Ty.isReal() && E.Ty.Kind != TypeKind::Record &&
      (E.Ty.Bits != 8 || E.Referenced))
    return Error::success();

  Id<Term> Symbol = Found.Symbols.valueOf(Place, Known).term();
  Access New = accessTo(Symbol ? Symbol : Found.Symbols.unknown(E.Ty));
  if (const Term &Base = Found.Symbols[New.Base];
      Base.Kind == TermKind::Variable && Base.Ty.Kind != TypeKind::Pointer &&
      Found.Declared.contains(Base.Referenced) &&
      !P.Decls[Base.Referenced].IsReference) {
    // Unless it fits in registers, all lanes would share it.
    if (llvm::all_of(New.Subscripts,
                     [](const Sum &Each) { return Each.number(); }))
      return Error::success();
    return fail("it indexes `{}`, an array of its own",
                P.Decls[Base.Referenced].Name);
  }
  if (Writes && !(E.Ty.isReal() && isFloatOrDouble(E.Ty.Real)))
    return fail("it stores something other than floats and doubles");
  auto Same = llvm::find_if(Found.Accesses, [&](const Access &Each) {
    return Each.Place == New.Place;
  });
  Access &Own =
      Same == Found.Accesses.end() ? Found.Accesses.emplace_back(New) : *Same;
  if (!llvm::is_contained(Own.Mentions, Place))
    Own.Mentions.push_back(Place);
  Own.IsRead |= Reads && !Here->Stored.contains(Own.Place);
  Own.IsWritten |= Writes;
  Here->Touched.insert(Own.Place);
  if (Writes)
    Here->Stored.insert(Own.Place);
  return Error::success();
}

void Scanner::define(Id<Decl> Variable, Id<Expr> Value) {
  const Decl &D = P.Decls[Variable];
  const Type &Given = P.Exprs[Value].Ty;
  bool KeepsValue =
      D.Ty.Kind == Given.Kind && (D.Ty.Kind == TypeKind::Pointer ||
                                  (D.Ty.Bits >= 32 && D.Ty.Bits == Given.Bits));
  if (D.IsReference ? P.Exprs[Value].IsPlace
                    : KeepsValue && Stores[Variable] == 1 &&
                          !C.Effect.escapes(Variable)) {
    Known.Values[Variable] = Found.Symbols.valueOf(Value, Known);
    Found.Definitions[Variable] = Value;
  }
}

Error Scanner::scanStore(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  if (E.Kind == ExprKind::Bind) {
    if (P.Decls[E.Referenced].Kind == DeclKind::Global)
      return fail("it declares a static variable");
    AMP_CHECK(scan(E.Operands[0]));
    define(E.Referenced, E.Operands[0]);
    return Error::success();
  }
  if (E.Kind != ExprKind::Assign)
    return scan(Node);
  const Expr &Target = P.Exprs[E.Operands[0]];
  for (Id<Expr> Each : llvm::concat<const Id<Expr>>(
           Target.Operands, llvm::drop_begin(E.Operands)))
    AMP_CHECK(scan(Each));
  if (Target.Kind == ExprKind::Call &&
      !llvm::is_contained(
          {TermKind::Element, TermKind::Member},
          Found.Symbols[Found.Symbols.valueOf(E.Operands[0], Known).term()]
              .Kind))
    return fail("it stores to what `{}` gives",
                P.Functions[Target.Callee].Name);
  AMP_CHECK(note(E.Operands[0], Target.IsRead, true));
  if (Target.Kind == ExprKind::Variable && E.Op == Operator::None &&
      !P.Decls[Target.Referenced].IsReference)
    define(Target.Referenced, E.Operands[1]);
  return Error::success();
}

Error Scanner::scanCall(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  if (P.Functions[E.Callee].Definitions.empty()) {
    // `std::min` can give one of its arguments by reference.
    bool IsElement = E.IsRead && P.roleOf(E) == Role::Container;
    return IsElement ? note(Node, true, false) : Error::success();
  }
  if (!C.Effect.of(Node).isPure())
    return fail("`{}` has side effects", P.Functions[E.Callee].Name);
  if (Id<Term> Place = E.IsRead || E.IsPlace
                           ? Found.Symbols.valueOf(Node, Known).term()
                           : Id<Term>();
      Place && llvm::is_contained({TermKind::Element, TermKind::Member},
                                  Found.Symbols[Place].Kind))
    return E.IsRead ? note(Node, true, false) : Error::success();
  if (E.IsRead || E.IsPlace)
    return fail("`{}` gives a reference that is not understood",
                P.Functions[E.Callee].Name);
  Found.HelperCalls.push_back(Node);
  for (Id<Expr> Each : E.Operands)
    if (Id<Expr> Lent = placeLentBy(C, Each))
      AMP_CHECK(note(Lent, true, false));
  return Error::success();
}

Error Scanner::scan(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  if (E.Kind == ExprKind::Assign)
    return fail("it assigns within an expression");
  if (E.Kind == ExprKind::SizeOf)
    return Error::success();
  bool Branches = E.Kind == ExprKind::Conditional || E.Op == Operator::And ||
                  E.Op == Operator::Or;
  Found.HasConditions |= Branches;
  if (Branches) {
    AMP_CHECK(scan(E.Operands[0]));
    Paths Before = Here,
          After = E.Kind == ExprKind::Conditional ? Paths() : Here;
    for (Id<Expr> Each : llvm::drop_begin(E.Operands)) {
      Here = Before;
      AMP_CHECK(scan(Each));
      join(After, Here);
    }
    Here = After;
    return Error::success();
  }
  for (Id<Expr> Each : E.Operands)
    AMP_CHECK(scan(Each));
  if (E.Kind == ExprKind::Call)
    return scanCall(Node);
  bool IsPlace = llvm::is_contained({ExprKind::Variable, ExprKind::Member,
                                     ExprKind::Index, ExprKind::Dereference},
                                    E.Kind);
  return IsPlace && E.IsRead ? note(Node, true, false) : Error::success();
}

Error Scanner::scanInnerLoop(Id<Stmt> Node) {
  if (Inner || !llvm::is_contained(statementsOf(P, Found.Loop.Body), Node))
    return fail("it holds a loop within a loop or a condition");
  CountedLoop Loop = AMP_TRY(countedLoopOf(P, C.Effect, Node));
  for (Id<Expr> Bound : {Loop.Start, Loop.Limit})
    if (!C.Effect.isInvariant(Bound, Found.Loop.Does))
      return fail("the bounds of its inner loop change");
  const Decl &Counter = P.Decls[Loop.Counter];
  Found.Inner.push_back(
      {Loop, Found.Symbols.counter(Counter.Name, Counter.Ty)});
  llvm::SaveAndRestore Within(Inner, std::optional(Found.Inner.size() - 1));
  llvm::SaveAndRestore Bound(Known);
  // It may not run at all.
  llvm::SaveAndRestore Skipped(Here);
  Known.Values[Loop.Counter] = Found.Inner.back().Counter;
  Here->Assigned.insert(Loop.Counter);
  return scan(Loop.Body);
}

Error Scanner::scan(Id<Stmt> Node) {
  const Stmt &S = P.Stmts[Node];
  if (!Here)
    return fail("it has code that cannot run");
  if (isLoop(P, Node))
    return scanInnerLoop(Node);
  switch (S.Kind) {
  case StmtKind::Block:
    for (Id<Stmt> Child : S.Children)
      AMP_CHECK(scan(Child));
    return Error::success();
  case StmtKind::Expression:
    Found.Statements[S.Value] = Node;
    return isAssertion(P, S) ? fail("it has an assertion") : scanStore(S.Value);
  case StmtKind::If: {
    Found.HasConditions = true;
    AMP_CHECK(scan(S.Value));
    Paths Before = Here, After = S.Children.size() == 1 ? Here : Paths();
    for (Id<Stmt> Child : S.Children) {
      Here = Before;
      AMP_CHECK(scan(Child));
      join(After, Here);
    }
    Here = After;
    return Error::success();
  }
  case StmtKind::Continue:
    Found.Continues = true;
    join(AtContinue, std::exchange(Here, {}));
    return Error::success();
  default:
    return fail("it holds a `switch`, a `do` or an OpenMP directive");
  }
}

void Scanner::bindElement() {
  const Expr &Element = P.Exprs[Found.Element];
  Id<Decl> Variable = P.Exprs[C.userOf(Found.Element)].Referenced;
  Found.Counter = Found.Symbols.counter("", Terms::Offset);
  Sum First =
      Found.Symbols.intern({.Kind = TermKind::Data, .Ty = {TypeKind::Pointer}});
  Id<Term> Place = Found.Symbols.intern({.Kind = TermKind::Element,
                                         .Operands = {First + Found.Counter},
                                         .Ty = Element.Ty});
  Found.Declared.insert(Variable);
  if (P.Decls[Variable].IsReference) {
    Known.Values[Variable] = Place;
    Found.Definitions[Variable] = Found.Element;
  } else if (Element.Ty.isReal()) {
    Access &Read = Found.Accesses.emplace_back(accessTo(Place));
    Read.Mentions = {Found.Element};
    Read.IsRead = true;
    Here->Touched.insert(Place);
  }
}

Error Scanner::run() {
  if (!Found.Loop.Does.Unknown.empty())
    return fail("{}", Found.Loop.Does.Unknown);
  if (Found.Loop.Counter && C.Effect.escapes(Found.Loop.Counter))
    return fail("other code can reach its counter");
  forEachStmt(C.P, Found.Loop.Body, [&](Id<Stmt> Each) {
    for (Id<Decl> Variable : P.Stmts[Each].Declared)
      if (P.Decls[Variable].Kind != DeclKind::Global)
        Found.Declared.insert(Variable);
  });
  if (Found.Element) {
    bindElement();
  } else {
    const Decl &Counter = P.Decls[Found.Loop.Counter];
    Found.Counter = Found.Symbols.counter(Counter.Name, Counter.Ty);
    Known.Values[Found.Loop.Counter] = Found.Counter;
  }
  for (Id<Expr> Node : C.nodesIn(Found.Loop.Body))
    if (const Expr &E = P.Exprs[Node];
        E.Kind == ExprKind::Bind ? Found.Declared.contains(E.Referenced)
                                 : E.IsWritten && E.Kind == ExprKind::Variable)
      ++Stores[E.Referenced];
  AMP_CHECK(scan(Found.Loop.Body));
  join(Here, AtContinue);
  Found.AtEnd = *Here;
  for (Access &Each : Found.Accesses)
    Each.IsTemporary = !Each.IsRead && Here->Stored.contains(Each.Place) &&
                       isPrivateField(C, Each.Mentions[0]);
  return Error::success();
}

} // namespace

Error scanTrip(const Code &C, Body &Into) { return Scanner(C, Into).run(); }

} // namespace amp::math
