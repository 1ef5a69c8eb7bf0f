#include "amp/analysis/ThresholdGrid.h"
#include "amp/report/Changes.h"
#include "amp/report/SweepReport.h"

namespace amp {
namespace {

std::string measuredColumns(const Measurement &Row) {
  return fmt::format(
      "{:<12}{:<10}{:<23}", Row.Version,
      Row.Judged.passed() ? fmt::format("{:.2e}", Row.Judged.Error) : "fails",
      Row.Speed ? toText(*Row.Speed) : "");
}

std::string shareOf(const SweptResult &Result) {
  auto [Least, Most] =
      std::ranges::minmax(Result.Patches, {}, &SweptPatch::SitesInDouble);
  long Low = std::lround(100 * Least.SitesInDouble);
  long High = std::lround(100 * Most.SitesInDouble);
  return Low == High ? fmt::format("{}%", Low)
                     : fmt::format("{}-{}%", Low, High);
}

} // namespace

size_t SweptResult::vectors() const {
  size_t Sum = 0;
  for (const SweptPatch &Each : Patches)
    Sum += Each.Vectors;
  return Sum;
}

std::string toText(const SweepReport &Found) {
  size_t Patches = 0;
  for (const SweptResult &Result : Found.Results)
    Patches += Result.Patches.size();
  std::string Text =
      fmt::format("{} threshold vectors give {}, {} and {}.\n\n", GridSize,
                  countOf(Found.ChangeSets, "change set"),
                  countOf(Patches, "distinct program"),
                  countOf(Found.Results.size(), "result"));
  constexpr std::string_view Counts = "{:>7}{:>7}{:>9}{:>10}  {}\n";
  Text += fmt::format("{:<12}{:<10}{:<23}", "", "error", "speed-up (95%)") +
          fmt::format(Counts, "vectors", "prime", "programs", "in double",
                      "--thresholds");
  for (const Measurement &Row : Found.Extremes)
    Text += llvm::StringRef(measuredColumns(Row)).rtrim().str() + '\n';
  for (const SweptResult &Result : Found.Results)
    Text += measuredColumns(Result.Measured) +
            fmt::format(Counts, Result.vectors(), Result.PrimeVectors.size(),
                        Result.Patches.size(), shareOf(Result),
                        toString(Result.Patches.front().Example));
  if (Found.Unbuilt)
    Text += fmt::format("\nOnly the {} most common programs were built; {} "
                        "vectors give others.\n",
                        Patches, Found.Unbuilt);
  return Text + fmt::format("\nErrors are against the reference run. The "
                            "analysis took {:.2f} s.\n",
                            Found.AnalysisSeconds);
}

} // namespace amp
