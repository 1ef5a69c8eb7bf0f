// One unit can include the headers of all strategies.
#include "Tool.h"
#include "amp/emit/Shipped.h"

namespace amp::test {

TEST_CASE("math: no two strategies ship the same name") {
  // The others are named after their strategy.
  const std::map<std::string, std::string> Strategies = {
      {"nests", "matmul"}, {"selection", "operators"}};
  std::map<std::string, std::string> Owners;
  for (std::string_view File : llvm::make_first_range(shippedFiles())) {
    std::string Owner(File.substr(0, File.find('/')));
    if (Strategies.contains(Owner))
      Owner = Strategies.at(Owner);
    if (!File.ends_with(".h"))
      continue;
    for (const std::string &Name :
         identifiersIn(shippedText(File, {{"REAL", "double"}})))
      if (llvm::StringRef(Name).starts_with_insensitive("amp_")) {
        CAPTURE(Name);
        CHECK(Owners.try_emplace(Name, Owner).first->second == Owner);
      }
  }
}

} // namespace amp::test
