// The Hodges-Lehmann estimate of the logarithm of the speed-up, with the
// interval of Wilcoxon's signed-rank test. Neither assumes more than that noise
// hits both sides alike, and a few disturbed runs move neither.

#include "amp/trial/Timing.h"

#include <cmath>

namespace amp {
namespace {

double medianOf(std::vector<double> Values) {
  llvm::sort(Values);
  return (Values[(Values.size() - 1) / 2] + Values[Values.size() / 2]) / 2;
}

/// The least rank sum whose chance, with those below it, is over 2.5%.
size_t criticalRank(size_t Pairs) {
  double N = Pairs;
  if (Pairs > 50)
    return N * (N + 1) / 4 - 1.96 * std::sqrt(N * (N + 1) * (2 * N + 1) / 24);
  std::vector<double> Ways(Pairs * (Pairs + 1) / 2 + 1);
  Ways[0] = 1;
  for (size_t Rank = 1; Rank <= Pairs; ++Rank)
    for (size_t Sum = Ways.size() - 1; Sum >= Rank; --Sum)
      Ways[Sum] += Ways[Sum - Rank];
  size_t Sum = 0;
  for (double Left = std::ldexp(0.025, Pairs); (Left -= Ways[Sum]) >= 0;)
    ++Sum;
  return Sum;
}

} // namespace

SpeedUp estimateSpeedUp(std::span<const double> Original,
                        std::span<const double> Candidate) {
  constexpr double Shortest = 1e-9;
  std::vector<double> Logs, Means;
  for (const auto &[Before, After] : llvm::zip_equal(Original, Candidate)) {
    Logs.push_back(
        std::log(std::max(Before, Shortest) / std::max(After, Shortest)));
    for (double Earlier : Logs)
      Means.push_back((Earlier + Logs.back()) / 2);
  }
  llvm::sort(Means);
  size_t Rank = criticalRank(Logs.size());
  return {.Estimate = std::exp(Means[(Means.size() - 1) / 2] / 2 +
                               Means[Means.size() / 2] / 2),
          .Low = Rank ? std::exp(Means[Rank - 1]) : 0,
          .High = Rank ? std::exp(Means[Means.size() - Rank]) : HUGE_VAL,
          .OriginalSeconds = medianOf({Original.begin(), Original.end()}),
          .Seconds = medianOf({Candidate.begin(), Candidate.end()}),
          .Repeats = static_cast<unsigned>(Logs.size())};
}

bool isHopeless(std::span<const double> Original,
                std::span<const double> Candidate, double Wanted, bool IsLate) {
  // Ruling out the wanted gain itself would take as long as proving it.
  constexpr double Margin = 1.02;
  if (Original.size() < MinRepeats / 2)
    return false;
  SpeedUp Known = estimateSpeedUp(Original, Candidate);
  double Best = 0;
  for (const auto &[Before, After] : llvm::zip_equal(Original, Candidate))
    Best = std::max(Best, Before / After);
  return Known.Estimate < Wanted &&
         (IsLate || std::min(Best, Known.High) < Margin * Wanted);
}

} // namespace amp
