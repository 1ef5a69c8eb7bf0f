// How large each value is expected to get.
#pragma once

#include "Code.h"
#include "amp/analysis/Ranges.h"

namespace amp::fixed {

class Magnitudes {
public:
  Magnitudes(const Code &In, const Evidence &Known);

  /// Without `Significant`. Only timed code has a `Count`.
  Fact factOf(Id<Expr> Node) const;
  /// The runs gave it only finite values of a size that we can hold.
  bool isTame(Id<Expr> Node) const;

  /// What its format has to hold, or why there is no such format.
  Expected<double> limitOf(Id<Group> Each, double Headroom) const;
  /// 0 if there is no bound.
  int64_t tripsOf(const LoopShape &Loop) const;

private:
  const SiteProfile *siteOf(Id<Expr> Node) const;
  double seenOf(Id<Expr> Node) const;
  double seenOf(Id<Group> Each) const;
  double growthOf(Id<Expr> Node) const;
  void readAnnotations();

  const Code &In;
  const Program &P;
  const Evidence &Known;
  /// As this build has it: guards check what another build could change.
  const Program AsBuilt;
  const Ranges Proved;
  std::multimap<Location, const SiteProfile *> Conversions;
  std::map<Id<Group>, double> Annotated;
  /// By how much annotations say that groups can outgrow the profile.
  std::map<Id<Group>, double> Growths;
};

} // namespace amp::fixed
