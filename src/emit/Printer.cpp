#include "amp/emit/Printer.h"

#include <llvm/ADT/StringExtras.h>

namespace amp {
namespace {

std::string textOf(const Spelling &Rewritten) {
  if (Rewritten.Kind == SpellingKind::ScanModifier)
    return Rewritten.Real == Format::Double ? "l" : "";
  return Rewritten.Prefix + keywordOf(Rewritten.Real) + Rewritten.Suffix;
}

/// Whether a C cast in front of it would take all of it.
bool bindsTightly(const Expr &E) {
  switch (E.Kind) {
  case ExprKind::Binary:
  case ExprKind::Assign:
  case ExprKind::Conditional:
  case ExprKind::Opaque:
    return E.IsParenthesised;
  case ExprKind::Call:
    return E.IsParenthesised || E.Op == Operator::None;
  default:
    return true;
  }
}

/// The text before and after the operand of a new cast.
std::pair<std::string, std::string> textAround(const Program &P,
                                               const Expr &Cast) {
  const Expr &Operand = P.Exprs[Cast.Operands[0]];
  const SourceFile &File = P.Files[Operand.Whole.File];
  const char *Keyword = keywordOf(Cast.Ty.Real);
  if (File.IsReadAsC)
    return bindsTightly(Operand)
               ? std::pair(fmt::format("({})", Keyword), "")
               : std::pair(fmt::format("({})(", Keyword), ")");
  // As in `return(x)`.
  bool TouchesWord = Operand.Whole.Begin > 0 &&
                     llvm::isAlnum(File.Text[Operand.Whole.Begin - 1]);
  std::string Opening =
      fmt::format("{}static_cast<{}>", TouchesWord ? " " : "", Keyword);
  if (Operand.IsParenthesised && P.textOf(Operand.Whole).starts_with('('))
    return {Opening, ""};
  return {Opening + '(', ")"};
}

} // namespace

std::vector<Edit> editsBetween(const Program &Before, const Program &After) {
  // At one offset, casts close from the inside and then open from the outside.
  // Nodes that share their text give the same edit, and the set keeps one.
  enum Order { Closes, Opens, Replaces };
  std::set<std::tuple<Id<SourceFile>, uint32_t, Order, int64_t, Edit>> Sorted;
  auto Add = [&](Span Where, std::string Text, Order Rank = Replaces,
                 int64_t Nesting = 0) {
    Sorted.emplace(Where.File, Where.Begin, Rank, Nesting,
                   Edit{Where, std::move(Text)});
  };
  for (const Spelling &Spelled : After.Spellings)
    if (Spelled.IsRewritten)
      Add(Spelled.Where, textOf(Spelled));
  for (Id<Expr> Node : After.Exprs.ids()) {
    const Expr &E = After.Exprs[Node];
    if (E.IsInserted) {
      auto [File, Begin, End] = After.Exprs[E.Operands[0]].Whole;
      auto [Opening, Closing] = textAround(After, E);
      Add({File, Begin, Begin}, Opening, Opens, -int64_t(End));
      if (!Closing.empty())
        Add({File, End, End}, Closing, Closes, -int64_t(Begin));
    } else if (E.Text != Before.Exprs[Node].Text) {
      Add(E.Token, E.Text);
    }
  }
  std::vector<Edit> Edits;
  for (const auto &Entry : Sorted)
    Edits.push_back(std::get<Edit>(Entry));
  return Edits;
}

Expected<SourceTexts> applyEdits(const Program &P, std::vector<Edit> Edits) {
  std::multimap<Span, std::string> Ordered;
  for (Edit &Each : Edits)
    Ordered.emplace(Each.Where, std::move(Each.Text));
  SourceTexts Edited;
  std::map<Id<SourceFile>, uint32_t> Copied;
  for (const auto &[Where, Text] : Ordered) {
    uint32_t &Done = Copied[Where.File];
    if (Where.Begin < Done)
      return fail("{}: two edits overlap", P.locate(Where).str());
    std::string &Out = Edited[P.Files[Where.File].Name];
    Out += P.textOf({Where.File, Done, Where.Begin});
    Out += Text;
    Done = Where.End;
  }
  for (auto [File, Done] : Copied)
    Edited[P.Files[File].Name].append(P.Files[File].Text, Done);
  return Edited;
}

SourceTexts textsOf(const Program &P) {
  SourceTexts Texts;
  for (const SourceFile &File : P.Files)
    if (!File.IsReadOnly)
      Texts[File.Name] = File.Text;
  return Texts;
}

} // namespace amp
