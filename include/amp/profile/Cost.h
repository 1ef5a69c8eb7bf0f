#pragma once

#include "amp/model/Library.h"
#include "amp/profile/Profile.h"

namespace amp {

/// Roughly what one instance costs on a processor with an FPU, in additions.
inline double costOf(const SiteProfile &Site) {
  if (Site.Op != Operation::Call)
    return Site.Op == Operation::Divide ? 4 : 1;
  return isCorrectlyRounded(Site.Name) ? 4 : 20;
}

} // namespace amp
