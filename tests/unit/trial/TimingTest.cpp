#include "amp/trial/Timing.h"
#include "Project.h"

#include <random>

namespace amp::test {

TEST_CASE("the interval is that of the signed-rank test") {
  std::vector<double> Before = {2, 3, 4, 5, 6, 7}, After(6, 1);
  SpeedUp Six = estimateSpeedUp(Before, After);
  CHECK(Six.Low == Approx(2));
  CHECK(Six.High == Approx(7));
  CHECK(Six.OriginalSeconds == 4.5);
  CHECK(Six.isFaster());
  CHECK(!estimateSpeedUp({&Before[0], 5}, {&After[0], 5}).isFaster());
}

TEST_CASE("the interval holds the true speed-up 95 times in 100, under noise") {
  size_t Pairs = GENERATE(6, 20, 60);
  std::mt19937 Random(Pairs);
  std::exponential_distribution<double> Noise(20);
  auto Disturbed = [&](double Time) {
    return Time * (1 + Noise(Random)) * (Random() % 10 ? 1 : 3);
  };
  int Hits = 0, Trials = 400;
  double Widths = 0;
  for (int Trial = 0; Trial < Trials; ++Trial) {
    std::vector<double> Before, After;
    for (size_t I = 0; I < Pairs; ++I) {
      double Drift = 1 + 0.1 * I;
      Before.push_back(Disturbed(1.5 * Drift));
      After.push_back(Disturbed(Drift));
    }
    SpeedUp Found = estimateSpeedUp(Before, After);
    Hits += Found.Low <= 1.5 && 1.5 <= Found.High;
    Widths += Found.High / Found.Low - 1;
  }
  CHECK(Hits >= 0.92 * Trials);
  if (Pairs == 60)
    CHECK(Widths / Trials < 0.1);
}

TEST_CASE("timing gives up early on no gain, and seldom on a small one") {
  std::mt19937 Random(1);
  std::normal_distribution<double> Noise(1, 0.015);
  auto GivenUp = [&](double Gain, bool IsLate) {
    int Count = 0;
    for (int Trial = 0; Trial < 200; ++Trial) {
      std::vector<double> Before, After;
      bool Stops = false;
      while (!Stops && Before.size() < MinRepeats - 1) {
        Before.push_back(Gain * Noise(Random));
        After.push_back(Noise(Random));
        Stops = isHopeless(Before, After, 1.01, IsLate);
      }
      Count += Stops;
    }
    return Count;
  };
  CHECK(GivenUp(1, true) > 160);
  CHECK(GivenUp(1, false) > 120);
  CHECK(GivenUp(0.9, false) == 200);
  CHECK(GivenUp(1.05, true) < 3);
}

TEST_CASE(
    "under noise, timing keeps a good candidate and flatters no idle one") {
  std::mt19937 Random(1);
  std::exponential_distribution<double> Noise(1 / 0.2);
  // The runs are so long that the budget is spent at once.
  auto Timed = [&](double Gain) {
    std::vector<double> Before, After;
    do {
      Before.push_back(Gain * (1 + Noise(Random)));
      After.push_back(1 + Noise(Random));
    } while (!isTimedEnough(Before, After, {.Wanted = 1.01}, HUGE_VAL));
    return estimateSpeedUp(Before, After);
  };
  int Dropped = 0, Flattered = 0;
  for (int Trial = 0; Trial < 400; ++Trial) {
    Dropped += !Timed(1.25).isFaster();
    SpeedUp Idle = Timed(1.02);
    Flattered += Idle.isFaster() && Idle.Estimate > 1.15;
  }
  CHECK(Dropped < 20);
  CHECK(Flattered < 6);
}

TEST_CASE("each candidate is timed, or has a reason why not") {
  Project Tested("");
  Build Crashing =
      must(Tested.Space.requireBuild({{{"main.c", program("abort();")}}}));
  Build Same = must(Tested.Space.requireBuild());
  std::vector<SpeedUp> Found =
      must(measureSpeedUps(Tested.Space, Tested.Original, {Crashing, Same},
                           {.Commands = {"./a.out"}, .Budget = 0}));
  CHECK(contains(Found.at(0).Failure, "Aborted"));
  CHECK(Found.at(1).Repeats >= MinRepeats);
  CHECK(Found.at(1).Repeats <= 3 * MinRepeats);
  CHECK(Found.at(1).Low <= Found.at(1).Estimate);
  CHECK(Found.at(1).Estimate <= Found.at(1).High);
}

} // namespace amp::test
