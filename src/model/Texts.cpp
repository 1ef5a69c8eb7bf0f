#include "amp/model/Texts.h"

using llvm::StringRef;

namespace amp {
namespace {

/// The starts of the lines that begin within it.
llvm::ArrayRef<uint32_t> laterLinesOf(const Program &P, const Span &Where) {
  return llvm::ArrayRef(P.Files[Where.File].LineStarts)
      .drop_front(P.locate(Where).Line)
      .take_while([&](uint32_t Start) { return Start < Where.End; });
}

/// Moves up over the pragmas that stand right above a statement.
uint32_t beginWithPragmas(const Program &P, Span Where) {
  const SourceFile &File = P.Files[Where.File];
  StringRef Text = File.Text;
  uint32_t Begin = Where.Begin;
  unsigned Line = P.locate(Where).Line - 1;
  if (!Text.slice(File.LineStarts[Line], Begin).trim().empty())
    return Begin;
  while (Line-- > 0) {
    StringRef Above =
        Text.slice(File.LineStarts[Line], File.LineStarts[Line + 1]).trim();
    bool IsContinued =
        Line > 0 &&
        Text.take_front(File.LineStarts[Line]).rtrim().ends_with("\\");
    if (bindsToLoop(Above))
      Begin = Above.data() - Text.data();
    else if (!IsContinued && !Above.empty() && !Above.starts_with("//"))
      break;
  }
  return Begin;
}

} // namespace

bool bindsToLoop(StringRef Line) {
  Line = Line.ltrim();
  if (!Line.consume_front("#") ||
      !(Line = Line.ltrim()).consume_front("pragma"))
    return false;
  auto [First, Rest] = llvm::getToken(Line);
  StringRef Second = llvm::getToken(Rest).first;
  if (First == "omp" || First == "acc")
    return !llvm::is_contained(
        {"barrier", "taskwait", "flush", "section", "wait", "update"}, Second);
  return (First == "GCC" && Second != "diagnostic") ||
         (First == "clang" && Second == "loop") || First.contains("unroll") ||
         llvm::is_contained({"ivdep", "simd", "vector"}, First);
}

Texts::Texts(const Program &P) : P(P) {
  for (Id<Expr> Node : P.Exprs.ids())
    if (const Expr &E = P.Exprs[Node]; E.Whole && !E.IsInserted)
      Exprs.emplace(E.Whole, Node);
  for (Id<Stmt> Node : P.Stmts.ids())
    if (P.Stmts[Node].Whole)
      Stmts.emplace(P.Stmts[Node].Whole, Node);
}

std::vector<Id<Expr>> Texts::instancesOf(Id<Expr> Node) const {
  std::vector<Id<Expr>> Same = {Node};
  for (auto [Where, Each] :
       llvm::make_range(Exprs.equal_range(P.Exprs[Node].Whole)))
    if (Each != Node)
      Same.push_back(Each);
  return Same;
}

std::vector<Id<Stmt>> Texts::instancesOf(Id<Stmt> Node) const {
  std::vector<Id<Stmt>> Same = {Node};
  for (auto [Where, Each] :
       llvm::make_range(Stmts.equal_range(P.Stmts[Node].Whole)))
    if (Each != Node && P.Stmts[Each].Kind == P.Stmts[Node].Kind)
      Same.push_back(Each);
  return Same;
}

std::string Texts::whyNotEditable(const Span &Where, Id<Function> Owner) const {
  if (!Where)
    return "no one text that a patch can change spells it";
  if (Owner && !P.Functions[Owner].IsInScope)
    return "--only leaves it out";
  if (P.Unwrappable.contains(Where))
    return "it is the whole of a macro that is also used elsewhere";
  return "";
}

std::string Texts::whyNotEditable(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  Span Written = E.Whole;
  Written.Copy = 0;
  return E.Whole && P.Frozen.contains(Written)
             ? "it is to be kept as it is"
             : whyNotEditable(E.Whole, E.Owner);
}

std::string Texts::whyNotEditable(Id<Stmt> Node, Id<Function> Owner) const {
  Span Where = extentOf(P, Node);
  if (Where) {
    for (auto Kept = P.Frozen.lower_bound({Where.File, Where.Begin});
         Kept != P.Frozen.end() && Kept->File == Where.File &&
         Kept->Begin < Where.End;
         ++Kept)
      if (Exprs.contains(*Kept))
        return "it is to be kept as it is";
    for (uint32_t Start : laterLinesOf(P, Where))
      if (StringRef Line =
              StringRef(P.Files[Where.File].Text).substr(Start).ltrim(" \t");
          Line.consume_front("#") && !Line.ltrim().starts_with("pragma"))
        return "it holds a preprocessor directive";
  }
  return whyNotEditable(Where, Owner);
}

Span extentOf(const Program &P, Id<Stmt> Node) {
  const Stmt &S = P.Stmts[Node];
  Span Where = !S.Directive.empty() && !S.Children.empty()
                   ? extentOf(P, S.Children[0])
                   : S.Whole;
  if (!Where)
    return {};
  StringRef Text = P.Files[Where.File].Text;
  Where.Begin = beginWithPragmas(P, Where);
  // A macro's use may or may not need the semicolon after it.
  bool IsComplete = Text[Where.End - 1] == ';' || Text[Where.End - 1] == '}';
  StringRef Rest = Text.substr(Where.End).ltrim();
  while (Rest.starts_with("/*"))
    Rest = Rest.split("*/").second.ltrim();
  // In `for (...) x = Real{y};`, the last brace is an expression's.
  const Stmt *Last = &S;
  while (!Last->Children.empty() && Last->Children.back() &&
         P.Stmts[Last->Children.back()].Whole.End == Where.End)
    Last = &P.Stmts[Last->Children.back()];
  if (Text[Where.End - 1] != ';' && Rest.starts_with(";") &&
      (!IsComplete || Last->Value))
    Where.End = Rest.data() + 1 - Text.data();
  else if (!IsComplete &&
           (Text[Where.End - 1] != ')' || P.isInMacroBody(Where)))
    return {};
  return Where;
}

std::vector<Rewrite> indented(const Program &P, const Span &Where,
                              const std::string &By) {
  std::vector<Rewrite> Insertions;
  StringRef Text = P.Files[Where.File].Text;
  for (uint32_t Start : laterLinesOf(P, Where)) {
    StringRef Line = Text.substr(Start).ltrim(" \t");
    // After a backslash, the line could start within a string.
    if (StringRef("#\r\n").contains(Line.front()) ||
        Text.take_front(Start).rtrim().ends_with("\\"))
      continue;
    // After the tabs, but before the first token, with which a quote may start.
    uint32_t At = Text.substr(Start).starts_with("\t") && By != "\t"
                      ? Line.data() - Text.data()
                      : Start;
    Insertions.push_back({{Where.File, At, At, Where.Copy}, {By}});
  }
  return Insertions;
}

std::string indentStepIn(const Program &P, const Span &Where) {
  StringRef Outer = P.indentOf(Where);
  for (uint32_t Start : laterLinesOf(P, Where))
    if (StringRef Inner = P.indentOf({Where.File, Start, Start});
        Inner.consume_front(Outer) && !Inner.empty())
      return Inner.str();
  return Outer.contains('\t') ? "\t" : "  ";
}

} // namespace amp
