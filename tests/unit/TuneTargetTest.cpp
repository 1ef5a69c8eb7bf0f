// `--target` from end to end. What a tune reports is checked with `cross`.
#include "Tool.h"

#include <nlohmann/json.hpp>

namespace amp::test {
namespace {

/// The host has another `long`, `rand` and `isfinite`, and another branch.
constexpr std::string_view Smoothing = R"(#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __x86_64__
#define GAIN 3
#else
#define GAIN 5
_Static_assert(sizeof(long) == 4, "a target");
_Static_assert(_Generic((int32_t)0, long: 1, default: 0), "gcc's choice");
#endif
double v[200];
void smooth(void) {
  for (int pass = 0; pass < 10; pass++)
    for (int i = 1; i < 199; i++)
      if (isfinite(v[i] * 3.5))
        v[i] = (v[i - 1] + v[i + 1]) / 2.1 + v[i] / 30;
}
int main(void) {
  for (int i = 0; i < 200; i++)
    v[i] = GAIN + rand() % 1000 / 7.0;
  smooth();
  printf("long %d\nmiddle %.9g\n", (int)sizeof(long), v[100]);
}
)";

Ran tuneSmoothing(const Folder &Tree, const std::string &Options) {
  return runIn(Tree, "amp-rewrite tune --build 'gcc -O2 -march=native a.c' "
                     "--run ./a.out --tolerance 1e-5 --use precision " +
                         Options);
}

nlohmann::json writtenJson(const Folder &Tree, const std::string &Name) {
  return nlohmann::json::parse(Tree.read("amp-out/" + Name));
}

nlohmann::json speedUpOf(const Folder &Tree) {
  return writtenJson(Tree,
                     "report.json")["inputs"][0]["versions"][0]["speedUp"];
}

/// The count and the result of the program as it stands.
std::pair<double, double> countAndResult(const Folder &Tree,
                                         const std::string &Name) {
  Ran Done = runIn(Tree, fmt::format("amp-rewrite cross --target {} --cc '-O2 "
                                     "a.c -o p' && : > n && AMP_COST=n ./p",
                                     Name));
  REQUIRE(Done.Said.starts_with("long 4\nmiddle "));
  return {std::stod(Tree.read("n")), std::stod(Done.Said.substr(14))};
}

TEST_CASE("A program in double goes to float on each target") {
  std::string Name =
      GENERATE(as<std::string>(), "rv32imac", "cortex-m3", "cortex-m0");
  Folder Tree({{"a.c", std::string(Smoothing)}});
  Ran Done = tuneSmoothing(Tree, "--target " + Name);
  REQUIRE(Done.Status == 0);
  CHECK(contains(Done.Said, "x fewer instructions on " + Name));
  CHECK(!contains(Done.Said, "interval"));
  CHECK(!contains(Done.Said, "never ran"));
  CHECK(writtenJson(Tree, "report.json")["target"] == Name);
  CHECK(writtenJson(Tree, "plan.json")["target"] == Name);
  nlohmann::json Speed = speedUpOf(Tree);
  CHECK(Speed["estimate"] > 1.3);
  CHECK(Speed["originalCodeSize"] > 0);

  auto [CountBefore, Before] = countAndResult(Tree, Name);
  REQUIRE(runIn(Tree, "amp-rewrite rewrite --build 'gcc -O2 a.c' --plan "
                      "amp-out/plan.json --apply")
              .Status == 0);
  CHECK(writtenJson(Tree, "plan.json")["target"] == Name);
  CHECK(contains(Tree.read("a.c"), "float v[200]"));
  auto [CountAfter, After] = countAndResult(Tree, Name);
  CHECK(std::abs(After / Before - 1) < 1e-5);
  CHECK(Speed["originalCost"] == CountBefore);
  CHECK(Speed["cost"] == CountAfter);
}

TEST_CASE("A user's own description serves, also for one function") {
  Folder Tree(
      {{"a.c", std::string(Smoothing)},
       {"cores/small.toml", "like = 'rv32imac'\nwide-multiply = false\n"
                            "flags = ['-march=rv32i', '-mabi=ilp32']"}});
  Ran Done = tuneSmoothing(Tree, "--target cores/small.toml --time smooth");
  REQUIRE(Done.Status == 0);
  CHECK(contains(Done.Said, "fewer instructions in smooth on small"));
  CHECK(writtenJson(Tree, "plan.json")["target"] == "cores/small.toml");
  double Timed = speedUpOf(Tree)["originalCost"];
  double Whole = countAndResult(Tree, "cores/small.toml").first;
  CHECK(Timed < Whole);
  CHECK(Timed > 0.9 * Whole);
  CHECK(Whole > 2 * countAndResult(Tree, "rv32imac").first);
}

TEST_CASE("A candidate that fails only on the target is rejected") {
  std::string Fault = GENERATE(as<std::string>(), "*(volatile int *)4 = 1;",
                               "for (;;) __asm__(\"\");");
  std::string Source(Smoothing);
  Source.insert(
      Source.find("  smooth();"),
      "  v[0] = v[9] + 1e-12;\n  if (sizeof(long) == 4 && v[0] == v[9]) " +
          Fault + "\n");
  Folder Tree({{"a.c", Source}});
  Ran Done = tuneSmoothing(Tree, "--target cortex-m3 --budget 1");
  REQUIRE(Done.Status == 0);
  CHECK(contains(Done.Said, Fault.starts_with("for") ? "was stopped after"
                                                     : "status 139"));
}

TEST_CASE("A user's own commands build and run for a target") {
  Folder Tree({{"a.c", std::string(Smoothing)}});
  std::string Own =
      "--target rv32imac --target-build 'riscv64-unknown-elf-gcc -O2 "
      "-march=rv32imac -mabi=ilp32 --specs=picolibc.specs --oslib=semihost "
      "--crt0=semihost -Wl,--defsym=__flash=0x80000000,--defsym=__ram="
      "0x80200000 a.c -o fw' ";
  must(writeFile(Tree.path() / "board",
                 "qemu-system-riscv32 -M virt -bios none -nodefaults -display "
                 "none -semihosting -kernel fw -singlestep -d nochain,exec -D "
                 "\"$TMPDIR/trace\"\nwc -l < \"$TMPDIR/trace\" > \"$1\"\n"));
  runIn(Tree, "sed -i 's/pass < 10/pass < 1/' a.c");

  CHECK(contains(tuneSmoothing(Tree, Own).Said,
                 "one --target-run for each --run"));
  CHECK(contains(
      tuneSmoothing(Tree, Own + "--target-run 'sh board /dev/null'").Said,
      "reports no cost"));
  Ran Done = tuneSmoothing(Tree, Own + "--target-run 'sh board $AMP_COST'");
  REQUIRE(Done.Status == 0);
  CHECK(contains(Done.Said, "x the speed on rv32imac"));
  CHECK(writtenJson(Tree, "report.json")["costUnit"] == "own");
  CHECK(speedUpOf(Tree)["estimate"] > 1.3);
}

TEST_CASE("The host's reference is refused where a target computes otherwise") {
  Folder Tree({{"a.c", R"(#include <stdio.h>
#include <stdlib.h>
int main(void) {
  float sum = 0;
  for (int i = 0; i < 20000; i++) sum += DRAW % 100 / 7.0f;
  printf("%.9g\n", sum);
})"}});
  auto Tune = [&](const std::string &Draw) {
    return runIn(Tree, "amp-rewrite tune --run ./a.out --goal accuracy "
                       "--tolerance 1e-7 --target rv32imac --build 'gcc -O2 "
                       "a.c -DDRAW=" +
                           Draw + "'");
  };
  CHECK(contains(Tune("i").Said, "Verified patch"));
  CHECK(contains(Tune("rand\\(\\)").Said, "reference run is made on the host"));
}

} // namespace
} // namespace amp::test
