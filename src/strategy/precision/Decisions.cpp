#include "Decisions.h"

namespace amp::precision {
namespace {

constexpr std::string_view Promote = "promote";
constexpr std::string_view KeepInFloat = "keep-in-float";

std::string subjectOf(const Program &P, Id<Decl> Declared) {
  const Decl &D = P.Decls[Declared];
  Span Where = D.Where || D.Spellings.empty()
                   ? D.Where
                   : P.Spellings[D.Spellings.front()].Where;
  return P.locate(Where).str() + ' ' +
         (D.Kind == DeclKind::Result ? "return" : D.Name);
}

} // namespace

Choice storeAs(const Program &P, Id<Decl> Declared, Format Real) {
  return {std::string(Name), keywordOf(Real), subjectOf(P, Declared)};
}

Choice promote(SiteId Site) {
  return {std::string(Name), std::string(Promote),
          fmt::format("{:016x}", Site)};
}

Choice keepInFloat(const Function &Within) {
  return {std::string(Name), std::string(KeepInFloat), Within.Name};
}

Subjects subjectsOf(const Program &P, const Groups &Tied) {
  // A template's instances, a header's statics and a helper's copies share one.
  Subjects Named;
  for (Id<Decl> Declared : P.Decls.ids())
    if (Tied.OfDecl[Declared])
      Named[subjectOf(P, Declared)].insert(Tied.OfDecl[Declared]);
  return Named;
}

Expected<Decisions> decide(const Program &P, const Groups &Tied,
                           const Choices &Chosen) {
  Subjects Named = subjectsOf(P, Tied);
  Decisions Made{Table<Group, Format>(Tied.All)};
  std::set<std::string> KeptInFloat;
  for (const Choice &Each : Chosen) {
    SiteId Site = 0;
    if (Each.Action == Promote &&
        !llvm::StringRef(Each.Subject).getAsInteger(16, Site)) {
      Made.Promoted.insert(Site);
    } else if (Each.Action == KeepInFloat) {
      KeptInFloat.insert(Each.Subject);
      // A plan may also know a lambda by its call operator.
      if (llvm::StringRef Scope = Each.Subject;
          Scope.consume_back("operator()"))
        KeptInFloat.insert(Scope.str() + "lambda");
    } else if (Each.Action == "float" || Each.Action == "double") {
      Format Real = Each.Action == "float" ? Format::Float : Format::Double;
      const std::set<Id<Group>> &Meant = Named[Each.Subject];
      if (Meant.empty())
        return fail("the plan names `{}`, which this build does not declare",
                    Each.Subject);
      auto IsPinned = [&](Id<Group> One) {
        return Tied.All[One].Pinned || Tied.All[One].Real == Format::Wider;
      };
      if (const auto &Why = Tied.All[*Meant.begin()].Pinned;
          Why && llvm::all_of(Meant, IsPinned))
        return fail("the plan changes `{}`, which must keep its type: {}",
                    Each.Subject, Why->Reason);
      for (Id<Group> One : Meant)
        if (!IsPinned(One) && Tied.All[One].Real != Real)
          Made.Retyped[One] = Real;
    } else {
      return fail("the plan's choice `{} {}` is not one of `precision`",
                  Each.Action, Each.Subject);
    }
  }
  for (Id<Function> Within : P.Functions.ids())
    if (KeptInFloat.contains(P.Functions[Within].Name))
      Made.KeptInFloat.insert(Within);
  return Made;
}

} // namespace amp::precision
