// Finds things by name or by place, without a pass over all of them.
#pragma once

#include "amp/model/Program.h"

#include <llvm/ADT/StringMap.h>

namespace amp {

/// Text outside the model knows only the last part of a name.
template <typename T> class ByLastName {
public:
  explicit ByLastName(const Table<T> &All) {
    for (Id<T> Each : All.ids())
      Named[lastNameOf(All[Each].Name)].push_back(Each);
  }

  template <typename Range> std::set<Id<T>> among(const Range &Names) const {
    std::set<Id<T>> Found;
    for (llvm::StringRef Name : Names)
      if (auto Known = Named.find(Name); Known != Named.end())
        Found.insert(Known->second.begin(), Known->second.end());
    return Found;
  }

private:
  llvm::StringMap<llvm::SmallVector<Id<T>, 1>> Named;
};

/// The values whose places start in the span, or are empty at its end.
template <typename T>
auto within(const std::multimap<Span, T> &ByPlace, const Span &Where) {
  return llvm::make_second_range(llvm::make_range(
      ByPlace.lower_bound({Where.File, Where.Begin}),
      ByPlace.upper_bound({Where.File, Where.End, Where.End, UINT32_MAX})));
}

} // namespace amp
