// The four numerical faults of Nathan et al., "Profile-Driven Automated Mixed
// Precision", their seven thresholds, and the four bins that they sort into.
#pragma once

#include "amp/profile/Profile.h"
#include "amp/support/Error.h"

namespace amp {

struct Thresholds {
  /// t1, t2: more than this share of the instances (in percent) have a
  /// round-off above this share of the largest possible.
  double RoundOffShare = 50;
  double ErrorRatio = 10;
  /// t3, t4: more than this share have addends whose exponents differ by more.
  double GapShare = 10;
  double ExponentGap = 12;
  /// t5: any instance cancels more bits.
  double CancelledBits = 12;
  /// t6, t7: any result is larger, or smaller without being zero.
  double Largest = 0x1p120;
  double Smallest = 0x1p-120;

  auto operator<=>(const Thresholds &) const = default;
};

/// Reads "T1,...,T7".
Expected<Thresholds> parseThresholds(std::string_view Text);
std::string toString(const Thresholds &Limits);

enum class Fault : uint8_t { RoundOff, Absorption, Cancellation, Range };

bool hasFault(const SiteProfile &Site, Fault Kind, const Thresholds &Limits);

/// The percentages that t1 and t3 are compared with.
double roundOffShare(const SiteProfile &Site, double ErrorRatio);
double gapShare(const SiteProfile &Site, double ExponentGap);

enum class Bin : uint8_t { Cancellation, Promotion, Benign, Other };

/// Loads, comparisons and conversions to integers are no arithmetic; they are
/// benign.
Bin binOf(const SiteProfile &Site, const Thresholds &Limits);
/// The same, for a site whose faults are known.
Bin binOf(const SiteProfile &Site, bool Cancels, bool HasOtherFault);

} // namespace amp
