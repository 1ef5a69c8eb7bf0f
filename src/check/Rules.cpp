#include "Rule.h"
#include "amp/model/Texts.h"

#include <llvm/Support/GlobPattern.h>

using llvm::StringRef;

namespace amp::check {
namespace {

constexpr bool Hint = true;

constexpr Rule Rules[] = {
    {"amp-double-literal", "A double constant drags floats into double"},
    {"amp-double-call", "A libm call drags floats into double"},
    {"amp-narrowing", "A value silently loses digits or range"},
    {"amp-cancelling-form", "A formula cancels, and has a better spelling"},
    {"amp-roundoff", "In the profile, round-off piles up or decides a test"},
    {"amp-absorption", "In the profile, a sum drops its smaller addend"},
    {"amp-cancellation", "In the profile, a difference loses leading bits"},
    {"amp-range", "In the profile, a result overflows, underflows or is NaN"},
    {"amp-edited", "Tuned code was edited after it was verified"},
    {"amp-matmul", "A loop nest multiplies matrices", Hint},
    {"amp-operators", "Operations could be fused on a core without an FPU",
     Hint}};

/// Whether `amp: keep` marks it, or it is in a header that a patch added.
bool isKept(const Program &P, const Hit &Said) {
  return Said.Node && P.Exprs[Said.Node].Whole &&
         P.Frozen.contains(P.Exprs[Said.Node].Whole);
}

Diagnostic diagnosticOf(const Context &Code, const Texts &Shared,
                        llvm::ArrayRef<Hit> Same) {
  const Hit &First = Same.front();
  Diagnostic Said{Code.P.locate(First.At), std::string(First.Rule), First.Text};
  for (const MacroUse &Use : Code.Unit.Macros)
    if (Use.Definition && Use.Whole.File == First.At.File &&
        Use.Whole.Begin == First.At.Begin && Said.Notes.empty())
      Said.Notes.emplace_back(Code.P.locate(Use.Definition),
                              "expanded from this macro");
  if (First.Mend.Parts.empty() ||
      Shared.instancesOf(First.Node).size() != Same.size() ||
      llvm::any_of(Same, [&](auto &Each) { return Each.Mend != First.Mend; }))
    return Said;
  Said.Mend = First.Mend;
  llvm::sort(Said.Mend.Parts);
  // A macro may also print its argument as text.
  Said.Mend.IsSafe &= !Code.Unit.IsMathLoose && !Code.macroAround(First.At);
  return Said;
}

} // namespace

llvm::ArrayRef<Rule> allRules() { return Rules; }

Expected<RuleSet> selectRules(StringRef Globs, bool WithHints) {
  RuleSet Enabled;
  for (const Rule &Each : Rules)
    if (WithHints || !Each.IsHint)
      Enabled.insert(Each.Name);
  for (StringRef Glob : llvm::split(Globs, ',')) {
    if ((Glob = Glob.trim()).empty())
      continue;
    bool Removes = Glob.consume_front("-"), Matches = false;
    auto Pattern = llvm::expectedToOptional(llvm::GlobPattern::create(Glob));
    for (const Rule &Each : Rules) {
      if (!Pattern || !Pattern->match(Each.Name))
        continue;
      Matches = true;
      if (Removes)
        Enabled.erase(Each.Name);
      else
        Enabled.insert(Each.Name);
    }
    if (!Matches)
      return fail("'{}' matches no rule; `amp-rewrite check --help` lists them",
                  Glob.str());
  }
  return Enabled;
}

const MacroUse *Context::macroAround(const Span &Text) const {
  auto Found = llvm::find_if(Unit.Macros, [&](const MacroUse &Use) {
    return Use.Whole.contains(Text);
  });
  return Found == Unit.Macros.end() ? nullptr : &*Found;
}

std::string Context::libmNameOf(const Expr &Call) const {
  if (P.roleOf(Call) != Role::Math)
    return "";
  const Function &Called = P.Functions[Call.Callee];
  // The project's own overloads of that name have the same role.
  return isLibm(Called.Name) && Called.Definitions.empty()
             ? mathNameIn(lastNameOf(Called.Name), Format::Double)
             : "";
}

std::vector<Diagnostic> runRules(const Excerpt &Unit, const RuleSet &Enabled) {
  Context Code{Unit.P, Unit, Uses(Unit.P)};
  Hits Found;
  findDoubleDetours(Code, Found);
  findNarrowings(Code, Found);
  findCancellingForms(Code, Found);
  if (Enabled.contains("amp-matmul"))
    findProductNests(Code, Found);
  if (Enabled.contains("amp-operators"))
    findOperatorPatterns(Code, Found);

  std::map<std::pair<Span, std::string_view>, Hits> ByPlace;
  for (Hit &Each : Found)
    if (Each.At && Enabled.contains(Each.Rule) && !isKept(Unit.P, Each))
      ByPlace[{Each.At, Each.Rule}].push_back(std::move(Each));
  std::vector<Diagnostic> Said;
  if (ByPlace.empty())
    return Said;
  Texts Shared(Unit.P);
  for (const Hits &Same : llvm::make_second_range(ByPlace)) {
    Diagnostic Next = diagnosticOf(Code, Shared, Same);
    // A comment at a macro's definition covers all its uses.
    if (llvm::none_of(Unit.P.Files, [&](const SourceFile &File) {
          return !Next.Notes.empty() && File.Name == Next.Notes[0].first.File &&
                 isSuppressed(File, Next.Notes[0].first.Line, Next.Rule);
        }))
      Said.push_back(std::move(Next));
  }
  return Said;
}

} // namespace amp::check
