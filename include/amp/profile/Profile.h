// What instrumented runs saw. Its size follows the source, not the run.
#pragma once

#include "amp/model/Site.h"

#include <map>
#include <optional>
#include <vector>

namespace amp {

enum class Operation : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Call,      ///< Of a libm function.
  Convert,   ///< To a narrower real, or from an integer.
  ToInteger, ///< From a real.
  Compare,
  Load, ///< A read of a double; only `Inexact` is recorded, as 0 or not.
};

/// How many instances had each value, from 0 up. Where only some were
/// looked at, each counts for those that were skipped before it.
using Histogram = std::vector<uint64_t>;

/// One execution of a site.
struct Instance {
  std::vector<double> Operands;
  double Result = 0;
  double Shadow = 0;
  /// The site that brought in most of the result's error; 0 if none did.
  SiteId Origin = 0;

  bool operator==(const Instance &) const = default;
};

/// One site in one format. Faults are those that it has, or would have, in
/// float.
struct SiteProfile {
  SiteId Id = 0;
  Format Native = Format::None;
  Operation Op = Operation::Add;
  std::string Function;
  Location Where;                ///< For a macro, where it is used.
  std::optional<Location> Macro; ///< Where a macro's body spells it.

  uint64_t Count = 0;
  /// Not 0 if any instance has a result that float must round.
  uint64_t Inexact = 0;
  /// Of the finite results other than zero; both 0 if there were none.
  double MinMagnitude = 0;
  double MaxMagnitude = 0;
  /// Every result was an integer, and some were too large for float.
  bool HoldsLargeIntegers = false;
  unsigned MaxCancelledBits = 0;
  /// The largest relative error of a result against its shadow.
  double MaxError = 0;
  /// The data-flow graph: the sites whose results came here as operands.
  std::vector<SiteId> Producers;

  /// The operator as C spells it, or the function that is called.
  std::string Name;
  /// Some result was no integer.
  bool HasFractions = false;
  /// The instances that the histograms describe.
  uint64_t Sampled = 0;
  /// At K, those whose round-off is 2^-K of float's largest, by exponents.
  /// Results that need no rounding are left out.
  Histogram RoundOff;
  /// By the difference between the exponents of two addends other than zero.
  Histogram ExponentGap;
  /// By the leading bits that an addition loses, where it loses two or more.
  Histogram Cancelled;
  /// Results of each kind, in the native format. NaNs and infinities count
  /// only where they arise, not where an operand brings them in.
  uint64_t NaNs = 0;
  uint64_t Infinities = 0;
  uint64_t Subnormals = 0;
  /// Products, quotients and narrowings that came to zero from no zero.
  uint64_t Underflows = 0;
  /// Comparisons and integer conversions that the shadows decide differently.
  uint64_t Flips = 0;
  /// The instance with the largest error, or the first that flipped.
  std::optional<Instance> Worst;
  /// The instance that cancelled `MaxCancelledBits`.
  std::optional<Instance> MostCancelled;
  /// For each argument of a libm call other than sqrt, over the instances whose
  /// arguments were all finite.
  std::vector<double> LeastArguments, GreatestArguments;

  bool operator==(const SiteProfile &) const = default;
};

/// Code that ran as written, without shadows, if it ran at all.
struct NativePlace {
  Location Where;
  std::string Reason;

  auto operator<=>(const NativePlace &) const = default;
};

struct Profile {
  /// The digest of each project file that was compiled.
  std::map<std::string, std::string> Sources;
  /// The sites that ran, ordered by id and then format.
  std::vector<SiteProfile> Sites;
  /// What could not be instrumented, in order.
  std::vector<NativePlace> Uninstrumented;
  /// The engine, as `--shadow` names it.
  std::string Shadow = "fast";
  /// The histograms hold every instance, not a sample.
  bool ExactHistograms = false;

  const SiteProfile *find(SiteId Id, Format Native) const;
  bool operator==(const Profile &) const = default;
};

/// Adds the sites of another thread, process or run, which may come in any
/// order and more than once.
void mergeSites(Profile &Into, std::vector<SiteProfile> Sites);

} // namespace amp
