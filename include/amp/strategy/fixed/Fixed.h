// The `fixed` strategy: reals become guarded fixed point. See docs/fixed.md.
#pragma once

#include "amp/strategy/Strategy.h"

namespace amp::fixed {

constexpr std::string_view Name = "fixed";

/// Whether it will make offers, for which it needs the range of each read. On
/// the host it does so only by name.
inline bool needsReads(const Target *Machine, llvm::ArrayRef<std::string> Use) {
  return llvm::is_contained(Use, Name) || (Machine && Use.empty());
}

Offers propose(const Evidence &Known, Direction Wanted);
Expected<Program> apply(const Program &Before, const Choices &Chosen);

} // namespace amp::fixed
