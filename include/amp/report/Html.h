// Pages that need no other file. shipped/report has their style and script.
#pragma once

#include "amp/profile/Profile.h"
#include "amp/report/Report.h"

namespace amp {

/// `Sources` are the texts that were profiled.
std::string toHtml(const Report &Found, const Profile &Seen,
                   const SourceTexts &Sources);
std::string toHtml(const Profile &Seen, const SourceTexts &Sources);

} // namespace amp
