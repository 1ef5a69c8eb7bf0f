// A plan is data: the choices for each pass. The same plan gives the same
// patch. docs/formats.md has the schema of its file.
#pragma once

#include "amp/strategy/Lineage.h"

namespace amp {

/// One decision. Its strategy alone knows what the other two strings mean.
struct Choice {
  std::string Strategy;
  std::string Action;
  std::string Subject;

  auto operator<=>(const Choice &) const = default;
};

using Choices = std::set<Choice>;

struct Plan {
  /// The digest of each file that the choices were made for.
  Digests Sources;
  Choices Chosen;
  /// Of this plan and of those that it replaced.
  Lineage Past;
  /// As `--target` takes it; empty for the host.
  std::string Target;
};

std::string toJson(const Plan &Made);
Expected<Plan> readPlan(const Path &File);

} // namespace amp
