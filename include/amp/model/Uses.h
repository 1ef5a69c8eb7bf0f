// Who reads and writes what: the links that the model's trees do not hold.
#pragma once

#include "amp/model/Program.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace amp {

struct Uses {
  explicit Uses(const Program &P);

  Table<Expr, Id<Expr>> Parent;
  /// The Bind and Assign nodes that name the declaration as their target.
  Table<Decl, std::vector<Id<Expr>>> Stores;
  /// The Variable and Member nodes that name it.
  Table<Decl, std::vector<Id<Expr>>> Mentions;
  /// The nodes in each function's definitions.
  Table<Function, std::vector<Id<Expr>>> Nodes;
  /// What it calls or names. A signature leads to each
  /// function of its type whose address is taken.
  Table<Function, std::vector<Id<Function>>> Callees;
  Table<Function, bool> IsAddressTaken;
};

/// The value that a Bind or an Assign stores or combines; none for `++x`.
Id<Expr> valueStoredBy(const Expr &Store);

/// The declaration that the expression reads or names: a variable, a field, or
/// the result of a call.
Id<Decl> declBehind(const Program &P, const Expr &Node);

/// Visits the node and then, where the visitor says true, its operands.
void walk(const Program &P, Id<Expr> Root,
          llvm::function_ref<bool(Id<Expr>)> Visit);

/// Visits the statement and all within it, outer ones first.
void forEachStmt(const Program &P, Id<Stmt> Root,
                 llvm::function_ref<void(Id<Stmt>)> Visit);

/// Visits each node of each expression in the statement.
void forEachExpr(const Program &P, Id<Stmt> Root,
                 llvm::function_ref<void(Id<Expr>)> Visit);

bool holds(const Program &P, Id<Stmt> Root, StmtKind Kind);

/// The functions that can run during a call of the given ones.
std::set<Id<Function>> reachableFrom(const Program &P, const Uses &Links,
                                     std::vector<Id<Function>> Entries);

} // namespace amp
