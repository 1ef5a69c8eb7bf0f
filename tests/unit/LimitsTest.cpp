// The limits of docs/limits.md, under caps on memory and on CPU time.
#include "Tool.h"

namespace amp::test {
namespace {

Ran runCapped(const Folder &Tree, const std::string &Line) {
  return runIn(Tree, "ulimit -d 2000000; ulimit -t 60; " + Line);
}

std::string repeated(std::string_view Text, size_t Count) {
  std::string All;
  while (Count--)
    All += Text;
  return All;
}

Ran checkBody(const std::string &Body) {
  Folder Tree({{"a.c", "float f(float x) {\n" + Body + "\nreturn x * 0.1; }"}});
  return runCapped(Tree, "amp-rewrite check a.c --");
}

} // namespace

TEST_CASE("a document past a limit is refused") {
  Folder Tree({{"deep.json", repeated("[", 1000000)},
               {"deep/amp-rewrite.toml", "run = " + repeated("[", 100000)},
               {"dots/amp-rewrite.toml", repeated("a.", 130000) + "a = 1"},
               {"long/amp-rewrite.toml", repeated("#\n", 140000)},
               {"null/amp-rewrite.toml", R"(run = "a\u0000b")"}});
  auto [Arguments, Cause] = GENERATE(table<std::string, std::string>(
      {{"--plan deep.json", "64 levels"},
       {"--profile deep.json", "64 levels"},
       {"--plan huge.json", "the limit for such a file"},
       {"--profile /dev/zero", "no regular file"},
       {"deep", "depth"},
       {"dots", "unknown key"},
       {"long", "the limit for such a file"},
       {"null", "null character"}}));
  Ran Done = runCapped(Tree, "truncate -s 9G huge.json; "
                             "amp-rewrite rewrite --build true " +
                                 Arguments);
  CHECK(Done.Status == 2);
  CHECK(contains(Done.Said, Cause));
}

TEST_CASE("code that nests too deeply is refused") {
  auto [Body, Cause] = GENERATE(table<std::string, std::string>(
      {{"x = x" + repeated(" + x", 100000) + ';', "10000 operators"},
       {"x = " + repeated("- ", 100000) + "x;", "10000 operators"},
       {"x++" + repeated(", x++", 100000) + ';', "10000 operators"},
       {repeated("if (x) { x++; } else ", 100000) + ';', "10000 operators"},
       {"x = " + repeated("(", 100) + 'x' +
            repeated(repeated(" + x", 1000) + ')', 100) + ';',
        "10000 operators"},
       {repeated("{", 5000) + repeated("}", 5000), "maximum of 1024"}}));
  Ran Done = checkBody(Body);
  CHECK(Done.Status == 2);
  CHECK(contains(Done.Said, Cause));
}

TEST_CASE("code within the limits is read") {
  std::string Body = GENERATE("x = x" + repeated(" + x", 3000) + ';',
                              "x = " + repeated("(x + ", 1000) + 'x' +
                                  repeated(")", 1000) + ';',
                              repeated("{", 1000) + repeated("}", 1000),
                              "int table[] = {" + repeated("-1, ", 20000) +
                                  "};" + repeated("{ x++; }", 11000));
  Ran Done = checkBody(Body);
  CHECK(Done.Status == 1);
  CHECK(contains(Done.Said, "amp-double-literal"));
}

TEST_CASE("running out of memory is an error, not a crash") {
  Folder Tree({{"a.c", "int main(void) {}"}});
  Ran Done = runIn(Tree, "ulimit -d 700000; amp-rewrite tune --build 'gcc a.c' "
                         "--tolerance 1 --run './a.out; truncate -s 1G dump'");
  CHECK(Done.Status == 2);
  CHECK(contains(Done.Said, "out of memory"));
}

} // namespace amp::test
