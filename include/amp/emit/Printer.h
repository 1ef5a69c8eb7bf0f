// The one printer. It finds what passes have changed, and leaves every other
// byte as it was.
#pragma once

#include "amp/model/Program.h"
#include "amp/support/Files.h"

namespace amp {

/// Replaces a span; an empty one inserts.
struct Edit {
  Span Where;
  std::string Text;

  auto operator<=>(const Edit &) const = default;
};

/// In the order of their places. `After` must come from `Before` by passes.
std::vector<Edit> editsBetween(const Program &Before, const Program &After);

/// The text of each edited file. Insertions at one place keep their order.
/// Fails if two edits overlap.
Expected<SourceTexts> applyEdits(const Program &P, std::vector<Edit> Edits);

/// The original text of each file that a patch may change.
SourceTexts textsOf(const Program &P);

} // namespace amp
