// The profile as a file. docs/profile-format.md has the schema.
#pragma once

#include "amp/profile/Profile.h"
#include "amp/support/Files.h"

namespace amp {

std::string toJson(const Profile &Seen);

/// Fails for a file that is damaged or of another version.
Expected<Profile> readProfile(const Path &File);
/// The same, but leaves the sites in the order of the file.
Expected<Profile> readProfileAsWritten(const Path &File);

/// Fails, naming them, if files under `Root` have changed since they were
/// profiled. Files that are absent are taken to be made by the build.
Error checkFresh(const Profile &Seen, const Path &Root);

} // namespace amp
