#include "amp/trial/Sampling.h"
#include "Fixture.h"

namespace amp::test {

TEST_CASE("samples name the function that ran, even if it was inlined") {
  // It spins until the profiling timer has had to tick, however slow the
  // machine.
  Folder Tree(SourceTexts{{"main.c", R"(
    #include <sys/syscall.h>
    #include <time.h>
    #include <unistd.h>
    static volatile double sum;
    static inline void spin(void) { for (int i = 0; i < 1000000; i++) sum += i; }
    int main(void) {
      struct timespec used = {0, 0};
      while (!used.tv_sec && used.tv_nsec < 200000000) {
        spin();
        syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &used);
      }
    })"}});
  Workspace Space = must(Workspace::create({Tree.path(), "gcc -O2 main.c"}));
  Build Built = must(Space.requireBuild(
      {.CompileArguments = {std::string(LineTablesArgument)}}));
  auto Ticks =
      must(sampleRun(Space, Built, {"./a.out", RunMode::Timing}, false));
  CHECK(Ticks[{"spin"}] > 10);
  CHECK(Ticks[{"main"}] < Ticks[{"spin"}]);
  CHECK(must(sampleRun(Space, Built, {"./a.out", RunMode::Timing},
                       /*OnlyWhileTimed=*/true))
            .empty());
}

} // namespace amp::test
