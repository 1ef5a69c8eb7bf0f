// Walks each unit's project code: lifts what the model knows, and then pins
// whatever else names a real type or variable.
#include "extract/Extract.h"
#include "amp/check/Rules.h"
#include "amp/strategy/scope/Scope.h"
#include "extract/InactiveCode.h"
#include "extract/Lifter.h"
#include "extract/TemplateLocals.h"
#include "parse/Nesting.h"
#include "parse/Parse.h"

#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/ThreadPool.h>

using llvm::dyn_cast;
using llvm::isa;

namespace amp {
namespace {

using PlaceFilter = std::function<bool(clang::SourceLocation)>;

class ProjectWalker : public clang::RecursiveASTVisitor<ProjectWalker> {
public:
  explicit ProjectWalker(Lifter &Lift, PlaceFilter IsWanted = nullptr)
      : Lift(Lift), IsWanted(std::move(IsWanted)) {}

  bool shouldVisitTemplateInstantiations() const { return true; }
  bool shouldWalkTypesOfTypeLocs() const { return false; }

  bool TraverseDecl(clang::Decl *D) {
    if (!D)
      return true;
    bool IsScope = isa<clang::TranslationUnitDecl, clang::NamespaceDecl,
                       clang::LinkageSpecDecl>(D);
    // Only a template's instances have types.
    bool IsPattern = D->isTemplated() && !isa<clang::TemplateDecl>(D);
    if (!IsScope && (IsPattern || !Lift.inProject(D->getLocation()) ||
                     (IsWanted && !IsWanted(D->getLocation()))))
      return true;
    return RecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitFunctionDecl(clang::FunctionDecl *D) {
    if (clang::FunctionTypeLoc Own = D->getFunctionTypeLoc())
      OwnSignatures.insert(Own.getLocalRangeBegin());
    Lift.defineFunction(*D);
    return true;
  }
  bool VisitRecordDecl(clang::RecordDecl *D) {
    Lift.recordOf(*D);
    return true;
  }
  bool VisitFieldDecl(clang::FieldDecl *D) {
    if (const clang::Expr *Value = D->getInClassInitializer())
      Lift.bind(Lift.declOf(*D), *Value);
    return true;
  }
  bool VisitVarDecl(clang::VarDecl *D) {
    if (D->isLocalVarDeclOrParm())
      return true;
    Id<Decl> Declared = Lift.declOf(*D);
    if (D->hasInit())
      Lift.bind(Declared, *D->getInit());
    return true;
  }
  bool VisitTypedefNameDecl(clang::TypedefNameDecl *D) {
    // It binds nothing by itself; its uses do.
    if (Lift.typeOf(D->getUnderlyingType()).holdsReals())
      Lift.leafOf(D->getTypeSourceInfo()->getTypeLoc());
    return true;
  }

  bool VisitVariableArrayTypeLoc(clang::VariableArrayTypeLoc Written) {
    Lift.liftEffectsOf(Written.getSizeExpr());
    return true;
  }
  bool VisitFunctionTypeLoc(clang::FunctionTypeLoc Written) {
    if (!OwnSignatures.contains(Written.getLocalRangeBegin()) &&
        !Written.getType()->isDependentType())
      Lift.spellSignature(Written);
    return true;
  }
  bool VisitTemplateSpecializationTypeLoc(
      clang::TemplateSpecializationTypeLoc Written) {
    std::vector<clang::TemplateArgumentLoc> Given;
    for (unsigned Position = 0; Position < Written.getNumArgs(); ++Position)
      Given.push_back(Written.getArgLoc(Position));
    if (const clang::TemplateDecl *Template =
            Written.getTypePtr()->getTemplateName().getAsTemplateDecl())
      Lift.spellTemplateArguments(*Template, Given);
    return true;
  }
  bool VisitTypeLoc(clang::TypeLoc Written) {
    // A qualified name comes first, and claims the bare name within it.
    auto Qualified = Written.getAs<clang::ElaboratedTypeLoc>();
    if (isa<clang::TypedefType, clang::UsingType>(
            (Qualified ? Qualified.getNamedTypeLoc() : Written).getTypePtr()) &&
        !Written.getType().hasLocalQualifiers() &&
        !Written.getType()->isDependentType())
      TypeNames.push_back(Written);
    return true;
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr *E) {
    return noteUse(E->getLocation(), *E->getDecl(), E->template_arguments());
  }
  bool VisitMemberExpr(clang::MemberExpr *E) {
    return noteUse(E->getMemberLoc(), *E->getMemberDecl(),
                   E->template_arguments());
  }

  void pinUnclaimed() {
    for (clang::TypeLoc Name : TypeNames)
      Lift.pinUnlessClaimed(Name);
    for (auto [Use, Named] : Uses)
      Lift.pinUnlessClaimed(Use, *Named);
  }

private:
  bool noteUse(clang::SourceLocation Use, const clang::ValueDecl &Named,
               llvm::ArrayRef<clang::TemplateArgumentLoc> Given) {
    if (const auto *Called = dyn_cast<clang::FunctionDecl>(&Named))
      if (const clang::TemplateDecl *Template = Called->getPrimaryTemplate())
        Lift.spellTemplateArguments(*Template, Given);
    Uses.emplace_back(Use, &Named);
    return true;
  }

  Lifter &Lift;
  PlaceFilter IsWanted;
  llvm::DenseSet<clang::SourceLocation> OwnSignatures;
  std::vector<clang::TypeLoc> TypeNames;
  std::vector<std::pair<clang::SourceLocation, const clang::ValueDecl *>> Uses;
};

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
    ProjectWalker Walker(Lift);
    Walker.TraverseAST(Compiler.getASTContext());
    Walker.pinUnclaimed();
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
    ProjectWalker(Lift, IsWanted).TraverseAST(Compiler.getASTContext());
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
