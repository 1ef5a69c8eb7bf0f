// The two ways in which changed sources reach the user's tree. In both, a file
// that only `After` has is new, and one that only `Before` has stays as it is.
#pragma once

#include "amp/support/Files.h"

namespace amp {

/// A unified diff for `git apply` or `patch -p1` in the root of the tree, be
/// that in a repository or not. Empty if nothing changes.
Expected<std::string> makePatch(const SourceTexts &Before,
                                const SourceTexts &After);

/// Changes all files or none. Refuses if a file to change no longer has the
/// text in `Before`. Permissions and symbolic links stay.
Error applyChanges(const Path &Root, const SourceTexts &Before,
                   const SourceTexts &After);

} // namespace amp
