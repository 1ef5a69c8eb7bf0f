#include "amp/profile/Profile.h"

#include <llvm/ADT/STLExtras.h>

namespace amp {
namespace {

auto keyOf(const SiteProfile &Site) { return std::pair(Site.Id, Site.Native); }

void add(Histogram &Into, const Histogram &More) {
  Into.resize(std::max(Into.size(), More.size()));
  for (auto [Sum, Count] : llvm::zip(Into, More))
    Sum += Count;
}

void merge(SiteProfile &Into, SiteProfile More) {
  add(Into.RoundOff, More.RoundOff);
  add(Into.ExponentGap, More.ExponentGap);
  add(Into.Cancelled, More.Cancelled);
  Into.Sampled += More.Sampled;

  Into.HasFractions |= More.HasFractions;
  Into.HoldsLargeIntegers =
      (Into.HoldsLargeIntegers || More.HoldsLargeIntegers) &&
      !Into.HasFractions;
  Into.Count += More.Count;
  Into.Inexact += More.Inexact;
  Into.NaNs += More.NaNs;
  Into.Infinities += More.Infinities;
  Into.Subnormals += More.Subnormals;
  Into.Underflows += More.Underflows;
  Into.Flips += More.Flips;
  if (Into.MinMagnitude == 0 ||
      (More.MinMagnitude != 0 && More.MinMagnitude < Into.MinMagnitude))
    Into.MinMagnitude = More.MinMagnitude;
  Into.MaxMagnitude = std::max(Into.MaxMagnitude, More.MaxMagnitude);
  if (Into.LeastArguments.empty()) {
    Into.LeastArguments = More.LeastArguments;
    Into.GreatestArguments = More.GreatestArguments;
  }
  for (auto [Own, Other] : llvm::zip(Into.LeastArguments, More.LeastArguments))
    Own = std::min(Own, Other);
  for (auto [Own, Other] :
       llvm::zip(Into.GreatestArguments, More.GreatestArguments))
    Own = std::max(Own, Other);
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
