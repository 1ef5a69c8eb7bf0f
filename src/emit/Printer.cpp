#include "amp/emit/Printer.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

namespace amp {
namespace {

std::string textOf(const Spelling &Rewritten) {
  if (Rewritten.Kind == SpellingKind::ScanModifier)
    return Rewritten.Real == Format::Double ? "l" : "";
  if (Rewritten.Kind == SpellingKind::Datatype)
    return Rewritten.Real == Format::Double ? "MPI_DOUBLE" : "MPI_FLOAT";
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

/// By the number of the copy that they are in.
using EditsByCopy = std::map<uint32_t, std::vector<Edit>>;

EditsByCopy editsOfNodes(const Program &After) {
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
      auto [File, Begin, End, Copy] = After.Exprs[E.Operands[0]].Whole;
      auto [Opening, Closing] = textAround(After, E);
      Add({File, Begin, Begin, Copy}, Opening, Opens, -int64_t(End));
      if (!Closing.empty())
        Add({File, End, End, Copy}, Closing, Closes, -int64_t(Begin));
    } else if (E.Token && E.Text != After.textOf(E.Token)) {
      Add(E.Token, E.Text);
    }
  }
  EditsByCopy Edits;
  for (const auto &Entry : Sorted) {
    Edit Next = std::get<Edit>(Entry);
    uint32_t Copy = std::exchange(Next.Where.Copy, 0);
    Edits[Copy].push_back(Next);
  }
  return Edits;
}

/// A part of a file, with those of the edits that lie in it.
Expected<std::string> edit(const Program &P, const Span &Part,
                           llvm::ArrayRef<Edit> Edits) {
  std::multimap<Span, std::string_view> Ordered;
  for (const auto &[Where, Text] : Edits)
    if (Part.contains(Where))
      Ordered.emplace(Where, Text);
  std::string Out;
  uint32_t Done = Part.Begin;
  for (const auto &[Where, Text] : Ordered) {
    if (Where.Begin < Done)
      return fail("{}: two edits overlap", P.locate(Where).str());
    Out += P.textOf({Part.File, Done, Where.Begin});
    Out += Text;
    Done = Where.End;
  }
  return Out += P.textOf({Part.File, Done, Part.End});
}

/// `dot_float`, after the first format in which it differs.
std::string nameFor(const Program &P, const Function &Copy) {
  const Function &Original = P.Functions[Copy.CopyOf];
  Format Real = P.Decls[Copy.Result].Ty.Real;
  for (auto [Own, Other] : llvm::zip(llvm::reverse(Copy.Parameters),
                                     llvm::reverse(Original.Parameters)))
    if (P.Decls[Own].Ty.Real != P.Decls[Other].Ty.Real)
      Real = P.Decls[Own].Ty.Real;
  std::string Stem =
      Original.Name + '_' + (Real == Format::None ? "mixed" : keywordOf(Real));
  for (unsigned Number = 1;; ++Number) {
    std::string Name = Number > 1 ? Stem + std::to_string(Number) : Stem;
    if (llvm::none_of(P.Functions, [&](auto &F) { return F.Name == Name; }) &&
        llvm::none_of(P.Files, [&](const SourceFile &File) {
          return llvm::StringRef(File.Text).contains(lastNameOf(Name));
        }))
      return Name;
  }
}

} // namespace

void mergeCopies(Program &P) {
  // Callers were copied first. A callee's name is part of its caller's text, so
  // callees are merged first.
  llvm::MapVector<uint32_t, std::vector<Id<Function>>> Families;
  for (Id<Function> Each : P.Functions.ids())
    if (Id<Function> Original = P.Functions[Each].CopyOf)
      Families[Original.Index].push_back(Each);
  std::map<Id<Function>, Id<Expr>> Callers;
  for (Id<Expr> Node : P.Exprs.ids())
    Callers[P.Exprs[Node].Callee] = Node;

  EditsByCopy Edits = editsOfNodes(P);
  for (const auto &[Index, Copies] : llvm::reverse(Families)) {
    const Function &Original = P.Functions[{Index}];
    auto Within = [&](uint32_t Copy) {
      std::set<Edit> Own;
      for (const Edit &Each : Edits[Copy])
        for (const Declaration &Text : Original.Declarations)
          if (Text.Extent.contains(Each.Where))
            Own.insert(Each);
      return Own;
    };
    std::map<std::set<Edit>, std::string> Names = {{Within(0), Original.Name}};
    for (Id<Function> Each : Copies) {
      Function &Copy = P.Functions[Each];
      auto [Variant, IsNew] = Names.try_emplace(Within(Each.Index));
      if (IsNew)
        Variant->second = nameFor(P, Copy);
      Copy.IsPrinted = IsNew;
      Copy.Name = Variant->second;
      if (Copy.Name == Original.Name)
        continue;
      Expr &Call = P.Exprs[Callers.at(Each)];
      Call.Text = lastNameOf(Copy.Name);
      auto [File, Begin, End, Caller] = Call.Token;
      Edits[Caller].push_back({{File, Begin, End}, Call.Text});
    }
  }
}

Expected<std::vector<Edit>> editsFor(const Program &After) {
  EditsByCopy Edits = editsOfNodes(After);
  std::multimap<Span, std::string> Ordered;
  for (Edit &Each : Edits[0])
    Ordered.emplace(Each.Where, std::move(Each.Text));
  for (Id<Function> Each : After.Functions.ids()) {
    const Function &Copy = After.Functions[Each];
    if (!Copy.IsPrinted)
      continue;
    for (const auto &[Extent, Name] : Copy.Declarations) {
      Edits[Each.Index].push_back({Name, lastNameOf(Copy.Name)});
      std::string Gap =
          llvm::StringRef(After.Files[Extent.File].Text).contains("\r\n")
              ? "\r\n"
              : "\n";
      if (After.textOf(Extent).ends_with('}'))
        Gap += Gap;
      Ordered.emplace(Span{Extent.File, Extent.End, Extent.End},
                      Gap + AMP_TRY(edit(After, Extent, Edits[Each.Index])));
    }
  }
  std::vector<Edit> All;
  for (auto &[Where, Text] : Ordered)
    All.push_back({Where, std::move(Text)});
  return All;
}

Expected<SourceTexts> applyEdits(const Program &P, llvm::ArrayRef<Edit> Edits) {
  SourceTexts Edited;
  for (const Edit &Each : Edits)
    if (const SourceFile &File = P.Files[Each.Where.File];
        !Edited.contains(File.Name))
      Edited[File.Name] = AMP_TRY(
          edit(P, {Each.Where.File, 0, static_cast<uint32_t>(File.Text.size())},
               Edits));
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
