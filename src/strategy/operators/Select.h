// Selects operators for all of a program, such that the nodes that share a
// text agree on its edit.
#pragma once

#include "Calls.h"

namespace amp::operators {

struct Selection {
  /// Each edit, and the nodes that it serves.
  std::map<Draft, std::vector<Id<Expr>>> Edits;
  /// The casts of an earlier pass that a conversion makes needless.
  std::map<Span, std::vector<Id<Expr>>> Superseded;
  /// The operations that stay with the compiler's library, and why.
  std::map<Id<Expr>, std::string> Left;
};

Selection select(const Sites &Code,
                 std::function<bool(Id<Function>)> MayRoundOtherwise);

/// What a plan calls the function: a copy goes by its original.
const std::string &subjectOf(const Program &P, Id<Function> Owner);

/// What a plan calls the line on which an edit begins.
std::string lineOf(const Program &P, const Draft &Edit);

std::vector<Use> usesIn(const Draft &Edit);

} // namespace amp::operators
