#include "amp/analysis/ThresholdGrid.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>

namespace amp {
namespace {

constexpr unsigned Levels = 6;

constexpr std::pair<double Thresholds::*, std::array<double, Levels>> Axes[] = {
    {&Thresholds::RoundOffShare, {0, 10, 25, 50, 75, 100}},
    {&Thresholds::ErrorRatio, {1, 5, 10, 20, 40, 80}},
    {&Thresholds::GapShare, {0, 10, 25, 50, 75, 100}},
    {&Thresholds::ExponentGap, {2, 4, 8, 12, 16, 20}},
    {&Thresholds::CancelledBits, {2, 4, 8, 12, 16, 24}},
    {&Thresholds::Largest, {1e6, 1e12, 1e18, 1e24, 1e30, 1e36}},
    {&Thresholds::Smallest, {1e-6, 1e-12, 1e-18, 1e-24, 1e-30, 1e-36}}};

/// Numbers sets of sites in the order in which they first come.
struct SiteSets {
  llvm::DenseMap<llvm::BitVector, uint32_t> Numbers;
  std::vector<llvm::BitVector> Sets;

  uint32_t numberOf(const llvm::BitVector &Sites) {
    auto [Known, IsNew] = Numbers.try_emplace(Sites, Sets.size());
    if (IsNew)
      Sets.push_back(Sites);
    return Known->second;
  }
};

/// The sites that have a fault, for each setting of the thresholds that decide
/// it. Those are adjacent digits, the last of which weighs `Stride`.
struct Factor : SiteSets {
  uint32_t Stride;
  std::vector<uint32_t> OfSetting;

  Factor(llvm::ArrayRef<const SiteProfile *> Sites, Fault Kind, uint32_t Stride,
         uint32_t Settings)
      : Stride(Stride) {
    for (uint32_t Setting = 0; Setting < Settings; ++Setting) {
      Thresholds Limits = thresholdsAt(Setting * Stride);
      llvm::BitVector Faulty(Sites.size());
      for (auto [Position, Site] : llvm::enumerate(Sites))
        Faulty[Position] = hasFault(*Site, Kind, Limits);
      OfSetting.push_back(numberOf(Faulty));
    }
  }
  uint32_t at(uint32_t Vector) const {
    return OfSetting[Vector / Stride % OfSetting.size()];
  }
};

} // namespace

Thresholds thresholdsAt(uint32_t Vector) {
  Thresholds Limits;
  for (const auto &[Threshold, Values] : llvm::reverse(Axes)) {
    Limits.*Threshold = Values[Vector % Levels];
    Vector /= Levels;
  }
  return Limits;
}

Binnings binningsOf(llvm::ArrayRef<const SiteProfile *> Sites) {
  constexpr uint32_t Pair = Levels * Levels;
  const Factor Cancelling(Sites, Fault::Cancellation, Pair, Levels);
  const Factor Promoting[] = {
      {Sites, Fault::RoundOff, Pair * Levels * Pair, Pair},
      {Sites, Fault::Absorption, Levels * Pair, Pair},
      {Sites, Fault::Range, 1, Pair}};

  Binnings Found;
  SiteSets Promoted;
  llvm::DenseMap<uint32_t, uint32_t> OfFactors;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> OfSets;
  for (uint32_t Vector = 0; Vector < GridSize; ++Vector) {
    uint32_t Key = Cancelling.at(Vector);
    for (const Factor &Each : Promoting)
      Key = Key * Pair + Each.at(Vector);
    auto [Known, IsNew] = OfFactors.try_emplace(Key);
    if (IsNew) {
      llvm::BitVector Faulty(Sites.size());
      for (const Factor &Each : Promoting)
        Faulty |= Each.Sets[Each.at(Vector)];
      Faulty.reset(Cancelling.Sets[Cancelling.at(Vector)]);
      auto [Binning, IsDistinct] =
          OfSets.try_emplace({Cancelling.at(Vector), Promoted.numberOf(Faulty)},
                             Found.Distinct.size());
      Known->second = Binning->second;
      if (IsDistinct) {
        std::vector<Bin> &Bins = Found.Distinct.emplace_back();
        for (auto [Position, Site] : llvm::enumerate(Sites))
          Bins.push_back(binOf(*Site,
                               Cancelling.Sets[Cancelling.at(Vector)][Position],
                               Faulty[Position]));
      }
    }
    Found.OfVector.push_back(Known->second);
  }
  return Found;
}

std::vector<std::vector<uint32_t>>
primeVectorsOf(llvm::ArrayRef<uint32_t> ClassOfVector, unsigned Classes) {
  std::vector<std::vector<uint32_t>> Primes(Classes);
  // A bit for each class that has a vector at or below this one.
  std::vector<uint64_t> Reached(GridSize);
  for (uint32_t Vector = 0; Vector < GridSize; ++Vector) {
    for (uint32_t Stride = 1; Stride < GridSize; Stride *= Levels)
      if (Vector / Stride % Levels)
        Reached[Vector] |= Reached[Vector - Stride];
    uint32_t Class = ClassOfVector[Vector];
    if (Class < Classes && !(Reached[Vector] >> Class & 1)) {
      Primes[Class].push_back(Vector);
      Reached[Vector] |= uint64_t(1) << Class;
    }
  }
  return Primes;
}

} // namespace amp
