// Parameters by measurement.
#pragma once

#include "amp/strategy/matmul/kernel/Tuning.h"

#include <functional>

namespace amp::matmul {

struct Shape {
  int M, N, K;
};

/// The GFLOP/s of each candidate, all timed in turns.
using Stopwatch = std::function<Expected<std::vector<double>>(
    const std::vector<Parameters> &, Shape, int Rounds)>;

/// Builds and runs the candidates as the unit is built.
Stopwatch stopwatchFor(const Compilation &Unit, Isa Set, RealType Real);

/// Times the model's choice and its neighbours, and leaves it only for a gain
/// that a second timing confirms.
Expected<Parameters> shortSearch(const Machine &Given, RealType Real,
                                 const Stopwatch &Time);

/// ATLAS's orthogonal range search: one parameter at a time over all its range,
/// from reference values. Each range is told as a line, and so is the result
/// beside the model's.
Expected<Parameters>
fullSearch(const Machine &Given, RealType Real, const Stopwatch &Time,
           const std::function<void(const std::string &)> &Tell);

/// The short search of both types, kept in the user's cache.
Expected<Tuning> cachedSearch(const Compilation &Unit);

} // namespace amp::matmul
