#include "Tool.h"
#include "amp/strategy/matmul/Kernels.h"
#include "amp/strategy/matmul/kernel/Model.h"
#include "amp/strategy/matmul/kernel/Search.h"

#include <cmath>

namespace amp::test {

using namespace matmul;

namespace {

/// Stands in for the clock: the nearer to the ideal, the faster.
Stopwatch favouring(Parameters Ideal) {
  return [=](const std::vector<Parameters> &All, Shape, int) {
    std::vector<double> Rates;
    for (const Parameters &Each : All) {
      double &Rate = Rates.emplace_back(50);
      for (auto Member :
           {&Parameters::Mu, &Parameters::Nu, &Parameters::Ku,
            &Parameters::Latency, &Parameters::Fetch, &Parameters::Kc,
            &Parameters::Nc, &Parameters::Mc, &Parameters::Lc})
        Rate -=
            3 * std::abs(std::log2((Each.*Member + 1.0) / (Ideal.*Member + 1)));
    }
    return Rates;
  };
}

} // namespace

TEST_CASE("kernel models give the paper's square blocks") {
  auto Square = [](CacheModel Kind, int Kilobytes) {
    return largestBlock(Kind, Kilobytes * 1024 / 8, /*Line=*/4,
                        [](int64_t Nb) { return Footprint{Nb * Nb, Nb, Nb}; });
  };
  CHECK(Square(CacheModel::WholeSet, 32) == 36);
  CHECK(Square(CacheModel::Optimal, 32) == 63);
  CHECK(Square(CacheModel::Lines, 32) == 63);
  // The R12000, and the Pentium III and UltraSPARC III with even sizes.
  CHECK(Square(CacheModel::Lru, 32) == 62);
  CHECK(Square(CacheModel::Lru, 16) / 2 * 2 == 42);
  CHECK(Square(CacheModel::Lru, 64) / 2 * 2 == 88);
}

TEST_CASE("kernel models fit the registers and the caches") {
  Machine Given =
      typicalMachine(GENERATE(Isa::Sse2, Isa::Neon, Isa::Avx2, Isa::Avx512));
  Given.Caches[1] <<= GENERATE(0, 3);
  for (RealType Real : RealTypes) {
    Parameters Chosen = modelParameters(Given, Real);
    CHECK(Chosen.Mu * Chosen.Nu + Chosen.Nu < Given.Registers);
    CHECK(Chosen.Mu * Chosen.Nu > Given.Registers / 2);
    CHECK(Chosen.Mu * Chosen.Kc * Real.Bytes < Given.Caches[0]);
    int64_t Block = int64_t(Chosen.Kc) * Chosen.Nc * Real.Bytes;
    CHECK(Block < Given.Caches[1] / 2);
    CHECK(Block > Given.Caches[1] / 4);
  }
  Tuning Chosen = modelFor(Given);
  CHECK(must(parseTuning(Chosen.str())).ByType == Chosen.ByType);
}

TEST_CASE("kernel tuning reads cache sizes from the times of loads") {
  LoadTimes Times;
  for (auto [Kilobytes, Time] : std::map<int64_t, double>{{16, 1.2},
                                                          {24, 1.2},
                                                          {32, 1.3},
                                                          {48, 3.6},
                                                          {64, 3.7},
                                                          {256, 3.9},
                                                          {384, 5.0},
                                                          {512, 5.8},
                                                          {768, 10},
                                                          {1024, 13},
                                                          {1536, 14},
                                                          {8192, 17},
                                                          {16384, 20},
                                                          {24576, 60},
                                                          {32768, 90},
                                                          {65536, 110}})
    Times[Kilobytes << 10] = Time;
  CHECK(cacheSizesFrom(Times) ==
        std::vector<int64_t>{32 << 10, 512 << 10, 16 << 20});
}

TEST_CASE("kernel searches find what the clock favours") {
  Machine Given = typicalMachine(Isa::Avx2);
  Parameters Ideal{3, 3, 8, 4, 1, 384, 192, 48, 512};
  int Ranges = 0;
  CHECK(must(fullSearch(Given, RealTypes[0], favouring(Ideal),
                        [&](auto &) { ++Ranges; })) == Ideal);
  CHECK(Ranges == 9);

  Parameters Model = modelParameters(Given, RealTypes[0]), Rolled = Model;
  Rolled.Ku = 1;
  CHECK(must(shortSearch(Given, RealTypes[0], favouring(Model))) == Model);
  CHECK(must(shortSearch(Given, RealTypes[0], favouring(Rolled))) == Rolled);
  // A gain that does not repeat was noise.
  Stopwatch Fickle = [&](const std::vector<Parameters> &All, Shape Size,
                         int Rounds) {
    return favouring(All.size() > 2 ? Rolled : Model)(All, Size, Rounds);
  };
  CHECK(must(shortSearch(Given, RealTypes[0], Fickle)) == Model);
}

TEST_CASE("kernel tunings that are wrong are refused") {
  std::string Good = modelFor(typicalMachine(Isa::Avx2)).str();
  auto With = [&](std::string_view Old, std::string_view New) {
    return failureOf(kernelLibrary(
        std::string(Good).replace(Good.find(Old), Old.size(), New)));
  };
  CHECK(contains(With("avx2", "mmx"), "must start with sse2"));
  CHECK(contains(With("mu=6", "mu=60"), "mu= and a number from 1 to 14"));
  CHECK(contains(With("nu=2", "nu=2;exit(1)"), "nu= and a number"));
  CHECK(contains(With("float:", "half:"), "expected 'float:'"));
  CHECK(contains(failureOf(kernelLibrary(Good + " more")), "left over"));
  CHECK(contains(failureOf(kernelLibrary("")), "not a tuning"));
}

TEST_CASE("kernel tuning is searched once for a compiler and its flags") {
  Folder Tree(
      {{"cc", "#!/bin/sh\necho >>\"${0%/*}/calls\"\n"
              "test ! -e \"${0%/*}/broken\" && exec clang-19 \"$@\"\n"}});
  auto Generate = [&](std::string_view Flags) {
    return runIn(Tree,
                 fmt::format("chmod +x cc && XDG_CACHE_HOME=$PWD/cache "
                             "amp-rewrite generate matmul --formats float "
                             "--compiler './cc {}' >header",
                             Flags));
  };
  Ran First = Generate("-O2");
  REQUIRE(First.Status == 0);
  std::string Calls = Tree.read("calls"), Header = Tree.read("header");
  CHECK(Generate("-O2 -DUNRELATED").Said == First.Said);
  CHECK(Tree.read("calls") == Calls);

  First.Said.pop_back();
  CHECK(runIn(Tree, "amp-rewrite generate matmul --formats float >header "
                    "--search " +
                        shellWord(First.Said))
            .Status == 0);
  CHECK(Tree.read("header") == Header);

  must(writeFile(Tree.path() / "broken", ""));
  Ran Other = Generate("-O3");
  CHECK(Other.Status == 2);
  CHECK(contains(Other.Said, "cannot time the matmul kernels"));
}

TEST_CASE("kernel tuning measures the machine on request") {
  Ran Probed = runIn(Folder(), "amp-rewrite generate matmul --search model "
                               "--probe --compiler 'gcc -O2' >header");
  CHECK(Probed.Status == 0);
  CHECK(contains(Probed.Said, "in flight; caches of"));
}

TEST_CASE("kernel generation names what is wrong") {
  auto [Arguments, Cause] = GENERATE(table<std::string, std::string>(
      {{"--search best", "--search: 'best' is unknown"},
       {"--search 'avx2 double'", "expected 'double:'"},
       {"--formats half", "--formats: 'half' is unknown"},
       {"--compiler no-such-cc", "cannot find 'no-such-cc'"}}));
  Ran Done = runIn(Folder(), "amp-rewrite generate matmul " + Arguments);
  CHECK(Done.Status == 2);
  CHECK(contains(Done.Said, Cause));
}

} // namespace amp::test
