#include "instrument/Tokens.h"
#include "parse/Nesting.h"

#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace amp {
namespace {

/// Pragmas that would let the compiler undo error terms, or have no meaning in
/// a single file.
bool isDropped(StringRef Pragma) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Pragma, Words, " \t(");
  Words.resize(2);
  std::string Start = (Words[0] + " " + Words[1]).str();
  return Words[0] == "once" ||
         llvm::is_contained({"GCC optimize", "STDC FP_CONTRACT", "clang fp"},
                            Start);
}

class Recorder : public PPCallbacks {
public:
  Recorder(Preprocessor &Source, SourceMap &Map, bool ForGcc,
           std::function<std::string(StringRef)> NameOf, TokenList &List)
      : Source(Source), Sources(Source.getSourceManager()), Map(Map),
        ForGcc(ForGcc), NameOf(std::move(NameOf)), List(List) {}

  void add(const Token &Next) {
    if (Next.is(tok::annot_embed))
      List.Defect = "it uses #embed";
    // The tokens of a pragma come here too, but its text has been kept.
    if (Next.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openmp_end))
      InOpenMp = Next.is(tok::annot_pragma_openmp);
    SourceLocation Place = Next.getLocation();
    if (InOpenMp || Next.isAnnotation() || Next.is(tok::eof) ||
        !isFlattened(Place) ||
        (Place >= LastPragma.getBegin() && Place < LastPragma.getEnd()))
      return;

    SourceLocation Use = unexpandedUse(Place);
    if (Use.isInvalid())
      append({FlatToken::Plain, spelling(Next)}, Place);
    else if (Use != LastUse)
      append({FlatToken::Unexpanded, Unexpanded[Use]}, Place);
    LastUse = Use;
    List.Positions[Place] = List.Tokens.size() - 1;
    // The parser splits this where it closes two lists of template arguments.
    if (Next.is(tok::greatergreater))
      List.Positions[Place.getLocWithOffset(1)] = List.Tokens.size() - 1;
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (Reason != LexedFileChangeReason::EnterFile)
      return;
    const std::string &Name = Map.projectFile(File);
    SourceLocation From = Sources.getIncludeLoc(File);
    if (Name.empty() || (From.isValid() && !holdsIncludes(From)))
      return;
    Flattened.insert(File);
    List.Sources[Name] = digestOf(Sources.getBufferData(File));
    // Whether a file is the project's is known only now.
    if (From.isValid())
      List.Tokens.pop_back();
  }

  void FileSkipped(const FileEntryRef &File, const Token &Name,
                   SrcMgr::CharacteristicKind) override {
    if (holdsIncludes(Name.getLocation()) &&
        Flattened.contains(Sources.translateFile(File)))
      List.Tokens.pop_back();
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool IsAngled, CharSourceRange,
                          OptionalFileEntryRef File, StringRef, StringRef,
                          const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!holdsIncludes(Hash))
      return;
    SmallString<256> Found = Name;
    if (File && !SrcMgr::isSystem(Kind)) {
      Found = File->getName();
      Sources.getFileManager().makeAbsolutePath(Found);
      IsAngled = false;
    }
    directive(IsAngled ? "include <" + Found + ">"
                       : "include \"" + Found + "\"");
  }

  void MacroDefined(const Token &Name, const MacroDirective *Macro) override {
    if (!isFlattened(Name.getLocation()))
      return;
    auto Range = CharSourceRange::getTokenRange(
        Name.getLocation(), Macro->getMacroInfo()->getDefinitionEndLoc());
    directive("define " +
              Lexer::getSourceText(Range, Sources, Source.getLangOpts()));
  }

  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    if (isFlattened(Name.getLocation()))
      directive("undef " + Name.getIdentifierInfo()->getName());
  }

  void PragmaDirective(SourceLocation Place, PragmaIntroducerKind) override {
    if (!isFlattened(Place))
      return;
    // For _Pragma too, the lexer stands at the start of the pragma's text.
    auto &Current = *static_cast<Lexer *>(Source.getCurrentLexer());
    const char *Start = Current.getBufferLocation();
    Lexer Line(SourceLocation(), Source.getLangOpts(), Start, Start,
               Current.getBuffer().end());
    Line.setParsingPreprocessorDirective(true);
    const char *End = Start;
    for (Token Next; !Line.LexFromRawLexer(Next) || Next.isNot(tok::eod);) {
      if (Next.isOneOf(tok::eod, tok::eof))
        break;
      End = Line.getBufferLocation();
    }
    StringRef Text(Start, End - Start);
    if (!Current.isPragmaLexer())
      LastPragma = {Place, Current.getSourceLocation(End)};
    if (isDropped(Text))
      return;
    List.Positions[Place] = List.Tokens.size();
    directive("pragma " + Text);
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *Arguments) override {
    if (!isFlattened(Name.getLocation()) ||
        !isCompilersOwn(Name, *Macro.getMacroInfo()))
      return;
    std::string Text = Source.getSpelling(Name);
    if (Arguments) {
      Text += '(';
      for (unsigned I = 0; I < Arguments->getNumMacroArguments(); ++I) {
        const Token *Next = Arguments->getUnexpArgument(I);
        if (I && Next->isNot(tok::eof))
          Text += ',';
        // A macro of the project's may have expanded the argument already.
        for (SourceLocation Last; Next->isNot(tok::eof); ++Next) {
          SourceLocation Use = unexpandedUse(Next->getLocation());
          if (Use.isInvalid())
            Text += ' ' + Source.getSpelling(*Next);
          else if (Use != Last)
            Text += ' ' + Unexpanded[Use];
          Last = Use;
        }
      }
      Text += ')';
    }
    Unexpanded[Name.getLocation()] = Text;
  }

private:
  bool isFlattened(SourceLocation Place) const {
    return Flattened.contains(
        Sources.getFileID(Sources.getExpansionLoc(Place)));
  }

  /// The command line's -include stands in a buffer of the preprocessor's.
  bool holdsIncludes(SourceLocation Place) const {
    return isFlattened(Place) ||
           Sources.getFileID(Place) == Source.getPredefinesFileID();
  }

  bool isCompilersOwn(const Token &Name, const MacroInfo &Macro) const {
    if (llvm::is_contained({"__FILE__", "__DATE__", "__TIME__", "__VERSION__"},
                           Name.getIdentifierInfo()->getName()))
      return true;
    StringRef Header = Sources.getFilename(Macro.getDefinitionLoc());
    return ForGcc && Macro.isFunctionLike() &&
           Header.starts_with(Source.getHeaderSearchInfo()
                                  .getHeaderSearchOpts()
                                  .ResourceDir) &&
           !Header.contains("stdarg") && !Header.contains("stddef");
  }

  /// The outermost unexpanded macro use that gave the token, or none.
  SourceLocation unexpandedUse(SourceLocation Place) const {
    if (Place.isFileID() || Unexpanded.empty())
      return {};
    SourceLocation Use = Sources.getImmediateExpansionRange(Place).getBegin();
    if (SourceLocation Outer = unexpandedUse(Use); Outer.isValid())
      return Outer;
    if (Sources.isMacroArgExpansion(Place))
      return unexpandedUse(Sources.getImmediateSpellingLoc(Place));
    return Unexpanded.contains(Use) ? Use : SourceLocation();
  }

  /// A macro that names itself must not expand a second time.
  std::string spelling(const Token &Next) const {
    std::string Text = Source.getSpelling(Next);
    if (!Next.isExpandDisabled())
      return Text;
    const MacroInfo *Macro = Source.getMacroInfo(Next.getIdentifierInfo());
    if (!Macro ||
        (Macro->isObjectLike() && Macro->getNumTokens() == 1 &&
         Macro->tokens()[0].getIdentifierInfo() == Next.getIdentifierInfo()))
      return Text;
    return fmt::format("\n#pragma push_macro(\"{0}\")\n#undef {0}\n{0}\n"
                       "#pragma pop_macro(\"{0}\")\n",
                       Text);
  }

  void directive(const Twine &Text) {
    List.Tokens.push_back({FlatToken::Directive, ("#" + Text).str()});
  }

  /// Lines are marked only between statements, so never in a macro of ours.
  void append(FlatToken Next, SourceLocation Place) {
    PresumedLoc Where = Sources.getPresumedLoc(Sources.getExpansionLoc(Place));
    bool Between = List.Tokens.empty() ||
                   List.Tokens.back().Kind == FlatToken::Directive ||
                   llvm::is_contained({";", "{", "}"}, List.Tokens.back().Text);
    if (Where.getFilename() != LastFile) {
      LastFile = Where.getFilename();
      Next.Marker = fmt::format("\n#line {} {}\n", Where.getLine(),
                                stringLiteral(NameOf(LastFile)));
    } else if (Between && Where.getLine() != LastLine) {
      Next.Marker = fmt::format("\n#line {}\n", Where.getLine());
    }
    if (!Next.Marker.empty())
      LastLine = Where.getLine();
    List.Tokens.push_back(std::move(Next));
  }

  Preprocessor &Source;
  const SourceManager &Sources;
  SourceMap &Map;
  bool ForGcc;
  std::function<std::string(StringRef)> NameOf;
  TokenList &List;

  llvm::DenseSet<FileID> Flattened;
  llvm::DenseMap<SourceLocation, std::string> Unexpanded;
  SourceLocation LastUse;
  SourceRange LastPragma;
  bool InOpenMp = false;
  StringRef LastFile;
  unsigned LastLine = 0;
};

} // namespace

std::optional<TokenRange> TokenList::rangeOf(SourceRange Range) const {
  auto First = Positions.find(Range.getBegin());
  auto Last = Positions.find(Range.getEnd());
  if (First == Positions.end() || Last == Positions.end() ||
      First->second > Last->second)
    return std::nullopt;
  return TokenRange{First->second, Last->second};
}

void recordTokens(Preprocessor &Source, SourceMap &Map, bool ForGcc,
                  std::function<std::string(StringRef)> NameOf,
                  TokenList &List) {
  auto Callbacks =
      std::make_unique<Recorder>(Source, Map, ForGcc, std::move(NameOf), List);
  watchTokens(Source, [Watcher = Callbacks.get()](const Token &Next) {
    Watcher->add(Next);
  });
  Source.addPPCallbacks(std::move(Callbacks));
}

std::string TokenEdits::text(TokenRange Range) const {
  std::string Text;
  auto Next = Edits.lower_bound(Range.First);
  for (unsigned I = Range.First; I <= Range.Last; ++I) {
    const FlatToken &Token = List.Tokens[I];
    // The first token's marker belongs to the text around the range.
    if (I != Range.First)
      Text += Token.Marker.empty() ? " " : Token.Marker;
    bool IsEdited = Next != Edits.end() && Next->first == I;
    const std::string &Part = IsEdited ? Next->second.Text : Token.Text;
    Text += Token.Kind == FlatToken::Directive ? '\n' + Part + '\n' : Part;
    if (IsEdited)
      I = Next++->second.Last;
  }
  return Text;
}

void TokenEdits::erase(TokenRange Range) {
  Edits.erase(Edits.lower_bound(Range.First), Edits.upper_bound(Range.Last));
}

void TokenEdits::replace(TokenRange Range, std::string Text) {
  erase(Range);
  Edits[Range.First] = {Range.Last, std::move(Text)};
}

void TokenEdits::wrap(TokenRange Range, std::string_view Before,
                      std::string_view After) {
  replace(Range, fmt::format("{}{}{}", Before, text(Range), After));
}

std::string TokenEdits::take(TokenRange Range) {
  std::string Text = text(Range);
  erase(Range);
  return Text;
}

std::string stringLiteral(std::string_view Bytes) {
  std::string Text = "\"";
  for (unsigned char Byte : Bytes)
    if (llvm::isPrint(Byte) && !StringRef("\"\\?").contains(Byte))
      Text += Byte;
    else
      Text += fmt::format("\\{:03o}", Byte);
  return Text + '"';
}

} // namespace amp
