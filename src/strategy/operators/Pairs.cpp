#include "Pairs.h"
#include "Overlap.h"

using llvm::StringRef;

namespace amp::operators {
namespace {

/// Further apart, the second value would hold a register for too long.
constexpr size_t Window = 12;
/// The same, in operations, for very long statements.
constexpr size_t MostBetween = 256;

/// A tree, and the statement of the block that it is in.
struct Step {
  Id<Expr> Root;
  Id<Stmt> Statement;
};

struct Half {
  Id<Expr> Node;
  size_t Position;
  Cover Plain;
};

class Finder {
public:
  Finder(const Sites &Code, Covers &Best) : Code(Code), P(Code.P), Best(Best) {}

  std::vector<Pair> run() {
    for (const Stmt &Block : P.Stmts)
      if (Block.Kind == StmtKind::Block && Block.Whole &&
          P.textOf(Block.Whole).starts_with('{'))
        searchBlock(Block);
    return std::move(Found);
  }

private:
  void searchBlock(const Stmt &Block);
  void searchRun();
  void addHalves(size_t Position, std::vector<Half> &Into);
  bool match(const Half &A, const Half &B, Pair &Made) const;
  bool areStable(const Half &A, const Half &B) const;
  std::optional<std::array<Span, 2>> placesOf(const Half &A,
                                              const Half &B) const;

  const Sites &Code;
  const Program &P;
  Covers &Best;
  std::vector<Step> Run;
  std::vector<Id<Expr>> Roots;
  std::vector<Pair> Found;
};

void Finder::searchBlock(const Stmt &Block) {
  for (Id<Stmt> Child : Block.Children) {
    const Stmt &S = P.Stmts[Child];
    // One that is a macro's argument has no room for more.
    bool IsHere = Block.Whole.contains(S.Whole);
    if (IsHere &&
        (S.Kind == StmtKind::Expression || S.Kind == StmtKind::Return)) {
      if (S.Value)
        Run.push_back({S.Value, Child});
    } else if (IsHere && !S.Declared.empty()) {
      for (Id<Stmt> Initialiser : S.Children)
        Run.push_back({P.Stmts[Initialiser].Value, Child});
    } else {
      searchRun();
    }
  }
  searchRun();
}

/// Those that the statement always evaluates, the outer ones first.
void Finder::addHalves(size_t Position, std::vector<Half> &Into) {
  const Span &Statement = P.Stmts[Run[Position].Statement].Whole;
  const Expr &Root = P.Exprs[Run[Position].Root];
  if (!Code.isUntouched(Statement) || !Root.Owner ||
      !Code.whyLeft(Root.Owner).empty() ||
      (Root.Kind == ExprKind::Bind &&
       P.Decls[Root.Referenced].Kind == DeclKind::Global))
    return;
  for (std::vector Open = {Run[Position].Root}; !Open.empty();) {
    Id<Expr> Node = Open.back();
    Open.pop_back();
    const Expr &E = P.Exprs[Node];
    if (std::optional<Cover> Plain = Best.plainCoverOf(Node);
        Plain && Statement.contains(Plain->At.Where) &&
        (Plain->As == Cover::Value || Node == Run[Position].Root))
      Into.push_back({Node, Position, std::move(*Plain)});
    // A square drops one of its factors.
    if (const std::optional<Cover> &Own = Best.of(Node)) {
      for (const Argument &Each : llvm::reverse(Own->Arguments))
        if (Each.Node)
          Open.push_back(Each.Node);
    } else if (E.Kind != ExprKind::Conditional && E.Kind != ExprKind::Opaque &&
               E.Kind != ExprKind::SizeOf && E.Op != Operator::And &&
               E.Op != Operator::Or) {
      llvm::append_range(Open, llvm::reverse(E.Operands));
    }
  }
}

bool Finder::match(const Half &A, const Half &B, Pair &Made) const {
  Op First = A.Plain.Does.Which, Second = B.Plain.Does.Which;
  bool Turns = First == Op::Sin || First == Op::Cos;
  if (First == Second || A.Plain.Does.Real != B.Plain.Does.Real ||
      Turns != (Second == Op::Sin || Second == Op::Cos))
    return false;
  auto Same = [&](size_t OfA, size_t OfB) {
    const Argument &X = A.Plain.Arguments[OfA], &Y = B.Plain.Arguments[OfB];
    // In a macro, two parameters may be given one argument.
    return X.Node && Y.Node && isSameValue(P, X.Node, Y.Node) &&
           (!P.isInMacroBody(X.Text) || P.textOf(X.Text) == P.textOf(Y.Text));
  };
  Made.Does = {Turns ? Op::SinCos : Op::AddSub, A.Plain.Does.Real};
  Made.Earlier = First == Op::Sub || First == Op::Cos;
  Made.Arguments.assign(A.Plain.Arguments.begin(), A.Plain.Arguments.end());
  if (Same(0, 0) && (Turns || Same(1, 1)))
    return true;
  if (Turns || !Same(0, 1) || !Same(1, 0))
    return false;
  // The difference sets the order.
  if (First == Op::Add)
    std::swap(Made.Arguments[0], Made.Arguments[1]);
  return true;
}

/// Whether the operands have one value from the start of A's statement to B.
bool Finder::areStable(const Half &A, const Half &B) const {
  size_t Start = A.Position;
  while (Start > 0 && Run[Start - 1].Statement == Run[A.Position].Statement)
    --Start;
  // B's own statement stores last of all.
  const Expr &Last = P.Exprs[Roots[B.Position]];
  std::vector<Id<Expr>> Parts = {Roots[B.Position]};
  if (Last.Kind == ExprKind::Assign || Last.Kind == ExprKind::Bind)
    Parts.assign(Last.Operands.begin(), Last.Operands.end());
  std::vector<Effects> BeforeB;
  for (Id<Expr> Part : Parts)
    if (const Expr &E = P.Exprs[Part];
        !E.IsWritten ||
        (E.Kind == ExprKind::Call && P.roleOf(E) != Role::Container) ||
        E.Kind == ExprKind::Assign)
      BeforeB.push_back(Code.Effect.of(Part));
    else
      for (Id<Expr> Address : E.Operands)
        BeforeB.push_back(Code.Effect.of(Address));

  for (const Argument &Operand : A.Plain.Arguments) {
    for (size_t Position = Start; Position < B.Position; ++Position)
      if (!preserves(Code, Roots[Position], Operand.Node,
                     llvm::ArrayRef(Roots).take_front(Position)))
        return false;
    if (!llvm::all_of(BeforeB, [&](const Effects &During) {
          return Code.Effect.isInvariant(Operand.Node, During);
        }))
      return false;
  }
  return true;
}

std::optional<std::array<Span, 2>> Finder::placesOf(const Half &A,
                                                    const Half &B) const {
  if (B.Position != A.Position + 1)
    return {};
  std::array<Span, 2> Places;
  std::array<Id<Expr>, 2> Targets;
  std::array<Span, 2> Extents;
  for (auto [Side, Each] : llvm::enumerate(std::array{&A, &B})) {
    const auto &[Root, Statement] = Run[Each->Position];
    const Expr &E = P.Exprs[Root];
    std::optional<Site> At = Code.of(Root);
    if (E.Kind != ExprKind::Assign || !At ||
        E.Ty.Real != Each->Plain.Does.Real ||
        (Root != Each->Node &&
         (E.Op != Operator::None || E.Operands[1] != Each->Node ||
          !encloses(P, At->Operands[1], Each->Plain.At.Where))))
      return {};
    Targets[Side] = E.Operands[0];
    Places[Side] = At->Operands[0];
    Extents[Side] = extentOf(P, Statement);
    const Expr &Target = P.Exprs[Targets[Side]];
    Span Declared = Target.Kind == ExprKind::Variable
                        ? P.Decls[Target.Referenced].Where
                        : Span();
    bool IsRegister = Declared && StringRef(P.Files[Declared.File].Text)
                                      .take_front(Declared.Begin)
                                      .rsplit(';')
                                      .second.contains("register");
    if (!Extents[Side] || At->Where != P.Stmts[Statement].Whole ||
        Target.Ty.IsVolatile || IsRegister ||
        !llvm::all_of(Target.Operands, [&](Id<Expr> Part) {
          return Code.Effect.isInvariant(Part,
                                         Code.Effect.of(Roots[A.Position]));
        }))
      return {};
  }
  // No comment may be lost, and the call stores in any order.
  StringRef Text =
      P.textOf({Extents[0].File, Extents[0].Begin, Extents[1].End});
  StringRef Gap = P.textOf({Extents[0].File, Extents[0].End, Extents[1].Begin});
  const Expr &X = P.Exprs[Targets[0]], &Y = P.Exprs[Targets[1]];
  bool AreNamedApart = X.Referenced && Y.Referenced &&
                       X.Referenced != Y.Referenced &&
                       !Code.Effect.of(Targets[0])
                            .Written.meets(Code.Effect.of(Targets[1]).Written);
  if (!Gap.trim(" \t\r\n\\").empty() || Text.contains("/*") ||
      Text.contains("//") ||
      !(AreNamedApart ||
        areDistinct(Code, Targets[0], Targets[1],
                    llvm::ArrayRef(Roots).take_front(A.Position))))
    return {};
  return Places;
}

void Finder::searchRun() {
  Roots.clear();
  std::vector<Half> Halves;
  for (auto [Position, Each] : llvm::enumerate(Run)) {
    Roots.push_back(Each.Root);
    addHalves(Position, Halves);
  }
  // What a pair holds is computed once, so it joins no other pair.
  std::set<Id<Expr>> Taken;
  auto IsFree = [&](const Half &Each) {
    bool Free = true;
    walk(P, Each.Node,
         [&](Id<Expr> Part) { return Free &= !Taken.contains(Part); });
    return Free;
  };
  for (auto [Index, A] : llvm::enumerate(Halves))
    for (const Half &B :
         llvm::ArrayRef(Halves).drop_front(Index + 1).take_front(MostBetween)) {
      if (Taken.contains(A.Node) || B.Position > A.Position + Window)
        break;
      Pair Made;
      if (!match(A, B, Made) || !IsFree(A) || !IsFree(B))
        continue;
      unsigned Cost = costOf(Made.Does.Which, Made.Does.binary()).Instructions;
      for (const Argument &Each : Made.Arguments)
        Cost += Best.costOf(Each);
      if (Cost >= Best.of(A.Node)->Cost + Best.of(B.Node)->Cost ||
          !areStable(A, B))
        continue;
      Made.Places = placesOf(A, B);
      if (Made.Places && Made.Earlier)
        std::swap((*Made.Places)[0], (*Made.Places)[1]);
      for (const Half *Each : {&std::as_const(A), &B}) {
        size_t Side = (Each == &B) ^ Made.Earlier;
        Made.Nodes[Side] = Each->Node;
        Made.Plain[Side] = Each->Plain;
        Made.Statements[Side] = Run[Each->Position].Statement;
        walk(P, Each->Node,
             [&](Id<Expr> Part) { return Taken.insert(Part), true; });
      }
      Found.push_back(std::move(Made));
    }
  Run.clear();
}

} // namespace

std::vector<Pair> findPairs(const Sites &Code, Covers &Best) {
  return Finder(Code, Best).run();
}

} // namespace amp::operators
