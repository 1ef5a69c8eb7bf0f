// Lifts only the files that `check` is asked about, which needs no build.
#include "amp/check/Rules.h"
#include "amp/strategy/scope/Scope.h"
#include "extract/Walk.h"
#include "parse/Parse.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>

namespace amp {
namespace {

/// Spares the parser the bodies that are not wanted, and so the templates that
/// they would instantiate.
class BodySkipper : public clang::ASTConsumer {
public:
  explicit BodySkipper(PlaceFilter IsWanted) : IsWanted(std::move(IsWanted)) {}

  bool shouldSkipFunctionBody(clang::Decl *D) override {
    return !IsWanted(D->getLocation());
  }

private:
  PlaceFilter IsWanted;
};

/// Each use of a macro, and the name in its definition.
using Expansions =
    std::vector<std::pair<clang::SourceRange, clang::SourceLocation>>;

class ExpansionTaker : public clang::PPCallbacks {
public:
  ExpansionTaker(Expansions &Taken, PlaceFilter IsWanted)
      : Taken(Taken), IsWanted(std::move(IsWanted)) {}

  void MacroExpands(const clang::Token &, const clang::MacroDefinition &Macro,
                    clang::SourceRange Use, const clang::MacroArgs *) override {
    if (Use.getBegin().isFileID() && IsWanted(Use.getBegin()))
      Taken.emplace_back(Use, Macro.getMacroInfo()->getDefinitionLoc());
  }

private:
  Expansions &Taken;
  PlaceFilter IsWanted;
};

class ExcerptAction : public clang::ASTFrontendAction {
public:
  ExcerptAction(check::Excerpt &Made, const Compilation &Unit,
                const SourceTexts &Unsaved, Patchable IsWantedFile)
      : Made(Made), Unit(Unit), Unsaved(Unsaved), IsWantedFile(IsWantedFile) {}

  bool BeginInvocation(clang::CompilerInstance &Compiler) override {
    Compiler.getFrontendOpts().SkipFunctionBodies = true;
    for (const auto &[Name, Text] : Unsaved)
      Compiler.getPreprocessorOpts().addRemappedFile(
          Name, llvm::MemoryBuffer::getMemBuffer(Text, Name).release());
    return true;
  }

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler,
                    llvm::StringRef) override {
    const clang::SourceManager &Sources = Compiler.getSourceManager();
    Map.emplace(Sources, "/");
    IsWanted = [this, &Sources](clang::SourceLocation Token) {
      clang::FileID File = Sources.getFileID(Sources.getExpansionLoc(Token));
      auto [Known, IsNew] = Wanted.try_emplace(File);
      if (IsNew && Map->inProject(Token))
        Known->second = IsWantedFile('/' + Map->projectFile(File));
      return Known->second;
    };
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<ExpansionTaker>(Macros, IsWanted));
    return std::make_unique<BodySkipper>(IsWanted);
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance &Compiler = getCompilerInstance();
    if (Compiler.getDiagnosticClient().getNumErrors())
      return;
    auto Any = [](const std::string &) { return true; };
    ProgramIndex Index{.Root = "/", .MayChange = Any};
    Lifter Lift(Index, Unit, Compiler.getASTContext());
    const clang::SourceManager &Sources = Compiler.getSourceManager();
    Lift.fileOf(Sources.getMainFileID());
    liftOnly(Lift, Compiler.getASTContext(), IsWanted);
    auto SpanOf = [&](clang::SourceRange Tokens) {
      auto [File, Begin] = Sources.getDecomposedLoc(Tokens.getBegin());
      clang::SourceLocation Last = Sources.getFileLoc(Tokens.getEnd());
      return Span{Lift.fileOf(File), Begin,
                  Sources.getFileOffset(Last) +
                      clang::Lexer::MeasureTokenLength(Last, Sources,
                                                       Compiler.getLangOpts())};
    };
    for (auto [Use, Definition] : Macros)
      Made.Macros.push_back(
          {SpanOf(Use), Definition.isValid() ? SpanOf(Definition) : Span()});
    Made.P = std::move(Index.P);
  }

private:
  check::Excerpt &Made;
  const Compilation &Unit;
  const SourceTexts &Unsaved;
  Patchable IsWantedFile;
  std::optional<SourceMap> Map;
  llvm::DenseMap<clang::FileID, bool> Wanted;
  PlaceFilter IsWanted;
  Expansions Macros;
};

} // namespace

Expected<check::Excerpt> extractExcerpt(const Compilation &Unit,
                                        const SourceTexts &Unsaved,
                                        Patchable IsWanted) {
  check::Excerpt Made;
  AMP_CHECK(parseUnit(
      Unit, "/",
      std::make_unique<ExcerptAction>(Made, Unit, Unsaved, IsWanted)));
  for (Id<SourceFile> File : Made.P.Files.ids())
    Made.P.Files[File].Name.insert(0, "/");
  scope::keepMarkedCode(Made.P);
  return Made;
}

} // namespace amp
