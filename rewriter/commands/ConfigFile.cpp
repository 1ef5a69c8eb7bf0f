#include "commands/ConfigFile.h"
#include "amp/support/Toml.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace amp {
namespace {

/// One value, as the command line would spell it.
Expected<std::string> textOf(const toml::node &Value, OptionKind Kind,
                             const std::string &Origin) {
  if (Kind == OptionKind::Flag) {
    if (!Value.is_boolean())
      return fail("{}: must be true or false, without quotes", Origin);
    return fmt::to_string(Value.ref<bool>());
  }
  if (Kind == OptionKind::Number) {
    std::optional<double> Number = Value.value<double>();
    if (!Number)
      return fail("{}: must be a number, without quotes", Origin);
    return fmt::to_string(*Number);
  }
  if (!Value.is_string())
    return fail("{}: must be a string{}", Origin,
                Kind == OptionKind::List ? " or an array of strings" : "");
  // A shell or the system would silently end the string there.
  if (llvm::is_contained(Value.ref<std::string>(), '\0'))
    return fail("{}: must not hold a null character", Origin);
  return Value.ref<std::string>();
}

} // namespace

std::optional<Path> findConfigFile(const Path &Directory) {
  if (Path File = Directory / ConfigFileName; std::filesystem::exists(File))
    return File;
  if (!Directory.has_relative_path())
    return std::nullopt;
  return findConfigFile(Directory.parent_path());
}

Expected<Settings> readConfigFile(const Path &File) {
  const toml::table Table = AMP_TRY(readToml(File));
  std::span<const OptionSpec> Specs = optionTable();
  Settings Result;
  for (const auto &[Key, Value] : Table) {
    std::string Place =
        fmt::format("{}:{}", File.string(), Key.source().begin.line);
    auto Spec = std::ranges::find(Specs, Key.str(), &OptionSpec::Name);
    if (Spec == Specs.end())
      return fail(
          "{}: unknown key '{}'; the keys are {}", Place, Key.str(),
          fmt::join(llvm::map_range(Specs, std::mem_fn(&OptionSpec::Name)),
                    ", "));

    std::vector<const toml::node *> Items = {&Value};
    if (Spec->Kind == OptionKind::List && Value.is_array()) {
      Items.clear();
      for (const toml::node &Item : *Value.as_array())
        Items.push_back(&Item);
    }
    Setting &Given = Result[Spec->Name];
    Given.Origin = Place + ": " + Spec->Name;
    Given.Base = File.parent_path();
    for (const toml::node *Item : Items)
      Given.Values.push_back(AMP_TRY(
          textOf(*Item,
                 Spec->TakesNumbers && Item->is_number() ? OptionKind::Number
                                                         : Spec->Kind,
                 Given.Origin)));
  }
  return Result;
}

} // namespace amp
