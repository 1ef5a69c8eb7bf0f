// Parts of the source as text, for a pass that copies code and changes the
// copy.
#pragma once

#include "amp/model/Program.h"
#include "amp/support/Error.h"

namespace amp {

class Excerpts {
public:
  explicit Excerpts(const Program &P);

  /// With the formats that passes have changed, but no cast around the whole,
  /// and with those of the given rewrites that lie in it. Lines end in `\n`.
  Expected<std::string> textOf(const Span &Part,
                               llvm::ArrayRef<Rewrite> Own = {}) const;

private:
  const Program &P;
  std::vector<Rewrite> Tokens, Casts;
};

} // namespace amp
