// Runs the build command, and gathers what the shims saw.

#include "Attempt.h"
#include "Linking.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>

#include <ctime>
#include <random>

namespace amp {
namespace {

/// Copies the files to the root with every source newer than anything else, so
/// that the build takes nothing for up to date.
Error layOutTree(const Workspace::State &Space, Snapshot Files) {
  timespec Now;
  clock_gettime(CLOCK_REALTIME_COARSE, &Now);
  for (auto &[Name, State] : Files) {
    if (State.Type == FileState::Regular && isSourceName(Name))
      State.Modified = Now.tv_sec * int64_t(1'000'000'000) + Now.tv_nsec;
    AMP_CHECK(Space.fetch(Name, State));
  }
  return Error::success();
}

/// Puts an entry at the end of a list that a variable holds.
void appendTo(Environment &Variables, const char *Name, std::string Entry) {
  const char *Inherited = std::getenv(Name);
  std::string &List =
      Variables.try_emplace(Name, Inherited ? Inherited : "").first->second;
  List += (List.empty() ? "" : ":") + Entry;
}

/// A command whose compilers are all captured.
Expected<ShellCommand> capturingCommand(Workspace::State &Space,
                                        const std::string &Line) {
  const ScratchLayout &Where = Space.Where;
  ShellCommand What = AMP_TRY(Space.commandFor(Line));
  What.Output = What.Errors = Where.buildLog();
  What.Variables["PATH"] = Space.PathWithShims;
  for (const char *Language : {"C", "CXX"})
    for (const char *Step : {"COMPILER", "LINKER"})
      What.Variables[fmt::format("CMAKE_{}_{}_LAUNCHER", Language, Step)] =
          Where.launcher();
  What.Variables[AMP_SCRATCH_VARIABLE] = Where.Scratch;
  appendTo(What.Variables, "LD_PRELOAD", Where.hook());
  // Or a sanitized program that the build runs would object to the hook.
  appendTo(What.Variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
  // A hit in ccache would bypass the shim, and warnings are read in English.
  What.Variables.insert({{"CCACHE_DISABLE", "1"}, {"LANGUAGE", "en"}});
  return What;
}

/// That would be no fault of the candidate's. A compiler removes what it began,
/// and its complaint may not have fitted into the log.
bool mayHaveFilledDisk(const Path &Scratch, llvm::StringRef Log) {
  return std::filesystem::space(Scratch).available < (64 << 20) ||
         Log.contains(llvm::sys::StrError(ENOSPC)) ||
         Log.contains(llvm::sys::StrError(EDQUOT));
}

/// Gives the reason if the command fails.
Expected<std::string> runBuildCommand(Workspace::State &Space,
                                      const BuildOptions &Options,
                                      double &Seconds) {
  const std::string &Line = Options.ForTarget ? Space.Options.Machine->OwnBuild
                                              : Space.Options.BuildCommand;
  if (!Options.Changes.empty() && Options.Mode != BuildMode::Instrumented &&
      !Options.ForTarget && Options.CompileArguments.empty() &&
      Space.Compiles.size() > 1) {
    std::string CompileAhead = shellWord(Space.Where.launcher().native());
    AMP_TRY(Space.executeCaptured(CompileAhead, Options));
  }
  Exit Ending = AMP_TRY(Space.executeCaptured(Line, Options));
  Seconds = Ending.Seconds;
  if (Ending.succeeded())
    return "";
  std::string Log = AMP_TRY(readFile(Space.Where.buildLog()));
  if (mayHaveFilledDisk(Space.Where.Scratch, Log))
    return fail("the build `{}` failed, with the disk all but full; free some "
                "space, or set TMPDIR "
                "to a larger disk:\n{}",
                Line, tailOf(Log));
  return fmt::format("the build `{}` {}:\n{}{}", Line, Ending.str(),
                     tailOf(Log), adviceOnLog(Log));
}

} // namespace

Error writeChanges(const Path &Root, const SourceTexts &Changes) {
  for (const auto &[Name, Text] : Changes) {
    Path File = resolved(Root / Name);
    if (!isWithin(Root, File))
      return fail("cannot change {}, which leads out of the tree", Name);
    AMP_CHECK(writeFile(File, Text));
  }
  return Error::success();
}

std::set<std::string> sharedObjectsOf(const std::vector<ShimRecord> &Records) {
  std::set<std::string> Shared;
  for (const ShimRecord &Record : Records)
    Shared.insert(Record.SharedObjects.begin(), Record.SharedObjects.end());
  return Shared;
}

void gatherUnits(const Path &Root, const std::vector<ShimRecord> &Records,
                 Build &Made) {
  std::set<std::string> Shared = sharedObjectsOf(Records);
  using Identity = std::tuple<Path, Path, Path, Words, bool>;
  std::map<Identity, Compilation> Units;
  std::set<Warning> Warnings;
  std::set<std::string> Objects;
  for (const ShimRecord &Record : Records)
    for (const auto &[Unit, Digest, Diagnostics, Command, Inputs] :
         Record.Units) {
      // A source that is gone was some script's test of the compiler.
      if (!isRegularFile(Unit.Source))
        continue;
      Objects.insert(Inputs + Digest);
      Identity Key = {Unit.Source, Unit.Directory, Unit.Compiler, Unit.Flags,
                      Unit.IsCxx};
      Units.try_emplace(Key, Unit).first->second.InSharedLibrary |=
          Shared.contains(Digest);
      for (Warning &Each : parseWarnings(Diagnostics)) {
        Path File = resolved(Unit.Directory / Each.Where.File);
        Each.Where.File = pathWithin(Root, File).value_or(File);
        Warnings.insert(std::move(Each));
      }
    }
  llvm::append_range(Made.Units, llvm::make_second_range(Units));
  llvm::append_range(Made.Warnings, Warnings);
  Made.Fingerprint = keyOf(Words(Objects.begin(), Objects.end()));
}

Error checkRecords(const std::vector<ShimRecord> &Records) {
  for (const ShimRecord &Record : Records)
    if (!Record.Refusal.empty())
      return fail("{}", Record.Refusal);
  return Error::success();
}

Expected<std::shared_ptr<BuildTree>> startTree(const SharedState &Space) {
  AMP_CHECK(Space->parkActive());
  auto Tree = std::make_shared<BuildTree>(Space);
  Space->Active = Tree.get();
  if (auto Code = llvm::sys::fs::create_directory(Space->Where.root().native()))
    return fail("cannot make {}: {}", Space->Where.root().string(),
                Code.message());
  return Tree;
}

void stamp(BuildTree &Tree) {
  Tree.Stamp = digestOf(
      fmt::format("{} {}", Tree.Folder.native(), std::random_device()()));
}

Error saveProducts(const Path &Root, const BuildAttempt &Result) {
  BuildTree &Tree = *Result.Made.Tree;
  std::set<Path> Files(Result.Made.Binaries.begin(),
                       Result.Made.Binaries.end());
  for (const std::string &Name : Result.Written)
    if (Tree.AsBuilt[Name].Type == FileState::Regular)
      Files.insert(Root / Name);
  for (const Path &File : Files)
    if (!isWithin(Tree.Folder, File))
      AMP_CHECK(copyFile(File, Tree.saved(File)));
  return Error::success();
}

Expected<BuildAttempt> attempt(const SharedState &Space, const Snapshot &Files,
                               const BuildOptions &Options) {
  const ScratchLayout &Where = Space->Where;
  Path Root = Where.root();
  auto Tree = AMP_TRY(startTree(Space));
  AMP_CHECK(layOutTree(*Space, Files));
  Snapshot Fresh = takeSnapshot(Root);
  AMP_CHECK(writeChanges(Root, Options.Changes));
  if (Options.Mode != BuildMode::Plain) {
    stamp(*Tree);
    AMP_CHECK(writeStampedHarness(Where.harness(), Tree->Stamp));
  }

  BuildAttempt Result = {{.Tree = Tree}};
  Build &Made = Result.Made;
  Made.Failure = AMP_TRY(runBuildCommand(*Space, Options, Made.Seconds));
  Result.Records = AMP_TRY(readRecords(Where));
  AMP_CHECK(checkRecords(Result.Records));
  std::set<Path> Binaries;
  for (const ShimRecord &Record : Result.Records) {
    if (isRegularFile(Record.Linked))
      Binaries.insert(Record.Linked);
    Result.LinkInputs.insert(Record.LinkInputs.begin(),
                             Record.LinkInputs.end());
  }
  AMP_CHECK(Space->checkContained("build"));
  llvm::append_range(Made.Binaries, Binaries);
  gatherUnits(Root, Result.Records, Made);
  Tree->AsBuilt = takeSnapshot(Root);
  Result.Written = changedFiles(Fresh, Tree->AsBuilt);
  if (Made.succeeded())
    AMP_CHECK(saveProducts(Root, Result));
  return Result;
}

Expected<Exit> Workspace::State::executeCaptured(const std::string &Line,
                                                 const BuildOptions &Wanted) {
  removeTree(Where.records());
  AMP_CHECK(writeRequest({Where,
                          {Where.Scratch.parent_path(), resolved("/tmp")},
                          Wanted.Mode,
                          Wanted.Settings,
                          Wanted.CompileArguments,
                          Wanted.LinkArguments,
                          Compiles,
                          Cross && Wanted.Mode != BuildMode::Instrumented}));
  auto Withdraw = llvm::make_scope_exit([&] { removeTree(Where.request()); });
  return execute(AMP_TRY(capturingCommand(*this, Line)));
}

} // namespace amp
