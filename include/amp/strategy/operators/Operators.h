// On a core without an FPU, replaces floating-point arithmetic by calls of the
// integer-only operators of Library.h. docs/operators.md has the rules.
//
//   t = wr * re[k] - wi * im[k];  ->  t = amp_dp2f(wr, re[k], -wi, im[k]);
#pragma once

#include "amp/strategy/Strategy.h"

namespace amp::operators {

constexpr std::string_view Name = "operators";

Offers propose(const Evidence &Known, Direction Wanted);
Expected<Program> apply(const Program &Before, const Choices &Chosen);

} // namespace amp::operators
