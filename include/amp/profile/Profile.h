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
};

struct Profile {
  /// The digest of each project file that was compiled.
  std::map<std::string, std::string> Sources;
  /// The sites that ran, ordered by id and then format.
  std::vector<SiteProfile> Sites;

  const SiteProfile *find(SiteId Id, Format Native) const;
};

} // namespace amp
