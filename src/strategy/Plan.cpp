#include "amp/strategy/Plan.h"

#include <llvm/Support/JSON.h>
#include <nlohmann/json.hpp>

namespace amp {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view FormatName = "amp-plan";
constexpr unsigned Version = 1;

Json describe(const Lineage &Past) {
  Json Files = Json::object();
  for (const auto &[Name, File] : Past.Files) {
    bool IsText = llvm::json::isUTF8(File.FirstText);
    Files[Name] = {
        {"encoding", IsText ? "utf-8" : "hex"},
        {"text", IsText ? File.FirstText : llvm::toHex(File.FirstText)},
        {"versions", File.Versions},
        {"addedLines", File.AddedLines}};
  }
  return {{"files", Files}, {"lost", Past.Lost}};
}

Expected<Lineage> lineageOf(const Json &Saved) {
  Lineage Past;
  Saved.at("lost").get_to(Past.Lost);
  for (const auto &[Name, File] : Saved.at("files").items()) {
    FileHistory &Read = Past.Files[Name];
    File.at("text").get_to(Read.FirstText);
    if (File.at("encoding") == "hex" &&
        !llvm::tryGetFromHex(std::string(Read.FirstText), Read.FirstText))
      return fail("the text of {} is not in hex", Name);
    File.at("versions").get_to(Read.Versions);
    File.at("addedLines").get_to(Read.AddedLines);
  }
  return Past;
}

} // namespace

std::string toJson(const Plan &Made) {
  Json Whole = {{"format", FormatName},
                {"version", Version},
                {"sources", Made.Sources},
                {"target", Made.Target.empty() ? "host" : Made.Target},
                {"choices", Json::array()},
                {"firstOriginal", describe(Made.Past)}};
  for (const auto &[Strategy, Action, Subject] : Made.Chosen)
    Whole["choices"].push_back(
        {{"strategy", Strategy}, {"action", Action}, {"subject", Subject}});
  return Whole.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Expected<Plan> readPlan(const Path &File) try {
  Json Whole = Json::parse(AMP_TRY(readFile(File)));
  if (Whole.at("format") != FormatName)
    return fail("{} is not a plan; `tune` and `rewrite` write plan.json",
                File.string());
  if (Whole.at("version") != Version)
    return fail("{} is a plan of version {}, and this program reads version {}",
                File.string(), Whole["version"].dump(), Version);
  Plan Read{Whole.at("sources")};
  for (const Json &Each : Whole.at("choices").get<std::vector<Json>>())
    Read.Chosen.insert(
        {Each.at("strategy"), Each.at("action"), Each.at("subject")});
  if (Whole.value("target", "host") != "host")
    Read.Target = Whole["target"];
  if (Whole.contains("firstOriginal"))
    Read.Past = AMP_TRY(lineageOf(Whole["firstOriginal"]));
  return Read;
} catch (const Json::exception &Fault) {
  return fail("{} is a damaged plan ({}); make a new one with `amp-rewrite "
              "tune`",
              File.string(),
              llvm::StringRef(Fault.what()).split("] ").second.str());
}

} // namespace amp
