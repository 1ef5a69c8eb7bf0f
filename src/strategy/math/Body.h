// What one trip of a counted loop reads, writes and hands on to the next.
#pragma once

#include "Code.h"
#include "amp/analysis/Terms.h"

namespace amp::math {

/// A place in memory that holds reals, or may.
struct Access {
  Id<Term> Place;
  std::vector<Id<Expr>> Mentions;
  /// The array, variable or pointer that it is reached from.
  Id<Term> Base;
  /// On the way from the place out to the base.
  std::vector<Sum> Subscripts;
  std::vector<Id<Decl>> Fields;
  /// Its address is linear in the counters, and depends on nothing else that
  /// changes.
  bool IsLinear = true;
  bool IsWritten = false;
  /// A trip may read what it held before.
  bool IsRead = false;
  /// A field of a local struct that nothing else can reach. Each trip stores it
  /// before any read, so the compiler gives it a value for each lane.
  bool IsTemporary = false;
  /// The index of the inner loop that it is in, if any.
  std::optional<size_t> Inner;

  bool movesWith(Id<Term> Counter) const;
  /// Whether consecutive counts reach neighbours in memory.
  bool isContiguousIn(Id<Term> Counter) const;
};

/// What has happened on every path to some point of a trip.
struct Certain {
  std::set<Id<Decl>> Assigned;
  std::set<Id<Term>> Touched, Stored;
};

struct InnerLoop {
  CountedLoop Loop;
  Id<Term> Counter;
};

struct Body {
  /// That of a range has no counter and no bounds.
  CountedLoop Loop;
  Terms Symbols;
  /// What a loop over a range binds its variable to.
  Id<Expr> Element;
  Id<Term> Counter;
  /// Statements of the body itself, with no loop in them.
  std::vector<InnerLoop> Inner;
  std::vector<Access> Accesses;
  /// The indices, pointers and references that a trip sets once.
  std::map<Id<Decl>, Id<Expr>> Definitions;
  std::set<Id<Decl>> Declared;
  /// The mentions of each variable that it sets and nothing else can reach.
  std::map<Id<Decl>, std::vector<Id<Expr>>> Scalars;
  /// Those whose values a trip takes from the one before.
  std::set<Id<Decl>> Carried;
  Certain AtEnd;
  /// The statement of each expression that is one.
  std::map<Id<Expr>, Id<Stmt>> Statements;
  /// Of the project's functions, other than those that just give a place.
  std::vector<Id<Expr>> HelperCalls;
  bool HasConditions = false, Continues = false;

  /// Whether it can have another value in another trip.
  bool varies(const Sum &Value) const;
  const Access *accessAt(Id<Expr> Mention) const;
};

/// Fails for a body with effects other than stores of reals and of its own
/// scalars, or with loops that are nested or have changing bounds.
Expected<Body> bodyOf(const Code &C, Id<Stmt> Loop);

/// The statements of a loop's body, without its braces.
llvm::SmallVector<Id<Stmt>> statementsOf(const Program &P, Id<Stmt> Whole);

} // namespace amp::math
