// The geometry of a nest: which elements an access covers, and in which order
// two accesses reach the same element.
#pragma once

#include "amp/strategy/matmul/Nests.h"

namespace amp::matmul {

bool varies(const Terms &Symbols, const Sum &Value);

/// Takes an element apart; fails if an index is not affine.
Expected<Access> accessOf(const Nest &In, Id<Term> Element);

bool dependsOn(const Nest &In, const Access &Of, size_t Loop);

/// All of the loop's range, or a single row or column for no loop.
Axis axisOf(const Nest &In, std::optional<size_t> Loop);

/// With the bounds that tie the two loops together as its bands.
View viewOf(const Nest &In, const Access &Of, std::optional<size_t> Rows,
            std::optional<size_t> Columns);

/// The loops that it depends on, the one with the longer step first.
LoopList loopsOf(const Nest &In, const Access &Of);

/// Whether the two have just the same elements.
bool coverAlike(const Nest &In, const View &A, const View &B);

/// Whether they index one block of one array in the same way. Whether any other
/// two overlap is left to a test at run time.
bool shareBlock(const Nest &In, const Access &A, const Access &B);

/// For two that share a block: whether the first is at each element before the
/// second is.
bool precedes(const Nest &In, const Access &A, const Access &B);

/// What must not overlap: each written block, and each other block that holds
/// one of the given accesses.
Expected<std::vector<Separation>> separationsOf(const Nest &In,
                                                llvm::ArrayRef<Access> Writes,
                                                llvm::ArrayRef<Access> Others);

} // namespace amp::matmul
