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
  /// The name of a new file, which has no span.
  std::string Creates;

  auto operator<=>(const Edit &) const = default;
};

/// What makes the sources say what passes have made of the program, in the
/// order of their places.
Expected<std::vector<Edit>> editsFor(const Program &After);

/// Lets the copies of a helper that would print alike share one text and name.
/// Their nodes then have the same spans, as a template's instances do.
Error mergeCopies(Program &P);

/// The text of each edited file. Insertions at one place keep their order.
/// Fails if two edits overlap.
Expected<SourceTexts> applyEdits(const Program &P, llvm::ArrayRef<Edit> Edits);

/// The original text of each file that a patch may change.
SourceTexts textsOf(const Program &P);

} // namespace amp
