// Whether a store can change what another expression reads.
#pragma once

#include "Sites.h"

namespace amp::operators {

/// Whether two places differ right after the trees in `Earlier` have been
/// evaluated, in that order.
bool areDistinct(const Sites &Code, Id<Expr> Stored, Id<Expr> Read,
                 llvm::ArrayRef<Id<Expr>> Earlier);

/// Whether evaluating the tree leaves the value of a pure expression as it is.
bool preserves(const Sites &Code, Id<Expr> Tree, Id<Expr> Value,
               llvm::ArrayRef<Id<Expr>> Earlier);

} // namespace amp::operators
