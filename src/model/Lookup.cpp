#include "amp/model/Lookup.h"

#include <llvm/ADT/StringMap.h>

namespace amp {
namespace {

template <typename T> struct ByLastName {
  void add(std::string_view Name, Id<T> Named) {
    All[lastNameOf(Name)].push_back(Named);
  }
  std::set<Id<T>> among(const std::set<std::string> &Names) const {
    std::set<Id<T>> Found;
    for (const std::string &Name : Names)
      if (auto Known = All.find(Name); Known != All.end())
        Found.insert(Known->second.begin(), Known->second.end());
    return Found;
  }

  llvm::StringMap<llvm::SmallVector<Id<T>, 1>> All;
};

} // namespace

Table<Function, std::vector<Id<Decl>>> declsByOwner(const Program &P) {
  Table<Function, std::vector<Id<Decl>>> Owned(P.Functions);
  for (Id<Decl> Each : P.Decls.ids())
    if (Id<Function> Owner = P.Decls[Each].Owner)
      Owned[Owner].push_back(Each);
  return Owned;
}

std::vector<Meanings> meaningsOfInactiveCode(const Program &P) {
  if (P.Inactive.empty())
    return {};
  ByLastName<Decl> Decls;
  ByLastName<Function> Functions;
  ByLastName<Record> Records;
  for (Id<Decl> Each : P.Decls.ids())
    if (const Decl &D = P.Decls[Each]; !D.Owner)
      Decls.add(D.Name, Each);
  for (Id<Function> Each : P.Functions.ids())
    Functions.add(P.Functions[Each].Name, Each);
  for (Id<Record> Each : P.Records.ids())
    Records.add(P.Records[Each].Name, Each);

  std::vector<Meanings> Found;
  std::multimap<Span, size_t> ByPlace;
  for (const InactiveRegion &Region : P.Inactive) {
    ByPlace.emplace(Region.Where, Found.size());
    Found.push_back({Decls.among(Region.Names), Functions.among(Region.Names),
                     Records.among(Region.Names)});
  }
  auto Owned = declsByOwner(P);
  for (Id<Function> Each : P.Functions.ids())
    for (const Definition &Body : P.Functions[Each].Definitions)
      for (size_t Region : within(ByPlace, Body.Extent)) {
        Found[Region].Around.insert(Each);
        for (Id<Decl> Own : Owned[Each])
          if (P.Inactive[Region].Names.contains(P.Decls[Own].Name))
            Found[Region].Decls.insert(Own);
      }
  return Found;
}

} // namespace amp
