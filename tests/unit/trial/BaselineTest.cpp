#include "Project.h"

namespace amp::test {
namespace {

Expected<Baseline> baselineOf(Project &Tested, Criteria Wanted = {1e-5}) {
  return takeBaseline(Tested.Space, Tested.Original, "./a.out", Wanted);
}

} // namespace

TEST_CASE("an original that cannot be judged is refused with the reason") {
  auto [Body, Reason] = GENERATE(table<std::string, std::string>({
      {R"(puts("no input"); exit(3);)",
       "status 3\n  end of stdout:\n    no input"},
      {"abort();", "Aborted"},
      {R"(printf("version 1.5: did %d steps\n", 10);)", "prints no results"},
      {R"(long A = clock(); printf("%f s\n", (clock() - A) / 1e6);)",
       "only values that follow the clock"},
      {R"(long A = time(0); printf("%.0f s\n", difftime(time(0), A));)",
       "only values that follow the clock"},
      {R"(printf("x %f\n", 1.0 * (getpid() % 1000));)",
       "differ from run to run"},
      {R"(char T[9]; sprintf(T, "%.3f", 1 / 7.); printf("%f x=%s\n", 1., T);)",
       "`x` is printed as 0.143"},
  }));
  Project Tested(Body);
  std::string Message = failureOf(baselineOf(Tested));
  INFO(Message);
  CHECK(contains(Message, Reason));
}

TEST_CASE("noise far below the tolerance is accepted") {
  Project Tested(R"(printf("%f", 1 + 1e-12 * (getpid() % 1000));)");
  CHECK(must(baselineOf(Tested)).Results.fields().size() == 1);
  CHECK(contains(failureOf(baselineOf(Tested, {1e-14})), "from run to run"));
}

TEST_CASE("candidates are tried in full and as they are") {
  auto Body = [](std::string_view Work) {
    return fmt::format(
        R"(time_t Now = time(0); srand(time(0) > 0); double X = 1;
        printf("started %s", ctime(&Now));
        long Start = clock(); {}
        printf("x = %.2f in %f s\n", X / 3, (clock() - Start) / 1e6);)",
        Work);
  };
  Project Tested(Body(""));
  Baseline Base = must(baselineOf(Tested));
  Base.Seconds = 0;
  auto BuildOf = [&](std::string_view Work,
                     BuildMode Mode = BuildMode::Harness) {
    return must(Tested.Space.build({{{"main.c", program(Body(Work))}}, Mode}));
  };
  auto Try = [&](std::string_view Work) {
    return must(tryCandidate(Tested.Space, BuildOf(Work), Base));
  };
  CHECK(Try("X += 1e-6; clock();").Error == Approx(1e-6));
  CHECK(contains(Try("X += 1e-4;").Veto, "`x` has a relative error of 0.0001"));
  CHECK(contains(Try("abort();").Veto, "Aborted"));
  CHECK(contains(Try("pause();").Veto, "was stopped"));
  CHECK(contains(Try("oops").Veto, "oops"));

  Build Plain = BuildOf("", BuildMode::Plain);
  auto TryAsIs = [&](std::string_view Work) {
    return must(
        tryAsIs(Tested.Space, Plain, BuildOf(Work, BuildMode::Plain), Base));
  };
  CHECK(TryAsIs("X += 1e-6; while (clock() < 9000);").Veto == "");
  CHECK(TryAsIs("X = 2;").WorstField == "x");
}

TEST_CASE("a generator of the program's own may be seeded by any reading") {
  std::string Reading =
      GENERATE("time(0)", "(gettimeofday(&V, 0), V.tv_usec)",
               "(clock_gettime(CLOCK_MONOTONIC, &S), S.tv_nsec)");
  Project Tested(
      {{"main.c", "#include <sys/time.h>\n" + program(fmt::format(R"(
    struct timeval V; struct timespec S; unsigned Seed = 0;
    time_t Began = time(0); clock_t Used = clock();
    gettimeofday(&V, 0);
    double Start = V.tv_sec + 1e-6 * V.tv_usec;
    for (int I = 0; I < 3; ++I) Seed = Seed * 69069 + {};
    for (int I = 0; I < 20; ++I) {{
      Seed = Seed * 1664525 + 1013904223;
      printf("x %f coin %f\n", Seed / 7.0, Seed >> 31 ? 0.5 : 1.5);
    }}
    gettimeofday(&V, 0);
    printf("wall %f whole %f cpu %f\n", V.tv_sec + 1e-6 * V.tv_usec - Start,
           difftime(time(0), Began), (clock() - Used) / 1e6);)",
                                                                  Reading))}},
      "gcc main.c");
  std::vector<std::string> Names;
  for (const FieldSummary &Each : must(baselineOf(Tested)).Results.fields())
    Names.push_back(Each.str());
  CHECK(Names == std::vector<std::string>{"x (20 values)", "coin (20 values)",
                                          "wall (follows the clock)",
                                          "whole (follows the clock)",
                                          "cpu (follows the clock)"});
}

TEST_CASE("durations are found in a file that is named after the time") {
  Project Tested(R"(char Name[40]; sprintf(Name, "log-%ld", (long)time(0));
    FILE *Log = fopen(Name, "w"); clock_t Used = clock();
    fprintf(Log, "x %f took %f\n", 1 / 3.0, (clock() - Used) / 1e6);)");
  auto Fields = must(baselineOf(Tested)).Results.fields();
  REQUIRE(Fields.size() == 2);
  CHECK(Fields[0].Treatment == FieldSummary::Compared);
  CHECK(Fields[1].Treatment == FieldSummary::Clock);
}

TEST_CASE("results that follow a seed from the clock are still results") {
  Project Tested(R"(time(0); srand(time(0)); printf("%f", rand() / 3.0);)");
  auto Fields = must(baselineOf(Tested)).Results.fields();
  REQUIRE(Fields.size() == 1);
  CHECK(Fields[0].Treatment == FieldSummary::Compared);
}

} // namespace amp::test
