// Parses the units of a build, and joins them into one model.
#include "extract/Extract.h"
#include "amp/strategy/scope/Scope.h"
#include "extract/InactiveCode.h"
#include "extract/TemplateLocals.h"
#include "extract/Walk.h"
#include "parse/Nesting.h"
#include "parse/Parse.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/ThreadPool.h>

namespace amp {
namespace {

/// What the preprocessor knows and the syntax tree does not.
struct PreprocessorNotes {
  std::map<clang::FileID, std::vector<clang::SourceRange>> Skipped;
  /// Each `float` and `double` that a macro gave.
  std::vector<std::pair<clang::SourceLocation, Format>> Keywords;
  /// The words that `##` or `#` made part of another token.
  std::vector<std::pair<clang::SourceLocation, Format>> Pasted;
  std::set<std::string> Macros;
};

Format formatNamedBy(const clang::Token &Word) {
  return Word.is(clang::tok::kw_float)    ? Format::Float
         : Word.is(clang::tok::kw_double) ? Format::Double
                                          : Format::None;
}

class NoteTaker : public clang::PPCallbacks {
public:
  NoteTaker(PreprocessorNotes &Notes, const clang::SourceManager &Sources)
      : Notes(Notes), Sources(Sources) {}

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override {
    Notes.Skipped.try_emplace(File);
  }
  void MacroExpands(const clang::Token &, const clang::MacroDefinition &Macro,
                    clang::SourceRange,
                    const clang::MacroArgs *Given) override {
    const clang::MacroInfo &Info = *Macro.getMacroInfo();
    llvm::ArrayRef<clang::Token> Body = Info.tokens();
    for (size_t At = 0; Given && At < Body.size(); ++At) {
      bool IsPasted =
          (At > 0 &&
           Body[At - 1].isOneOf(clang::tok::hashhash, clang::tok::hash)) ||
          (At + 1 < Body.size() && Body[At + 1].is(clang::tok::hashhash));
      int Position = IsPasted && Body[At].getIdentifierInfo()
                         ? Info.getParameterNum(Body[At].getIdentifierInfo())
                         : -1;
      // A longer argument is an expression, as in an assertion.
      const clang::Token *Word =
          Position < 0 ? nullptr : Given->getUnexpArgument(Position);
      if (Word && Word->getIdentifierInfo() && Word[1].is(clang::tok::eof))
        Notes.Pasted.emplace_back(Word->getLocation(), formatNamedBy(*Word));
    }
  }
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *) override {
    clang::SourceLocation Where = Name.getLocation();
    if (Sources.isWrittenInCommandLineFile(Where) ||
        !Sources.isInSystemHeader(Where))
      Notes.Macros.emplace(Name.getIdentifierInfo()->getName());
  }
  void SourceRangeSkipped(clang::SourceRange Range,
                          clang::SourceLocation) override {
    Notes.Skipped[Sources.getFileID(Range.getBegin())].push_back(Range);
  }

private:
  PreprocessorNotes &Notes;
  const clang::SourceManager &Sources;
};

class ExtractAction : public clang::ASTFrontendAction {
public:
  ExtractAction(ProgramIndex &Index, InactiveCode &Inactive,
                const Compilation &Unit, std::shared_future<void> Turn)
      : Index(Index), Inactive(Inactive), Unit(Unit), Turn(std::move(Turn)) {}

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler,
                    llvm::StringRef) override {
    clang::Preprocessor &Macros = Compiler.getPreprocessor();
    Macros.addPPCallbacks(
        std::make_unique<NoteTaker>(Notes, Compiler.getSourceManager()));
    watchTokens(Macros, [this](const clang::Token &Next) {
      if (Next.getLocation().isMacroID() && formatNamedBy(Next) != Format::None)
        Notes.Keywords.emplace_back(Next.getLocation(), formatNamedBy(Next));
    });
    return std::make_unique<clang::ASTConsumer>();
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance &Compiler = getCompilerInstance();
    if (Compiler.getDiagnosticClient().getNumErrors())
      return;
    if (Turn.valid())
      Turn.wait();
    Lifter Lift(Index, Unit, Compiler.getASTContext());
    liftAndPin(Lift, Compiler.getASTContext());
    for (auto [Keyword, Real] : Notes.Keywords)
      Lift.pinUnlessClaimed(Keyword, Real);
    for (auto [Word, Real] : Notes.Pasted)
      Lift.pinPasted(Word, Real);
    Index.P.Macros.merge(Notes.Macros);

    const clang::SourceManager &Sources = Compiler.getSourceManager();
    for (const auto &[Read, Ranges] : Notes.Skipped) {
      Id<SourceFile> File = Lift.fileOf(Read);
      if (!File)
        continue;
      std::vector<Span> Skipped;
      for (clang::SourceRange Range : Ranges)
        Skipped.push_back({File, Sources.getFileOffset(Range.getBegin()),
                           Sources.getFileOffset(Range.getEnd())});
      Inactive.noteReading(File, Skipped);
    }
  }

private:
  ProgramIndex &Index;
  InactiveCode &Inactive;
  const Compilation &Unit;
  /// Ready once the unit before this one has been lifted.
  std::shared_future<void> Turn;
  PreprocessorNotes Notes;
};

} // namespace

Expected<Program> extractProgram(const std::vector<Compilation> &Units,
                                 const Path &Root, Patchable MayChange) {
  ProgramIndex Index{.Root = Root, .MayChange = MayChange};
  InactiveCode Inactive;
  // Units are parsed side by side but lifted in order, so ids do not vary.
  std::vector<std::string> Failures(Units.size());
  llvm::DefaultThreadPool Pool;
  std::shared_future<void> Turn;
  for (auto [Unit, Failure] : llvm::zip(Units, Failures))
    Turn = Pool.async([&, Turn, &Unit = Unit, &Failure = Failure] {
      Failure = toString(parseUnit(
          Unit, Root,
          std::make_unique<ExtractAction>(Index, Inactive, Unit, Turn)));
      if (Turn.valid())
        Turn.wait();
    });
  Pool.wait();
  for (const std::string &Failure : Failures)
    if (!Failure.empty())
      return fail("{}", Failure);
  Index.P.Inactive = Inactive.regionsOf(Index.P);
  AMP_CHECK(addUnbuiltFiles(Index.P, Root, MayChange));
  freeTemplateLocals(Index.P, Index.TemplateLocals);
  scope::keepMarkedCode(Index.P);
  return std::move(Index.P);
}

} // namespace amp
