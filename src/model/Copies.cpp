#include "amp/model/Copies.h"
#include "amp/model/Lookup.h"
#include "amp/model/Uses.h"

namespace amp {
namespace {

/// Past these, a helper stays shared.
constexpr size_t MostCalls = 24;
constexpr size_t MostAddedNodes = 50'000;

bool isWithin(const Function &F, const Span &Where) {
  return llvm::any_of(F.Declarations, [&](const Declaration &Text) {
    return Text.Extent.contains(Where);
  });
}

bool sharesMemory(const Program &P, const Uses &Links, Id<Function> Helper) {
  const Function &F = P.Functions[Helper];
  auto IsTyped = [&](Id<Decl> Part) {
    const Decl &D = P.Decls[Part];
    return D.Ty.holdsReals() && (!D.Ty.isReal() || D.IsReference);
  };
  return IsTyped(F.Result) || llvm::any_of(F.Parameters, IsTyped) ||
         llvm::any_of(Links.Nodes[Helper], [&](Id<Expr> Node) {
           const Expr &E = P.Exprs[Node];
           return E.Kind == ExprKind::Cast && E.Ty.holdsReals() &&
                  P.Exprs[E.Operands[0]].Kind == ExprKind::Variable &&
                  P.Exprs[E.Operands[0]].Ty.isVoidPointer();
         });
}

/// The helpers that have no state, identity or text that a copy would break.
std::set<Id<Function>> findCopyable(const Program &P, const Uses &Links) {
  std::map<Span, unsigned> Claims;
  for (const Function &F : P.Functions)
    for (const Declaration &Text : F.Declarations)
      ++Claims[Text.Extent];
  for (const Expr &E : P.Exprs)
    if (E.Kind == ExprKind::Call)
      ++Claims[E.Token];

  std::set<Id<Function>> Found;
  for (Id<Function> Each : P.Functions.ids())
    if (const Function &F = P.Functions[Each];
        F.IsCopyable && !F.IsExported && F.Definitions.size() == 1 &&
        F.Does == Role::Unknown && sharesMemory(P, Links, Each) &&
        llvm::all_of(F.Declarations, [&](const Declaration &Text) {
          return Claims[Text.Extent] == 1;
        }))
      Found.insert(Each);
  for (const Expr &E : P.Exprs) {
    if (E.Callee && (E.Kind != ExprKind::Call || Claims[E.Token] > 1 ||
                     !E.Token || P.Frozen.contains(E.Token)))
      Found.erase(E.Callee);
    if (E.Whole && P.Frozen.contains(E.Whole))
      Found.erase(E.Owner);
  }
  // A static or a local class would be doubled.
  std::multimap<Span, const Decl *> Lasting;
  for (const Decl &D : P.Decls)
    if (D.Kind != DeclKind::Local && D.Kind != DeclKind::Result && D.Where)
      Lasting.emplace(D.Where, &D);
  std::erase_if(Found, [&](Id<Function> Each) {
    return llvm::any_of(
               within(Lasting, P.Functions[Each].Definitions[0].Extent),
               [&](const Decl *D) {
                 return D->Kind != DeclKind::Parameter || D->Owner != Each;
               }) ||
           reachableFrom(P, Links, Links.Callees[Each]).contains(Each);
  });
  return Found;
}

/// Maps the ids of one function's parts to those of their copies.
template <typename T> struct Renaming : std::map<Id<T>, Id<T>> {
  void operator()(Id<T> &Part) const {
    if (auto Known = this->find(Part); Known != this->end())
      Part = Known->second;
  }
};

/// Of the functions as they were before any was copied.
struct Parts {
  explicit Parts(const Program &P) : Declared(declsByOwner(P)) {
    for (Id<Spelling> Each : P.Spellings.ids())
      if (!P.Spellings[Each].Where.Copy)
        Spelled.emplace(P.Spellings[Each].Where, Each);
  }

  std::multimap<Span, Id<Spelling>> Spelled;
  Table<Function, std::vector<Id<Decl>>> Declared;
};

class Copier {
public:
  Copier(Program &P, const Uses &Links, const Parts &All, Id<Function> Original)
      : P(P), Links(Links), Original(Original), F(P.Functions[Original]),
        Declared(All.Declared[Original]) {
    for (const Declaration &Text : F.Declarations)
      for (Id<Spelling> Each : within(All.Spelled, Text.Extent))
        Spelled.insert(Each);
  }

  /// Gives the call a copy of its own. Gives the calls within that.
  std::vector<Id<Expr>> copyFor(Id<Expr> Call);

private:
  void mark(Span &Where) const {
    if (isWithin(F, Where))
      Where.Copy = Copy.Index;
  }
  Id<Stmt> copy(Id<Stmt> Node);

  Program &P;
  const Uses &Links;
  Id<Function> Original, Copy;
  const Function &F;
  const std::vector<Id<Decl>> &Declared;
  std::set<Id<Spelling>> Spelled;
  Renaming<Decl> Decls;
  Renaming<Expr> Exprs;
};

Id<Stmt> Copier::copy(Id<Stmt> Node) {
  Stmt New = P.Stmts[Node];
  mark(New.Whole);
  Exprs(New.Value);
  Exprs(New.Step);
  llvm::for_each(New.Declared, std::ref(Decls));
  for (Id<Stmt> &Child : New.Children)
    if (Child)
      Child = copy(Child);
  return P.Stmts.add(std::move(New));
}

std::vector<Id<Expr>> Copier::copyFor(Id<Expr> Call) {
  Copy = P.Functions.add(F);
  Renaming<Spelling> Spellings;
  for (Id<Spelling> Each : Spelled) {
    Spelling &New =
        P.Spellings[Spellings[Each] = P.Spellings.add(P.Spellings[Each])];
    mark(New.Where);
    Spellings(New.Source);
  }

  for (Id<Decl> Each : Declared) {
    Decl &New = P.Decls[Decls[Each] = P.Decls.add(P.Decls[Each])];
    New.Owner = Copy;
    mark(New.Where);
    llvm::for_each(New.Spellings, std::ref(Spellings));
  }
  for (Id<Expr> Each : Links.Nodes[Original])
    Exprs[Each] = P.Exprs.add(P.Exprs[Each]);
  std::vector<Id<Expr>> Calls;
  for (auto [Old, Node] : Exprs) {
    Expr &New = P.Exprs[Node];
    New.Owner = Copy;
    for (Span *Where : {&New.At, &New.Whole, &New.Token})
      mark(*Where);
    llvm::for_each(New.Operands, std::ref(Exprs));
    Decls(New.Referenced);
    Spellings(New.Spelled);
    if (New.Kind == ExprKind::Call)
      Calls.push_back(Node);
  }

  Function &New = P.Functions[Copy];
  New.CopyOf = Original;
  New.Definitions[0].Body = copy(New.Definitions[0].Body);
  llvm::for_each(New.Parameters, std::ref(Decls));
  Decls(New.Result);
  P.Exprs[Call].Callee = Copy;
  for (Id<Expr> Argument : P.Exprs[Call].Operands)
    if (P.Exprs[Argument].Kind == ExprKind::Bind)
      Decls(P.Exprs[Argument].Referenced);
  return Calls;
}

} // namespace

Program withCopiedHelpers(Program P) {
  Uses Links(P);
  std::set<Id<Function>> Copyable = findCopyable(P, Links);
  std::map<Id<Function>, std::vector<Id<Expr>>> Calls;
  for (Id<Expr> Node : P.Exprs.ids())
    if (Copyable.contains(P.Exprs[Node].Callee))
      Calls[P.Exprs[Node].Callee].push_back(Node);

  // A caller reaches more than its callee, and its copies make more calls.
  std::multimap<size_t, Id<Function>, std::greater<>> CallersFirst;
  for (Id<Function> Each : Copyable)
    CallersFirst.emplace(reachableFrom(P, Links, {Each}).size(), Each);
  const Parts All(P);
  size_t Room = MostAddedNodes;
  for (Id<Function> Each : llvm::make_second_range(CallersFirst)) {
    const std::vector<Id<Expr>> &Own = Calls[Each];
    size_t Size = Own.size() * Links.Nodes[Each].size();
    if (Own.size() < 2 || Own.size() > MostCalls || Size > Room)
      continue;
    Room -= Size;
    Copier Maker(P, Links, All, Each);
    for (Id<Expr> Call : llvm::drop_begin(Own))
      for (Id<Expr> Inner : Maker.copyFor(Call))
        Calls[P.Exprs[Inner].Callee].push_back(Inner);
  }
  return P;
}

} // namespace amp
