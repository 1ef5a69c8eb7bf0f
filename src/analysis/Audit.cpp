#include "amp/analysis/Audit.h"
#include "amp/model/Lookup.h"

namespace amp {
namespace {

/// Nodes are matched by their place, and by what they are. A macro use or a
/// template can put several of each format at one place.
struct Key {
  std::string_view File;
  uint32_t Offset;
  std::optional<ExprKind> Kind; ///< None for a declaration.
  Operator Op;

  auto operator<=>(const Key &) const = default;
};

struct Found {
  std::set<Format> Formats;
  Span Where;
};

Format auditedFormatOf(const Expr &E) {
  // Casts and literals come and go, but show in what is computed from them.
  if (llvm::is_contained(
          {ExprKind::Cast, ExprKind::Literal, ExprKind::Bind, ExprKind::List},
          E.Kind))
    return Format::None;
  return E.Computed != Format::None ? E.Computed : E.Ty.Real;
}

std::map<Key, Found> formatsOf(const Program &P,
                               const std::vector<Edit> &Edits) {
  // How far the edits that end at or before each offset have moved it.
  std::map<std::pair<Id<SourceFile>, uint32_t>, int64_t> Shifts;
  std::map<Id<SourceFile>, int64_t> Moved;
  for (const auto &[Where, Text, Creates] : Edits)
    Shifts[{Where.File, Where.End}] = Moved[Where.File] +=
        int64_t(Text.size()) - (Where.End - Where.Begin);

  // What a rewrite moves or drops is no longer where it was.
  std::multimap<Span, Span> Edited;
  for (const Edit &Each : Edits)
    Edited.emplace(Each.Where, Each.Where);
  std::set<Span> Replaced;
  for (const Rewrite &Made : P.Rewrites)
    for (const Span &Each : within(Edited, Made.Where))
      Replaced.insert(Each);
  auto IsReplaced = [&](const Span &Where) {
    auto Next = Replaced.upper_bound({Where.File, Where.Begin, UINT32_MAX});
    return Next != Replaced.begin() && (--Next)->File == Where.File &&
           Where.Begin < Next->End;
  };

  std::map<Key, Found> Formats;
  auto Note = [&](Span Where, std::optional<ExprKind> Kind, Operator Op,
                  Format Real) {
    if (!Where || Where.Copy || Real == Format::None || IsReplaced(Where))
      return;
    uint32_t Offset = Where.Begin;
    auto Next = Shifts.upper_bound({Where.File, Offset});
    if (Next != Shifts.begin() && (--Next)->first.first == Where.File)
      Offset += Next->second;
    Found &Here = Formats[{P.Files[Where.File].Name, Offset, Kind, Op}];
    Here.Formats.insert(Real);
    Here.Where = Where;
  };
  for (const Decl &D : P.Decls)
    if (D.Kind != DeclKind::TemplateParameter)
      Note(D.Where, std::nullopt, Operator::None, D.Ty.Real);
  // A shipped function that a macro's body now calls has the place of each use.
  for (const Expr &E : P.Exprs)
    if (!E.Callee || !P.Functions[E.Callee].Name.starts_with("amp_"))
      Note(E.At, E.Kind, E.Op, auditedFormatOf(E));
  return Formats;
}

/// A copy's nodes have no place in the original, so they are matched by count.
std::map<std::pair<ExprKind, Format>, size_t>
censusOf(const Program &P, llvm::function_ref<bool(Id<Function>)> Owns) {
  std::map<std::pair<ExprKind, Format>, size_t> Counts;
  for (const Expr &E : P.Exprs)
    if (E.Owner && Owns(E.Owner) && auditedFormatOf(E) != Format::None)
      ++Counts[{E.Kind, auditedFormatOf(E)}];
  return Counts;
}

std::string nameOf(const std::set<Format> &Formats) {
  return Formats.size() > 1                ? "mixed formats"
         : Formats.contains(Format::Wider) ? "long double"
                                           : keywordOf(*Formats.begin());
}

} // namespace

Error audit(const Program &Planned, const std::vector<Edit> &Edits,
            const Program &Reparsed) {
  // A rewrite in a macro's body takes some of the nodes at each use away.
  auto Agree = [&](const std::set<Format> &Read,
                   const std::set<Format> &Meant) {
    return Planned.Rewrites.empty() ? Read == Meant
                                    : std::ranges::includes(Meant, Read);
  };
  std::map<Key, Found> Actual = formatsOf(Reparsed, {});
  for (const auto &[Place, Meant] : formatsOf(Planned, Edits))
    if (auto Read = Actual.find(Place);
        Read != Actual.end() && !Agree(Read->second.Formats, Meant.Formats))
      return fail("{}: the compiler reads {} where the plan has {}",
                  Planned.locate(Meant.Where).str(),
                  nameOf(Read->second.Formats), nameOf(Meant.Formats));
  for (Id<Function> Each : Planned.Functions.ids())
    if (const Function &Copy = Planned.Functions[Each];
        Copy.IsPrinted &&
        llvm::none_of(Planned.Rewrites,
                      [&](const Rewrite &Made) {
                        return Made.Where.Copy == Each.Index;
                      }) &&
        censusOf(Planned, [&](Id<Function> F) { return F == Each; }) !=
            censusOf(Reparsed, [&](Id<Function> F) {
              return Reparsed.Functions[F].Name == Copy.Name;
            }))
      return fail(
          "{}: the compiler reads other types in `{}` than the plan has",
          Planned.locate(Copy.Definitions[0].Extent).str(), Copy.Name);
  return Error::success();
}

} // namespace amp
