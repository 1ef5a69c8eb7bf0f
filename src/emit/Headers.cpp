#include "Headers.h"
#include "amp/emit/Lines.h"
#include "amp/emit/Shipped.h"

namespace amp {
namespace {

/// After the last `#include` that is in force at the use, since feature macros
/// must come before the system's headers; without one, before the first code.
uint32_t placeForInclude(const SourceFile &File, uint32_t Use) {
  std::vector<LogicalLine> Lines =
      logicalLinesOf(llvm::StringRef(File.Text).take_front(Use + 1));
  const std::vector<uint32_t> &Active = Lines.back().Branches;
  auto IsInForce = [&](const LogicalLine &Line) {
    return Line.Brackets == 0 && Line.Branches.size() <= Active.size() &&
           std::ranges::equal(Line.Branches, llvm::ArrayRef(Active).take_front(
                                                 Line.Branches.size()));
  };
  uint32_t Place = Lines.front().Begin;
  bool InPreamble = true, WasBetween = true;
  for (const LogicalLine &Line : llvm::drop_end(Lines)) {
    if (Line.Directive.empty() && !Line.Code.empty()) {
      InPreamble = false;
      WasBetween = Line.Code.ends_with(';') || Line.Code.ends_with('}');
    }
    bool Includes = Line.Directive == "include";
    if (IsInForce(Line) && WasBetween &&
        (Includes ||
         (InPreamble && !Line.Directive.empty() && Line.Directive != "pragma")))
      Place = Line.End;
    InPreamble &= !(Includes && IsInForce(Line));
  }
  return Place;
}

Path commonFolderOf(const Program &P, const std::set<Span> &Users) {
  Path Common = Path(P.Files[Users.begin()->File].Name).parent_path();
  for (const Span &Use : Users)
    while (!Common.empty() && !pathWithin(Common, P.Files[Use.File].Name))
      Common = Common.parent_path();
  return Common;
}

Identifiers namesInRewrites(const Program &P) {
  std::string Code;
  for (const Rewrite &Each : P.Rewrites)
    for (const Piece &Part : Each.Pieces)
      if (const auto *Text = std::get_if<std::string>(&Part))
        Code += *Text + '\n';
  for (const Expr &E : P.Exprs)
    if (E.Text.starts_with("amp_"))
      Code += E.Text + '\n';
  return identifiersIn(Code);
}

} // namespace

std::vector<Edit> editsForHeaders(const Program &After) {
  std::vector<Edit> Edits;
  for (const auto &[Name, Header] : After.Headers) {
    if (Header.Users.empty())
      continue;
    Edit Whole{.Creates = commonFolderOf(After, Header.Users) / Name};
    Path Place = Whole.Creates;
    Identifiers Used = namesInRewrites(After);
    for (Id<SourceFile> Each : After.Files.ids())
      if (const SourceFile &File = After.Files[Each];
          Path(File.Name).filename() == Name && !File.IsReadOnly &&
          isGenerated(File.Text)) {
        Whole = {{Each, 0, static_cast<uint32_t>(File.Text.size())}};
        Place = File.Name;
        Used.merge(identifiersIn(File.Text));
      }
    Whole.Text =
        headerText(Name, onlyWhatIsUsed(Header.Library, Used), After.Macros);
    Edits.push_back(std::move(Whole));

    std::set<Id<SourceFile>> Served;
    for (const Span &Use : Header.Users) {
      const SourceFile &File = After.Files[Use.File];
      std::string Line = fmt::format(
          "#include \"{}\"",
          ("/" / Place)
              .lexically_relative(("/" / Path(File.Name)).parent_path())
              .string());
      if (!Served.insert(Use.File).second || File.Text.find(Line) < Use.Begin)
        continue;
      uint32_t At = placeForInclude(File, Use.Begin);
      Edits.push_back({{Use.File, At, At}, Line += File.lineEnd()});
    }
  }
  return Edits;
}

} // namespace amp
