#include "parse/Parse.h"
#include "parse/SourceMap.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Driver/Driver.h>
#include <clang/Driver/Options.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Host.h>

using namespace clang;

namespace amp {
namespace {

/// The flags that Clang understands and that bear on what the source means.
std::vector<std::string> flagsForClang(const Compilation &Unit) {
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
    if (!Meaningless)
      Flag->render(Parsed, Kept);
  }
  return {Kept.begin(), Kept.end()};
}

/// How compilers name themselves. The C library's headers break if Clang
/// claims to be gcc, so only the project's files see the user's values.
constexpr const char *IdentityMacros[] = {
    "__clang__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__",
    "__llvm__",  "__GNUC__",        "__GNUC_MINOR__",  "__GNUC_PATCHLEVEL__",
    "__GNUG__",  "_OPENMP"};
constexpr const char *UsersPrefix = "__amp_users";

Expected<std::string> askCompiler(const Compilation &Unit,
                                  std::vector<StringRef> Question, bool WithErrors = false) {
  SmallString<128> Answer;
  if (auto Code = llvm::sys::fs::createTemporaryFile("amp", "txt", Answer))
    return fail("cannot create a temporary file: {}", Code.message());
  llvm::FileRemover Remover(Answer);
  Question.insert(Question.begin(), Unit.Compiler.c_str());
  if (llvm::sys::ExecuteAndWait(Unit.Compiler.c_str(), Question, std::nullopt,
                                {"", Answer.str(), WithErrors ? Answer.str() : ""}))
    return fail("`{}` failed", llvm::join(Question, " "));
  return readFile(Answer.c_str());
}

/// Flags that bring the user's compiler into the parse: its identity, its
/// default C++ standard, and the headers that only it has.
Expected<std::vector<std::string>> flagsFromCompiler(const Compilation &Unit) {
  std::vector<StringRef> Question = {"-dM", "-E", "-x",
                                     Unit.IsCxx ? "c++" : "c", "-"};
  if (llvm::is_contained(Unit.Flags, "-fopenmp"))
    Question.push_back("-fopenmp");
  std::string Defines = AMP_TRY(askCompiler(Unit, Question));
  std::vector<std::string> Flags;
  for (StringRef Line : llvm::split(Defines, '\n')) {
    auto [Name, Value] = Line.split(' ').second.split(' ');
    if (llvm::is_contained(IdentityMacros, Name))
      Flags.push_back(("-D" + (UsersPrefix + Name) + "=" + Value).str());
    else if (Name == "__cplusplus")
      Flags.push_back(("-std=gnu++" + Value.substr(2, 2)).str());
  }
  std::string Headers =
      AMP_TRY(askCompiler(Unit, {"-print-file-name=include"}));
  Flags.push_back(("-idirafter" + StringRef(Headers).trim()).str());
  // gcc's omp.h names deallocators in a form that Clang 19 rejects.
  Flags.push_back("-D__malloc__(...)=__malloc__");
  return Flags;
}

/// For a cross compiler, its machine, its headers and its choice of types.
Expected<std::vector<std::string>> flagsForMachine(const Compilation &Unit) {
  std::string Name = AMP_TRY(askCompiler(Unit, {"-dumpmachine"}));
  llvm::Triple Machine(llvm::Triple::normalize(StringRef(Name).trim()));
  llvm::Triple Host(llvm::sys::getProcessTriple());
  std::vector<std::string> Flags;
  if (Machine.getArch() == Host.getArch() && Machine.getOS() == Host.getOS())
    return Flags;
  Flags = {"--target=" + Machine.str(), "-nostdlibinc"};

  std::vector<StringRef> Question = {"-dM", "-E", "-x", Unit.IsCxx ? "c++" : "c", "-"};
  for (StringRef Flag : Unit.Flags)
    if (Flag.starts_with("-m") || Flag.contains("-specs=") ||
        Flag.starts_with("--sysroot=") || Flag.ends_with("short-enums"))
      Question.push_back(Flag);
  // An `int32_t` is a `long` to gcc on bare metal, and an `int` to Clang.
  static const llvm::Regex NamesType("^__(U?INT|WINT|SIG_ATOMIC)[A-Z0-9_]*_TYPE__$");
  std::string Defines = AMP_TRY(askCompiler(Unit, Question));
  for (StringRef Line : llvm::split(Defines, '\n')) {
    auto [Macro, Value] = Line.split(' ').second.split(' ');
    if (NamesType.match(Macro))
      Flags.insert(Flags.end(), {("-U" + Macro).str(), ("-D" + Macro + "=" + Value).str()});
    else if (Macro == "__ARM_SIZEOF_MINIMAL_ENUM" && Value == "1")
      Flags.push_back("-fshort-enums");
  }

  Question.front() = "-v";
  std::string Said = AMP_TRY(askCompiler(Unit, Question, /*WithErrors=*/true));
  for (StringRef Line : llvm::split(StringRef(Said).split("#include <...>").second, '\n')) {
    Path Folder = Path(Line.trim().str()).lexically_normal();
    // Clang has its own for the headers that come with gcc.
    bool IsGccs = llvm::is_contained(Folder, "gcc") && Folder.filename().native().starts_with("include");
    if (Line.starts_with(" /") && !IsGccs)
      Flags.push_back((llvm::is_contained(Folder, "c++") ? "-cxx-isystem" : "-idirafter") + Folder.string());
  }
  return Flags;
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
  IdentitySwitch(Preprocessor &Macros, const Path &Root)
      : Macros(Macros), Map(Macros.getSourceManager(), Root) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    // The main file is entered once before the predefined macros exist.
    bool Ready = Macros.isMacroDefined("__amp_users__GNUC__");
    if (!Ready || InProject == !Map.projectFile(File).empty())
      return;
    InProject = !InProject;
    for (const char *Name : IdentityMacros) {
      IdentifierInfo *Macro = Macros.getIdentifierInfo(Name);
      if (InProject)
        Clangs[Macro] = Macros.getMacroInfo(Macro);
      define(Macro, InProject ? Macros.getMacroInfo(Macros.getIdentifierInfo(
                                    std::string(UsersPrefix) + Name))
                              : Clangs[Macro]);
    }
  }

private:
  void define(IdentifierInfo *Macro, MacroInfo *Value) {
    if (Value)
      Macros.appendDefMacroDirective(Macro, Value);
    else if (const MacroInfo *Old = Macros.getMacroInfo(Macro))
      Macros.appendMacroDirective(
          Macro, new (Macros.getPreprocessorAllocator())
                     UndefMacroDirective(Old->getDefinitionLoc()));
  }

  Preprocessor &Macros;
  SourceMap Map;
  std::map<IdentifierInfo *, MacroInfo *> Clangs;
  bool InProject = false;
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
  AsUsersCompiler(std::unique_ptr<FrontendAction> Action, const Path &Root)
      : WrapperFrontendAction(std::move(Action)), Root(Root) {}

  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    // Keeps "1 error generated." off our standard error.
    Compiler.setVerboseOutputStream(llvm::nulls());
    Preprocessor &Macros = Compiler.getPreprocessor();
    Macros.addPPCallbacks(std::make_unique<IdentitySwitch>(Macros, Root));
    return WrapperFrontendAction::BeginSourceFileAction(Compiler);
  }

private:
  const Path &Root;
};

} // namespace

Error parseUnit(const Compilation &Unit, const Path &Root,
                std::unique_ptr<FrontendAction> Action) {
  // Unlike -w, this also lifts the errors that gcc takes as warnings.
  std::vector<std::string> Command = {
      Unit.IsCxx ? "clang++" : "clang", "-fsyntax-only", "-Wno-everything",
      "-ferror-limit=0", "-resource-dir=" AMP_CLANG_RESOURCE_DIR};
  llvm::append_range(Command, AMP_TRY(flagsForMachine(Unit)));
llvm::append_range(Command, AMP_TRY(flagsFromCompiler(Unit)));
  llvm::append_range(Command, flagsForClang(Unit));
  Command.insert(Command.end(),
                 {"-x", Unit.IsCxx ? "c++" : "c", Unit.Source.string()});

  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk =
      new WithoutGccAtomics(llvm::vfs::createPhysicalFileSystem().release());
  Disk->setCurrentWorkingDirectory(Unit.Directory.string());
  auto Files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk);

  std::string Messages;
  llvm::raw_string_ostream Stream(Messages);
  ErrorPrinter Printer(Stream);
  tooling::ToolInvocation Invocation(
      Command, std::make_unique<AsUsersCompiler>(std::move(Action), Root),
      Files.get());
  Invocation.setDiagnosticConsumer(&Printer);
  if (!Invocation.run())
    return fail("Clang 19 cannot parse {}:\n{}",
                pathWithin(Root, Unit.Source).value_or(Unit.Source), Messages);
  return Error::success();
}

} // namespace amp
