#include "Select.h"
#include "amp/emit/Shipped.h"

namespace amp::operators {
namespace {

/// Names for the variables that take a pair's values.
class Namer {
public:
  explicit Namer(const Program &P) : P(P) {}

  std::array<std::string, 2> namesFor(const Pair &Made) {
    const Span &Where = P.Stmts[Made.Statements[Made.Earlier]].Whole;
    // All instances of a text get the same names.
    auto [Known, IsNew] = Given.try_emplace(
        {Where, Made.Plain[Made.Earlier].At.Where, Made.Does.Which});
    if (!IsNew)
      return Known->second;
    bool InMacro = P.isInMacroBody(Where);
    Identifiers &Used = takenIn(Where.File);
    auto &Own =
        InFunction[InMacro ? Id<Function>() : P.Exprs[Made.Nodes[0]].Owner];
    bool Turns = Made.Does.Which == Op::SinCos;
    for (unsigned Number = 1;; ++Number) {
      std::string Suffix =
          (Number > 1 ? std::to_string(Number) : "") + (InMacro ? "_" : "");
      Known->second = {(Turns ? "sine" : "sum") + Suffix,
                       (Turns ? "cosine" : "difference") + Suffix};
      if (!Used.contains(Known->second[0]) &&
          !Used.contains(Known->second[1]) &&
          Own.insert(Known->second[0]).second)
        return Known->second;
    }
  }

private:
  Identifiers &takenIn(Id<SourceFile> File) {
    auto [Known, IsNew] = InFile.try_emplace(File);
    if (IsNew) {
      Known->second = identifiersIn(P.Files[File].Text);
      Known->second.insert(P.Macros.begin(), P.Macros.end());
      for (const Decl &D : P.Decls)
        if (D.Kind == DeclKind::Global || D.Kind == DeclKind::Field)
          Known->second.insert(lastNameOf(D.Name));
      for (const Function &F : P.Functions)
        Known->second.insert(lastNameOf(F.Name));
    }
    return Known->second;
  }

  const Program &P;
  std::map<Id<SourceFile>, Identifiers> InFile;
  std::map<Id<Function>, Identifiers> InFunction;
  std::map<std::tuple<Span, Span, Op>, std::array<std::string, 2>> Given;
};

/// One pass over the program, in which each node says what it wants.
class Round {
public:
  Round(const Sites &Code, const Limits &Allowed)
      : Code(Code), P(Code.P), Best(Code, Allowed) {
    Namer Names(P);
    for (const Pair &Each : findPairs(Code, Best)) {
      std::vector<Draft> Drafts = draftsOf(
          P, Each,
          Each.Places ? std::array<std::string, 2>() : Names.namesFor(Each));
      for (Id<Expr> Node : Each.Nodes) {
        Wishes[Node] = Drafts;
        Paired[Node] = Node == Each.Nodes[Each.Earlier]
                           ? Each.Arguments
                           : decltype(Each.Arguments)();
      }
    }
    for (Id<Function> Owner : P.Functions.ids())
      if (!Code.Links.Nodes[Owner].empty() && Code.whyLeft(Owner).empty())
        for (Id<Expr> Node : Code.Links.Nodes[Owner])
          if (!Code.Links.Parent[Node] && !isInitialiser(P.Exprs[Node]))
            visit(Node, /*IsArgument=*/false);
  }

  /// The keys of the texts whose nodes want different things.
  std::set<Span> conflicts() const {
    std::set<Span> Found;
    for (const auto &[Node, Wish] : Wishes)
      if (Span Key = Code.keyOf(Node); !Found.contains(Key))
        if (auto Others = Code.sharersOf(Key); Others.size() > 1) {
          // Each compares itself with the next, so all are compared once.
          auto Next = llvm::upper_bound(Others, Node);
          auto Other =
              Wishes.find(Next == Others.end() ? Others.front() : *Next);
          if (Other == Wishes.end() || Other->second != Wish)
            Found.insert(Key);
        }
    return Found;
  }

  Selection result() {
    Selection Done{.Left = std::move(Best.Left)};
    std::erase_if(Done.Left,
                  [&](auto &Each) { return !Visited.contains(Each.first); });
    for (const auto &[Node, Drafts] : Wishes)
      for (const Draft &Each : Drafts)
        Done.Edits[Each].push_back(Node);
    // A conversion is optional: without it, the compiler's own is used.
    for (const auto &[Node, Conversion] : Wrapped) {
      if (!llvm::all_of(Code.Written.instancesOf(Node), [&, &Own = Conversion](
                                                            Id<Expr> Each) {
            return Wrapped.contains(Each) && Wrapped.at(Each) == Own;
          }))
        continue;
      const Span &Text = P.Exprs[Node].Whole;
      Done.Edits[wrapperOf(P, Text, Conversion)].push_back(Node);
      if (Id<Expr> Parent = Code.Links.Parent[Node];
          Parent && P.Exprs[Parent].IsInserted)
        Done.Superseded[Text].push_back(Parent);
    }
    return Done;
  }

private:
  /// Of a static, or a default argument.
  bool isInitialiser(const Expr &Root) const {
    return Root.Kind == ExprKind::Bind &&
           (P.Decls[Root.Referenced].Kind == DeclKind::Global ||
            P.Decls[Root.Referenced].Kind == DeclKind::Parameter);
  }

  void visit(llvm::ArrayRef<Argument> Arguments) {
    for (const Argument &Each : Arguments)
      if (Each.Node)
        visit(Each.Node, /*IsArgument=*/true);
  }

  void visit(Id<Expr> Node, bool IsArgument) {
    const Expr &E = P.Exprs[Node];
    if (Code.isConstant(Node) || !Visited.insert(Node).second)
      return;
    if (!IsArgument)
      if (std::optional<Use> Conversion = Best.conversionOf(Node);
          Conversion && Code.mayWrap(Node))
        Wrapped[Node] = *Conversion;
    const std::optional<Cover> &Own = Best.of(Node);
    if (Own && E.Kind == ExprKind::Assign)
      visit(E.Operands[0], /*IsArgument=*/true);
    if (auto Half = Paired.find(Node); Half != Paired.end())
      return visit(Half->second);
    if (Own) {
      Wishes[Node] = {draftOf(P, Node, *Own)};
      for (Id<Expr> Product : Own->Fused)
        Wishes[Product] = {};
      visit(Own->Arguments);
    }
    if (!Own || Own->As == Cover::Renamed)
      for (Id<Expr> Operand : E.Operands)
        visit(Operand, /*IsArgument=*/false);
  }

  const Sites &Code;
  const Program &P;
  Covers Best;
  /// A product that a sum takes in wants no text of its own.
  std::map<Id<Expr>, std::vector<Draft>> Wishes;
  std::map<Id<Expr>, llvm::SmallVector<Argument, 2>> Paired;
  std::map<Id<Expr>, Use> Wrapped;
  std::set<Id<Expr>> Visited;
};

} // namespace

Selection select(const Sites &Code,
                 std::function<bool(Id<Function>)> MayRoundOtherwise) {
  for (Limits Allowed{std::move(MayRoundOtherwise)};;) {
    Round Pass(Code, Allowed);
    std::set<Span> Conflicts = Pass.conflicts();
    if (Conflicts.empty())
      return Pass.result();
    for (const Span &Key : Conflicts) {
      Freedom &Left = Allowed.ByKey[Key];
      Left = Left == Freedom::Full ? Freedom::Plain : Freedom::None;
    }
  }
}

const std::string &subjectOf(const Program &P, Id<Function> Owner) {
  const Function &F = P.Functions[Owner];
  return (F.CopyOf ? P.Functions[F.CopyOf] : F).Name;
}

std::string lineOf(const Program &P, const Draft &Edit) {
  Location Where = P.locate(Edit.Where);
  return fmt::format("{}:{}", Where.File, Where.Line);
}

std::vector<Use> usesIn(const Draft &Edit) {
  std::vector<Use> All;
  for (const Draft::Part &Each : Edit.Parts)
    if (const auto *Called = std::get_if<Draft::Callee>(&Each))
      All.push_back(Called->Does);
  return All;
}

} // namespace amp::operators
