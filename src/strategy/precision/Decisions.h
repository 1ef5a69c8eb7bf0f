// The strategy's choices: as a plan writes them, and as the pass needs them.
#pragma once

#include "amp/analysis/Groups.h"
#include "amp/strategy/precision/Precision.h"

namespace amp::precision {

/// Gives the declaration, and so its group, a format.
Choice storeAs(const Program &P, Id<Decl> Declared, Format Real);
/// Computes one operation in double, though its operands are floats.
Choice promote(SiteId Site);
/// Stops constants and libm calls from dragging a function's floats into
/// double.
Choice keepInFloat(const Function &Within);

struct Decisions {
  /// The groups that change, and to what; `None` for the others.
  Table<Group, Format> Retyped;
  std::set<SiteId> Promoted;
  std::set<Id<Function>> KeptInFloat;

  Format formatOf(Id<Group> Of, Format Otherwise) const {
    return Of && Retyped[Of] != Format::None ? Retyped[Of] : Otherwise;
  }
};

/// Fails for a choice that names nothing, or something that is pinned.
Expected<Decisions> decide(const Program &P, const Groups &Tied,
                           const Choices &Chosen);

/// Gives every expression the format that follows from the decisions, with the
/// literals, libm calls and casts that it takes. Also gives the format that
/// each scalar cast must then spell.
Expected<std::map<Id<Spelling>, Format>>
retypeExpressions(const Program &Before, const Uses &Links, const Groups &Tied,
                  const Decisions &Made, Program &After);

/// Rewrites as few spellings as will give each its required format.
void respell(Program &P, const Table<Spelling, Format> &Required);

/// Operators, signs, choices and math calls: what computes a number from
/// numbers, in a format that follows from theirs.
bool isArithmetic(const Expr &E);

/// An operator on C's complex numbers or on `std::complex`.
bool isComplexArithmetic(const Program &P, const Expr &E);

/// The groups of the declarations that a choice to store names.
using Subjects = std::map<std::string, std::set<Id<Group>>>;
Subjects subjectsOf(const Program &P, const Groups &Tied);

struct Hazards {
  /// Why float cannot stand in for a group, whatever the tolerance.
  std::map<Id<Group>, Pin> Pins;
  /// Groups that may only go to float together.
  std::vector<std::set<Id<Group>>> Together;
};

Hazards findHazards(const Program &P, const Profile &Seen, const Uses &Links,
                    const Groups &Tied);

/// Tests that end a loop when something is smaller than float can resolve.
void findConvergenceTests(const Program &P, const Uses &Links,
                          const Groups &Tied, Hazards &Found);

} // namespace amp::precision
