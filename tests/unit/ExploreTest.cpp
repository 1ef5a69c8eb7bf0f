#include "amp/search/Explore.h"
#include "Fixture.h"

#include <random>

namespace amp::test {
namespace {

std::vector<Offer> offersOf(std::mt19937 &Random, size_t Count) {
  std::vector<Offer> Open(Count);
  for (Offer &Each : Open) {
    Each.Work = 100 + Random() % 100;
    Each.Risk = Random() % 32;
    Each.MovesMemory = Random() % 2;
  }
  return Open;
}

Attempt failsIf(bool Fails) { return {Fails ? "too much error" : "", Fails}; }

Subset someOf(std::mt19937 &Random, size_t Count) {
  Subset Some;
  for (unsigned Left = Random() % 3; Left; --Left)
    Some.insert(Random() % Count);
  return Some;
}

} // namespace

TEST_CASE("the search for speed leaves exactly the offers that fail") {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 200; ++Round) {
    std::vector<Offer> Open = offersOf(Random, 32);
    Subset Harmful = someOf(Random, Open.size());
    std::set<Subset> Tried;
    Explored Found = must(
        takeWhatPasses(Open, [&](const Subset &Taken) -> Expected<Attempt> {
          Tried.insert(Taken);
          return failsIf(llvm::any_of(
              Harmful, [&](size_t Each) { return Taken.contains(Each); }));
        }));
    REQUIRE(!Found.Passing.empty());
    CHECK(Found.Passing.front().size() == Open.size() - Harmful.size());
    for (size_t Each : Harmful)
      CHECK(Found.Vetoes.at(Each) == "too much error");
    CHECK(Tried.size() <= 1 + 12 * Harmful.size());
  }
}

TEST_CASE("the search for accuracy goes on without a strategy that fails") {
  std::vector<Offer> Open = {{.Chosen = {{"precision"}}, .Work = 1},
                             {.Chosen = {{"math"}}, .Work = 1}};
  Explored Found = must(
      dropWhatIsNeedless(Open, [](const Subset &Taken) -> Expected<Attempt> {
        return failsIf(Taken != Subset{0});
      }));
  CHECK(Found.Passing == std::vector<Subset>{{0}});
}

TEST_CASE("the search for accuracy keeps exactly the offers that are needed") {
  std::mt19937 Random(2);
  for (int Round = 0; Round < 200; ++Round) {
    std::vector<Offer> Open = offersOf(Random, 32);
    Subset Needed = someOf(Random, Open.size());
    Needed.insert(0);
    Explored Found = must(
        dropWhatIsNeedless(Open, [&](const Subset &Taken) -> Expected<Attempt> {
          return failsIf(!std::ranges::includes(Taken, Needed));
        }));
    REQUIRE(!Found.Passing.empty());
    CHECK(Found.Passing.front() == Needed);
  }
}

TEST_CASE("an offer that just misses is tried with its safeguards") {
  std::vector<Offer> Open = {{.Work = 2}, {.Safeguards = {{}}, .Work = 1}};
  Explored Found =
      must(takeWhatPasses(Open, [](const Subset &Taken) -> Expected<Attempt> {
        return failsIf(Taken.contains(1) && !Taken.contains(3));
      }));
  CHECK(Found.Passing.at(0) == Subset{0, 1, 3});
}

TEST_CASE("offers that touch next to no work are not tried alone") {
  std::vector<Offer> Open = {{.Work = 1}, {.Work = 1e6}, {.Work = 0}};
  CHECK(hotOffers(Open) == Subset{1});
  Explored Found =
      must(takeWhatPasses(Open, [](const Subset &Taken) -> Expected<Attempt> {
        CHECK(Taken.contains(1));
        return failsIf(true);
      }));
  CHECK(Found.Passing.empty());
}

} // namespace amp::test
