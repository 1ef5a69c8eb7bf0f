#include "Project.h"
#include "amp/trial/Timing.h"

namespace amp::test {

TEST_CASE("reals are printed in full, but not into strings") {
  std::string Command =
      GENERATE("gcc main.c", "clang-19 -O2 -D_FORTIFY_SOURCE=2 main.c",
               "gcc -O2 -static main.c");
  Project Tested({{"main.c", program(R"(
      char Text[9];
      snprintf(Text, 9, "%.1f", 0.25);
      printf("%s %g|%*.*f|%-5.1Lf|%%f %d\n", Text, 3.0, 4, 1, 0.5, 2.0L, 7);
      fprintf(stdout, "%2$.0f%1$d\n", 4, 1.0);
      fflush(stdout);
      dprintf(1, "%e", 0.1);)")}},
                 Command);
  CHECK(Tested.printed() ==
        "0.2 3.0000000000000000e+00| 5.0000000000000000e-01|"
        "2.0000000000000000e+00 |%f 7\n"
        "1.0000000000000000e+00 4\n1.0000000000000001e-01");
  CHECK(Tested.printed(RunMode::AsIs) ==
        "0.2 3| 0.5|2.0  |%f 7\n14\n1.000000e-01");
}

TEST_CASE("C++ has full reals in files, and a fixed clock") {
  std::string Command =
      GENERATE("g++ -O2 main.cc", "clang++-19 -static main.cc");
  Project Tested({{"main.cc", R"(
      #include <chrono>
      #include <fstream>
      #include <iostream>
      #include <sstream>
      int main() {
        auto Start = std::chrono::steady_clock::now();
        std::ostringstream Text;
        Text << 0.25;
        std::cout << Text.str();
        std::cout.width(9);
        std::cout << 3.0 << ' '
                  << (std::chrono::steady_clock::now() - Start).count();
        std::ofstream("out") << 0.5f;
      })"}},
                 Command);
  Results Run = must(Tested.Space.run(Tested.Original, {"./a.out"}));
  CHECK(Run.Streams["stdout"] == "0.25 3.0000000000000000e+00 10000000");
  CHECK(Run.Streams["out"] == "5.0000000000000000e-01");
  CHECK(Tested.printed(RunMode::AsIs).starts_with("0.25        3 "));
}

TEST_CASE("every clock reads the same whatever code runs in between") {
  auto Source = [](std::string_view Work) {
    return "#include <omp.h>\n#include <sys/resource.h>\n"
           "#include <sys/time.h>\n#include <sys/times.h>\n" +
           program(fmt::format(R"(for (int I = 0; I < 2; ++I) {{
               struct timeval V; struct timespec S; struct rusage U; struct tms T;
               gettimeofday(&V, 0); clock_gettime(CLOCK_MONOTONIC, &S);
               getrusage(RUSAGE_SELF, &U);
               printf("%ld %ld %ld %ld %ld %ld %f\n", time(0), clock(), V.tv_usec,
                      S.tv_nsec, U.ru_utime.tv_usec, times(&T), omp_get_wtime());
               {} }})",
                               Work));
  };
  Project Tested({{"main.c", Source("")}}, "gcc -fopenmp main.c");
  Build Slower =
      must(Tested.Space.requireBuild({{{"main.c", Source("usleep(20000);")}}}));
  CHECK(Tested.printed() == printedBy(Tested.Space, Slower));
  CHECK(Tested.printed() != Tested.printed(RunMode::OtherClock));
  CHECK(std::stol(Tested.printed(RunMode::AsIs)) > std::stol(Tested.printed()));
}

TEST_CASE("a program keeps its own `time` and `times`") {
  Project Tested(
      {{"own.c", "int time = 6;\nint times(int A) { return 7 * A; }"},
       {"main.c", R"(extern int time, times(int), printf(const char *, ...);
                                int main(void) { printf("%d", times(time)); })"}},
      "gcc main.c own.c");
  CHECK(Tested.printed() == "42");
}

TEST_CASE("the timer serves C and C++, recursion and `exit`") {
  std::string Source = fmt::format(
      "{}void work(int N) {{{} if (N > 0) work(N - 1); if (!N) exit(0); }}",
      TimerDeclarations, TimerStatement);
  Project Tested(
      {{"main.c", "#include <stdlib.h>\n" + Source +
                      "int main(int N, char **V) { if (V[1]) work(N); }"}},
      GENERATE("gcc -std=c99 -pedantic -Wall -Werror main.c",
               "clang++-19 -Wall -Werror -x c++ main.c"));
  Results Run = must(Tested.Space.run(Tested.Original, {"./a.out go"}));
  REQUIRE(Run.TimerSeconds);
  CHECK(*Run.TimerSeconds > 0);
  CHECK(*Run.TimerSeconds < Run.Ending.Seconds);
  CHECK(contains(failureOf(measureSpeedUps(
                     Tested.Space, Tested.Original, {Tested.Original},
                     {.Commands = {"./a.out"}, .UseTimer = true})),
                 "never called"));
}

} // namespace amp::test
