// Code that `#if` hides is never parsed, yet must compile and work in its own
// configuration. Numbers convert, so only memory that it can point at matters.
// That may change only through a typedef or macro that the hidden code sees.
#include "Constraints.h"
#include "amp/model/Lookup.h"

#include <fmt/format.h>
#include <llvm/ADT/StringSet.h>

using llvm::StringRef;

namespace amp {
namespace {

/// What a unit's own source declares is hidden from other files, unless it is
/// external.
bool isVisible(const Program &P, const Decl &D, const InactiveRegion &Region) {
  bool InSignature =
      D.Kind == DeclKind::Parameter || D.Kind == DeclKind::Result;
  return D.Where &&
         (D.Where.File == Region.Where.File || !P.Files[D.Where.File].IsUnit ||
          D.IsExternal || (InSignature && P.Functions[D.Owner].IsExternal));
}

Pin pinBy(const Program &P, const InactiveRegion &Region) {
  if (Region.Conditions.empty())
    return {
        fmt::format("a file that this build leaves out uses it (if you never "
                    "build it: --unused '{}')",
                    P.Files[Region.Where.File].Name),
        Region.Where};
  return {
      fmt::format("code that `#if` leaves out of this build uses it (if you "
                  "never build it: --unused {})",
                  Region.Conditions.front()),
      Region.Where};
}

bool isNamedIn(const Program &P, const Decl &D, const InactiveRegion &Region) {
  bool IsNumber = D.Ty.isReal();
  if ((D.Kind == DeclKind::Parameter || D.Kind == DeclKind::Result) &&
      !P.Functions[D.Owner].CopyOf) {
    std::string Callee = lastNameOf(P.Functions[D.Owner].Name);
    bool IsCopied = IsNumber && (D.Kind == DeclKind::Result || !D.IsReference);
    if ((IsCopied ? Region.Addressed : Region.Names).contains(Callee))
      return true;
  }
  if (!(IsNumber ? Region.Addressed : Region.Names)
           .contains(lastNameOf(D.Name)))
    return false;
  return !D.Owner || llvm::any_of(P.Functions[D.Owner].Definitions,
                                  [&](const Definition &Body) {
                                    return Body.Extent.contains(Region.Where);
                                  });
}

/// Whether the region would follow a change of the declaration's typedef or
/// macro: it uses that too, or has no format of its own and hands the memory
/// only to the project.
bool followsAlias(const Program &P, const Decl &D, const InactiveRegion &Region,
                  const llvm::StringSet<> &Known) {
  auto GoesOutside = [&](StringRef Name) {
    auto Calls = Region.PassedTo.find(lastNameOf(Name));
    return Calls != Region.PassedTo.end() &&
           llvm::any_of(Calls->second, [&](const std::string &Callee) {
             return !Known.contains(Callee);
           });
  };
  bool IsForeign =
      Region.Names.contains(keywordOf(D.Ty.Real)) ||
      GoesOutside(D.Kind == DeclKind::Result ? P.Functions[D.Owner].Name
                                             : D.Name);
  return llvm::all_of(D.Spellings, [&](Id<Spelling> Spelled) {
    const Spelling &Head = P.headOf(Spelled);
    return Head.Source && (!IsForeign || Region.Names.contains(
                                             lastNameOf(P.textOf(Head.Where))));
  });
}

} // namespace

void constrainInactiveCode(Constraints &Graph) {
  const Program &P = Graph.P;
  llvm::StringSet<> Known = {"", "if", "for", "while", "switch", "return"};
  for (const Function &F : P.Functions)
    if (P.Decls[F.Result].Where || F.Does == Role::AnyFormat ||
        F.Does == Role::Math || F.Does == Role::Release)
      Known.insert(lastNameOf(F.Name));

  std::vector<Meanings> AllMeant = meaningsOfInactiveCode(P);
  for (size_t Position = 0; Position < AllMeant.size(); ++Position) {
    const InactiveRegion &Region = P.Inactive[Position];
    std::set<Id<Decl>> &Alike = AllMeant[Position].Decls;
    for (Id<Function> Each : AllMeant[Position].Functions) {
      const Function &F = P.Functions[Each];
      Alike.insert(F.Result);
      Alike.insert(F.Parameters.begin(), F.Parameters.end());
    }
    std::vector<Id<Decl>> Named;
    llvm::copy_if(Alike, std::back_inserter(Named), [&](Id<Decl> Each) {
      return P.Decls[Each].Ty.holdsReals() &&
             isVisible(P, P.Decls[Each], Region) &&
             isNamedIn(P, P.Decls[Each], Region);
    });
    auto Follows = [&](Id<Decl> Each) {
      return followsAlias(P, P.Decls[Each], Region, Known);
    };
    // A pointer that stays as it is may be aimed at any of the others.
    bool HasFixedPointer = llvm::any_of(Named, [&](Id<Decl> Each) {
      return P.Decls[Each].Ty.Kind == TypeKind::Pointer && !Follows(Each);
    });
    for (Id<Decl> Each : Named) {
      if (HasFixedPointer || !Follows(Each)) {
        Graph.pin(Each, pinBy(P, Region));
        continue;
      }
      for (Id<Spelling> Spelled : P.Decls[Each].Spellings)
        for (Id<Spelling> Alias = P.headOf(Spelled).Source; Spelled != Alias;)
          Graph.link(Each, Spelled = P.Spellings[Spelled].Source);
    }
  }
}

} // namespace amp
