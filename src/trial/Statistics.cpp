// The Hodges-Lehmann estimate of the logarithm of the speed-up, with the
// interval of Wilcoxon's signed-rank test. Neither assumes more than that noise
// hits both sides alike, and a few disturbed runs move neither.

#include "amp/trial/Timing.h"

#include <cmath>

namespace amp {
namespace {

double logRatioOf(double Before, double After) {
  constexpr double Shortest = 1e-9;
  return std::log(std::max(Before, Shortest) / std::max(After, Shortest));
}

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

/// For 3 to 5 pairs, what the speed-up is under in 95% of cases, by Student's
/// t.
double boundFromFew(std::span<const double> Original,
                    std::span<const double> Candidate) {
  constexpr double Quantiles[] = {2.92, 2.353, 2.132};
  double Count = Original.size(), Sum = 0, Squares = 0;
  for (const auto &[Before, After] : llvm::zip_equal(Original, Candidate)) {
    double Log = logRatioOf(Before, After);
    Sum += Log;
    Squares += Log * Log;
  }
  double Variance = std::max(0.0, Squares - Sum * Sum / Count) / (Count - 1);
  return std::exp(Sum / Count +
                  Quantiles[Original.size() - 3] * std::sqrt(Variance / Count));
}

} // namespace

SpeedUp estimateSpeedUp(std::span<const double> Original,
                        std::span<const double> Candidate) {
  std::vector<double> Logs, Means;
  for (const auto &[Before, After] : llvm::zip_equal(Original, Candidate)) {
    Logs.push_back(logRatioOf(Before, After));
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
  double Margin = IsLate ? 1.04 : 1.02;
  if (Original.size() < MinRepeats / 2)
    return false;
  SpeedUp Known = estimateSpeedUp(Original, Candidate);
  double Most = Original.size() < MinRepeats ? boundFromFew(Original, Candidate)
                                             : Known.High;
  return Known.Estimate < Wanted && Most < Margin * Wanted;
}

bool isTimedEnough(std::span<const double> Original,
                   std::span<const double> Candidate,
                   const TimingOptions &Options, double Spent) {
  // No choice can rest on an interval as wide as this.
  constexpr double TooWide = 1.15;
  size_t Rounds = Original.size();
  // While repeats are cheap, do not stop on the luck of a few.
  if (Rounds < 3 * MinRepeats && Spent < 0.1)
    return false;
  if (isHopeless(Original, Candidate, Options.Wanted, Spent >= 1))
    return true;
  SpeedUp Known = estimateSpeedUp(Original, Candidate);
  double Width = Known.High / Known.Low;
  // Each look is another chance of a false alarm, so a decision takes a margin
  // as wide as the interval itself.
  bool IsDecided = Known.Low > Width || Known.High < 1 / Width;
  if (Width <= 1 + 2 * Options.Precision ||
      (Options.StopWhenDecided && IsDecided) || Rounds >= MaxRepeats)
    return true;
  if (Width < TooWide)
    return Spent >= 1;
  return Rounds >= 3 * MinRepeats && Spent >= (IsDecided ? 1 : 4);
}

} // namespace amp
