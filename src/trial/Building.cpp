// Builds in a workspace, and gathers what the shims saw.

#include "Capture.h"
#include "Linking.h"
#include "WorkspaceState.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>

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
  std::vector<ShimRecord> Records;
};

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

/// The digests of the objects that went into shared libraries.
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

/// Makes the root free for a new build.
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

/// From these copies the tree is put back after a run.
Error saveProducts(const Path &Root, const Attempt &Result) {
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

Expected<Attempt> attempt(const SharedState &Space, const Snapshot &Files,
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

  Attempt Result = {{.Tree = Tree}};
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

Error rememberHostBuild(Workspace::State &Space, const Attempt &First) {
  const BuildTree &Tree = *First.Made.Tree;
  Space.Cross->First = {First.Records, Tree.AsBuilt, First.Written};
  for (const std::string &Name : First.Written)
    if (Tree.AsBuilt.at(Name).Type == FileState::Regular)
      AMP_CHECK(copyFile(Tree.saved(Space.Where.root() / Name),
                         Space.Where.hostBuilt() / Name));
  return Error::success();
}

/// What is generated may depend on what a candidate changes.
bool generatesCode(const HostBuild &First) {
  return llvm::any_of(First.Written, [](const Path &Name) {
    return (isSourceName(Name) || Name.extension() == ".inc" ||
            Name.extension() == ".def") &&
           !llvm::is_contained(Name, "CMakeFiles") &&
           !llvm::is_contained(Name, "meson-private");
  });
}

/// Lays out the tree as the first build left it, but for the changes.
Expected<Attempt> recallHostBuild(const SharedState &Space,
                                  const SourceTexts &Changes) {
  const ScratchLayout &Where = Space->Where;
  const HostBuild &First = Space->Cross->First;
  Attempt Result = {
      {.Tree = AMP_TRY(startTree(Space))}, First.Written, {}, First.Records};
  for (const auto &[Name, State] : First.AsBuilt)
    AMP_CHECK(
        llvm::binary_search(First.Written, Name)
            ? copyEntry(Where.hostBuilt() / Name, Where.root() / Name, State)
            : Space->fetch(Name, State));
  Result.Made.Tree->AsBuilt = takeSnapshot(Where.root());
  AMP_CHECK(writeChanges(Where.root(), Changes));
  return Result;
}

/// The patch as it is must also build for the host. Other candidates do
/// without that, where they can.
Expected<Attempt> attemptForTarget(const SharedState &Space,
                                   BuildOptions Options) {
  const Target *Machine = Space->Options.Machine;
  if (!Space->Cross) {
    Options.Mode = BuildMode::Plain;
    Attempt Own = AMP_TRY(attempt(Space, Space->Pristine, Options));
    Own.Made.Machine = Machine;
    for (const Path &Binary : Own.Made.Binaries)
      Own.Made.CodeSize += codeSizeOf(Binary);
    return Own;
  }

  Options.ForTarget = false;
  Attempt Result =
      AMP_TRY(Options.Changes.empty() || (Options.Mode != BuildMode::Plain &&
                                          !generatesCode(Space->Cross->First))
                  ? recallHostBuild(Space, Options.Changes)
                  : attempt(Space, Space->Pristine, Options));
  Build &Made = Result.Made;
  if (!Made.succeeded())
    return Result;
  Made = {.Seconds = Made.Seconds, .Tree = Made.Tree, .Machine = Machine};
  stamp(*Made.Tree);
  std::vector<ShimRecord> Records =
      AMP_TRY(crossCompile(*Space, Result.Records, Result.Written, Made));
  AMP_CHECK(checkRecords(Records));
  Path Root = Space->Where.root();
  gatherUnits(Root, Records, Made);
  if (Options.Mode == BuildMode::Plain) {
    Build OnHost;
    gatherUnits(Root, Result.Records, OnHost);
    llvm::append_range(Made.Warnings, OnHost.Warnings);
  }
  // The interface of a shared library stays one on the host.
  std::set<std::string> Shared = sharedObjectsOf(Result.Records);
  for (const ShimRecord &Record : Result.Records)
    for (const CompiledUnit &OnHost : Record.Units)
      if (Shared.contains(OnHost.ObjectDigest))
        for (Compilation &Unit : Made.Units)
          Unit.InSharedLibrary |= Unit.Source == OnHost.Unit.Source;

  Snapshot Now = takeSnapshot(Root);
  llvm::append_range(Result.Written, changedFiles(Made.Tree->AsBuilt, Now));
  Made.Tree->AsBuilt = std::move(Now);
  AMP_CHECK(saveProducts(Root, Result));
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

Expected<Build> Workspace::build(const BuildOptions &Options) {
  bool ForTarget = Options.ForTarget && Shared->Options.Machine;
  if (Options.ForTarget != ForTarget) {
    BuildOptions ForHost = Options;
    ForHost.ForTarget = false;
    return build(ForHost);
  }
  if (ForTarget && !Shared->HasBuilt)
    if (Build Host = AMP_TRY(build()); !Host.succeeded())
      return Host;
  Attempt Result =
      AMP_TRY(ForTarget          ? attemptForTarget(Shared, Options)
              : Shared->HasBuilt ? attempt(Shared, Shared->Pristine, Options)
                                 : buildWithoutStaleFiles(Shared, Options));
  Build &Made = Result.Made;
  if (!Made.succeeded())
    return Build{.Failure = Made.Failure, .Seconds = Made.Seconds};
  if (Made.Units.empty())
    return fail("the build `{}` compiled no C or C++ that could be captured; "
                "give a command that compiles and links the program with gcc "
                "or clang, named as cc, gcc, g++, clang or the like",
                ForTarget ? Made.Machine->OwnBuild
                          : Shared->Options.BuildCommand);
  if (!Shared->HasBuilt) {
    if (Shared->Cross)
      AMP_CHECK(rememberHostBuild(*Shared, Result));
    for (const ShimRecord &Record : Result.Records)
      llvm::append_range(Shared->Compiles, Record.Units);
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
  if (!Made.succeeded() && Options.ForTarget && Shared->Cross &&
      Shared->HasBuilt)
    return fail("{}", Made.Failure);
  if (!Made.succeeded())
    return fail("{}\nThe command runs in a copy of {}; see that it works "
                "there, without a terminal.",
                Made.Failure, directory().string());
  return Made;
}

} // namespace amp
