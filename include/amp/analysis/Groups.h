// The unit of retyping. A group is all that must share a format: declarations
// that pointers, references or one spelling tie together, with their casts,
// sizeofs and scanf conversions.
#pragma once

#include "amp/model/Uses.h"

namespace amp {

/// Why something keeps its format, and the place that shows it.
struct Pin {
  std::string Reason;
  Span Where;
};

/// A write of one number. The value is missing if the model cannot see it.
struct Store {
  Id<Expr> Node;
  Id<Expr> Value;
};

struct Group {
  Format Real = Format::None;
  /// The one that best names the group is first.
  std::vector<Id<Decl>> Members;
  std::optional<Pin> Pinned;
  /// Nothing points at it.
  bool IsScalar = true;
  std::vector<Store> Stores;
  std::vector<Id<Expr>> Reads;
};

struct Groups {
  Groups(const Program &P, const Uses &Links);

  Table<Group> All;
  Table<Decl, Id<Group>> OfDecl;
  /// For pointers, places and what is read from them; not for arithmetic.
  Table<Expr, Id<Group>> OfExpr;
  Table<Spelling, Id<Group>> OfSpelling;
  /// Each `sizeof(T)` that measures no memory that we know of.
  std::vector<Id<Spelling>> LooseSizes;
};

/// Whether the expression gives access to memory that holds reals, or may.
bool isShared(const Expr &E);

} // namespace amp
