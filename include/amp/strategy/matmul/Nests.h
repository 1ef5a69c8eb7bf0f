// Loop nests that multiply matrices, as sums of products of views.
#pragma once

#include "amp/analysis/Loops.h"
#include "amp/analysis/Terms.h"

namespace amp::matmul {

/// A loop of the nest. Its counter goes up by one.
struct NestLoop {
  Id<Term> Counter;
  /// These may hold one outer counter.
  Sum Begin, End;
  /// The least `Begin`, and the greatest `End`.
  Sum First, Limit;
  Id<Stmt> Whole;
  Id<Decl> Variable;
  /// The variable is the counter itself: its step is 1.
  bool IsDirect = true;
  /// If it starts below 0, the loop makes no trip.
  bool IsUnsigned = false;
};

/// The positions of some loops in the nest's list, the outermost first.
using LoopList = std::vector<size_t>;

/// One index of an element, and the array or pointer that it applies to.
struct Subscript {
  Id<Term> Base;
  Sum Index;
};

/// A read or a write of an element, whose indices are affine in the counters.
struct Access {
  Id<Term> Element;
  /// The same through the accessor, if its storage may be private.
  Id<Term> Accessor;
  /// From the first that varies.
  std::vector<Subscript> Subscripts;
  /// The first subscript picks a row that lies anywhere.
  bool IsTable = false;
  LoopList Within;
  /// Of its statement in the nest.
  size_t Order = 0;
};

struct Axis {
  /// None if the element does not vary along it.
  std::optional<size_t> Loop;
  Sum First, Count = 1;

  bool operator==(const Axis &) const = default;
};

/// The elements whose column is at most, or at least, the row plus an offset.
struct Band {
  bool IsLower = true;
  Sum Offset;

  auto operator<=>(const Band &) const = default;
};

struct View {
  Access Of;
  Axis Rows, Columns;
  std::set<Band> Bands;
};

/// A product and quotient of numbers that the nest does not change.
struct Factor {
  bool IsNegated = false;
  std::vector<Sum> Times, Over;

  bool isOne() const { return !IsNegated && Times.empty() && Over.empty(); }
};

/// `C = Beta * C + Alpha * A * B`.
struct Product {
  View A, B, C;
  Factor Alpha;
  /// None if C is overwritten.
  std::optional<Factor> Beta = Factor();
  Format Sums = Format::None;
  /// The loops add up the products before they scale them and add C.
  bool SumsFirst = false;
};

/// A loop that only adds up products. They can be worked out before the nest.
struct Core {
  struct Total {
    /// What the loop adds to: an element or a variable.
    Id<Term> Target;
    /// The loop inside the core over which the target varies.
    std::optional<size_t> Inner;
    /// Their C has a shape but no elements.
    std::vector<Product> Products;
  };
  size_t Loop = 0;
  std::vector<Total> Totals;
};

/// The first may be written only if it shares no element with the others.
struct Separation {
  View Written;
  std::vector<View> Others;
};

/// Either its products replace all of it, or it has cores.
struct Nest {
  Id<Stmt> Root;
  Terms Symbols;
  std::vector<NestLoop> Loops;
  std::vector<Product> Products;
  std::vector<Core> Cores;
  std::vector<Separation> Separations;
  /// It stores as many elements as a core has totals.
  bool StoresMatrix = false;
};

/// Of a loop, an OpenMP directive, or the use of a macro. The failure says why
/// it is no product.
Expected<Nest> recognise(const Program &P, const EffectAnalysis &Effect,
                         Id<Stmt> Root);

} // namespace amp::matmul
