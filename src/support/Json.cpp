#include "amp/support/Json.h"
#include "Bounded.h"

namespace amp {

Expected<nlohmann::json> readJson(const Path &File) {
  using nlohmann::json;
  constexpr int MaxDepth = 64;
  std::string Text = AMP_TRY(readAtMost(File, 256 << 20));
  // A pass of its own that keeps nothing: with a callback, the library takes
  // quadratic time over the lists that it keeps.
  auto Sound = [](int Depth, json::parse_event_t, json &) {
    if (Depth > MaxDepth)
      throw std::length_error("depth");
    return false;
  };
  try {
    std::ignore = json::parse(Text, Sound, /*allow_exceptions=*/false);
  } catch (const std::length_error &) {
    return fail("{} nests more than {} levels deep, which is the limit",
                File.string(), MaxDepth);
  }
  return json::parse(Text, nullptr, /*allow_exceptions=*/false);
}

Error checkNameInTree(const std::string &Name) {
  Path File = Name;
  if (Name.empty() || File.is_absolute() || llvm::is_contained(File, "..") ||
      llvm::is_contained(Name, '\0'))
    return fail("names '{}', which is no file in DIR", Name.c_str());
  return Error::success();
}

} // namespace amp
