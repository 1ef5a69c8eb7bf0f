#include "Memory.h"
#include "amp/profile/ProfileJson.h"

#include <nlohmann/json.hpp>

namespace amp {
namespace {

using Json = nlohmann::json;

// CBOR, which keeps infinities and bytes that are no UTF-8.
std::string encode(const Json &Value) {
  std::string Bytes;
  Json::to_cbor(Value, Bytes);
  return Bytes;
}

std::string resultsKey(const Results &Run, const Judge &By) {
  std::vector<std::string> Parts;
  for (const auto &[Name, Bytes] : Run.Streams)
    if (By.compares(Name))
      Parts.insert(Parts.end(), {Name, Bytes});
  return keyOf(Parts);
}

/// The rules, and what the judge has made of them and learnt.
std::string judgeKey(const Judge &By) {
  const auto &[Tolerance, Ignored, Rules] = By.criteria();
  Json All = Json::array({Tolerance, Ignored, Rules.Outputs});
  for (const auto *List : {&Rules.Relative, &Rules.Absolute}) {
    All.push_back(List->size());
    for (const auto &[Glob, Limit] : *List)
      All.push_back({Glob, Limit});
  }
  for (const auto &[Glob, Type, HeaderSize] : Rules.Binaries)
    All.push_back({Glob, Type, HeaderSize});
  for (const FieldSummary &Field : By.fields())
    All.push_back({Field.Name, Field.Treatment, Field.Count});
  return keyOf({encode(All), resultsKey(By.standard(), By)});
}

} // namespace

Memory::Memory(const Workspace &Space, std::string Program)
    : Store(Space.cache()), Spare(Space.spareFolder()),
      Context(keyOf({Space.fingerprint(), std::move(Program)})) {}

std::string Memory::inputKey(const Baseline &Input) const {
  return keyOf({Context, Input.Command,
                resultsKey(Input.Results.original(), Input.Results)});
}

std::string Memory::profileKey(llvm::ArrayRef<Baseline> Runs) const {
  std::vector<std::string> Parts = {"profile"};
  for (const Baseline &Input : Runs)
    Parts.push_back(inputKey(Input));
  return keyOf(Parts);
}

std::string Memory::referenceKey(const Baseline &Input,
                                 const SourceTexts &Changes) const {
  return keyOf({"reference", inputKey(Input), encode(Changes)});
}

std::optional<std::string>
Memory::verdictKey(const Baseline &Input, const SourceTexts &Changes,
                   const std::vector<SiteId> &Loads) const {
  if (Input.Results.criteria().Rules.JudgeCommand)
    return std::nullopt;
  return keyOf({"verdict", inputKey(Input), judgeKey(Input.Results),
                encode(Changes), encode(Loads)});
}

std::optional<Profile> Memory::findProfile(const std::string &Key) const {
  std::optional<std::string> Text = Store.find(Key);
  Path File = Spare / "remembered-profile.json";
  if (!Text || llvm::errorToBool(writeFile(File, *Text)))
    return std::nullopt;
  return llvm::expectedToOptional(readProfile(File));
}

std::optional<Results> Memory::findResults(const std::string &Key) const {
  std::optional<std::string> Bytes = Store.find(Key);
  if (!Bytes)
    return std::nullopt;
  return Results{.Streams = Json::from_cbor(*Bytes).get<Outputs>()};
}

std::optional<Verdict> Memory::findVerdict(const std::string &Key) const {
  std::optional<std::string> Bytes = Store.find(Key);
  if (!Bytes)
    return std::nullopt;
  Json Parts = Json::from_cbor(*Bytes);
  Verdict Judged = {Parts[0], Parts[1], Parts[2]};
  Judged.Forgave = Parts[3];
  if (Parts.size() > 4)
    Judged.OwnError = Parts[4].get<double>();
  return Judged;
}

void Memory::keep(const std::string &Key, const Profile &Seen) const {
  Store.keep(Key, toJson(Seen));
}

void Memory::keep(const std::string &Key, const Results &Run) const {
  if (Run.Ending.succeeded())
    Store.keep(Key, encode(Run.Streams));
}

void Memory::keep(const std::string &Key, const Verdict &Judged) const {
  if (!Judged.RanThrough)
    return;
  Json Parts = Json::array(
      {Judged.Error, Judged.WorstField, Judged.Veto, Judged.Forgave});
  if (Judged.OwnError)
    Parts.push_back(*Judged.OwnError);
  Store.keep(Key, encode(Parts));
}

} // namespace amp
