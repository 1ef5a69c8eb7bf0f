#include "amp/emit/Printer.h"
#include "Headers.h"
#include "Splice.h"
#include "amp/emit/Excerpts.h"
#include "amp/model/Lookup.h"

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
  std::string Keyword = Cast.Text.empty() ? keywordOf(Cast.Ty.Real) : Cast.Text;
  if (File.IsReadAsC)
    return bindsTightly(Operand)
               ? std::pair(fmt::format("({})", Keyword), "")
               : std::pair(fmt::format("({})(", Keyword), ")");
  std::string Opening = fmt::format("static_cast<{}>", Keyword);
  if (Operand.IsParenthesised && P.textOf(Operand.Whole).starts_with('('))
    return {Opening, ""};
  return {Opening + '(', ")"};
}

Layers layersOf(const Program &After) {
  Layers All;
  for (const Spelling &Spelled : After.Spellings)
    if (Spelled.IsRewritten)
      All.Tokens.push_back({Spelled.Where, {textOf(Spelled)}});
  for (const Expr &E : After.Exprs) {
    if (E.IsInserted) {
      Span Operand = After.Exprs[E.Operands[0]].Whole;
      auto [Opening, Closing] = textAround(After, E);
      All.Casts.push_back({Operand, {Opening, Operand, Closing}});
    } else if (E.Token && E.Text != After.textOf(E.Token)) {
      All.Tokens.push_back({E.Token, {E.Text}});
    }
  }
  return All;
}

Expected<EditsByCopy> editsOfNodes(const Program &After) {
  return splice(After, layersOf(After), After.Rewrites);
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

void renumberCopies(Program &P, const std::map<uint32_t, uint32_t> &Numbers) {
  auto Renumber = [&](Span &Where) {
    if (auto Known = Numbers.find(Where.Copy); Known != Numbers.end())
      Where.Copy = Known->second;
  };
  for (Id<Expr> Node : P.Exprs.ids())
    for (Span Expr::*Where : {&Expr::At, &Expr::Whole, &Expr::Token})
      Renumber(P.Exprs[Node].*Where);
  for (Id<Stmt> Node : P.Stmts.ids())
    Renumber(P.Stmts[Node].Whole);
  for (Id<Decl> Declared : P.Decls.ids())
    Renumber(P.Decls[Declared].Where);
  for (Id<Spelling> Spelled : P.Spellings.ids())
    Renumber(P.Spellings[Spelled].Where);
}

} // namespace

Excerpts::Excerpts(const Program &P) : P(P) {
  Layers All = layersOf(P);
  Tokens = std::move(All.Tokens);
  Casts = std::move(All.Casts);
}

Expected<std::string> Excerpts::textOf(const Span &Part,
                                       llvm::ArrayRef<Rewrite> Own) const {
  auto Within = [&](llvm::ArrayRef<Rewrite> All, bool AlsoWhole) {
    std::vector<Rewrite> Found;
    for (const Rewrite &Each : All)
      if (Each.Where.Copy == Part.Copy && Part.contains(Each.Where) &&
          (AlsoWhole || Each.Where != Part))
        Found.push_back(Each);
    return Found;
  };
  EditsByCopy Edits = AMP_TRY(splice(
      P, {Within(Tokens, true), Within(Casts, false)}, Within(Own, true)));
  std::string Text = AMP_TRY(textAfter(P, Part, Edits[Part.Copy]));
  std::erase(Text, '\r');
  return Text;
}

Error mergeCopies(Program &P) {
  // Callers were copied first. A callee's name is part of its caller's text, so
  // callees are merged first.
  llvm::MapVector<uint32_t, std::vector<Id<Function>>> Families;
  for (Id<Function> Each : P.Functions.ids())
    if (Id<Function> Original = P.Functions[Each].CopyOf)
      Families[Original.Index].push_back(Each);
  std::map<Id<Function>, Id<Expr>> Callers;
  for (Id<Expr> Node : P.Exprs.ids())
    if (P.Exprs[Node].Callee)
      Callers[P.Exprs[Node].Callee] = Node;

  std::map<uint32_t, std::multimap<Span, Edit>> Edits;
  for (const auto &[Copy, Own] : AMP_TRY(editsOfNodes(P)))
    for (const Edit &Each : Own)
      Edits[Copy].emplace(Each.Where, Each);
  std::map<uint32_t, uint32_t> Merged;
  for (const auto &[Index, Copies] : llvm::reverse(Families)) {
    const Function &Original = P.Functions[{Index}];
    auto Within = [&](uint32_t Copy) {
      std::set<Edit> Own;
      for (const Declaration &Text : Original.Declarations)
        for (const Edit &Each : within(Edits[Copy], Text.Extent))
          Own.insert(Each);
      return Own;
    };
    std::map<std::set<Edit>, uint32_t> Variants = {{Within(0), 0}};
    for (Id<Function> Each : Copies) {
      Function &Copy = P.Functions[Each];
      auto [Variant, IsNew] =
          Variants.try_emplace(Within(Each.Index), Each.Index);
      uint32_t Printed = Merged[Each.Index] = Variant->second;
      Copy.IsPrinted = IsNew;
      Copy.Name = IsNew ? nameFor(P, Copy)
                        : P.Functions[{Printed ? Printed : Index}].Name;
      if (Copy.Name == Original.Name)
        continue;
      Expr &Call = P.Exprs[Callers.at(Each)];
      Call.Text = lastNameOf(Copy.Name);
      auto [File, Begin, End, Caller] = Call.Token;
      Span Name{File, Begin, End};
      Edits[Caller].emplace(Name, Edit{Name, Call.Text});
    }
  }
  renumberCopies(P, Merged);
  return Error::success();
}

Expected<std::vector<Edit>> editsFor(const Program &After) {
  EditsByCopy Edits = AMP_TRY(editsOfNodes(After));
  std::multimap<Span, std::string> Ordered;
  std::vector<Edit> NewFiles;
  for (Edit &Each : editsForHeaders(After))
    if (Each.Where)
      Ordered.emplace(Each.Where, std::move(Each.Text));
    else
      NewFiles.push_back(std::move(Each));
  for (Edit &Each : Edits[0])
    Ordered.emplace(Each.Where, std::move(Each.Text));
  for (Id<Function> Each : After.Functions.ids()) {
    const Function &Copy = After.Functions[Each];
    if (!Copy.IsPrinted)
      continue;
    for (const auto &[Extent, Name] : Copy.Declarations) {
      Edits[Each.Index].push_back({Name, lastNameOf(Copy.Name)});
      std::string Gap(After.Files[Extent.File].lineEnd());
      if (After.textOf(Extent).ends_with('}'))
        Gap += Gap;
      Ordered.emplace(Span{Extent.File, Extent.End, Extent.End},
                      Gap +
                          AMP_TRY(textAfter(After, Extent, Edits[Each.Index])));
    }
  }
  std::vector<Edit> All;
  for (auto &[Where, Text] : Ordered)
    All.push_back({Where, std::move(Text)});
  llvm::append_range(All, NewFiles);
  return All;
}

Expected<SourceTexts> applyEdits(const Program &P, llvm::ArrayRef<Edit> Edits) {
  SourceTexts Edited;
  std::map<Id<SourceFile>, std::vector<Edit>> ByFile;
  for (const Edit &Each : Edits)
    if (Each.Where)
      ByFile[Each.Where.File].push_back(Each);
    else
      Edited[Each.Creates] = Each.Text;
  for (const auto &[File, Own] : ByFile)
    Edited[P.Files[File].Name] = AMP_TRY(textAfter(
        P, {File, 0, static_cast<uint32_t>(P.Files[File].Text.size())}, Own));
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
