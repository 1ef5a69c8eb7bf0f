// Runs each program of tests/cases/matmul. A line that ends in `//! kernel`
// must start a nest that is replaced, and no other line may.
#include "Cases.h"
#include "Tool.h"
#include "amp/strategy/matmul/Matmul.h"

#include <llvm/ADT/StringExtras.h>

using llvm::StringRef;

namespace amp::test {
namespace {

const Path Cases = AMP_SOURCE_DIR "/tests/cases/matmul";

struct Case {
  explicit Case(const std::string &Name)
      : Name(Name), Files{{Name, must(readFile(Cases / Name))},
                          {"harness.h", must(readFile(Cases / "harness.h"))}},
        P(extract(Folder(Files), {"-fopenmp"})),
        Offered(matmul::propose({P, Profile()}, Direction::Faster)) {
    std::map<unsigned, std::string> Reasons;
    for (const Refusal &Each : Offered.Refused)
      Reasons[Each.Where.Line] = Each.Reason;
    for (auto [Index, Line] :
         llvm::enumerate(llvm::to_vector(llvm::split(Files[Name], '\n')))) {
      unsigned Number = Index + 1;
      INFO(Name << ':' << Number << ": " << Reasons[Number]);
      CHECK(Line.ends_with("//! kernel") ==
            llvm::any_of(Offered.Open, [&](const Offer &Each) {
              return Each.Where.Line == Number;
            }));
      CHECK(contains(Reasons[Number], Line.split("//! refused: ").second));
    }
  }

  std::string Name;
  SourceTexts Files;
  Program P;
  Offers Offered;
};

/// Has each guard that lets a kernel run say so.
std::string traced(StringRef Source) {
  std::string Include = "#include \"amp_matmul.h\"\n";
  auto [Before, After] = Source.split(Include);
  for (const char *Guard : {"amp_apart", "amp_multiply_double",
                            "amp_multiply_mixed", "amp_multiply_any"})
    Include += fmt::format("#define {0}(...) ({0}(__VA_ARGS__) && "
                           "fprintf(stderr, \"%d\\n\", __LINE__))\n",
                           Guard);
  return (Before + Include + After).str();
}

void runAgainstOriginal(const Case &Read, const std::string &Compiler) {
  Choices Chosen;
  for (const Offer &Each : Read.Offered.Open)
    Chosen.insert(Each.Chosen.begin(), Each.Chosen.end());
  SourceTexts Patched = rewrite(Read.P, Chosen, {"-fopenmp"});
  std::string Source = Patched[Read.Name];
  INFO(Source);
  Patched[Read.Name] = traced(Source);
  Patched["original-" + Read.Name] = Read.Files.at(Read.Name);
  Folder Tree(Patched);
  std::string Build = Compiler + " -fopenmp -Wall -Wextra -Werror ";
  REQUIRE(
      runIn(Tree, fmt::format(
                      "{0} original-{1} -o original && ./original >expected && "
                      "{0} -fsanitize=address,undefined -fno-sanitize-recover "
                      "{1} -o patched && "
                      "./patched 2>guards >printed || {{ grep -v '^[0-9]*$' "
                      "guards; false; }}",
                      Build, Read.Name))
          .Status == 0);
  CHECK(runIn(Tree, "diff expected printed").Status == 0);
  CHECK(runIn(Tree, "sort -u guards | wc -l").Said ==
        runIn(Tree, "grep -v '^#' " + Read.Name +
                        " | grep -oE 'amp_(apart|multiply)' | wc -l")
            .Said);
}

} // namespace

TEST_CASE("products in every order and layout run as their loops do") {
  runAgainstOriginal(Case("orders.c"), "gcc");
}

TEST_CASE("triangular, symmetric and fused products run as their loops do") {
  runAgainstOriginal(Case("triangles.c"), "clang-19");
}

TEST_CASE("products through containers, accessors and templates run as their "
          "loops do") {
  runAgainstOriginal(Case("classes.cpp"), "g++");
}

TEST_CASE("nests that only look like products stay, with their reasons") {
  CHECK(Case("look-alikes.c").Offered.Open.empty());
}

} // namespace amp::test
