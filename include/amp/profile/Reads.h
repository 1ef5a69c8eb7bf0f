// Operations alone do not show the range of data that comes from outside, or
// that is only copied. On request, a profile has a site for each read too.
#pragma once

#include "amp/profile/Profile.h"

namespace amp {

/// The `Name` of such a site.
constexpr std::string_view ReadName = "read";

constexpr SiteId rangeSiteOf(SiteId LoadSite) { return ~LoadSite; }

} // namespace amp
