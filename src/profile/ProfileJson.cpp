#include "amp/profile/ProfileJson.h"
#include "amp/support/Json.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace amp {
namespace {

using Json = nlohmann::ordered_json;
/// Finds a key in logarithmic time.
using ReadJson = nlohmann::json;

constexpr std::string_view FormatName = "amp-profile";
constexpr unsigned Version = 1;

constexpr std::string_view FormatNames[] = {"none", "float", "double", "wider"};
constexpr std::string_view OperationNames[] = {
    "add",     "subtract",   "multiply", "divide", "call",
    "convert", "to-integer", "compare",  "load"};
auto namesOf(Format) { return llvm::ArrayRef(FormatNames); }
auto namesOf(Operation) { return llvm::ArrayRef(OperationNames); }

/// JSON's readers would round an id, so it is text.
template <typename T> struct AsId {
  T &Value;
};
enum Presence : bool { Optional, Required };

// Each record's members are listed once, for both directions.
template <typename T, typename Like>
concept Is = std::same_as<std::remove_const_t<T>, Like>;

void members(Is<Location> auto &Place, auto Member) {
  Member("file", Place.File, Required);
  Member("line", Place.Line, Required);
  Member("column", Place.Column, Required);
}

void members(Is<NativePlace> auto &Place, auto Member) {
  Member("where", Place.Where, Required);
  Member("reason", Place.Reason, Required);
}

void members(Is<Instance> auto &Seen, auto Member) {
  Member("operands", Seen.Operands, Required);
  Member("result", Seen.Result, Required);
  Member("shadow", Seen.Shadow, Required);
  Member("origin", AsId{Seen.Origin}, Optional);
}

void members(Is<SiteProfile> auto &Site, auto Member) {
  Member("id", AsId{Site.Id}, Required);
  Member("format", Site.Native, Required);
  Member("operation", Site.Op, Required);
  Member("name", Site.Name, Optional);
  Member("function", Site.Function, Optional);
  Member("where", Site.Where, Required);
  Member("macro", Site.Macro, Optional);
  Member("count", Site.Count, Required);
  Member("inexact", Site.Inexact, Optional);
  Member("minMagnitude", Site.MinMagnitude, Optional);
  Member("maxMagnitude", Site.MaxMagnitude, Optional);
  Member("leastArguments", Site.LeastArguments, Optional);
  Member("greatestArguments", Site.GreatestArguments, Optional);
  Member("hasFractions", Site.HasFractions, Optional);
  Member("holdsLargeIntegers", Site.HoldsLargeIntegers, Optional);
  Member("maxCancelledBits", Site.MaxCancelledBits, Optional);
  Member("maxError", Site.MaxError, Optional);
  Member("nans", Site.NaNs, Optional);
  Member("infinities", Site.Infinities, Optional);
  Member("subnormals", Site.Subnormals, Optional);
  Member("underflows", Site.Underflows, Optional);
  Member("flips", Site.Flips, Optional);
  Member("sampled", Site.Sampled, Optional);
  Member("roundOff", Site.RoundOff, Optional);
  Member("exponentGap", Site.ExponentGap, Optional);
  Member("cancelled", Site.Cancelled, Optional);
  Member("worst", Site.Worst, Optional);
  Member("mostCancelled", Site.MostCancelled, Optional);
  Member("producers", AsId{Site.Producers}, Optional);
}

template <typename T>
concept Sequence = std::same_as<T, std::vector<typename T::value_type>>;
template <typename T>
concept Maybe = std::same_as<T, std::optional<typename T::value_type>>;

template <typename T> Json write(const T &Value);

template <typename T> Json write(AsId<T> Id) {
  if constexpr (std::is_integral_v<T>) {
    return fmt::format("{:016x}", Id.Value);
  } else {
    Json List = Json::array();
    for (const SiteId &Next : Id.Value)
      List.push_back(write(AsId{Next}));
    return List;
  }
}

template <typename T> bool isDefault(const T &Value) { return Value == T(); }
template <typename T> bool isDefault(AsId<T> Id) { return isDefault(Id.Value); }

template <typename T> Json write(const T &Value) {
  if constexpr (std::is_enum_v<T>) {
    return namesOf(Value)[static_cast<size_t>(Value)];
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(Value) ? Json(Value) : Json(fmt::to_string(Value));
  } else if constexpr (std::is_integral_v<T> || Is<T, std::string>) {
    return Value;
  } else if constexpr (Maybe<T>) {
    return write(*Value);
  } else if constexpr (Sequence<T>) {
    Json List = Json::array();
    for (const auto &Element : Value)
      List.push_back(write(Element));
    return List;
  } else {
    Json Record;
    members(Value, [&](const char *Name, const auto &Member, Presence Need) {
      if (Need == Required || !isDefault(Member))
        Record[Name] = write(Member);
    });
    return Record;
  }
}

Error expect(bool Holds, std::string_view What) {
  return Holds ? Error::success() : fail("is not {}", What);
}

/// What the analyses take for granted.
Error checkValues(const SiteProfile &Site) {
  auto IsFinite = [](double Value) { return std::isfinite(Value); };
  for (double Size : {Site.MinMagnitude, Site.MaxMagnitude, Site.MaxError})
    if (Size < 0 || !IsFinite(Size))
      return fail("has a magnitude or an error of {}", Size);
  if (Site.LeastArguments.size() != Site.GreatestArguments.size() ||
      !llvm::all_of(Site.LeastArguments, IsFinite) ||
      !llvm::all_of(Site.GreatestArguments, IsFinite))
    return fail("has ranges of arguments without two finite ends");
  return Error::success();
}

template <typename T> Error read(const ReadJson &From, T &Value);

template <typename T> Error read(const ReadJson &From, AsId<T> Id) {
  if constexpr (std::is_integral_v<T>) {
    return expect(From.is_string() &&
                      llvm::to_integer(From.get<std::string>(), Id.Value, 16),
                  "a site's id");
  } else {
    AMP_CHECK(expect(From.is_array(), "a list"));
    for (const ReadJson &Element : From)
      AMP_CHECK(read(Element, AsId{Id.Value.emplace_back()}));
    return Error::success();
  }
}

Error readMember(const ReadJson &Record, const char *Name, auto &&Member,
                 Presence Need) {
  auto Found = Record.find(Name);
  if (Found == Record.end())
    return Need == Required ? fail("lacks \"{}\"", Name) : Error::success();
  if (Error Failure = read(*Found, Member))
    return fail("has a \"{}\" that {}", Name, toString(std::move(Failure)));
  return Error::success();
}

template <typename T> Error read(const ReadJson &From, T &Value) {
  if constexpr (std::is_enum_v<T>) {
    auto Names = namesOf(Value);
    auto Found =
        llvm::find(Names, From.is_string() ? From.get<std::string>() : "");
    AMP_CHECK(expect(Found != Names.end(), "a known name"));
    Value = static_cast<T>(Found - Names.begin());
  } else if constexpr (std::is_floating_point_v<T>) {
    if (From.is_string() && llvm::to_float(From.get<std::string>(), Value) &&
        !std::isfinite(Value))
      return Error::success();
    AMP_CHECK(expect(From.is_number(), "a number"));
    From.get_to(Value);
  } else if constexpr (Is<T, bool>) {
    AMP_CHECK(expect(From.is_boolean(), "true or false"));
    From.get_to(Value);
  } else if constexpr (std::is_integral_v<T>) {
    AMP_CHECK(expect(From.is_number_unsigned() &&
                         From.get<uint64_t>() <= std::numeric_limits<T>::max(),
                     "a count"));
    From.get_to(Value);
  } else if constexpr (Is<T, std::string>) {
    AMP_CHECK(expect(From.is_string(), "text"));
    From.get_to(Value);
  } else if constexpr (Maybe<T>) {
    return read(From, Value.emplace());
  } else if constexpr (Sequence<T>) {
    AMP_CHECK(expect(From.is_array(), "a list"));
    for (const ReadJson &Element : From)
      if (Error Failure = read(Element, Value.emplace_back()))
        return fail("has an entry (number {}) that {}", Value.size(),
                    toString(std::move(Failure)));
  } else if constexpr (Is<T, decltype(Profile::Sources)>) {
    AMP_CHECK(expect(From.is_object(), "an object"));
    for (const auto &Entry : From.items()) {
      AMP_CHECK(checkNameInTree(Entry.key()));
      AMP_CHECK(read(Entry.value(), Value[Entry.key()]));
    }
  } else {
    AMP_CHECK(expect(From.is_object(), "an object"));
    Error Failure = Error::success();
    members(Value, [&](const char *Name, auto &&Member, Presence Need) {
      if (!Failure)
        Failure = readMember(From, Name, Member, Need);
    });
    AMP_CHECK(std::move(Failure));
    if constexpr (Is<T, SiteProfile>)
      return checkValues(Value);
  }
  return Error::success();
}

Error readWhole(const ReadJson &From, Profile &Seen) {
  AMP_CHECK(readMember(From, "shadow", Seen.Shadow, Required));
  AMP_CHECK(
      readMember(From, "exactHistograms", Seen.ExactHistograms, Required));
  AMP_CHECK(readMember(From, "sources", Seen.Sources, Required));
  AMP_CHECK(readMember(From, "uninstrumented", Seen.Uninstrumented, Required));
  return readMember(From, "sites", Seen.Sites, Required);
}

std::string dump(const Json &Value) {
  return Value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// One entry a line, so that grep and diff are of use.
template <typename T> std::string lines(const std::vector<T> &Entries) {
  std::string Text = "[";
  for (const T &Entry : Entries)
    Text += (Text.size() > 1 ? ",\n    " : "\n    ") + dump(write(Entry));
  return Text + (Entries.empty() ? "]" : "\n  ]");
}

} // namespace

std::string toJson(const Profile &Seen) {
  return fmt::format(R"({{
  "format": "{}",
  "version": {},
  "shadow": {},
  "exactHistograms": {},
  "sources": {},
  "uninstrumented": {},
  "sites": {}
}}
)",
                     FormatName, Version, dump(Seen.Shadow),
                     Seen.ExactHistograms, dump(Seen.Sources),
                     lines(Seen.Uninstrumented), lines(Seen.Sites));
}

Expected<Profile> readProfileAsWritten(const Path &File) {
  auto Refuse = [&](const std::string &Why) {
    return fail("{} {}; make a new one with `amp-rewrite profile`",
                File.string(), Why);
  };
  ReadJson Whole = AMP_TRY(readJson(File));
  if (Whole.is_discarded())
    return Refuse("is a damaged profile: it is not valid JSON");
  if (!Whole.is_object() || Whole["format"] != FormatName)
    return Refuse("is not a profile");
  if (Whole["version"] != Version)
    return Refuse(
        fmt::format("is a profile of version {:.40}, and this program "
                    "reads version {}",
                    Whole["version"].dump(), Version));
  Profile Seen;
  if (Error Failure = readWhole(Whole, Seen))
    return Refuse("is a damaged profile: it " + toString(std::move(Failure)));
  return Seen;
}

Expected<Profile> readProfile(const Path &File) {
  Profile Seen = AMP_TRY(readProfileAsWritten(File));
  mergeSites(Seen, {});
  return Seen;
}

Error checkFresh(const Profile &Seen, const Path &Root) {
  auto Changed = AMP_TRY(changedFiles(Seen.Sources, Root));
  if (Changed.empty())
    return Error::success();
  return fail("the profile is stale: {} changed since it was made; run "
              "`amp-rewrite profile` again",
              fmt::join(Changed, ", "));
}

} // namespace amp
