// Code that `#if` hides is never parsed, yet must compile and work in its own
// configuration. Numbers convert, so only memory that it can point at matters.
// That may change only through a typedef or macro that the hidden code sees.
#include "Constraints.h"

#include <llvm/ADT/StringSet.h>

using llvm::StringRef;

namespace amp {
namespace {

std::string lastNameOf(StringRef Qualified) {
  return Qualified.substr(Qualified.rfind(':') + 1).str();
}

bool isNamedIn(const Program &P, const Decl &D, const InactiveRegion &Region) {
  bool IsNumber = D.Ty.isReal();
  if (D.Kind == DeclKind::Parameter || D.Kind == DeclKind::Result) {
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

/// Whether it may name formats of its own, or hand memory to unknown code.
bool isForeign(const InactiveRegion &Region, Format Real,
               const llvm::StringSet<> &Known) {
  return Region.Names.contains(keywordOf(Real)) ||
         llvm::any_of(Region.Called, [&](const std::string &Callee) {
           return !Known.contains(Callee);
         });
}

} // namespace

void constrainInactiveCode(Constraints &Graph) {
  const Program &P = Graph.P;
  llvm::StringSet<> Known = {"if", "for", "while", "switch", "return"};
  for (const Function &F : P.Functions)
    if (P.Decls[F.Result].Where)
      Known.insert(lastNameOf(F.Name));

  for (const InactiveRegion &Region : P.Inactive)
    for (Id<Decl> Declared : P.Decls.ids()) {
      const Decl &D = P.Decls[Declared];
      if (!D.Ty.holdsReals() || !isNamedIn(P, D, Region))
        continue;
      for (Id<Spelling> Spelled : D.Spellings) {
        for (; P.Spellings[Spelled].Kind == SpellingKind::Declarator;
             Spelled = P.Spellings[Spelled].Source)
          Graph.link(Declared, P.Spellings[Spelled].Source);
        const Spelling &Name = P.Spellings[Spelled];
        if (Name.Source &&
            (Region.Names.contains(lastNameOf(P.textOf(Name.Where))) ||
             !isForeign(Region, Name.Real, Known)))
          Graph.link(Declared, Name.Source);
        else
          Graph.pin(Declared,
                    {"code that `#if` leaves out of this build uses it",
                     Region.Where});
      }
    }
}

} // namespace amp
