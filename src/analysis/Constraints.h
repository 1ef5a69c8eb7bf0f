// The graph from which groups are derived: edges say "same format", and pins
// say "this format". Each constrain* function adds the rules of one subject.
#pragma once

#include "amp/analysis/Groups.h"

#include <llvm/ADT/IntEqClasses.h>

#include <map>

namespace amp {

class Constraints {
public:
  explicit Constraints(const Program &P)
      : P(P), Classes(nodeOf(Id<Record>{P.Records.size()})) {}

  uint32_t nodeOf(Id<Decl> D) const { return D.Index; }
  uint32_t nodeOf(Id<Expr> E) const { return P.Decls.size() + E.Index; }
  uint32_t nodeOf(Id<Spelling> S) const {
    return P.Decls.size() + P.Exprs.size() + S.Index;
  }
  uint32_t nodeOf(Id<Record> R) const {
    return nodeOf(Id<Spelling>{P.Spellings.size()}) + R.Index;
  }

  template <typename A, typename B> void link(Id<A> First, Id<B> Second) {
    if (!First || !Second)
      return;
    Classes.join(nodeOf(First), nodeOf(Second));
    if constexpr (std::is_same_v<B, Spelling>)
      Bound.insert(Second);
  }
  template <typename A> void pin(Id<A> Pinned, Pin Why) {
    if (Pinned)
      Pins.emplace_back(nodeOf(Pinned), std::move(Why));
  }
  /// Pins the memory that the expression gives access to, fields included.
  void pinBehind(Id<Expr> Access, const Pin &Why);
  void pinInterface(Id<Function> Called, const Pin &Why, bool WithRecords);

  const Program &P;
  llvm::IntEqClasses Classes;
  /// The first pin of a group is the one that is reported.
  std::vector<std::pair<uint32_t, Pin>> Pins;
  /// Spellings whose format some group decides.
  std::set<Id<Spelling>> Bound;
};

/// The functions that only allocate, free or move `void *` memory, as malloc
/// and memcpy do, and whether each takes a size. Their callers share no type.
using ByteHelpers = std::map<Id<Function>, bool>;
ByteHelpers findByteHelpers(const Program &P, const Uses &Links);

/// Pointer casts, untyped memory and its sizes. Gives the loose sizes.
std::vector<Id<Spelling>> constrainBytes(Constraints &Graph, const Uses &Links,
                                         const ByteHelpers &Helpers);

/// MPI buffers and their datatypes.
void constrainMessages(Constraints &Graph);

void constrainInactiveCode(Constraints &Graph);

} // namespace amp
