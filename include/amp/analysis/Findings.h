// Where a program loses digits, for people to read.
#pragma once

#include "amp/analysis/Faults.h"

namespace amp {

struct Finding {
  const SiteProfile *Site;
  Fault Kind;
  std::string Text;
  /// The instance that shows it best, if one was kept.
  const Instance *Example = nullptr;
  /// Where the example's error came from, if that is another site.
  const SiteProfile *Origin = nullptr;
  /// About the number of bits that are lost.
  double Harm = 0;
};

/// The faults that did harm in the program's own formats, worst first. The
/// thresholds are float's; for double they are scaled to its digits and range.
/// The findings point into the profile.
std::vector<Finding> findingsOf(const Profile &Seen,
                                const Thresholds &Limits = {});

/// Such as `amp-range`.
std::string ruleOf(const Finding &Found);

std::vector<std::pair<Location, std::string>> notesOf(const Finding &Found);

/// A warning and its notes, as a compiler would print them.
std::string toDiagnostic(const Finding &Found);

} // namespace amp
