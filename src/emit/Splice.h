// Rewrites nest, and quote the source. This turns them into flat edits, and
// leaves quoted text in its place wherever the order allows.
#pragma once

#include "amp/emit/Printer.h"

namespace amp {

/// What the nodes themselves say has changed.
struct Layers {
  std::vector<Rewrite> Tokens, Casts;
};

/// By the number of the copy that they are in.
using EditsByCopy = std::map<uint32_t, std::vector<Edit>>;

/// Those and the rewrites. Equal ones count once, since nodes can
/// share their text.
Expected<EditsByCopy> splice(const Program &P, const Layers &OfNodes,
                             llvm::ArrayRef<Rewrite> Rewrites);

/// A part of a file, with those of the edits that lie in it.
Expected<std::string> textAfter(const Program &P, const Span &Part,
                                llvm::ArrayRef<Edit> Edits);

} // namespace amp
