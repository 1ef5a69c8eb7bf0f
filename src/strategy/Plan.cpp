#include "amp/strategy/Plan.h"
#include "amp/support/Json.h"

#include <llvm/Support/JSON.h>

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

Expected<Lineage> lineageOf(const nlohmann::json &Saved) {
  Lineage Past;
  Saved.at("lost").get_to(Past.Lost);
  for (const auto &[Name, File] : Saved.at("files").items()) {
    FileHistory &Read = Past.Files[Name];
    File.at("text").get_to(Read.FirstText);
    if (File.at("encoding") == "hex" &&
        !llvm::tryGetFromHex(std::string(Read.FirstText), Read.FirstText))
      return fail("has a text of {} that is not in hex", Name);
    File.at("versions").get_to(Read.Versions);
    File.at("addedLines").get_to(Read.AddedLines);
  }
  return Past;
}

Expected<Plan> planOf(const nlohmann::json &Whole) {
  Plan Read{Whole.at("sources")};
  for (const auto &Each :
       Whole.at("choices").get_ref<const nlohmann::json::array_t &>())
    Read.Chosen.insert(
        {Each.at("strategy"), Each.at("action"), Each.at("subject")});
  if (Whole.value("target", "host") != "host")
    Read.Target = Whole["target"];
  if (Whole.contains("firstOriginal"))
    Read.Past = AMP_TRY(lineageOf(Whole["firstOriginal"]));
  for (const std::string &Name :
       llvm::concat<const std::string>(llvm::make_first_range(Read.Sources),
                                       llvm::make_first_range(Read.Past.Files),
                                       llvm::make_first_range(Read.Past.Lost)))
    AMP_CHECK(checkNameInTree(Name));
  return Read;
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

Expected<Plan> readPlan(const Path &File) {
  auto Damaged = [&](const std::string &Why) {
    return fail("{} is a damaged plan ({}); make a new one with `amp-rewrite "
                "tune`",
                File.string(), Why);
  };
  nlohmann::json Whole = AMP_TRY(readJson(File));
  if (Whole.is_discarded())
    return Damaged("it is not valid JSON");
  if (!Whole.is_object() || Whole["format"] != FormatName)
    return fail("{} is not a plan; `tune` and `rewrite` write plan.json",
                File.string());
  if (Whole["version"] != Version)
    return fail(
        "{} is a plan of version {:.40}, and this program reads version {}",
        File.string(), Whole["version"].dump(), Version);
  try {
    Expected<Plan> Read = planOf(Whole);
    if (!Read)
      return Damaged("it " + toString(Read.takeError()));
    return Read;
  } catch (const Json::exception &Fault) {
    return Damaged(llvm::StringRef(Fault.what()).split("] ").second.str());
  }
}

} // namespace amp
