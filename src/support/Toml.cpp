#include "amp/support/Toml.h"
#include "Bounded.h"

namespace amp {

Expected<toml::table> parseToml(std::string_view Text, const Path &File) try {
  return toml::parse(Text);
} catch (const toml::parse_error &Fault) {
  return fail("{}:{}: {}", File.string(), Fault.source().begin.line,
              Fault.description());
}

Expected<toml::table> readToml(const Path &File) {
  return parseToml(AMP_TRY(readAtMost(File, 256 << 10)), File);
}

} // namespace amp
