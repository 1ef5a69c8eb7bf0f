// Tunes each program of tests/cases/traps, and then gives it an input that the
// tune did not see.
#include "Tool.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace amp::test {
namespace {

std::vector<std::string> wordsOnUnseenInput(const Folder &Tree,
                                            const std::string &Compiler) {
  Ran Done = runIn(Tree, Compiler + " -Wall -Werror a.c -lm && "
                                    "timeout 10 ./a.out unseen");
  REQUIRE(Done.Status == 0);
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Done.Said, Words);
  return {Words.begin(), Words.end()};
}

void checkTrap(const Path &File) {
  Folder Tree({{"a.c", must(readFile(File))}});
  std::vector<std::string> Original = wordsOnUnseenInput(Tree, "gcc");
  Ran Tuned =
      runIn(Tree, "amp-rewrite tune --build 'gcc a.c -lm' --run ./a.out "
                  "--tolerance 1e-5 --use precision --apply");
  INFO(Tuned.Said << Tree.read("a.c"));
  REQUIRE(contains(Tuned.Said, "Verified patch"));
  for (const char *Compiler :
       {"gcc -fsanitize=address,undefined -fno-sanitize-recover", "clang-19"}) {
    std::vector<std::string> Patched = wordsOnUnseenInput(Tree, Compiler);
    REQUIRE(Patched.size() == Original.size());
    for (const auto &[Got, Wanted] : llvm::zip(Patched, Original))
      if (Got != Wanted)
        CHECK(std::abs(std::stod(Got) / std::stod(Wanted) - 1) < 1e-5);
  }
}

} // namespace

TEST_CASE("no trap springs on an input that the tune did not see") {
  std::set<Path> Files(
      std::filesystem::directory_iterator(AMP_SOURCE_DIR "/tests/cases/traps"),
      {});
  REQUIRE(!Files.empty());
  for (const Path &File : Files)
    DYNAMIC_SECTION(File.filename().string()) { checkTrap(File); }
}

} // namespace amp::test
