// Builds and runs on the targets, by way of a workspace.
#include "Project.h"
#include "amp/trial/Cross.h"
#include "amp/trial/Timing.h"

namespace amp::test {
namespace {

struct OnTarget {
  OnTarget(const std::string &Name, const SourceTexts &Files,
           const std::string &Command = "gcc -O2 main.c")
      : Machine(must(loadTarget(Name))), Tree(Files),
        Space(must(Workspace::create({.Directory = Tree.path(),
                                      .BuildCommand = Command,
                                      .Machine = &Machine}))) {}

  Expected<Build> build(SourceTexts Changes = {}) {
    return Space.requireBuild(
        {.Changes = std::move(Changes), .ForTarget = true});
  }

  Target Machine;
  Folder Tree;
  Workspace Space;
};

std::string anyTarget() {
  return GENERATE(as<std::string>(), "rv32imac", "cortex-m3", "cortex-m0");
}

constexpr std::string_view Everything = R"(#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
static int deep(volatile int *above) {
  volatile int here[999] = {*above};
  return above[0] == 7 ? 0 : deep(here) + here[1];
}
int main(int argc, char **argv) {
  static volatile int zero, *volatile nowhere;
  if (!strcmp(argv[1], "null")) *nowhere = 1;
  if (!strcmp(argv[1], "trap")) __builtin_trap();
  if (!strcmp(argv[1], "abort")) abort();
  if (!strcmp(argv[1], "deep")) return deep(&zero);
  if (!strcmp(argv[1], "hang")) while (!zero);
  if (!strcmp(argv[1], "huge")) return !(nowhere = malloc(1 << 30));
  if (!strcmp(argv[1], "real")) {
    char text[9];
    sprintf(text, "%.1f", 0.3125 + argc);
    printf("%s %*d|%-*.*f|%lld%% %g%g %s\n", text, 3, 4, 9, 2, 0.1, 1LL << 40,
           0.5, 0.75, "end");
    return 0;
  }
  if (!strcmp(argv[1], "clock")) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    printf("%ld %ld", (long)time(0), (long)now.tv_nsec);
    return 0;
  }
  for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);
  int piped = 0, read = 0;
  FILE *in = fopen("sub/in put", "r"), *out = fopen("sub/out", "w");
  if (scanf("%d", &piped) != 1 || fseek(in, -2, SEEK_END) ||
      fscanf(in, "%d", &read) != 1 || fopen("absent", "r"))
    return 1;
  fprintf(out, "%d", piped + read);
  fputs("+", fopen("sub/log", "a"));
  fflush(NULL);
  fprintf(out, " at %ld", ftell(out));
  fprintf(stderr, "%s %d", getenv("WHO"), (int)sizeof(long));
  return 3;
}
)";

TEST_CASE("A program on a target runs as its command was typed") {
  OnTarget Here(anyTarget(),
                {{"main.c", std::string(Everything)},
                 {"sub/in put", "99 40"},
                 {"sub/log", "old"},
                 {"go", "echo 2 | WHO=me ./a.out \"$@\" > said; s=$?\n"
                        "tr a-z A-Z < said; rm said; exit $s"}});
  Build Made = must(Here.build());
  auto Run = [&](const std::string &Line, RunMode Mode = RunMode::Accuracy) {
    return must(Here.Space.run(Made, {Line, Mode}));
  };

  Results Typed = Run(R"(sh go 'a  b' '' "c,d'e")");
  CHECK(Typed.Ending.Code == 3);
  CHECK(Typed.Streams == Outputs{{"stdout", "[A  B][][C,D'E]"},
                                 {"stderr", "me 4"},
                                 {"sub/out", "42 at 2"},
                                 {"sub/log", "old+"}});

  CHECK(Run("./a.out real", RunMode::AsIs).Streams["stdout"] ==
        "2.3   4|0.10     |1099511627776% 0.50.75 end\n");
  CHECK(Run("./a.out real").Streams["stdout"] ==
        "2.3   4|1.0000000000000000e-01 |1099511627776% "
        "5.0000000000000000e-01 7.5000000000000000e-01 end\n");

  Results Fixed = Run("./a.out clock");
  CHECK(Fixed.ReadClock);
  CHECK(Fixed.Streams["stdout"] == "1000000000 0");
  CHECK(Run("./a.out clock", RunMode::AsIs).Streams != Fixed.Streams);

  CHECK(Run("./a.out null").Ending.Code == 139);
  CHECK(Run("./a.out trap").Ending.Code == 132);
  CHECK(Run("./a.out abort").Ending.Code == 134);
  CHECK(contains(Run("./a.out huge").Streams["stderr"], "no memory"));
  if (Here.Machine.Name != "rv32imac")
    CHECK(Run("./a.out deep").Ending.Code == 139);
  CHECK(must(Here.Space.run(Made, {"./a.out hang", RunMode::Accuracy, 0.3}))
            .Ending.How == Exit::TimedOut);
}

TEST_CASE("Instructions are counted exactly") {
  // Each turn is three instructions, and they outlast a 32-bit clock.
  std::string Source = fmt::format(R"({}
#include <stdio.h>
#include <stdlib.h>
__attribute__((noipa)) void spin(unsigned turns, int depth) {{ {}
#ifdef __riscv
  __asm__ volatile("1: nop\n addi %0, %0, -1\n bnez %0, 1b" : "+r"(turns));
#elif defined __arm__
  __asm__ volatile(".syntax unified\n1: nop\n subs %0, #1\n bne 1b"
                   : "+l"(turns) : : "cc");
#endif
  if (depth) spin(1, depth - 1);
}}
int main(int argc, char **argv) {{
  for (int i = 0; i < atoi(argv[2]); i++) spin(atoi(argv[1]), atoi(argv[3]));
  printf("%f\n", 0.1);
}})",
                                   TimerDeclarations, TimerStatement);
  OnTarget Here(anyTarget(), {{"main.c", Source}});
  Build Made = must(Here.build());
  auto Run = [&](const std::string &Arguments) {
    return must(
        Here.Space.run(Made, {"./a.out " + Arguments, RunMode::Timing}));
  };
  Results Few = Run("1000 1 0"), More = Run("1001 1 0");
  CHECK(*More.Cost - *Few.Cost == 3);
  CHECK(*Few.TimedCost >= 3000);
  CHECK(*Few.TimedCost <= 3004);
  CHECK(*Run("1000 7 0").TimedCost == 7 * *Few.TimedCost);
  CHECK(*Run("1000 1 100").TimedCost - *Few.TimedCost < 100 * 20);
  CHECK(!Run("1000 0 0").TimedCost);
  Results Twice = Run("1000 1 0 && ./a.out 1001 1 0");
  CHECK(*Twice.Cost == *Few.Cost + *More.Cost);
  if (Here.Machine.Name == "cortex-m3")
    CHECK(*Run("500001000 1 0").TimedCost == *Few.TimedCost + 1.5e9);
}

TEST_CASE("A cross-build follows libraries, generators and copies") {
  OnTarget Here(
      "rv32imac",
      valueProject(
          {{"gen.c", "#include <sys/utsname.h>\n#include \"value.h\"\n" +
                         program(R"(printf("#define MADE %d", VALUE * 10);)")},
           {"host.c", "#include <sys/mman.h>\nint unused;"},
           {"spare.c", "int spare;"},
           {"shared.c", "#include \"made.h\"\nint made(void) { return MADE; }"},
           {"main.c", program(R"(int value(void), made(void);
              printf("%d %d", value() + made(), (int)sizeof(void *));)")}}),
      "gcc gen.c -o gen && ./gen > made.h && "
      "clang-19 -O2 -march=native -Weverything -fcolor-diagnostics -pthread "
      "-c value.c host.c spare.c && ar rc libv.a *.o && "
      "gcc -fPIC -shared shared.c -o libs.so && mkdir bin && "
      "gcc -flto=auto -fstack-protector-all main.c -L. -lv -ls -ldl "
      "-Wl,-rpath,. -Wl,-z,now -o bin/first && mv bin/first bin/prog && "
      "cp bin/prog copy");
  Build Original = must(Here.build());
  Build Candidate = must(Here.build(ValueIsTwo.Changes));
  CHECK(printedBy(Here.Space, Original, "bin/prog") == "11 4");
  CHECK(printedBy(Here.Space, Candidate, "./copy") == "22 4");
  std::map<std::string, bool> IsShared;
  for (const Compilation &Unit : Original.Units)
    IsShared[Unit.Source.filename()] = Unit.InSharedLibrary;
  CHECK(IsShared == std::map<std::string, bool>{{"main.c", false},
                                                {"shared.c", true},
                                                {"spare.c", false},
                                                {"value.c", false}});
  std::string Refusal = failureOf(Here.Space.run(Original, {"./gen"}));
  CHECK(contains(Refusal, "gen.c does not compile for rv32imac"));
  CHECK(contains(Refusal, "sys/utsname.h"));
  CHECK(contains(
      failureOf(Here.build({{"spare.c", "char a[(int)sizeof(long) - 5];"}})),
      "spare.c does not compile"));
}

TEST_CASE("A CMake project in C++ runs where there is a library for it") {
  SourceTexts Files = valueProject(
      {{"CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\n"
                          "project(p C CXX)\nadd_library(v value.c)\n"
                          "add_executable(p p.cpp)\n"
                          "target_link_libraries(p v)\n"},
       {"p.cpp", R"(#include <fstream>
#include <iostream>
extern "C" int value();
int main() {
  std::fstream file("out", std::ios::in | std::ios::out | std::ios::trunc);
  file << "is " << value() / 4.0 << std::flush;
  double read = 0;
  file.seekg(3) >> read;
  try { throw read; } catch (double caught) { std::cout << caught; }
})"}});
  std::string Command = "cmake -B b -G Ninja && ninja -C b";
  OnTarget Here("cortex-m0", Files, Command);
  must(Here.build());
  Build Made = must(Here.build(ValueIsTwo.Changes));
  CHECK(printedBy(Here.Space, Made, "b/p", RunMode::AsIs) == "0.5");
  CHECK(printedBy(Here.Space, Made, "b/p; cat out") ==
        "5.0000000000000000e-01is 5.0000000000000000e-01");

  CHECK(contains(
      failureOf(OnTarget("rv32imac", {{"a.cpp", "int main() {}"}}, "g++ a.cpp")
                    .build()),
      "rv32imac has no C++ library"));
}

TEST_CASE("What a target lacks is named") {
  CHECK(contains(
      failureOf(
          OnTarget("cortex-m3", {{"main.c", program("fork();")}}).build()),
      "undefined reference to `fork'"));

  auto FailureWith = [](const std::string &Keys) {
    Folder Tree({{"mine.toml", "like = 'cortex-m3'\n" + Keys}, {"a.cpp", ""}});
    Expected<Target> Machine = loadTarget(Tree.path() / "mine.toml");
    return Machine
               ? failureOf(crossBuild(*Machine, {"a.cpp"}, Tree.path(), "a"))
               : failureOf(Machine.takeError());
  };
  for (auto [Keys, Said] :
       {std::pair("cc = 'absent-gcc'", "the package gcc-arm-none-eabi"),
        {"emulator = ['absent-qemu']", "the package qemu-system-arm"},
        {"c-flags = ['--specs=absent']", "the package picolibc-arm-none-eabi"},
        {"cxx-flags = ['-nostdinc++']", "libstdc++-arm-none-eabi-picolibc"},
        {"board = 'absent.c'", "absent.c"},
        {"fpu = 1", "mine.toml:2: 'fpu' must be true or false"},
        {"flags = '-O2'", "'flags' must be a list of strings"},
        {"flag = []", "mine.toml:2: unknown key 'flag'"},
        {"=", "mine.toml:2"}}) {
    std::string Failure = FailureWith(Keys);
    INFO(Failure);
    CHECK(contains(Failure, Said));
  }
}

} // namespace
} // namespace amp::test
