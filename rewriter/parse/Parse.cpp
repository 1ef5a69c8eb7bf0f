#include "parse/Parse.h"
#include "parse/SourceMap.h"

#include <clang/Driver/Driver.h>
#include <clang/Driver/Options.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Option/ArgList.h>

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
                       Flag->getSpelling().starts_with("-fprofile") ||
                       Flag->getSpelling().starts_with("-save-temps");
    if (!Meaningless)
      Flag->render(Parsed, Kept);
  }
  return {Kept.begin(), Kept.end()};
}

} // namespace

Error parseUnit(const Compilation &Unit, const Path &Root,
                std::unique_ptr<FrontendAction> Action,
                const SourceTexts &Changes) {
  std::vector<std::string> Command = {Unit.IsCxx ? "clang++" : "clang",
                                      "-fsyntax-only", "-w", "-ferror-limit=3",
                                      "-resource-dir=" AMP_CLANG_RESOURCE_DIR};
  llvm::append_range(Command, flagsForClang(Unit));
  Command.insert(Command.end(),
                 {"-x", Unit.IsCxx ? "c++" : "c", Unit.Source.string()});

  auto Disk = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::vfs::createPhysicalFileSystem());
  Disk->setCurrentWorkingDirectory(Unit.Directory.string());
  auto Files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk);
  (void)Root;
  (void)Changes;

  std::string Messages;
  llvm::raw_string_ostream Stream(Messages);
  TextDiagnosticPrinter Printer(Stream, new DiagnosticOptions);
  tooling::ToolInvocation Invocation(Command, std::move(Action), Files.get());
  Invocation.setDiagnosticConsumer(&Printer);
  if (!Invocation.run())
    return fail("Clang 19 cannot parse {}:\n{}", Unit.Source.string(),
                Messages);
  return Error::success();
}

} // namespace amp
