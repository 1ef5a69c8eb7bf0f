// Proves signs and bounds of a program's integers and reals, for all inputs.
// What it does not understand may have any value. See docs/ranges.md.
#pragma once

#include "amp/analysis/Range.h"

#include <llvm/ADT/DenseMap.h>

#include <memory>

namespace amp {

/// What guards make sure of. The range of an array, a pointer or a field is
/// that of all the numbers that are reached through it.
struct Assumptions {
  /// Checked when the region begins. What the region stores is added.
  std::map<Id<Decl>, Range> OnEntry;
  /// Checked when the region begins, and again at each store. The range of a
  /// store is still that of the unchecked value, which shows if it can fail.
  std::map<Id<Decl>, Range> Throughout;
  /// Checked each time that the node is evaluated.
  std::map<Id<Expr>, Range> Checked;
  /// What the region writes through one name, it reads through no other name
  /// from outside it.
  bool AreDistinct = false;
};

class Ranges {
public:
  /// Takes about linear time. The program must outlive the result. The proofs
  /// are about the model's nodes, and know nothing of `Rewrites`.
  explicit Ranges(const Program &P);

  /// Its values in its own type, before any implied conversion. For a store,
  /// the value that is stored; for `x++`, the value before.
  Range of(Id<Expr> Node) const;
  /// All that it ever holds, or that is reached through it.
  Range of(Id<Decl> Holder) const;
  /// How often the body of a loop can run each time that the loop is reached;
  /// infinite if that is unknown.
  double mostTripsOf(Id<Stmt> Loop) const;

  /// Whether two places never overlap, by what their pointers can point to.
  bool areApart(Id<Expr> A, Id<Expr> B) const;

  /// The ranges during one run of a statement or a function, with all that it
  /// calls directly. Other nodes keep those of the whole program. The time is
  /// about linear in the size of that code.
  Ranges within(Id<Stmt> Region, const Assumptions &Given) const;
  Ranges within(Id<Function> Region, const Assumptions &Given) const;

  /// By the indices of expressions, declarations and loops.
  struct Proofs {
    llvm::DenseMap<uint32_t, Range> OfExpr, OfDecl, Trips;
  };

private:
  struct Whole;
  Ranges(std::shared_ptr<const Whole> All, Proofs Local)
      : All(std::move(All)), Local(std::move(Local)) {}

  std::shared_ptr<const Whole> All;
  Proofs Local;
};

/// Whether the two are free of effects and written alike, so that they are
/// equal unless something is stored between them.
bool isSameValue(const Program &P, Id<Expr> A, Id<Expr> B);

} // namespace amp
