#include "amp/profile/Profile.h"

#include <llvm/ADT/STLExtras.h>

namespace amp {
namespace {

auto keyOf(const SiteProfile &Site) { return std::pair(Site.Id, Site.Native); }

/// Adds samples that each stand for `Weight` times as many instances.
void add(Histogram &Into, const Histogram &More, double Weight) {
  Into.resize(std::max(Into.size(), More.size()));
  for (auto [Sum, Count] : llvm::zip(Into, More))
    Sum += static_cast<uint64_t>(Count * Weight + 0.5);
}

double sampleRate(const SiteProfile &Site) {
  return Site.Count ? static_cast<double>(Site.Sampled) / Site.Count : 0;
}

void merge(SiteProfile &Into, SiteProfile More) {
  // The sparser sample is scaled up, or short runs would outvote long ones.
  if (sampleRate(More) > sampleRate(Into))
    std::swap(Into, More);
  double Weight = More.Sampled ? sampleRate(Into) / sampleRate(More) : 1;
  add(Into.RoundOff, More.RoundOff, Weight);
  add(Into.ExponentGap, More.ExponentGap, Weight);
  add(Into.Cancelled, More.Cancelled, Weight);
  Into.Sampled += static_cast<uint64_t>(More.Sampled * Weight + 0.5);

  // Small integers leave open whether a site holds large ones.
  auto MayHoldLarge = [](const SiteProfile &Site) {
    return Site.HoldsLargeIntegers || !Site.HasFractions;
  };
  Into.HoldsLargeIntegers =
      (Into.HoldsLargeIntegers || More.HoldsLargeIntegers) &&
      MayHoldLarge(Into) && MayHoldLarge(More);
  Into.HasFractions |= More.HasFractions;

  Into.Count += More.Count;
  Into.Inexact += More.Inexact;
  Into.NaNs += More.NaNs;
  Into.Infinities += More.Infinities;
  Into.Subnormals += More.Subnormals;
  Into.Flips += More.Flips;
  if (Into.MinMagnitude == 0 ||
      (More.MinMagnitude != 0 && More.MinMagnitude < Into.MinMagnitude))
    Into.MinMagnitude = More.MinMagnitude;
  Into.MaxMagnitude = std::max(Into.MaxMagnitude, More.MaxMagnitude);
  if (More.MaxCancelledBits > Into.MaxCancelledBits) {
    Into.MaxCancelledBits = More.MaxCancelledBits;
    Into.MostCancelled = std::move(More.MostCancelled);
  }
  if (More.MaxError > Into.MaxError || !Into.Worst)
    Into.Worst = std::move(More.Worst);
  Into.MaxError = std::max(Into.MaxError, More.MaxError);
  llvm::append_range(Into.Producers, More.Producers);
}

} // namespace

const SiteProfile *Profile::find(SiteId Id, Format Native) const {
  auto Key = std::pair(Id, Native);
  auto Found = llvm::partition_point(
      Sites, [&](const SiteProfile &Site) { return keyOf(Site) < Key; });
  return Found != Sites.end() && keyOf(*Found) == Key ? &*Found : nullptr;
}

void mergeSites(Profile &Into, std::vector<SiteProfile> Sites) {
  std::map<std::pair<SiteId, Format>, SiteProfile> Merged;
  for (std::vector<SiteProfile> *Part : {&Into.Sites, &Sites})
    for (SiteProfile &Site : *Part) {
      auto [Known, IsNew] = Merged.try_emplace(keyOf(Site));
      if (IsNew)
        Known->second = std::move(Site);
      else
        merge(Known->second, std::move(Site));
    }
  Into.Sites.clear();
  for (SiteProfile &Site : llvm::make_second_range(Merged)) {
    llvm::sort(Site.Producers);
    Site.Producers.erase(llvm::unique(Site.Producers), Site.Producers.end());
    Into.Sites.push_back(std::move(Site));
  }
}

} // namespace amp
