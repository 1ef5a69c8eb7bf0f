// What a seed stands for: a way to build, and a program.
#include "Batch.h"
#include "Grammar.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>

namespace amp::test {
namespace {

struct Dialect {
  std::string Standard;
  std::set<std::string> Tags;
};

/// The standard library's headers take as long as dozens of programs, so few
/// dialects have them.
const Dialect Dialects[] = {{"gnu17", {"c", "plain"}},
                            {"gnu++17", {"c++", "c++14", "plain", "c_headers"}},
                            {"gnu99", {"c", "plain", "complex"}},
                            {"gnu++14", {"c++", "c++14", "plain", "library"}},
                            {"gnu11", {"c", "tgmath"}},
                            {"gnu++11", {"c++", "plain"}},
                            {"gnu17", {"c", "plain"}},
                            {"gnu++20", {"c++", "c++14", "plain", "c_headers"}},
                            {"gnu11", {"c", "plain", "openmp"}}};

/// Csmith's own would take a checksum of each variable's bytes, which pins it.
constexpr std::string_view CsmithHeader = R"(#include <csmith/csmith.h>
#define platform_main_begin()
#define platform_main_end(sum, prints)
#define crc32_gentab()
#define transparent_crc(x, name, prints) printf(" %lld", (long long)(x))
#define transparent_crc_bytes(at, size, name, prints) printf(" %a", *(at))
)";

/// Csmith has no doubles, so every other program gets them for its floats.
Expected<std::string> csmithProgram(unsigned Seed) {
  llvm::SmallString<64> Folder;
  if (auto Code = llvm::sys::fs::createUniqueDirectory("amp-csmith", Folder))
    return fail("cannot make a folder: {}", Code.message());
  Path Output = Path(Folder.c_str()) / "program.c";
  Exit Ending = AMP_TRY(runCommand(
      {fmt::format(
           "csmith --seed {0} --float --no-packed-struct --no-argc --concise "
           "--no-unions --max-funcs 3 --max-block-depth 3 --max-array-dim 2 "
           "--max-array-len-per-dim 4 --max-expr-complexity 6 -o made.c && "
           "sed -E 's/\\b(g_|func_|S[0-9]|__undefined)/{1}_\\1/g; "
           "s/\\bmain\\b/{1}/; s/\\bfloat\\b/{2}/g; /#include/d' made.c",
           Seed, programName(Seed), Seed % 2 ? "double" : "float"),
       Folder.c_str(),
       {},
       Output}));
  std::string Text = AMP_TRY(readFile(Output));
  std::filesystem::remove_all(Folder.c_str());
  if (!Ending.succeeded())
    return fail("csmith {}; is it installed?", Ending.str());
  return Text;
}

} // namespace

std::string programName(unsigned Seed) { return fmt::format("seed_{}", Seed); }

std::set<unsigned> seedsNamedIn(llvm::StringRef Text) {
  std::set<unsigned> Seeds;
  while (!(Text = Text.split("seed_").second).empty())
    if (unsigned Seed = 0; !Text.consumeInteger(10, Seed))
      Seeds.insert(Seed);
  return Seeds;
}

/// The periods have no common factor, so all combinations come.
Setup setupOf(unsigned Seed, const Path &Generator) {
  unsigned Number = Seed / SeedsPerSetup;
  const Dialect &Language =
      Dialects[Generator == "csmith" ? 0 : Number % std::size(Dialects)];
  Setup How{Generator, Language.Tags};
  How.Compiler = How.isCxx() ? "g++" : "gcc";
  How.OtherCompiler = How.isCxx() ? "clang++-19" : "clang-19";
  if (Number % 2)
    std::swap(How.Compiler, How.OtherCompiler);
  How.Flags = {"-std=" + Language.Standard, "-ffp-contract=off",
               Number % 7 == 2 ? "-O2" : "-O0"};
  if (How.Tags.contains("openmp"))
    How.Flags.push_back("-fopenmp");
  constexpr Aim Aims[] = {Aim::Speed, Aim::Accuracy, Aim::ExactOperators,
                          Aim::Speed, Aim::WithoutFpu};
  How.Second =
      Number % 25 == 19 ? Aim::FixedPoint : Aims[Number % std::size(Aims)];
  How.Profiling = {.Shadow = Number % 11 == 5 ? "mpfr" : "fast",
                   .ExactHistograms = Number % 11 == 8,
                   .RecordsReads = How.Second >= Aim::WithoutFpu};
  // With these, the patch writes more casts.
  if (Number % 13 % 4 == 3)
    How.Flags.insert(How.Flags.end(), {"-Wconversion", "-Wdouble-promotion"});
  return How;
}

Expected<SourceTexts> sourcesOf(const Setup &How,
                                llvm::ArrayRef<unsigned> Seeds) {
  Grammar Rules = How.isCsmith()
                      ? Grammar()
                      : AMP_TRY(readGrammar(How.Generator, How.Tags));
  SourceTexts Files;
  std::string Includes, Calls;
  for (unsigned Seed : Seeds) {
    std::string Name = programName(Seed);
    Files[Name + ".h"] = How.isCsmith() ? AMP_TRY(csmithProgram(Seed))
                                        : generate(Rules, Seed, Name);
    Includes += fmt::format("#include \"{}.h\"\n", Name);
    Calls += fmt::format("  start(\"{0}\");\n  {0}();\n", Name);
  }
  Files[How.unit()] =
      fmt::format("{}\n{}static void start(const char *name) {{\n"
                  "  printf(\"\\n%s\", name);\n  fflush(stdout);\n}}\n"
                  "int main(void) {{\n{}  return 0;\n}}\n",
                  How.isCsmith() ? std::string(CsmithHeader)
                                 : llvm::join(Rules["prelude"], "\n"),
                  Includes, Calls);
  return Files;
}

} // namespace amp::test
