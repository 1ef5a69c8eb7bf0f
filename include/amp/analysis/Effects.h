// What running a piece of code may read and write, calls included. As the
// compiler does, it takes a store of a real to leave other types alone.
#pragma once

#include "amp/model/Uses.h"

namespace amp {

/// One direction of a piece of code's accesses.
struct Touched {
  /// By name: variables, and fields of any object.
  std::set<Id<Decl>> Named;
  /// The types of those that a pointer could also reach. `Format::None` stands
  /// for all but reals.
  std::set<Format> Exposed;
  /// The types that it reaches through pointers, references and indices.
  std::set<Format> Indirect;

  /// Whether the two may have an object in common.
  bool meets(const Touched &Other) const;
  bool touchesMemory() const { return !Exposed.empty() || !Indirect.empty(); }
};

struct Effects {
  Touched Read, Written;
  /// If it may do anything at all, the reason: "it calls `puts`".
  std::string Unknown;
  /// It may leave by `break`, `continue`, `return` or `goto`, or has a label.
  bool Jumps = false;
  /// It has an `assert`.
  bool Asserts = false;

  /// It can be evaluated again, or not at all. libm's `errno` does not count.
  bool isPure() const {
    return Unknown.empty() && Written.Named.empty() && !Written.touchesMemory();
  }
};

class EffectAnalysis {
public:
  EffectAnalysis(const Program &P, const Uses &Links);

  Effects of(Id<Expr> Node) const;
  Effects of(Id<Stmt> Node) const;

  /// Whether it is pure, and has one value all through code with these effects.
  bool isInvariant(Id<Expr> Node, const Effects &During) const;
  /// Whether anything but its name, in its own function, can reach it.
  bool escapes(Id<Decl> Declared) const;
  /// Whether nothing can read the value that the statement leaves in it.
  bool isDeadAfter(Id<Decl> Declared, Id<Stmt> Node) const;

  /// None for a function's body.
  Id<Stmt> parentOf(Id<Stmt> Node) const { return Parents[Node]; }
  /// None within a statement expression.
  Id<Function> ownerOf(Id<Stmt> Node) const { return Owners[Node]; }

private:
  void add(Effects &Into, Id<Expr> Root) const;
  void add(Effects &Into, Id<Stmt> Node, bool InLoop, bool InSwitch) const;
  void addCall(Effects &Into, const Expr &Call) const;
  void addAccess(Touched &Into, const Expr &Place) const;
  const Effects &summaryOf(Id<Function> Called) const;

  const Program &P;
  const Uses &Links;
  Table<Stmt, Id<Stmt>> Parents;
  Table<Stmt, Id<Function>> Owners;
  mutable std::map<Id<Function>, Effects> Summaries;
  mutable Table<Decl, std::optional<bool>> Escapes;
};

/// Whether the statement is a use of `assert`.
bool isAssertion(const Program &P, const Stmt &S);

} // namespace amp
