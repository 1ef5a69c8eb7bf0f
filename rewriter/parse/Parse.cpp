#include "parse/Parse.h"
#include "parse/Nesting.h"
#include "parse/SourceMap.h"
#include "parse/UsersCompiler.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Driver/Driver.h>
#include <clang/Driver/Options.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Option/ArgList.h>

using namespace clang;

namespace amp {
namespace {

/// `mpicc` names MPI's headers by `-I`, but they are a library's like libc's.
bool holdsMpi(const Path &Folder, const Path &Root) {
  std::error_code Ignored;
  return Folder.is_absolute() && !pathWithin(Root, Folder.lexically_normal()) &&
         std::filesystem::exists(Folder / "mpi.h", Ignored);
}

/// The flags that Clang understands and that bear on what the source means.
std::vector<std::string> flagsForClang(const Compilation &Unit,
                                       const Path &Root) {
  namespace options = driver::options;
  std::vector<const char *> Given;
  for (const std::string &Flag : Unit.Flags)
    Given.push_back(Flag.c_str());
  unsigned MissingIndex = 0, MissingCount = 0;
  llvm::opt::InputArgList Parsed = driver::getDriverOptTable().ParseArgs(
      Given, MissingIndex, MissingCount,
      llvm::opt::Visibility(options::ClangOption));
  llvm::opt::ArgStringList Kept;
  for (const llvm::opt::Arg *Flag : Parsed) {
    const llvm::opt::Option &Option = Flag->getOption();
    bool Meaningless = Option.matches(options::OPT_UNKNOWN) ||
                       Option.matches(options::OPT_INPUT) ||
                       Option.hasFlag(options::Unsupported) ||
                       Option.matches(options::OPT_W_Group) ||
                       Option.matches(options::OPT_pedantic_Group) ||
                       Option.matches(options::OPT_DebugInfo_Group) ||
                       Option.matches(options::OPT_flto_EQ) ||
                       Option.matches(options::OPT_mtune_EQ) ||
                       Flag->getSpelling().contains("-specs") ||
                       Flag->getSpelling().starts_with("-fprofile") ||
                       Flag->getSpelling().starts_with("-save-temps");
    if (Option.matches(options::OPT_I) && holdsMpi(Flag->getValue(), Root))
      Kept.append({"-isystem", Flag->getValue()});
    else if (!Meaningless)
      Flag->render(Parsed, Kept);
  }
  return {Kept.begin(), Kept.end()};
}

bool isPreprocessed(StringRef Text) {
  return Text.starts_with("# 0 \"") || Text.starts_with("# 1 \"");
}

/// Clang's stdatomic.h defers to a later one, and gcc's is not for Clang.
class WithoutGccAtomics : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &File) override {
    std::string Name = File.str();
    if (Name.ends_with("/stdatomic.h") && StringRef(Name).contains("/gcc/") &&
        !StringRef(Name).contains("/c++/"))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return ProxyFileSystem::openFileForRead(File);
  }
};

/// Swaps the identity macros at each border between project and other files.
class IdentitySwitch : public PPCallbacks {
public:
  IdentitySwitch(Preprocessor &Macros, const Compilation &Unit,
                 const Path &Root)
      : Macros(Macros), Unit(Unit), Map(Macros.getSourceManager(), Root) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    // The main file is entered once before the predefined macros exist.
    bool Ready = Macros.isMacroDefined("__amp_users__GNUC__");
    if (!Ready || AsUsers == seesUsersCompiler(File))
      return;
    AsUsers = !AsUsers;
    for (const char *Name : IdentityMacros) {
      IdentifierInfo *Macro = Macros.getIdentifierInfo(Name);
      if (AsUsers)
        Clangs[Macro] = Macros.getMacroInfo(Macro);
      define(Macro, AsUsers ? Macros.getMacroInfo(Macros.getIdentifierInfo(
                                  std::string(UsersPrefix) + Name))
                            : Clangs[Macro]);
    }
  }

  /// Defines the answer just before `__has_builtin` expands to it.
  void MacroExpands(const Token &, const MacroDefinition &Macro, SourceRange,
                    const MacroArgs *Arguments) override {
    if (!AsUsers || !Arguments ||
        Macro.getMacroInfo() !=
            Macros.getMacroInfo(Macros.getIdentifierInfo(
                UsersPrefix + std::string("__has_builtin"))))
      return;
    const IdentifierInfo *Asked =
        Arguments->getUnexpArgument(0)->getIdentifierInfo();
    if (!Asked)
      return;
    IdentifierInfo *Name =
        Macros.getIdentifierInfo((AnswerPrefix + Asked->getName()).str());
    if (Name->hasMacroDefinition())
      return;
    // In C++, Clang cannot parse a call of a builtin that it does not know.
    bool MayParse = !Unit.IsCxx || Asked->getBuiltinID() ||
                    Asked->getTokenID() != tok::identifier;
    Token Answer;
    Answer.startToken();
    Answer.setKind(tok::numeric_constant);
    Macros.CreateString(
        MayParse && hasBuiltin(Unit, Asked->getName()) ? "1" : "0", Answer);
    MacroInfo *Value =
        Macros.AllocateMacroInfo(Macro.getMacroInfo()->getDefinitionLoc());
    Value->setTokens(Answer, Macros.getPreprocessorAllocator());
    define(Name, Value);
  }

private:
  /// In the `math.h` of picolibc and newlib, gcc gets a builtin for `isnan` and
  /// its kin. Clang would get a call for each format, which pins the argument.
  bool seesUsersCompiler(FileID File) {
    auto Entry = Macros.getSourceManager().getFileEntryRefForID(File);
    return !Map.projectFile(File).empty() ||
           (Entry && Entry->getName().ends_with("/math.h") &&
            !Macros.isMacroDefined("__linux__"));
  }

  void define(IdentifierInfo *Macro, MacroInfo *Value) {
    if (Value)
      Macros.appendDefMacroDirective(Macro, Value);
    else if (const MacroInfo *Old = Macros.getMacroInfo(Macro))
      Macros.appendMacroDirective(
          Macro, new (Macros.getPreprocessorAllocator())
                     UndefMacroDirective(Old->getDefinitionLoc()));
  }

  Preprocessor &Macros;
  const Compilation &Unit;
  SourceMap Map;
  std::map<IdentifierInfo *, MacroInfo *> Clangs;
  bool AsUsers = false;
};

/// g++ lets a pointer to a variable-length array take a value of that type;
/// to Clang no two such types are the same. It keeps the value under a
/// RecoveryExpr, so this error costs nothing.
class ErrorPrinter : public TextDiagnosticPrinter {
public:
  explicit ErrorPrinter(llvm::raw_ostream &Out)
      : TextDiagnosticPrinter(Out, new DiagnosticOptions) {}

  void HandleDiagnostic( // NOLINT(readability-identifier-naming)
      DiagnosticsEngine::Level Level, const Diagnostic &Said) override {
    auto IsVariable = [&](unsigned Argument) {
      return QualType::getFromOpaquePtr(
                 reinterpret_cast<void *>(Said.getRawArg(Argument)))
          ->isVariablyModifiedType();
    };
    bool IsHarmless = Said.getID() == diag::err_init_conversion_failed &&
                      IsVariable(1) && IsVariable(3);
    if (!IsHarmless && getNumErrors() < 3)
      TextDiagnosticPrinter::HandleDiagnostic(Level, Said);
  }
};

class AsUsersCompiler : public WrapperFrontendAction {
public:
  AsUsersCompiler(std::unique_ptr<FrontendAction> Action,
                  const Compilation &Unit, const Path &Root)
      : WrapperFrontendAction(std::move(Action)), Unit(Unit), Root(Root) {}

  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    // Keeps "1 error generated." off our standard error.
    Compiler.setVerboseOutputStream(llvm::nulls());
    Preprocessor &Macros = Compiler.getPreprocessor();
    Macros.addPPCallbacks(std::make_unique<IdentitySwitch>(Macros, Unit, Root));
    watchTokens(Macros, [](const Token &) {});
    return WrapperFrontendAction::BeginSourceFileAction(Compiler);
  }

private:
  const Compilation &Unit;
  const Path &Root;
};

} // namespace

Error parseUnit(const Compilation &Unit, const Path &Root,
                std::unique_ptr<FrontendAction> Action) {
  // Unlike -w, this also lifts the errors that gcc takes as warnings.
  std::vector<std::string> Command = {
      Unit.IsCxx ? "clang++" : "clang",
      "-fsyntax-only",
      "-Wno-everything",
      "-ferror-limit=0",
      fmt::format("-fbracket-depth={}", MaxBracketDepth),
      "-resource-dir=" AMP_CLANG_RESOURCE_DIR};
  if (!Unit.Compiler.empty()) {
    llvm::append_range(Command, AMP_TRY(flagsForMachine(Unit)));
    llvm::append_range(Command, AMP_TRY(flagsFromCompiler(Unit)));
  }
  llvm::append_range(Command, flagsForClang(Unit, Root));
  Command.insert(Command.end(),
                 {"-x", Unit.IsCxx ? "c++" : "c", Unit.Source.string()});

  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk =
      new WithoutGccAtomics(llvm::vfs::createPhysicalFileSystem().release());
  if (!std::filesystem::exists(Unit.Source)) {
    // The driver wants a file, even if the action brings an unsaved text.
    auto Unsaved = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    Unsaved->addFile(Unit.Source.string(), 0,
                     llvm::MemoryBuffer::getMemBuffer(""));
    auto Both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(Disk);
    Both->pushOverlay(Unsaved);
    Disk = Both;
  }
  Disk->setCurrentWorkingDirectory(Unit.Directory.string());
  auto Files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk);

  std::string Messages;
  llvm::raw_string_ostream Stream(Messages);
  ErrorPrinter Printer(Stream);
  tooling::ToolInvocation Invocation(
      Command, std::make_unique<AsUsersCompiler>(std::move(Action), Unit, Root),
      Files.get());
  Invocation.setDiagnosticConsumer(&Printer);
  if (Invocation.run())
    return Error::success();
  std::string Name = Root == "/"
                         ? Unit.Source.string()
                         : pathWithin(Root, Unit.Source).value_or(Unit.Source);
  if (auto Text = Files->getBufferForFile(Unit.Source.native());
      Text && isPreprocessed((*Text)->getBuffer()))
    return fail("the build compiles {}, which is the output of a preprocessor; "
                "give a --build that compiles the sources themselves",
                Name);
  return fail("Clang 19 cannot parse {}:\n{}", Name, Messages);
}

} // namespace amp
