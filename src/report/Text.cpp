// The final screen.
#include "amp/report/Changes.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace amp {
namespace {

/// The first line, made safe: program output must not drive the terminal.
std::string plain(std::string Text) {
  Text.erase(std::min(Text.find('\n'), Text.size()));
  std::replace_if(
      Text.begin(), Text.end(),
      [](unsigned char C) { return C < ' ' || C == 0x7f; }, ' ');
  return Text;
}

std::string headlineOf(const Report &Found) {
  std::string Standard =
      fmt::format("within {:g} of {}", Found.Tolerance,
                  Found.Aim == Goal::Accuracy ? "the reference run"
                  : Found.InheritedError      ? "the first original"
                                              : "the original");
  if (Found.Result == Outcome::GoalNotMet)
    return fmt::format("The results cannot be brought {}: {}.", Standard,
                       Found.Explanation);
  if (Found.Result == Outcome::NoWorthwhileChange)
    return fmt::format("No worthwhile change: {}.", Found.Explanation);
  const auto &Speed =
      Found.Inputs.front().Versions[Found.Aim == Goal::Accuracy].Speed;
  std::string Where = Found.TimedFunction ? " in " + *Found.TimedFunction : "";
  std::string Gain = Found.Target.empty() ? fmt::format("{:.2f}x the speed{}",
                                                        Speed->Estimate, Where)
                     : Found.HasOwnCost || Speed->Estimate < 1
                         ? fmt::format("{:.2f}x the speed{} on {}",
                                       Speed->Estimate, Where, Found.Target)
                         : fmt::format("{:.2f}x fewer instructions{} on {}",
                                       Speed->Estimate, Where, Found.Target);
  Standard += " on " + countOf(Found.Inputs.size(), "input");
  return Found.Aim == Goal::Speed
             ? fmt::format("Verified patch: {}, {}.", Gain, Standard)
             : fmt::format("Verified patch: {}, at {}.", Standard, Gain);
}

std::string describeFields(const InputReport &Input, size_t Most) {
  std::vector<std::string> Compared, Ignored;
  for (const FieldSummary &Field : Input.Fields)
    (Field.Treatment == FieldSummary::Clock ||
             Field.Treatment == FieldSummary::Ignored
         ? Ignored
         : Compared)
        .push_back(plain(Field.str()));
  std::string Text;
  for (auto [Title, Names] : {std::pair("compared", llvm::ArrayRef(Compared)),
                              std::pair("ignored", llvm::ArrayRef(Ignored))})
    if (!Names.empty())
      Text += fmt::format("  {:<12}{}{}\n", Title,
                          llvm::join(Names.take_front(Most), "; "),
                          Names.size() > Most ? fmt::format("; and {} more",
                                                            Names.size() - Most)
                                              : "");
  return Text;
}

std::string describeRow(const Measurement &Row) {
  const auto &[Version, Judged, Speed] = Row;
  std::string Error =
      !Judged.passed()  ? "fails: " + Judged.Veto
      : Judged.OwnError ? fmt::format("error {:.1e} in {}, under its own limit",
                                      *Judged.OwnError, Judged.WorstField)
      : Judged.Error == 0
          ? Judged.Forgave ? "differs, as your rules allow" : "no error"
          : fmt::format("error {:.1e} in {}", Judged.Error, Judged.WorstField);
  return fmt::format("  {:<12}{:<24}{}\n", Version, Speed ? toText(*Speed) : "",
                     plain(Error));
}

/// Of the first version that was counted on a target.
std::string describeCounts(const Report &Found, const InputReport &Input) {
  auto Grouped = [](double Count) {
    return Count == std::floor(Count) && Count < 1e18
               ? fmt::to_string(fmt::group_digits(uint64_t(Count)))
               : fmt::to_string(Count);
  };
  for (const auto &[Version, Judged, Speed] : Input.Versions)
    if (Speed && Speed->Cost)
      return fmt::format("  {:<12}{} {} before, {} with {}\n  {:<12}{} bytes "
                         "before, {} with {}\n",
                         "cost", Grouped(Speed->OriginalCost->Count),
                         Found.HasOwnCost ? "units" : "instructions",
                         Grouped(Speed->Cost->Count), Version, "code",
                         Grouped(Speed->OriginalCost->CodeSize),
                         Grouped(Speed->Cost->CodeSize), Version);
  return "";
}

std::string describeShares(const Report &Found) {
  std::vector<std::string> Gains, Places;
  for (const auto &[Strategy, Gain] : Found.Contributions)
    Gains.push_back(fmt::format("{} {:.2f}x", Strategy, Gain));
  double Left = 0;
  for (const auto &[Place, Share] : Found.TimeLeft) {
    Left += Share;
    if (Places.size() < 4 && Share >= 0.02)
      Places.push_back(plain(fmt::format("{} {:.0f}%", Place, 100 * Share)));
  }
  std::string Text;
  if (!Gains.empty())
    Text += fmt::format("What each strategy adds to the others: {}\n",
                        llvm::join(Gains, ", "));
  if (!Places.empty())
    Text += fmt::format("Of the time that is left, {:.0f}% is in code that did "
                        "not change: {}\n",
                        100 * Left, llvm::join(Places, ", "));
  return Text.empty() ? Text : Text + '\n';
}

std::string describeTradeOff(const std::vector<Point> &Points) {
  if (llvm::all_of(Points, std::mem_fn(&Point::IsDelivered)))
    return "";
  std::string Text = "Error against speed (take one with `rewrite --plan`)\n";
  for (const Point &Each : Points)
    Text +=
        fmt::format("  {:<16}{:<24}error {:.1e}, {}{}\n", Each.PlanFile,
                    toText(Each.Speed), Each.Error, countOf(Each.Edits, "edit"),
                    Each.IsDelivered ? " (this patch)" : "");
  return Text + '\n';
}

} // namespace

std::string toText(const SpeedUp &Speed) {
  // A count is exact.
  if (Speed.Low == Speed.High && Speed.Low > 0)
    return fmt::format("{:.2f}x", Speed.Estimate);
  if (Speed.Low == 0)
    return fmt::format("{:.2f}x (few repeats)", Speed.Estimate);
  return fmt::format("{:.2f}x ({:.2f} to {:.2f})", Speed.Estimate, Speed.Low,
                     Speed.High);
}

std::string toText(std::string_view Title, const std::vector<Remark> &Remarks,
                   size_t Most) {
  if (Remarks.empty())
    return "";
  std::string Text = fmt::format("{}\n", Title);
  for (const auto &[Where, Subject, Said] :
       llvm::ArrayRef(Remarks).take_front(Most))
    Text +=
        plain(fmt::format("  {}{}: {}",
                          Where.File.empty()
                              ? ""
                              : fmt::format("{}:{}: ", Where.File, Where.Line),
                          Subject, Said)) +
        '\n';
  if (Remarks.size() > Most)
    Text += fmt::format("  and {} more in the report\n", Remarks.size() - Most);
  return Text + '\n';
}

std::string toText(const Report &Found, size_t MostRemarks) {
  std::string Text = plain(headlineOf(Found)) + '\n';
  if (Found.InheritedError)
    Text += fmt::format("The sources are tuned already, with an error of "
                        "{:.1e}. Errors are against the first original, and "
                        "speeds against the sources as they are.\n",
                        *Found.InheritedError);
  for (const std::string &Note : Found.Notes)
    Text += plain(Note) + '\n';
  for (const InputReport &Input : Found.Inputs) {
    Text += fmt::format("\n{} {}\n", Input.IsCheck ? "Check" : "Run",
                        plain(Input.Command));
    Text += describeFields(Input, MostRemarks);
    for (const Measurement &Row : Input.Versions)
      Text += describeRow(Row);
    Text += describeCounts(Found, Input);
  }
  Text += '\n' + toText(fmt::format("Changed, by {} in {}",
                                    countOf(Found.Edits, "edit"),
                                    countOf(Found.Files, "file")),
                        Found.Changed, MostRemarks);
  Text += describeShares(Found);
  Text += toText("Stayed", Found.Stayed, MostRemarks);
  Text += toText("To review", Found.ToReview, MostRemarks);
  Text += describeTradeOff(Found.TradeOff);
  return Text +
         fmt::format(
             "{} in {:.0f} s. {}\n", countOf(Found.Builds, "build"),
             Found.Seconds,
             Found.Target.empty() ? "Ranges are 95% intervals."
             : Found.HasOwnCost
                 ? "Each cost is what one run of yours reported."
                 : "Counts are of executed instructions, not of cycles.");
}

} // namespace amp
