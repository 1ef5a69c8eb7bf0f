#include "Fixture.h"
#include "extract/Extract.h"

namespace amp::test {

TEST_CASE("the parse has the builtins of the user's compiler") {
  Folder Tree({{"a.c", R"(#include <math.h>
#if !defined(__has_builtin) || !__has_builtin(__builtin_expect)
#error
#endif
#include <stdlib.h>
#if __has_builtin(__builtin_shuffle)
void gccs(void) {}
#endif
#if __has_builtin(__builtin_readcyclecounter)
void clangs(void) {}
#endif
)"}});
  auto [Compiler, Wanted] = GENERATE(table<std::string, std::string>(
      {{"/usr/bin/gcc", "gccs"}, {"/usr/bin/clang-19", "clangs"}}));
  Program P = must(
      extractProgram({{Compiler, Tree.path(), Tree.path() / "a.c"}},
                     Tree.path(), [](const std::string &) { return true; }));
  std::vector<std::string> Defined;
  for (const Function &Each : P.Functions)
    if (!Each.Definitions.empty())
      Defined.push_back(Each.Name);
  CHECK(Defined == std::vector{Wanted});
}

TEST_CASE("preprocessor output that cannot be parsed is named as such") {
  Folder Tree({{"a.2.c", "# 0 \"a.c\"\ntypedef __gccs_own_type real;\n"}});
  std::string Failure = failureOf(
      extractProgram({{"/usr/bin/gcc", Tree.path(), Tree.path() / "a.2.c"}},
                     Tree.path(), [](const std::string &) { return true; }));
  CHECK(contains(Failure, "a.2.c, which is the output of a preprocessor"));
}

} // namespace amp::test
