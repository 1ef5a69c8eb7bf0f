// What earlier commands have saved about a file.
#pragma once

#include "amp/check/Diagnostic.h"
#include "amp/profile/Profile.h"
#include "amp/strategy/Plan.h"

namespace amp::check {

/// The faults in the file, if the profile was taken of its present text.
/// `Root` is the folder from which the profile names files.
std::vector<Diagnostic> faultsIn(const SourceFile &File, const Profile &Seen,
                                 const Path &Root);

/// Says so if the file holds the plan's patch but has been edited since.
std::vector<Diagnostic> editsSinceTuning(const SourceFile &File,
                                         const Plan &Made, const Path &Root);

} // namespace amp::check
