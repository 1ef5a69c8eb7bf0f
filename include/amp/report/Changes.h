// Says in words what passes did to a program.
#pragma once

#include "amp/model/Program.h"
#include "amp/profile/Profile.h"
#include "amp/report/Report.h"

namespace amp {

/// For each function, what it stores and computes in another format now; the
/// busiest first. Globals and fields come before them.
std::vector<Remark> describeChanges(const Program &Before, const Program &After,
                                    const Profile &Seen);

/// Changed operations that never ran, and changed external signatures.
std::vector<Remark> findUnverified(const Program &Before, const Program &After,
                                   const Profile &Seen);

/// "1 edit", "2 edits".
std::string countOf(size_t Count, std::string_view Noun);

} // namespace amp
