// Sorts the numbers in memory into cells, by union-find. All that one name or
// pointer can reach is in one cell; a field is one cell in all its objects.
#pragma once

#include "Survey.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/IntEqClasses.h>

namespace amp::ranges {

class Memory {
public:
  using Cell = unsigned;

  /// From the given nodes. For a region, what other code does is left out.
  Memory(const Survey &Facts, llvm::ArrayRef<Id<Expr>> Nodes, bool IsRegion);

  /// What the node names or points to.
  Cell of(Id<Expr> Node) const { return Cells[slotOf(Node)]; }
  Cell of(Id<Decl> Holder) const { return Cells[slotOf(Holder)]; }

  /// Not all of its stores are known.
  bool isLost(Cell Of) const { return Traits.lookup(Of).IsLost; }
  /// It is reached otherwise than by one name.
  bool isShared(Cell Of) const { return Traits.lookup(Of).IsShared; }

private:
  struct CellTraits {
    bool IsLost = false, IsShared = false;
    bool HasVoid = false, HasIntegerList = false;
    /// What it is accessed as.
    Type Leaf;
  };
  friend class Unifier;

  unsigned slotOf(Id<Record> Struct) const { return Struct.Index; }
  unsigned slotOf(Id<Decl> Holder) const { return FirstDecl + Holder.Index; }
  unsigned slotOf(Id<Expr> Node) const { return FirstExpr + Node.Index; }

  unsigned FirstDecl, FirstExpr;
  llvm::IntEqClasses Cells;
  llvm::DenseMap<Cell, CellTraits> Traits;
};

} // namespace amp::ranges
