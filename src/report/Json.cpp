// report.json; docs/formats.md has the schema.
#include "amp/report/SweepReport.h"

#include <nlohmann/json.hpp>

namespace amp {
namespace {

using Json = nlohmann::ordered_json;

template <typename Enum>
const char *nameOf(Enum Value, std::initializer_list<const char *> Names) {
  return Names.begin()[static_cast<size_t>(Value)];
}

template <typename T> Json orNull(const std::optional<T> &Value) {
  return Value ? Json(*Value) : Json();
}

template <typename T> Json listOf(const std::vector<T> &Entries);

Json describe(const Remark &Said) {
  return {{"file", Said.Where.File},
          {"line", Said.Where.Line},
          {"column", Said.Where.Column},
          {"subject", Said.Subject},
          {"text", Said.Text}};
}

Json describe(const FieldSummary &Field) {
  return {
      {"name", Field.Name},
      {"treatment", nameOf(Field.Treatment, {"compared", "exact", "round-off",
                                             "clock", "ignored", "judged"})},
      {"count", Field.Count},
      {"tolerance", orNull(Field.Tolerance)},
      {"absolute", orNull(Field.Absolute)},
      {"binaryType", Field.BinaryType}};
}

Json describe(const SpeedUp &Speed) {
  Json Entry = {
      {"estimate", Speed.Estimate}, {"low", Speed.Low}, {"high", Speed.High}};
  if (Speed.Repeats)
    Entry.update({{"originalSeconds", Speed.OriginalSeconds},
                  {"seconds", Speed.Seconds},
                  {"repeats", Speed.Repeats}});
  if (Speed.Cost)
    Entry.update({{"originalCost", Speed.OriginalCost->Count},
                  {"cost", Speed.Cost->Count},
                  {"originalCodeSize", Speed.OriginalCost->CodeSize},
                  {"codeSize", Speed.Cost->CodeSize}});
  return Entry;
}

Json describe(const TimeShare &Each) {
  return {{"place", Each.Place}, {"share", Each.Share}};
}

Json describe(const Point &Each) {
  return {{"plan", Each.PlanFile},
          {"error", Each.Error},
          {"speedUp", describe(Each.Speed)},
          {"edits", Each.Edits},
          {"delivered", Each.IsDelivered}};
}

Json describe(const Measurement &Row) {
  Json Entry = {
      {"version", Row.Version},    {"passed", Row.Judged.passed()},
      {"error", Row.Judged.Error}, {"worstField", Row.Judged.WorstField},
      {"veto", Row.Judged.Veto},   {"ownError", orNull(Row.Judged.OwnError)},
      {"speedUp", nullptr}};
  if (Row.Speed)
    Entry["speedUp"] = describe(*Row.Speed);
  return Entry;
}

Json describe(const InputReport &Input) {
  return {{"command", Input.Command},
          {"check", Input.IsCheck},
          {"fields", listOf(Input.Fields)},
          {"versions", listOf(Input.Versions)}};
}

Json describe(const Thresholds &Limits) { return toString(Limits); }

Json describe(const SweptPatch &Made) {
  return {{"vectors", Made.Vectors},
          {"primeVectors", Made.PrimeVectors},
          {"edits", Made.Edits},
          {"sitesInDouble", Made.SitesInDouble},
          {"executedInDouble", Made.ExecutedInDouble},
          {"thresholds", describe(Made.Example)}};
}

Json describe(const SweptResult &Result) {
  Json Entry = describe(Result.Measured);
  Entry["vectors"] = Result.vectors();
  Entry["programs"] = listOf(Result.Patches);
  Entry["primeVectors"] = listOf(Result.PrimeVectors);
  return Entry;
}

template <typename T> Json listOf(const std::vector<T> &Entries) {
  Json List = Json::array();
  for (const T &Entry : Entries)
    List.push_back(describe(Entry));
  return List;
}

std::string reportOf(const char *Command, const Json &Body) {
  Json Whole = {{"format", "amp-report"}, {"version", 1}, {"command", Command}};
  Whole.update(Body);
  return Whole.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace

std::string toJson(const SweepReport &Found) {
  return reportOf("sweep", {{"changeSets", Found.ChangeSets},
                            {"unbuiltVectors", Found.Unbuilt},
                            {"analysisSeconds", Found.AnalysisSeconds},
                            {"extremes", listOf(Found.Extremes)},
                            {"results", listOf(Found.Results)}});
}

std::string toJson(const Report &Found) {
  return reportOf(
      "tune",
      {{"goal", nameOf(Found.Aim, {"speed", "accuracy"})},
       {"tolerance", Found.Tolerance},
       {"timedFunction", orNull(Found.TimedFunction)},
       {"target", Found.Target.empty() ? "host" : Found.Target},
       {"costUnit", Found.Target.empty() ? "seconds"
                    : Found.HasOwnCost   ? "own"
                                         : "instructions"},
       {"outcome", nameOf(Found.Result,
                          {"patched", "no-worthwhile-change", "goal-not-met"})},
       {"explanation", Found.Explanation},
       {"againstFirstOriginal", Found.InheritedError.has_value()},
       {"inheritedError", orNull(Found.InheritedError)},
       {"notes", Found.Notes},
       {"inputs", listOf(Found.Inputs)},
       {"changed", listOf(Found.Changed)},
       {"stayed", listOf(Found.Stayed)},
       {"toReview", listOf(Found.ToReview)},
       {"contributions", Found.Contributions},
       {"timeLeft", listOf(Found.TimeLeft)},
       {"tradeOff", listOf(Found.TradeOff)},
       {"edits", Found.Edits},
       {"files", Found.Files},
       {"builds", Found.Builds},
       {"seconds", Found.Seconds},
       {"roundSeconds", Found.RoundSeconds}});
}

} // namespace amp
