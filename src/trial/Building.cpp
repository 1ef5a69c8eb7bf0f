// Builds in a workspace, and gathers what the shims saw.

#include "Capture.h"
#include "Linking.h"
#include "WorkspaceState.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/BinaryFormat/Magic.h>

#include <ctime>
#include <random>

namespace amp {
namespace {

using SharedState = std::shared_ptr<Workspace::State>;

struct Attempt {
  Build Made;
  /// What the build and the changes wrote, by name from the root.
  std::vector<std::string> Written;
  std::set<Path> LinkInputs;
  std::vector<CompiledUnit> Compiles;
};

/// Copies the files to the root with every source newer than anything else, so
/// that the build takes nothing for up to date.
Error layOutTree(const ScratchLayout &Where, Snapshot Files) {
  timespec Now;
  clock_gettime(CLOCK_REALTIME_COARSE, &Now);
  for (auto &[Name, State] : Files)
    if (State.Type == FileState::Regular && isSourceName(Name))
      State.Modified = Now.tv_sec * int64_t(1'000'000'000) + Now.tv_nsec;
  return copyTree(Where.pristine(), Where.root(), Files);
}

Error writeChanges(const Path &Root, const SourceTexts &Changes) {
  for (const auto &[Name, Text] : Changes) {
    Path File = resolved(Root / Name);
    if (!isWithin(Root, File))
      return fail("cannot change {}, which leads out of the tree", Name);
    AMP_CHECK(writeFile(File, Text));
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
  What.Output = What.Errors = Where.Scratch / "build.log";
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

/// Gives the reason if the command fails.
Expected<std::string> runBuildCommand(Workspace::State &Space,
                                      const BuildOptions &Options,
                                      double &Seconds) {
  const ScratchLayout &Where = Space.Where;
  removeTree(Where.records());
  AMP_CHECK(writeRequest({Where,
                          {Where.Scratch.parent_path(), resolved("/tmp")},
                          Options.Mode,
                          Options.Settings,
                          Options.CompileArguments,
                          Options.LinkArguments,
                          Space.Compiles}));
  auto Withdraw = llvm::make_scope_exit([&] { removeTree(Where.request()); });

  if (!Options.Changes.empty() && Options.Mode != BuildMode::Instrumented &&
      Options.CompileArguments.empty() && Space.Compiles.size() > 1) {
    std::string CompileAhead = shellWord(Where.launcher().native());
    AMP_TRY(Space.execute(AMP_TRY(capturingCommand(Space, CompileAhead))));
  }
  ShellCommand What =
      AMP_TRY(capturingCommand(Space, Space.Options.BuildCommand));
  Exit Ending = AMP_TRY(Space.execute(What));
  Seconds = Ending.Seconds;
  if (Ending.succeeded())
    return "";
  std::string Log = AMP_TRY(readFile(What.Output));
  return fmt::format("the build `{}` {}:\n{}{}", Space.Options.BuildCommand,
                     Ending.str(), tailOf(Log), adviceOnLog(Log));
}

void gatherUnits(const Path &Root, const std::vector<ShimRecord> &Records,
                 Build &Made) {
  std::set<std::string> Shared;
  for (const ShimRecord &Record : Records)
    Shared.insert(Record.SharedObjects.begin(), Record.SharedObjects.end());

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

Expected<Attempt> attempt(const SharedState &Space, const Snapshot &Files,
                          const BuildOptions &Options) {
  const ScratchLayout &Where = Space->Where;
  Path Root = Where.root();
  AMP_CHECK(Space->parkActive());
  auto Tree = std::make_shared<BuildTree>(Space);
  Space->Active = Tree.get();
  AMP_CHECK(layOutTree(Where, Files));
  Snapshot Fresh = takeSnapshot(Root);
  AMP_CHECK(writeChanges(Root, Options.Changes));
  if (Options.Mode != BuildMode::Plain) {
    Tree->Stamp = digestOf(
        fmt::format("{} {}", Tree->Folder.native(), std::random_device()()));
    AMP_CHECK(writeStampedHarness(Where.harness(), Tree->Stamp));
  }

  Attempt Result = {{.Tree = Tree}};
  Build &Made = Result.Made;
  Made.Failure = AMP_TRY(runBuildCommand(*Space, Options, Made.Seconds));
  std::vector<ShimRecord> Records = AMP_TRY(readRecords(Where));
  std::set<Path> Binaries;
  for (const ShimRecord &Record : Records) {
    if (!Record.Refusal.empty())
      return fail("{}", Record.Refusal);
    if (isRegularFile(Record.Linked))
      Binaries.insert(Record.Linked);
    llvm::append_range(Result.Compiles, Record.Units);
    Result.LinkInputs.insert(Record.LinkInputs.begin(),
                             Record.LinkInputs.end());
  }
  AMP_CHECK(Space->checkContained("build"));
  llvm::append_range(Made.Binaries, Binaries);
  gatherUnits(Root, Records, Made);
  Tree->AsBuilt = takeSnapshot(Root);
  Result.Written = changedFiles(Fresh, Tree->AsBuilt);
  if (!Made.succeeded())
    return Result;

  // From these copies the tree is put back after a run.
  for (const std::string &Name : Result.Written)
    if (Tree->AsBuilt[Name].Type == FileState::Regular)
      Binaries.insert(Root / Name);
  for (const Path &File : Binaries)
    AMP_CHECK(copyFile(File, Tree->saved(File)));
  return Result;
}

/// The compiled files that came with the tree and may have stood in the way of
/// a compile: those that were linked as they were or, if nothing was compiled,
/// all of them.
Words findStaleSuspects(const Workspace::State &Space, const Attempt &Last) {
  Words Suspects;
  for (const auto &[Name, State] : Space.Pristine) {
    Path File = Space.Where.root() / Name;
    if (State.Type != FileState::Regular ||
        !(Last.Made.Units.empty() || Last.LinkInputs.contains(File)) ||
        llvm::binary_search(Last.Written, Name))
      continue;
    using Magic = llvm::file_magic;
    Magic Kind;
    if (!llvm::identify_magic(File.native(), Kind) &&
        llvm::is_contained({Magic::elf_relocatable, Magic::elf_executable,
                            Magic::elf_shared_object, Magic::archive,
                            Magic::bitcode},
                           Kind))
      Suspects.push_back(Name);
  }
  return Suspects;
}

/// A rule that names no source is not moved by a newer one. So the build is
/// tried without the files that it left alone, and those that it then makes
/// are dropped for good. The others are prebuilt, and stay.
Expected<Attempt> buildWithoutStaleFiles(const SharedState &Space,
                                         const BuildOptions &Options) {
  Attempt Last = AMP_TRY(attempt(Space, Space->Pristine, Options));
  std::set<std::string> Tried;
  while (Last.Made.succeeded()) {
    Words Suspects = findStaleSuspects(*Space, Last);
    std::erase_if(Suspects, [&](auto &Name) { return Tried.contains(Name); });
    Tried.insert(Suspects.begin(), Suspects.end());
    size_t Before = Space->Pristine.size();
    // Where the build needs one of a set, try each half.
    std::vector<llvm::ArrayRef<std::string>> Sets = {Suspects};
    constexpr size_t MaxTries = 16;
    for (size_t I = 0; I < std::min(Sets.size(), MaxTries); ++I) {
      llvm::ArrayRef<std::string> Names = Sets[I];
      if (Names.empty())
        continue;
      Snapshot Files = Space->Pristine;
      for (const std::string &Name : Names)
        Files.erase(Name);
      Attempt Next = AMP_TRY(attempt(Space, Files, Options));
      if (Next.Made.succeeded()) {
        for (const std::string &Name : Names)
          if (llvm::binary_search(Next.Written, Name))
            Space->Pristine.erase(Name);
      } else if (size_t Half = Names.size() / 2) {
        Sets.insert(Sets.end(),
                    {Names.take_front(Half), Names.drop_front(Half)});
      }
    }
    if (Space->Pristine.size() == Before)
      break;
    Last = AMP_TRY(attempt(Space, Space->Pristine, Options));
  }
  return Last;
}

} // namespace

Expected<Build> Workspace::build(const BuildOptions &Options) {
  Attempt Result =
      AMP_TRY(Shared->HasBuilt ? attempt(Shared, Shared->Pristine, Options)
                               : buildWithoutStaleFiles(Shared, Options));
  Build &Made = Result.Made;
  if (!Made.succeeded())
    return Build{.Failure = Made.Failure, .Seconds = Made.Seconds};
  if (Made.Units.empty())
    return fail("the build `{}` compiled no C or C++ that could be captured; "
                "give a command that compiles and links the program with gcc "
                "or clang, named as cc, gcc, g++, clang or the like",
                Shared->Options.BuildCommand);
  if (!Shared->HasBuilt) {
    Shared->Compiles = std::move(Result.Compiles);
    // The largest first, so that no core is left alone with it at the end.
    std::ranges::sort(Shared->Compiles, std::greater(), [](auto &Each) {
      return stateOf(Each.Unit.Source).value_or(FileState()).Size;
    });
  }
  Shared->HasBuilt = true;
  AMP_CHECK(activate(Made));
  for (const auto &[Name, Text] : Options.Changes)
    if (llvm::expectedToOptional(readFile(root() / Name)) != Text)
      return Build{.Failure = "the build overwrites the change to " + Name};
  for (const std::string &Name : Result.Written)
    if (!Options.Changes.contains(Name))
      Shared->Generated.insert(Name);
  return Made;
}

Expected<Build> Workspace::requireBuild(const BuildOptions &Options) {
  Build Made = AMP_TRY(build(Options));
  if (!Made.succeeded())
    return fail("{}\nThe command runs in a copy of {}; see that it works "
                "there, without a terminal.",
                Made.Failure, directory().string());
  return Made;
}

} // namespace amp
