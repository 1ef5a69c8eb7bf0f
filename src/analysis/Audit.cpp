#include "amp/analysis/Audit.h"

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

std::map<Key, Found> formatsOf(const Program &P,
                               const std::vector<Edit> &Edits) {
  // How far the edits that end at or before each offset have moved it.
  std::map<std::pair<Id<SourceFile>, uint32_t>, int64_t> Shifts;
  std::map<Id<SourceFile>, int64_t> Moved;
  for (const auto &[Where, Text] : Edits)
    Shifts[{Where.File, Where.End}] = Moved[Where.File] +=
        int64_t(Text.size()) - (Where.End - Where.Begin);

  std::map<Key, Found> Formats;
  auto Note = [&](Span Where, std::optional<ExprKind> Kind, Operator Op,
                  Format Real) {
    if (!Where || Real == Format::None)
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
  // Casts and literals come and go, but show in what is computed from them.
  for (const Expr &E : P.Exprs)
    if (!llvm::is_contained(
            {ExprKind::Cast, ExprKind::Literal, ExprKind::Bind, ExprKind::List},
            E.Kind))
      Note(E.At, E.Kind, E.Op,
           E.Computed != Format::None ? E.Computed : E.Ty.Real);
  return Formats;
}

std::string nameOf(const std::set<Format> &Formats) {
  return Formats.size() > 1                ? "mixed formats"
         : Formats.contains(Format::Wider) ? "long double"
                                           : keywordOf(*Formats.begin());
}

} // namespace

Error audit(const Program &Planned, const std::vector<Edit> &Edits,
            const Program &Reparsed) {
  std::map<Key, Found> Actual = formatsOf(Reparsed, {});
  for (const auto &[Place, Meant] : formatsOf(Planned, Edits))
    if (auto Read = Actual.find(Place);
        Read != Actual.end() && Read->second.Formats != Meant.Formats)
      return fail("{}: the compiler reads {} where the plan has {}",
                  Planned.locate(Meant.Where).str(),
                  nameOf(Read->second.Formats), nameOf(Meant.Formats));
  return Error::success();
}

} // namespace amp
