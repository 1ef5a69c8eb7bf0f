// Finds where the model does not show all that happens, or not in its order.
#pragma once

#include "amp/analysis/Range.h"
#include "amp/model/Uses.h"

namespace amp::ranges {

struct Survey {
  explicit Survey(const Program &P);

  const Program &P;
  Uses Links;
  Table<Stmt, Id<Function>> Owners;
  /// Trees that stand in no statement of a body: default arguments and the
  /// insides of statement expressions. Without a function, initialisers.
  std::map<Id<Function>, std::vector<Id<Expr>>> Loose;
  /// Code that we do not see may call them.
  std::set<Id<Function>> Open;
  /// Code that we do not see may be linked with the program.
  bool IsPartial = false;
  /// Code that we do not see may write them, or through them.
  std::set<Id<Decl>> Exposed;
  /// Variables whose stores may not happen in the order of the statements.
  std::set<Id<Decl>> Unordered;
  std::set<Id<Function>> WithGoto;
  /// Literals in macros that another configuration defines otherwise.
  std::set<Id<Expr>> Configured;
};

/// The variable that a node stores to by name, if any.
Id<Decl> variableStoredBy(const Program &P, const Expr &Node);

/// Whether the model holds every body that a call of the function can run.
bool isSeen(const Function &F);

/// The parameters whose arguments a call without a prototype leaves unbound.
llvm::ArrayRef<Id<Decl>> unboundBy(const Program &P, const Expr &Call);

/// Whether the call is one that `resultOf` knows.
bool isKnownCall(const Program &P, const Expr &Call);

} // namespace amp::ranges
