#include "amp/strategy/scope/Scope.h"
#include "amp/emit/Shipped.h"
#include "amp/model/Uses.h"

#include <llvm/Support/GlobPattern.h>

using llvm::GlobPattern;
using llvm::StringRef;

namespace amp::scope {
namespace {

/// Code that is to keep its text and its meaning holds all that it touches to
/// its type, and so the typedefs and macros that it names.
void keepCode(Program &P, const Span &Where, const std::string &Reason) {
  for (Id<Decl> Declared : P.Decls.ids())
    if (Where.contains(P.Decls[Declared].Where))
      P.Decls[Declared].Pin = Reason;
  for (Id<Spelling> Spelled : P.Spellings.ids())
    if (Where.contains(P.Spellings[Spelled].Where))
      for (; Spelled; Spelled = P.Spellings[Spelled].Source)
        P.Spellings[Spelled].Pin = Reason;
  for (const Expr &E : P.Exprs)
    if (Where.contains(E.At)) {
      P.Frozen.insert({E.Token, E.Whole});
      if (Id<Decl> Touched = declBehind(P, E))
        P.Decls[Touched].Pin = Reason;
    }
}

void keepLine(Program &P, const Span &Line) {
  const char *Reason = "`amp: keep` marks it, or code that uses it";
  bool Declares = false;
  for (const Function &F : P.Functions)
    for (const Definition &Body : F.Definitions)
      if (Line.contains(P.Decls[F.Result].Where) ||
          Line.contains(
              {Body.Extent.File, Body.Extent.Begin, Body.Extent.Begin}))
        return keepCode(P, Body.Extent, Reason);
  for (Id<Decl> Declared : P.Decls.ids())
    if (Decl &D = P.Decls[Declared];
        D.Ty.holdsReals() &&
        (Line.contains(D.Where) ||
         llvm::any_of(D.Spellings, [&](Id<Spelling> Spelled) {
           return Line.contains(P.Spellings[Spelled].Where);
         }))) {
      D.Pin = Reason;
      Declares = true;
    }
  if (!Declares)
    keepCode(P, Line, Reason);
}

bool matchesName(const GlobPattern &Glob, StringRef Name) {
  return Glob.match(Name) || Glob.match(lastNameOf(Name));
}

bool matchesFile(const Program &P, const GlobPattern &Glob, const Span &Where) {
  return Where && Glob.match(P.Files[Where.File].Name);
}

bool matchesDecl(const Program &P, const GlobPattern &Glob, const Decl &D) {
  return D.Where && !D.Name.empty() &&
         (matchesName(Glob, D.Name) ||
          (D.Owner && Glob.match(P.Functions[D.Owner].Name + "::" + D.Name)));
}

bool keep(Program &P, const GlobPattern &Glob, const std::string &Reason) {
  std::vector<Span> Kept;
  for (Id<SourceFile> File : P.Files.ids())
    if (Span Whole{File, 0, UINT32_MAX}; matchesFile(P, Glob, Whole))
      Kept.push_back(Whole);
  for (const Function &F : P.Functions)
    if (matchesName(Glob, F.Name))
      for (const Definition &Body : F.Definitions)
        Kept.push_back(Body.Extent);
  for (const Span &Where : Kept)
    keepCode(P, Where, Reason);
  bool Matches = !Kept.empty();
  for (Id<Decl> Declared : P.Decls.ids())
    if (matchesDecl(P, Glob, P.Decls[Declared])) {
      P.Decls[Declared].Pin = Reason;
      Matches = true;
    }
  return Matches;
}

bool admit(Program &P, const GlobPattern &Glob) {
  bool Matches = false;
  for (Id<Function> Each : P.Functions.ids())
    if (Function &F = P.Functions[Each];
        !F.Definitions.empty() &&
        (matchesName(Glob, F.Name) ||
         matchesFile(P, Glob, F.Definitions.front().Extent)))
      Matches = F.IsInScope = true;
  for (Id<Decl> Declared : P.Decls.ids())
    if (Decl &D = P.Decls[Declared];
        matchesDecl(P, Glob, D) || matchesFile(P, Glob, D.Where))
      Matches = D.IsInScope = true;
  // What an admitted function works on comes with it.
  for (const Expr &E : P.Exprs)
    if (Id<Decl> Touched = declBehind(P, E);
        Touched && E.Owner && P.Functions[E.Owner].IsInScope)
      P.Decls[Touched].IsInScope = true;
  return Matches;
}

} // namespace

Choices choicesFor(llvm::ArrayRef<std::string> Kept,
                   llvm::ArrayRef<std::string> Only,
                   llvm::ArrayRef<std::string> Unused) {
  Choices Chosen;
  for (auto [Action, Globs] : {std::pair("keep", Kept), std::pair("only", Only),
                               std::pair("unused", Unused)})
    for (const std::string &Glob : Globs)
      Chosen.insert({std::string(Name), Action, Glob});
  return Chosen;
}

Expected<Program> apply(const Program &Before, const Choices &Chosen) {
  Program P = Before;
  bool IsRestricted = llvm::any_of(
      Chosen, [](const Choice &Each) { return Each.Action == "only"; });
  for (const auto &[Strategy, Action, Subject] : Chosen) {
    Expected<GlobPattern> Glob = GlobPattern::create(Subject);
    if (!Glob)
      return fail("--{} '{}': {}", Action, Subject, toString(Glob.takeError()));
    bool Matches = true;
    if (Action == "keep") {
      Matches = keep(P, *Glob, fmt::format("--keep '{}' holds it", Subject));
    } else if (Action == "only") {
      if (std::exchange(IsRestricted, false)) {
        for (Id<Decl> Each : P.Decls.ids())
          P.Decls[Each].IsInScope = false;
        for (Id<Function> Each : P.Functions.ids())
          P.Functions[Each].IsInScope = false;
      }

      Matches = admit(P, *Glob);
    } else if (Action == "unused") {
      std::erase_if(P.Inactive, [&](const InactiveRegion &Region) {
        return matchesFile(P, *Glob, Region.Where) ||
               llvm::any_of(Region.Conditions, [&](StringRef Macro) {
                 return Glob->match(Macro);
               });
      });
    } else {
      return fail("the plan's choice `{} {}` is not one of `scope`", Action,
                  Subject);
    }
    if (!Matches)
      return fail("--{} '{}' matches no file, function or variable of this "
                  "build",
                  Action, Subject);
  }
  return P;
}

void keepMarkedCode(Program &P) {
  for (Id<SourceFile> File : P.Files.ids()) {
    StringRef Text = P.Files[File].Text;
    if (isGenerated(Text))
      keepCode(P, {File, 0, UINT32_MAX}, "generated code uses it");
    for (size_t Mark = 0;
         (Mark = Text.find("amp: keep", Mark + 1)) != StringRef::npos;) {
      size_t Begin = Text.take_front(Mark).rfind('\n') + 1;
      StringRef Before = Text.slice(Begin, Mark).rtrim();
      if (!Before.consume_back("//") && !Before.consume_back("/*"))
        continue;
      // Alone on its line, it marks the next one.
      if (Before.trim().empty())
        Begin = Text.find_first_not_of(" \t\r\n", Text.find('\n', Mark));
      if (Begin != StringRef::npos)
        keepLine(P, {File, static_cast<uint32_t>(Begin),
                     static_cast<uint32_t>(
                         std::min(Text.find('\n', Begin), Text.size()))});
    }
  }
}

} // namespace amp::scope
