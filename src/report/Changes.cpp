#include "amp/report/Changes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace amp {
namespace {

/// What changed in one function, or in what no function owns.
struct Tally {
  Span Where;
  std::map<Format, std::vector<std::string>> Stored;
  /// By place, since a header's code is in the model once for each unit.
  std::map<Format, std::set<SiteId>> Computed;
  std::map<SiteId, Span> NeverRan;
  std::vector<std::string> Copies;
  uint64_t Executed = 0;
  bool ChangesInterface = false;
};

/// Whether a header offers it to code that links against its compiled form.
bool isInterface(const Program &P, const Function &F) {
  return F.IsExternal && !F.Definitions.empty() && F.Definitions[0].Extent &&
         P.Files[F.Definitions[0].Extent.File].IsUnit &&
         llvm::any_of(
             llvm::concat<const Id<Decl>>(F.Parameters,
                                          llvm::ArrayRef(F.Result)),
             [&](Id<Decl> Part) {
               return llvm::any_of(
                   P.Decls[Part].Spellings, [&](Id<Spelling> Each) {
                     return !P.Files[P.Spellings[Each].Where.File].IsUnit;
                   });
             });
}

std::map<std::string, Tally> tally(const Program &Before, const Program &After,
                                   const Profile &Seen) {
  std::map<std::string, Tally> ByOwner;
  auto Of = [&](Id<Function> Owner) -> Tally & {
    const Function &F = Before.Functions[Owner];
    Tally &Found = ByOwner[F.Name];
    Found.Where = Before.Decls[F.Result].Where;
    return Found;
  };
  for (Id<Decl> Declared : Before.Decls.ids()) {
    const Decl &D = After.Decls[Declared];
    if (D.Ty.Real == Before.Decls[Declared].Ty.Real || !D.Where ||
        !D.Ty.holdsReals() || D.Kind == DeclKind::TemplateParameter)
      continue;
    // A field counts with its struct.
    auto [Scope, Own] = llvm::StringRef(D.Name).rsplit("::");
    Tally &Found = D.Owner ? Of(D.Owner) : ByOwner[Scope.str()];
    if (!Found.Where)
      Found.Where = D.Where;
    std::string Name = D.Kind == DeclKind::Result ? "the result"
                       : Own.empty()              ? D.Name
                                                  : Own.str();
    if (!Name.empty() && !llvm::is_contained(Found.Stored[D.Ty.Real], Name))
      Found.Stored[D.Ty.Real].push_back(Name);
    if (!D.Owner)
      Found.Executed = UINT64_MAX;
    bool InSignature =
        D.Kind == DeclKind::Parameter || D.Kind == DeclKind::Result;
    Found.ChangesInterface |=
        (D.IsExternal && D.Spellings.size() > 1) ||
        (InSignature && isInterface(Before, Before.Functions[D.Owner]));
  }
  for (Id<Expr> Node : Before.Exprs.ids()) {
    const Expr &E = Before.Exprs[Node];
    Format Now = After.Exprs[Node].Computed;
    bool IsProfiled = E.Kind != ExprKind::Call ||
                      Before.Functions[E.Callee].Definitions.empty();
    if (Now == E.Computed || Now == Format::None || !E.Owner || E.Constant ||
        !IsProfiled)
      continue;
    Tally &Found = Of(E.Owner);
    Found.Computed[Now].insert(E.Site);
    if (const SiteProfile *Site = Seen.find(E.Site, E.Computed))
      Found.Executed = llvm::SaturatingAdd(Found.Executed, Site->Count);
    else
      Found.NeverRan.try_emplace(E.Site, E.At);
  }
  for (const Function &F : After.Functions)
    if (F.IsPrinted)
      Of(F.CopyOf).Copies.push_back(F.Name);
  return ByOwner;
}

/// Instances of one text give the same note.
void addNotes(std::vector<Remark> &Remarks, const Program &After,
              bool ToReview) {
  std::set<std::pair<Location, std::string>> Said;
  for (const auto &[Where, Subject, Text, NeedsReview] : After.Notes)
    if (NeedsReview == ToReview &&
        Said.emplace(After.locate(Where), Text).second)
      Remarks.push_back({After.locate(Where), Subject, Text});
}

std::string someOf(llvm::ArrayRef<std::string> Names) {
  constexpr size_t Most = 6;
  std::string List = llvm::join(Names.take_front(Most), ", ");
  return Names.size() > Most
             ? fmt::format("{} and {} more", List, Names.size() - Most)
             : List;
}

} // namespace

std::string countOf(size_t Count, std::string_view Noun) {
  return fmt::format("{} {}{}", Count, Noun, Count == 1 ? "" : "s");
}

std::vector<Remark> describeChanges(const Program &Before, const Program &After,
                                    const Profile &Seen) {
  std::multimap<uint64_t, Remark, std::greater<>> Ranked;
  for (const auto &[Owner, Found] : tally(Before, After, Seen)) {
    std::vector<std::string> Parts;
    for (const auto &[Real, Names] : Found.Stored)
      if (!Names.empty())
        Parts.push_back(
            fmt::format("{} in {}", someOf(Names), keywordOf(Real)));
    for (const auto &[Real, Sites] : Found.Computed)
      Parts.push_back(fmt::format(
          "{} in {}", countOf(Sites.size(), "operation"), keywordOf(Real)));
    if (!Found.Copies.empty())
      Parts.push_back("copied as " + someOf(Found.Copies));
    if (!Parts.empty())
      Ranked.emplace(Found.Executed,
                     Remark{Before.locate(Found.Where), '`' + Owner + '`',
                            llvm::join(Parts, "; ")});
  }
  std::vector<Remark> Remarks;
  addNotes(Remarks, After, /*ToReview=*/false);
  llvm::append_range(Remarks, llvm::make_second_range(Ranked));
  return Remarks;
}

std::vector<Remark> findUnverified(const Program &Before, const Program &After,
                                   const Profile &Seen) {
  std::vector<Remark> NeverRan, Interfaces;
  addNotes(NeverRan, After, /*ToReview=*/true);
  for (const auto &[Owner, Found] : tally(Before, After, Seen)) {
    if (!Found.NeverRan.empty())
      NeverRan.push_back(
          {Before.locate(
               *llvm::min_element(llvm::make_second_range(Found.NeverRan))),
           '`' + Owner + '`',
           countOf(Found.NeverRan.size(), "changed operation") + " never ran"});
    if (Found.ChangesInterface)
      Interfaces.push_back({Before.locate(Found.Where), '`' + Owner + '`',
                            "its external type changes; rebuild its users"});
  }
  llvm::append_range(NeverRan, Interfaces);
  return NeverRan;
}

} // namespace amp
