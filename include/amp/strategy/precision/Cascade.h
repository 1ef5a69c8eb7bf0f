// The rewriting of Nathan et al., "Profile-Driven Automated Mixed Precision".
//
// An operation in the promotion bin is promoted alone. Promoting one that
// cancels would not help, since the damage is in its operands, so its backward
// slice is promoted too: through local variables, up to loads from memory and
// operations that never round. A program that computes only in double is first
// taken to float, as far as it can go.
#pragma once

#include "amp/analysis/Faults.h"
#include "amp/analysis/Groups.h"
#include "amp/strategy/Plan.h"

namespace amp::precision {

/// What is to be in double.
struct ChangeSet {
  /// One for each of the cascade's sites.
  std::vector<bool> Promoted;
  std::set<Id<Group>> Locals;

  auto operator<=>(const ChangeSet &) const = default;
};

class Cascade {
public:
  Cascade(const Program &P, const Profile &Seen);

  /// The sites that bins can promote.
  const std::vector<const SiteProfile *> &sites() const { return Sites; }

  /// Takes the bin of each site.
  ChangeSet changeSetOf(llvm::ArrayRef<Bin> Bins) const;
  Choices choicesOf(const ChangeSet &Changes) const;
  Choices choose(const Thresholds &Limits) const;

private:
  struct Slice;

  const Program &P;
  Uses Links;
  Groups Tied;
  Format Native = Format::Double;
  /// What takes a program in double to float.
  Choices Lowering;
  std::vector<const SiteProfile *> Sites;
  /// The nodes that are those sites, and the position of each one's site.
  std::vector<Id<Expr>> Operations;
  Table<Expr, std::optional<size_t>> SiteAt;
};

} // namespace amp::precision
