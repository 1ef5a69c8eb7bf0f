// Replaces loop nests that multiply matrices by calls of generated kernels.
#pragma once

#include "amp/strategy/Strategy.h"

namespace amp::matmul {

constexpr std::string_view Name = "matmul";

Offers propose(const Evidence &Known, Direction Wanted);
Expected<Program> apply(const Program &Before, const Choices &Chosen);

} // namespace amp::matmul
