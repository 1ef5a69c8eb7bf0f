// Finds the text behind tokens. A token that came through macros has several
// texts: the use, each use inside another macro's body, and the last body.
#include "extract/Lifter.h"

#include <clang/Lex/Lexer.h>

using clang::SourceLocation;

namespace amp {

Id<SourceFile> Lifter::fileOf(clang::FileID File) {
  auto [Cached, IsNew] = Files.try_emplace(File);
  clang::OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!IsNew || !Entry ||
      Sources.isInSystemHeader(Sources.getLocForStartOfFile(File)))
    return Cached->second;
  std::string Name = Map.projectFile(File);
  bool IsReadOnly = Name.empty() || !Index.MayChange(Name);
  if (Name.empty())
    Name = (Unit.Directory / Entry->getName().str())
               .lexically_normal()
               .lexically_relative(Index.Root);
  Id<SourceFile> &Known = Index.Files[Name];
  if (!Known) {
    SourceFile New = makeSourceFile(Name, Sources.getBufferData(File).str());
    New.IsUnit = File == Sources.getMainFileID();
    New.IsReadOnly = IsReadOnly;
    Known = P.Files.add(std::move(New));
  }
  P.Files[Known].IsReadAsC |= !Unit.IsCxx;
  return Cached->second = Known;
}

bool Lifter::inProject(SourceLocation Token) {
  return Token.isValid() &&
         !Sources.isInSystemHeader(Sources.getExpansionLoc(Token)) &&
         fileOf(Sources.getFileID(Sources.getExpansionLoc(Token)));
}

Span Lifter::spanInFile(SourceLocation Begin, SourceLocation End) {
  auto [File, First] = Sources.getDecomposedLoc(Begin);
  auto [EndFile, Last] = Sources.getDecomposedLoc(End);
  if (File != EndFile || First > Last)
    return {};
  Id<SourceFile> Known = fileOf(File);
  if (!Known)
    return {};
  return {Known, First,
          Last + clang::Lexer::MeasureTokenLength(End, Sources,
                                                  Context.getLangOpts())};
}

Span Lifter::placeOf(SourceLocation Token) {
  if (Token.isInvalid())
    return {};
  SourceLocation Written = Sources.getFileLoc(Token);
  return spanInFile(Written, Written);
}

/// The token, and the places of the expansions that it starts.
llvm::SmallVector<SourceLocation> Lifter::beginsAround(SourceLocation Token) {
  llvm::SmallVector<SourceLocation> Begins = {Token};
  for (SourceLocation Outer;
       Begins.back().isMacroID() &&
       Sources.isAtStartOfImmediateMacroExpansion(Begins.back(), &Outer);)
    Begins.push_back(Outer);
  return Begins;
}

llvm::SmallVector<SourceLocation> Lifter::endsAround(SourceLocation Token) {
  llvm::SmallVector<SourceLocation> Ends = {Token};
  for (SourceLocation Outer; Ends.back().isMacroID(); Ends.push_back(Outer)) {
    unsigned Length = clang::Lexer::MeasureTokenLength(
        Sources.getSpellingLoc(Ends.back()), Sources, Context.getLangOpts());
    if (!Length || !Sources.isAtEndOfImmediateMacroExpansion(
                       Ends.back().getLocWithOffset(Length), &Outer))
      break;
  }
  return Ends;
}

Span Lifter::inBodyOf(SourceLocation Token, clang::SourceRange Tokens) {
  if (Token.isFileID() || Tokens.isInvalid())
    return {};
  SourceLocation Begin = Tokens.getBegin(), End = Tokens.getEnd();
  // An argument's own macros are expanded before it fills its parameter.
  if (Sources.isMacroArgExpansion(Token)) {
    auto IsBeside = [&](SourceLocation Other) {
      return Sources.isMacroArgExpansion(Other) &&
             Sources.getImmediateExpansionRange(Other).getBegin() ==
                 Sources.getImmediateExpansionRange(Token).getBegin();
    };
    return IsBeside(Begin) && IsBeside(End)
               ? inBodyOf(Sources.getImmediateSpellingLoc(Token),
                          {Sources.getImmediateSpellingLoc(Begin),
                           Sources.getImmediateSpellingLoc(End)})
               : Span();
  }
  auto InBody = [&](llvm::ArrayRef<SourceLocation> Places) {
    for (SourceLocation Each : Places)
      if (Sources.getFileID(Each) == Sources.getFileID(Token))
        return Sources.getSpellingLoc(Each);
    return SourceLocation();
  };
  Begin = InBody(beginsAround(Begin));
  End = InBody(endsAround(End));
  Span Text =
      Begin.isValid() && End.isValid() ? spanInFile(Begin, End) : Span();
  return Text && !P.Files[Text.File].IsReadOnly ? Text : Span();
}

llvm::SmallVector<Lifter::Rendering, 2>
Lifter::renderingsOf(clang::SourceRange Tokens) {
  if (Tokens.isInvalid())
    return {};
  auto Begins = beginsAround(Tokens.getBegin());
  auto Ends = endsAround(Tokens.getEnd());

  llvm::SmallVector<Rendering, 2> Found;
  auto AddText = [&](SourceLocation Begin, SourceLocation End, bool InBody) {
    Span Text = spanInFile(Begin, End);
    if (Text && !P.Files[Text.File].IsReadOnly)
      Found.insert(Found.begin(), {Text, InBody});
  };
  // The parameter that an argument fills is no text of that argument.
  SourceLocation Parameter;
  for (SourceLocation Begin : Begins)
    for (SourceLocation End : Ends) {
      if (Begin.isFileID() && End.isFileID()) {
        AddText(Begin, End, false);
      } else if (Sources.isMacroArgExpansion(Begin)) {
        SourceLocation Filled =
            Sources.getImmediateExpansionRange(Begin).getBegin();
        if (!Sources.isMacroArgExpansion(End) ||
            Filled != Sources.getImmediateExpansionRange(End).getBegin())
          continue;
        Parameter = Filled;
        auto Inner = renderingsOf({Sources.getImmediateSpellingLoc(Begin),
                                   Sources.getImmediateSpellingLoc(End)});
        Found.insert(Found.begin(), Inner.begin(), Inner.end());
      } else if (Sources.getFileID(Begin) == Sources.getFileID(End) &&
                 !(Begin == Parameter && End == Parameter)) {
        AddText(Sources.getSpellingLoc(Begin), Sources.getSpellingLoc(End),
                true);
      }
    }
  return Found;
}

Span Lifter::outermostSpanOf(clang::SourceRange Tokens) {
  auto Texts = renderingsOf(Tokens);
  return Texts.empty() ? Span() : Texts.front().Where;
}

Span Lifter::macroBehind(const clang::Expr &E,
                         llvm::function_ref<bool(llvm::StringRef)> Takes) {
  if (E.getBeginLoc().isMacroID())
    for (const Rendering &Text : renderingsOf(E.getSourceRange()))
      if (Takes(P.textOf(Text.Where)))
        return Text.Where;
  return {};
}

Span Lifter::ownTextOf(SourceLocation Token) {
  auto Texts = renderingsOf(Token);
  SourceLocation Spelled = Sources.getSpellingLoc(Token);
  if (Texts.empty() || Texts.back().Where != spanInFile(Spelled, Spelled))
    return {};
  // A macro that gives back its argument, `VALUE(0.5)`, exists to paste a
  // suffix on in another configuration.
  bool IsWrapped = Texts.size() > 1 && !Texts.back().InMacroBody;
  return IsWrapped ? Span() : Texts.back().Where;
}

} // namespace amp
