#include "Profiled.h"
#include "amp/analysis/Findings.h"

#include <cmath>
#include <numeric>
#include <set>

using namespace amp;
using namespace amp::test;
using enum Operation;

TEST_CASE("One late instance sets the exact facts of a site", "[profile]") {
  Profiled Program(R"(#include <math.h>
    volatile float Sink;
    int main(void) {
      for (int I = 0; I < 300000; ++I) {
        float Near = I == 250001 ? 1.0000003f : 5.3f;
        float Scale = I == 260001 ? 1e37f : I == 270001 ? 1e-42f : 2;
        Sink = Near - 1;
        Sink = Near * Scale;
        Sink = Scale * 1e5f;
        Sink = sqrtf(I == 280001 ? -1 : Near);
        Sink = Scale * 1e-9f;
      }
    })");
  const SiteProfile &Difference = Program.site(7, Subtract);
  CHECK(Difference.Count == 300000);
  CHECK(Difference.MaxCancelledBits == 21);
  CHECK(Difference.MinMagnitude == 1.0000003f - 1);
  CHECK(Difference.MaxMagnitude == 5.3f - 1);
  CHECK(Difference.Inexact == 0);
  REQUIRE(Difference.MostCancelled);
  CHECK(Difference.MostCancelled->Operands ==
        std::vector<double>{1.0000003f, 1});
  CHECK(std::abs(Difference.MostCancelled->Shadow - 3e-7) < 1e-15);
  CHECK(Program.site(8, Multiply).MaxMagnitude == 5.3f * 1e37f);
  CHECK(Program.site(8, Multiply).Subnormals == 1);
  CHECK(Program.site(9, Multiply).Infinities == 1);
  CHECK(Program.site(10, Call).NaNs == 1);
  CHECK(Program.site(11, Multiply).Underflows == 1);

  std::set<std::pair<unsigned, Fault>> Found;
  for (const Finding &Next : findingsOf(Program.profile()))
    Found.emplace(Next.Site->Where.Line, Next.Kind);
  CHECK(Found == decltype(Found){{7, Fault::Cancellation},
                                 {8, Fault::Range},
                                 {9, Fault::Range},
                                 {10, Fault::Range},
                                 {11, Fault::Range}});
}

TEST_CASE("A call records the range of its finite arguments", "[profile]") {
  Profiled Program(R"(#include <math.h>
    volatile double Sink;
    int main(void) {
      for (int I = 1; I <= 9000; ++I)
        Sink = pow(I == 7000 ? INFINITY : I, I == 8000 ? -2.5 : -0.5);
    })");
  CHECK(Program.site(5, Call).LeastArguments == std::vector{1.0, -2.5});
  CHECK(Program.site(5, Call).GreatestArguments == std::vector{9000.0, -0.5});
}

TEST_CASE("Exact operations on exact operands raise nothing", "[profile]") {
  Profiled Program(R"(volatile float Big = 1048577, Sink;
    int main(void) {
      for (int I = 0; I < 5000; ++I)
        Sink = (Big + 1 - 1048576) * 0.5f + I;
    })");
  CHECK(findingsOf(Program.profile()).empty());
  CHECK(Program.count("main.c", 4) == 25000);
  for (const SiteProfile &Site : Program.profile().Sites)
    CHECK(binOf(Site, {0, 0, 0, 0, 0}) == Bin::Benign);
}

TEST_CASE("Doubles record what float would do to them", "[profile]") {
  Profiled Program(R"(double Seed = 314159265, Whole = 3, Tenth = 0.1, Never;
    volatile double Sink;
    int main(int Count, char **Arguments) {
      Sink = Seed * 1025;
      Sink = Whole * 2;
      Sink = Tenth + 1e-30;
      Sink = Count > 5 ? Never : 0;
    })");
  CHECK(Program.site(4, Multiply).HoldsLargeIntegers);
  CHECK(Program.site(4, Load).Inexact);
  CHECK(binOf(Program.site(5, Multiply), {}) == Bin::Benign);
  CHECK(Program.site(5, Load).Count);
  CHECK(!Program.site(5, Load).Inexact);
  CHECK(hasFault(Program.site(6, Add), Fault::Absorption, {}));
  CHECK(!Program.site(6, Add).HoldsLargeIntegers);
  CHECK(Program.profile().Sites.size() == 6);
}

TEST_CASE("The graph and the origin of an error cross memory and calls",
          "[profile]") {
  Profiled Program(R"(#include <math.h>
    float Cell[1];
    static float scale(float X) { return X * 3; }
    int main(int Count, char **Arguments) {
      float Sum = 0;
      for (int I = 0; I < 100000; ++I)
        Sum += 0.1f;
      Cell[0] = scale(Sum);
      float Rest = Cell[0] - 29994;
      int Low = Rest < 5;
      int Whole = Rest;
      return floorf(Rest) + Low + Whole == 0;
    })");
  const SiteProfile &Sum = Program.site(7, Add);
  const SiteProfile &Scale = Program.site(3, Multiply);
  const SiteProfile &Rest = Program.site(9, Subtract);
  CHECK(Sum.Producers == std::vector{Sum.Id});
  CHECK(Scale.Producers == std::vector{Sum.Id});
  CHECK(Rest.Producers == std::vector{Scale.Id});
  CHECK(Program.site(10, Compare).Flips == 1);
  CHECK(Program.site(11, ToInteger).Flips == 1);
  CHECK(Program.site(12, Call).Flips == 1);

  std::vector<Finding> Found = findingsOf(Program.profile());
  REQUIRE(!Found.empty());
  CHECK(Found[0].Site == &Rest);
  CHECK(Found[0].Origin == &Sum);
}

TEST_CASE("Sampled histograms are near the exact ones", "[profile]") {
  // Every eighth addend is small, which a regular sample could miss.
  std::string Source = R"(#include <stdlib.h>
    volatile float Sink;
    int main(void) {
      for (int I = 0; I < 400000; ++I) {
        float X = 1 + rand() / 2147483648.f;
        Sink = X + (I % 8 ? 1.3f : 1.3e-5f);
      }
    })";
  Profiled Exact(Source, {.ExactHistograms = true}), Sampled(Source);
  const SiteProfile &All = Exact.site(6, Add), &Some = Sampled.site(6, Add);
  CHECK(All.Sampled == 400000);
  CHECK(std::reduce(All.ExponentGap.begin(), All.ExponentGap.end()) == 400000);
  CHECK(gapShare(All, 12) == 12.5);
  CHECK(std::abs(gapShare(Some, 12) - 12.5) < 2);
  CHECK(std::abs(roundOffShare(Some, 25) - roundOffShare(All, 25)) < 3);
  CHECK(Some.MaxError == All.MaxError);
}

TEST_CASE("Threads, children, other processes and runs add up", "[profile]") {
  Profiled Program(R"(#include <pthread.h>
    #include <sys/wait.h>
    #include <unistd.h>
    static void *work(void *Result) {
      double Sum = 0;
      for (int I = 0; I < 20000; ++I)
        Sum += 0.1;
      *(double *)Result = Sum;
      return 0;
    }
    int main(void) {
      pthread_t Threads[4];
      double Results[4];
      for (int Round = 0; Round < 3; ++Round) {
        for (int I = 0; I < 4; ++I)
          pthread_create(Threads + I, 0, work, Results + I);
        for (int I = 0; I < 4; ++I)
          pthread_join(Threads[I], 0);
      }
      work(Results);
      int IsChild = fork() == 0;
      work(Results);
      if (IsChild)
        _exit(0);
      wait(0);
    })");
  uint64_t OneRun = (12 + 1 + 2) * 20000;
  CHECK(Program.site(7, Add).Count == OneRun);
  Program.output("./a.out & env -i ./a.out; wait");
  CHECK(Program.site(7, Add).Count == 3 * OneRun);
  must(Program.Tool.runUnrecorded({"./a.out"}));
  CHECK(Program.site(7, Add).Count == 3 * OneRun);
}

TEST_CASE("Shared libraries share the program's shadows", "[profile]") {
  Profiled Program(
      {{"main.c", R"(#include <dlfcn.h>
        #include <stdio.h>
        float linked(float);
        int main(void) {
          for (int I = 0; I < 2; ++I) {
            void *Plugin = dlopen("./plugin.so", RTLD_NOW);
            float (*Opened)(float) = dlsym(Plugin, "opened");
            printf("%g ", Opened(linked(1)) * 2);
            dlclose(Plugin);
          }
        })"},
       {"linked.c", "float linked(float X) { return X + 0x1p30f; }"},
       {"plugin.c", "float opened(float X) { return X - 0x1p30f; }"}},
      "gcc -shared -fPIC linked.c -o liblinked.so && "
      "gcc -shared -fPIC plugin.c -o plugin.so && "
      "gcc main.c ./liblinked.so -ldl",
      {.Reference = true});
  CHECK(Program.output() == "2 2 ");
  CHECK(Program.count("linked.c", 1) == 2);
  CHECK(Program.count("plugin.c", 1) == 2);
}

TEST_CASE("A program that is killed leaves what was gathered", "[profile]") {
  Profiled Program({{"main.c", R"(#include <signal.h>
    int main(void) {
      for (volatile float Sum = 0; Sum < 50;)
        Sum += 0.5f;
      raise(SIGKILL);
    })"}},
                   "gcc main.c");
  CHECK(!Program.run().Ending.succeeded());
  CHECK(Program.site(4, Add).Count == 100);
}
