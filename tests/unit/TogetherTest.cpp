// What one strategy leaves behind must suit the next.
#include "Cases.h"
#include "amp/emit/Shipped.h"
#include "amp/strategy/precision/Precision.h"

namespace amp::test {
namespace {

/// In float as far as it goes, with exact operators in `main`.
SourceTexts withOperators(const SourceTexts &Files) {
  Program P = extract(Folder(Files));
  Choices Chosen = {{"operators", "exact", "main"}};
  for (Offer &Each : precision::propose({P, Profile()}, Direction::Faster).Open)
    Chosen.merge(Each.Chosen);
  return rewrite(P, Chosen);
}

} // namespace

TEST_CASE("the headers of math and matmul share no name") {
  std::map<std::string, std::string> Owners;
  for (auto [Name, Text] : shippedFiles())
    if (std::string Owner = Name.starts_with("math/") ? "math" : "matmul";
        Name.starts_with(Owner + '/') || Name.starts_with("nests/"))
      for (const std::string &Word : identifiersIn(Text))
        if (Word.starts_with("amp_") || Word.starts_with("AMP_")) {
          INFO(Word << " in " << Name);
          CHECK(Owners.try_emplace(Word, Owner).first->second == Owner);
        }
  CHECK(Owners.size() > 100);
}

TEST_CASE("operators do not widen the argument of a call that went to float") {
  SourceTexts Patched = withOperators({{"a.c", R"(#include <math.h>
double x = 0.75;
int main(void) { int power; return frexp(x, &power) > 1; }
)"}});
  CHECK(contains(Patched.at("a.c"), "frexpf(x, &power)"));
}

TEST_CASE("the audit allows for operators in a macro's body") {
  SourceTexts Patched = withOperators({{"a.c", R"(#include <math.h>
#define WAVE(v) (expf(v) * wide)
volatile double wide = 2;
float x = 0.5f;
int main(void) { return WAVE(x) < 1; }
)"}});
  CHECK(contains(Patched.at("a.c"), "#define WAVE(v) (amp_mul"));
}

TEST_CASE("operators leave the test of a variable declared in a condition") {
  SourceTexts Patched = withOperators({{"a.cpp", R"(#include <cstdio>
float x = 0.5f;
int main() {
  if (float twice = x + x)
    std::printf("%g", twice);
}
)"}});
  CHECK(contains(Patched.at("a.cpp"), "if (float twice = amp_"));
  CHECK(numbersPrintedBy(Patched, "g++") == std::vector{1.0});
}

} // namespace amp::test
