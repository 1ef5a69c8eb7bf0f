#include "Graph.h"

#include <llvm/ADT/SCCIterator.h>

using amp::ranges::Node;

// NOLINTBEGIN(readability-identifier-naming)
template <> struct llvm::GraphTraits<Node *> {
  using NodeRef = Node *;
  using ChildIteratorType = Node **;
  static Node *getEntryNode(Node *Root) { return Root; }
  static Node **child_begin(Node *Parent) { return Parent->Inputs.begin(); }
  static Node **child_end(Node *Parent) { return Parent->Inputs.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace amp::ranges {
namespace {

constexpr unsigned ChangesBeforeWidening = 3;
constexpr unsigned MostNarrowings = 24;

Range evaluate(const Node &N) {
  llvm::SmallVector<Range, 4> Inputs;
  for (const Node *Input : N.Inputs)
    Inputs.push_back(Input->Value);
  if (N.Gives)
    return meet(N.Gives(Inputs), N.Limit);
  Range All = Range::none();
  for (const Range &Input : Inputs)
    All = join(All, Input);
  return meet(All, N.Limit);
}

/// The stops on the way let a recurrence that decays keep a finite bound.
double nextStop(double Bound) {
  for (double Stop : {-1.0, 0.0, 1.0, 4.0, 16.0, 256.0, 0x1p16, 0x1p30})
    if (Bound <= Stop)
      return Stop;
  return Range::Infinity;
}

Range widened(const Range &Old, Range New) {
  if (New.Min < Old.Min)
    New.Min = 0 - nextStop(-New.Min);
  if (New.Max > Old.Max)
    New.Max = nextStop(New.Max);
  return New;
}

/// Widens until all equations hold, and then narrows.
void solveCycle(std::vector<Node *> Cycle) {
  llvm::sort(Cycle, [](Node *A, Node *B) { return A->Index < B->Index; });
  llvm::DenseMap<const Node *, llvm::SmallVector<unsigned, 2>> Users;
  for (auto [Position, N] : llvm::enumerate(Cycle))
    for (const Node *Input : N->Inputs)
      Users[Input].push_back(Position);

  auto Iterate = [&](auto Next) {
    std::vector<unsigned> Changes(Cycle.size());
    auto All = llvm::seq<unsigned>(0, Cycle.size());
    std::set<unsigned> Pending(All.begin(), All.end());
    // In rounds, so that a node with many inputs waits for them all.
    for (unsigned Position = 0; !Pending.empty(); ++Position) {
      auto Due = Pending.lower_bound(Position);
      Position = Due == Pending.end() ? *Pending.begin() : *Due;
      Pending.erase(Position);
      Node &N = *Cycle[Position];
      Range New = Next(N, Changes[Position]);
      if (New == N.Value)
        continue;
      N.Value = New;
      ++Changes[Position];
      Pending.insert(Users[&N].begin(), Users[&N].end());
    }
  };
  Iterate([](const Node &N, unsigned Changes) {
    Range New = join(N.Value, evaluate(N));
    return N.IsOpen && Changes >= ChangesBeforeWidening
               ? meet(widened(N.Value, New), N.Limit)
               : New;
  });
  Iterate([](const Node &N, unsigned Changes) {
    return N.IsOpen && Changes >= MostNarrowings ? N.Value
                                                 : meet(N.Value, evaluate(N));
  });
}

} // namespace

Node *Graph::add(llvm::ArrayRef<Node *> Inputs, Node::Rule Gives) {
  Node &New = Nodes.emplace_back();
  New.Inputs.assign(Inputs.begin(), Inputs.end());
  New.Gives = std::move(Gives);
  New.Index = Nodes.size();
  return &New;
}

Node *Graph::constant(const Range &Value) {
  return add({}, [Value](auto) { return Value; });
}

Node *Graph::limited(Node *Input, const Range &Limit) {
  Node *New = add(Input);
  New->Limit = Limit;
  return New;
}

Node *Graph::open(const Range &Limit) {
  Node *New = add({});
  New->Limit = Limit;
  New->IsOpen = true;
  return New;
}

void Graph::solve() {
  Node Root;
  for (Node &Each : Nodes)
    Root.Inputs.push_back(&Each);
  for (auto Part = llvm::scc_begin(&Root); !Part.isAtEnd(); ++Part)
    if (Part.hasCycle())
      solveCycle(*Part);
    else
      Part->front()->Value = evaluate(*Part->front());
}

} // namespace amp::ranges
