#include "amp/analysis/ThresholdGrid.h"
#include "Fixture.h"

#include <random>
#include <set>

namespace amp::test {

TEST_CASE("the grid bins each site as its vector's thresholds do") {
  std::mt19937 Random(3);
  std::vector<SiteProfile> Sites(40);
  std::vector<const SiteProfile *> Listed;
  for (SiteProfile &Site : Sites) {
    Site.Count = Site.Sampled = 100;
    Site.Inexact = Random() % 4;
    Site.MaxCancelledBits = Random() % 26;
    Site.MaxMagnitude = std::ldexp(1, Random() % 50);
    Site.MinMagnitude = std::ldexp(1, -int(Random() % 50));
    Site.RoundOff.resize(8);
    Site.RoundOff[Random() % 8] = Random() % 100;
    Site.ExponentGap.resize(24);
    Site.ExponentGap[Random() % 24] = Random() % 100;
    Listed.push_back(&Site);
  }
  Binnings Found = binningsOf(Listed);
  REQUIRE(Found.OfVector.size() == 279936);
  CHECK(std::set(Found.Distinct.begin(), Found.Distinct.end()).size() ==
        Found.Distinct.size());
  for (int Round = 0; Round < 500; ++Round) {
    uint32_t Vector = Random() % GridSize;
    std::vector<Bin> Bins;
    for (const SiteProfile &Site : Sites)
      Bins.push_back(binOf(Site, thresholdsAt(Vector)));
    REQUIRE(Found.Distinct[Found.OfVector[Vector]] == Bins);
  }
}

TEST_CASE("a prime vector has no other of its class below it") {
  auto IsAtOrBelow = [](uint32_t A, uint32_t B) {
    for (; A; A /= 6, B /= 6)
      if (A % 6 > B % 6)
        return false;
    return true;
  };
  std::mt19937 Random(4);
  std::vector<uint32_t> ClassOf(GridSize, UINT32_MAX);
  for (int Round = 0; Round < 600; ++Round)
    ClassOf[Random() % GridSize] = Random() % 3;
  auto Primes = primeVectorsOf(ClassOf, 3);
  for (uint32_t Class = 0; Class < 3; ++Class) {
    std::vector<uint32_t> Members, Least;
    for (uint32_t Vector = 0; Vector < GridSize; ++Vector)
      if (ClassOf[Vector] == Class) {
        if (llvm::none_of(Members, [&](uint32_t Other) {
              return IsAtOrBelow(Other, Vector);
            }))
          Least.push_back(Vector);
        Members.push_back(Vector);
      }
    CHECK(Primes[Class] == Least);
  }
}

TEST_CASE("a vector of the grid can be given back as it is printed") {
  for (uint32_t Vector = 0; Vector < GridSize; Vector += 9973)
    CHECK(must(parseThresholds(toString(thresholdsAt(Vector)))) ==
          thresholdsAt(Vector));
}

} // namespace amp::test
