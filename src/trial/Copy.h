// Fills a scratch folder: the pristine copy, its surroundings, and the shims.
#pragma once

#include "Redirect.h"
#include "Tree.h"
#include "amp/trial/Process.h"

namespace amp {

/// Whether the name is that of a C or C++ source or header.
bool isSourceName(const Path &File);

/// Turns the largest data files of a listing into links to the user's own,
/// until what remains is worth copying. Commands must be unable to write there.
void linkBulkData(const ScratchLayout &Where, Snapshot &Files);

/// Copies the listed files of the user's tree, so that none of them leads back
/// there, and gives the listing of the copy. `Movable` gets the large ones that
/// are as the user has them.
Expected<Snapshot> makePristineCopy(const ScratchLayout &Where, Snapshot Files,
                                    Redirector &Paths,
                                    std::set<std::string> &Movable);

/// Makes the ancestors of the root, so that `../common` is still found.
Error mirrorSurroundings(const ScratchLayout &Where);

/// Gives the shims their way to the lasting cache.
Error attachCache(const ScratchLayout &Where, const Path &Folder);

/// A file that a command has made beside the root or one of its ancestors.
std::optional<Path> findStrayFile(const ScratchLayout &Where);

/// Puts the copy over the user's tree, and makes its surroundings read-only.
std::vector<Mount> shieldingMounts(const ScratchLayout &Where);

/// For want of mounts: all but the top folder that holds the user's tree.
std::vector<Path> writablePlaces(const ScratchLayout &Where);

/// The variables of our environment that lead into the user's tree, redirected.
Environment redirectEnvironment(const ScratchLayout &Where, Redirector &Paths);

/// Makes shims for the compilers on the search path and for `Others`. Gives
/// the search path with the shims first.
Expected<std::string> installShims(const ScratchLayout &Where,
                                   const std::string &SearchPath,
                                   std::set<Path> Others);

} // namespace amp
