#include "extract/TemplateLocals.h"

namespace amp {
namespace {

/// The template parameters whose locals must all follow them.
std::set<Id<Decl>> findBinding(const Program &P) {
  std::set<Id<Decl>> Binding;
  // `numeric_limits<T>::epsilon()` is meant for values of type T.
  for (const Expr &E : P.Exprs)
    if (E.IsLimit && E.Referenced)
      Binding.insert(E.Referenced);
  // Code that is not built may make other instances.
  for (Id<Decl> Each : P.Decls.ids())
    if (const Decl &D = P.Decls[Each]; D.Kind == DeclKind::TemplateParameter) {
      std::string Template = lastNameOf(D.Name.substr(0, D.Name.rfind('<')));
      if (llvm::any_of(P.Inactive, [&](const InactiveRegion &Region) {
            return Region.Names.contains(Template);
          }))
        Binding.insert(Each);
    }
  return Binding;
}

} // namespace

void freeTemplateLocals(Program &P, const std::map<Id<Decl>, Span> &Names) {
  // The instances of a local share its place. For an integer, a complex number
  // or the other format, `double` would mean something else than T does.
  std::map<Span, std::set<Id<Decl>>> ParametersAt;
  for (Id<Decl> Each : P.Decls.ids())
    if (const Decl &D = P.Decls[Each]; D.Kind == DeclKind::Local)
      ParametersAt[D.Where].insert(Names.contains(Each) ? D.Ties.front()
                                                        : Id<Decl>());

  std::set<Id<Decl>> Binding = findBinding(P);
  std::map<Span, Id<Spelling>> Spellings;
  for (const auto &[Local, Name] : Names) {
    Decl &D = P.Decls[Local];
    if (ParametersAt[D.Where].size() > 1 || Binding.contains(D.Ties.front()))
      continue;
    Decl &Parameter = P.Decls[D.Ties.front()];
    auto Argument = llvm::find_if(Parameter.Spellings, [&](Id<Spelling> Each) {
      return !P.Spellings[Each].Where;
    });
    Id<Spelling> Source = Argument != Parameter.Spellings.end()
                              ? *Argument
                              : Parameter.Spellings.emplace_back(
                                    P.Spellings.add({.Real = D.Ty.Real}));
    Id<Spelling> &Own = Spellings[Name];
    if (!Own)
      Own = P.Spellings.add({SpellingKind::TypeName, Name, D.Ty.Real, Source});
    D.Spellings = {Own};
    D.Ties.clear();
    D.IsDeduced = false;
  }
}

} // namespace amp
