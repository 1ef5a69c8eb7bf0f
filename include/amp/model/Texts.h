// Nodes can share their text: a macro's expansions, a template's instances, a
// header's code in each unit. A pass may edit a text only if all its nodes want
// the same edit.
#pragma once

#include "amp/model/Program.h"

namespace amp {

class Texts {
public:
  explicit Texts(const Program &P);

  /// All nodes of its kind with its text, itself among them.
  std::vector<Id<Expr>> instancesOf(Id<Expr> Node) const;
  std::vector<Id<Stmt>> instancesOf(Id<Stmt> Node) const;

  /// Why no rewrite may replace its text; empty if one may.
  std::string whyNotEditable(Id<Expr> Node) const;
  /// Nothing in it may be kept by the user, or hidden by an `#if`.
  std::string whyNotEditable(Id<Stmt> Node, Id<Function> Owner) const;

private:
  std::string whyNotEditable(const Span &Where, Id<Function> Owner) const;

  const Program &P;
  std::multimap<Span, Id<Expr>> Exprs;
  std::multimap<Span, Id<Stmt>> Stmts;
};

/// Whether the line is a `#pragma` that applies to the statement after it.
bool bindsToLoop(llvm::StringRef Line);

/// Whether a span lies in another, and in the same copy of its function.
inline bool holds(const Span &Outer, const Span &Inner) {
  return Inner && Outer.Copy == Inner.Copy && Outer.contains(Inner);
}

/// All the text of a statement: with the `#pragma` lines that bind to it, and
/// its last semicolon. Empty if that is out of reach.
Span extentOf(const Program &P, Id<Stmt> Node);

/// Insertions that move all lines but the first of a span to the right.
std::vector<Rewrite> indented(const Program &P, const Span &Where,
                              const std::string &By);

/// One level of indentation, as the lines of a span have it.
std::string indentStepIn(const Program &P, const Span &Where);

} // namespace amp
