// `--jobs`: lanes, and a tune that uses them.
#include "Tool.h"
#include "trial/Project.h"

#include <nlohmann/json.hpp>

namespace amp::test {

TEST_CASE("lanes run at once, each its own build, and seem to be one place") {
  Folder Tree(valueProject()), Meeting;
  Workspace Space = must(Workspace::create({.Directory = Tree.path(),
                                            .BuildCommand = "gcc *.c",
                                            .Timeout = 60,
                                            .Jobs = 2}));
  std::vector<Build> Built(2);
  std::vector<std::string> Printed(2);
  must(Space.forEach(2, [&](Workspace &Lane, size_t Index) {
    Built[Index] = must(Lane.requireBuild(Index ? ValueIsTwo : BuildOptions()));
    // Each waits for the other.
    Printed[Index] =
        printedBy(Lane, Built[Index],
                  fmt::format("touch {0}/{1}; until [ -e {0}/{2} ]; do sleep "
                              "0.01; done; ./a.out; echo $PWD",
                              Meeting.path().string(), Index, 1 - Index));
    return Error::success();
  }));
  CHECK(Printed[0] == "1" + Space.root().string() + '\n');
  CHECK(Printed[1] == "2" + Space.root().string() + '\n');
  CHECK(printedBy(Space, Built[1]) == "2");
  CHECK(failureOf(Space.forEach(4, [](Workspace &, size_t Index) {
          return Index == 3 ? fail("the last") : Error::success();
        })) == "the last");
}

TEST_CASE("a tune with --jobs takes the same path to the same patch") {
  // Two arrays fail in float. Time depends on the third alone.
  Folder Tree({{"a.c", R"(#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static double a[900], b[900], c[900];
int main(int argc, char **argv) {
  int n = atoi(argv[1]);
  for (int i = 0; i < n; i++) a[i] = 1e4 + 1.0 / (i + 3);
  for (int i = 0; i < n; i++) b[i] = 1e5 + 1.0 / (i + 7);
  for (int i = 0; i < n; i++) c[i] = 1.0 / (i + 9) + 0.1;
  if (sizeof c[0] == 8) usleep(40000);
  printf("a %.9g\nb %.9g\nc %.9g\n", a[4] - a[5], b[4] - b[5], c[n - 1]);
})"}});
  auto Tune = [&](const std::string &Jobs) {
    return runIn(
        Tree,
        "rm -rf amp-out; amp-rewrite tune --build 'gcc a.c' --use precision "
        "--run './a.out 500' --run './a.out 600' --check './a.out 900' "
        "--tolerance 1e-6 --budget 600 --jobs " +
            Jobs);
  };
  auto Outcome = [&] {
    auto Sites =
        nlohmann::json::parse(Tree.read("amp-out/profile.json")).at("sites");
    return std::pair(Tree.read("amp-out/changes.patch"), Sites);
  };
  REQUIRE(contains(Tune("1").Said, "Verified patch"));
  auto Alone = Outcome();
  CHECK(contains(Alone.first, "float c[900]"));
  REQUIRE(contains(Tune("3").Said, "candidates at once"));
  CHECK(Outcome() == Alone);
}

TEST_CASE("the options for clusters name what they cannot work with") {
  Folder Tree({{"a.c", program("")}, {"inside/file", ""}}),
      Outside({{"a b/file", ""}});
  auto Said = [&](const std::string &Options) {
    return runIn(Tree,
                 fmt::format(
                     "O={0}; amp-rewrite tune --build \"gcc a.c -o $O/a\" "
                     "--run $O/a --tolerance 0 {1}",
                     Outside.path().string(), Options))
        .Said;
  };
  CHECK(contains(Said("--jobs 2"), "builds at once would overwrite"));
  CHECK(contains(Said("--slurm inside"), "lies in DIR"));
  CHECK(contains(Said("--slurm $O/none"), "no folder that you can write to"));
  CHECK(contains(Said("--slurm \"$O/a b\""), "would need quoting"));
}

} // namespace amp::test
