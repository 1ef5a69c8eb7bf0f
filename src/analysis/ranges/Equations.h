// Turns code into a graph of equations. A variable that only its own function
// touches gets a node for each store, branch and loop head, as in SSA form. All
// other memory gets one node for each cell.
#pragma once

#include "Graph.h"
#include "Memory.h"
#include "amp/analysis/Ranges.h"

namespace amp::ranges {

/// What is analysed: the whole program, or a region of it.
struct Setting {
  const Survey &Facts;
  /// Of the whole program, which says what variables can be followed.
  const Memory &Everywhere;

  // For a region.
  const Ranges::Proofs *Known = nullptr;
  const Assumptions *Given = nullptr;
};

class Equations {
public:
  /// `Nodes` are all those in the code that will be added.
  Equations(const Setting &In, const Memory &Cells,
            llvm::ArrayRef<Id<Expr>> Nodes);

  /// Lets the declarations begin with the values that they have in the rest of
  /// the program, or with those that are assumed.
  void addOutside(const std::set<Id<Decl>> &Holders, bool HasUnseenStores);
  /// After the code.
  void addAliases(const std::set<Id<Decl>> &Holders);
  void addStatement(Id<Stmt> Root);
  void addLoose(Id<Expr> Root);
  Ranges::Proofs solve();

private:
  /// The node that each followed variable holds.
  using State = std::vector<Node *>;
  struct Outcomes {
    State True, False;
  };

  /// How a node comes from its first input, as far as sums are concerned.
  struct Derivation {
    enum : uint8_t { Copy, Add, Subtract, Merge } How = Copy;
    Type In;
  };
  /// How far a variable may have moved, and how often it was rounded.
  struct Drift {
    Node *From = nullptr, *By = nullptr, *Roundings = nullptr;
  };
  struct Counter {
    unsigned Slot;
    Id<Expr> Step;
  };

  // Statements.cpp
  void run(Id<Stmt> Statement);
  void runLoop(Id<Stmt> Loop);
  void runSwitch(const Stmt &S);
  void runOpaque(Id<Stmt> Statement);
  State merge(const State &A, const State &B);
  State unreachable() const { return State(Now.size(), Nothing); }
  std::set<unsigned> slotsStoredIn(Id<Stmt> Root) const;
  bool isEnteredSideways(Id<Stmt> Loop) const;
  void jump();

  // Expressions.cpp
  Node *value(Id<Expr> Root);
  Node *compute(Id<Expr> Root);
  Node *literal(Id<Expr> Root);
  Node *operation(Operator Op, Id<Expr> Left, Node *A, Id<Expr> Right, Node *B,
                  const Type &In);
  Node *assign(Id<Expr> Root);
  Node *bind(Id<Expr> Root);
  Node *call(Id<Expr> Root);
  Node *choose(const Expr &E);
  Node *elements(Id<Expr> Root, const Type &Of);
  Node *convert(Node *Value, const Type &From, const Type &To);
  Node *record(Id<Expr> Root, Node *Value);
  Node *derive(Node *New, Derivation From);

  // Conditions.cpp
  Outcomes branch(Id<Expr> Condition);
  Outcomes test(Id<Expr> Condition);
  Outcomes compare(const Expr &E);
  void refine(Outcomes &Both, Id<Expr> Subject, Operator Comparison,
              Node *Bound, const Type &In);

  // Storage.cpp
  bool isFollowed(Id<Decl> Holder) const;
  std::optional<unsigned> slotOf(Id<Expr> Place) const;
  Node *cell(Memory::Cell Of);
  Node *own(Id<Decl> Holder);
  Node *load(Id<Expr> Place);
  void store(Id<Expr> Place, Node *Value);
  void store(Id<Decl> Holder, Node *Value);
  Node *guarded(Id<Decl> Holder, Node *Value);
  void addInitialZeros();

  // Sums.cpp
  std::optional<Counter> counterOf(const Stmt &Loop);
  Node *tripsOf(const Counter &Counts, Node *AtEntry);
  std::optional<Drift> trace(Node *Value, Node *Head, const Type &Ty,
                             std::map<Node *, std::optional<Drift>> &Traced);
  Node *boundOf(Node *Head, Node *Start, Node *Back, Node *Trips,
                const Type &Ty);

  const Setting &In;
  const Program &P;
  const Memory &Cells;
  llvm::ArrayRef<Id<Expr>> Nodes;
  Graph G;
  Node *Nothing, *Anything, *Zero, *One;

  std::map<Memory::Cell, Node *> OfCell;
  std::map<Memory::Cell, std::vector<Node *>> StoredIn;
  /// What is passed to a parameter, or what a constant is initialised with.
  std::map<Id<Decl>, Node *> Own;
  std::map<Id<Expr>, llvm::SmallVector<Node *, 1>> OfExpr;
  std::multimap<Id<Stmt>, Node *> OfLoop;
  llvm::DenseMap<Node *, Derivation> Derivations;
  /// For the heads of finished loops.
  llvm::DenseMap<Node *, Drift> Drifts;
  /// The steps of counters that are taken not to overflow.
  std::set<Id<Expr>> Saturating;

  // Of the function at hand.
  std::map<Id<Decl>, unsigned> Slots;
  std::vector<Id<Decl>> Followed;
  State Now;
  /// What any `goto` brings to any label; empty without one.
  State Jumps;
  std::optional<State> Breaks, Continues, Switched;
  unsigned Stores = 0;
  /// What a condition tells of memory, while nothing is stored.
  struct Fact {
    Id<Expr> Subject;
    Node *IfTrue, *IfFalse;
  };
  std::vector<Fact> Learned;
  std::vector<std::pair<Id<Expr>, Node *>> Holding;
};

/// The declaration through which a place is reached: `a` in `a[i][j]`.
Id<Decl> holderOf(const Program &P, Id<Expr> Place);

/// Whether the tree neither stores nor calls what may.
bool isPure(const Program &P, Id<Expr> Root);

} // namespace amp::ranges
