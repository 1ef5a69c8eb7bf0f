// Builds for a target, from what the build for the host has shown.

#include "Attempt.h"

namespace amp {
namespace {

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
Expected<BuildAttempt> recallHostBuild(const SharedState &Space,
                                       const SourceTexts &Changes) {
  const ScratchLayout &Where = Space->Where;
  const HostBuild &First = Space->Cross->First;
  BuildAttempt Result = {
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

} // namespace

Error rememberHostBuild(Workspace::State &Space, const BuildAttempt &First) {
  const BuildTree &Tree = *First.Made.Tree;
  Space.Cross->First = {First.Records, Tree.AsBuilt, First.Written};
  for (const std::string &Name : First.Written)
    if (Tree.AsBuilt.at(Name).Type == FileState::Regular)
      AMP_CHECK(copyFile(Tree.saved(Space.Where.root() / Name),
                         Space.Where.hostBuilt() / Name));
  return Error::success();
}

Expected<BuildAttempt> attemptForTarget(const SharedState &Space,
                                        BuildOptions Options) {
  const Target *Machine = Space->Options.Machine;
  if (!Space->Cross) {
    Options.Mode = BuildMode::Plain;
    BuildAttempt Own = AMP_TRY(attempt(Space, Space->Pristine, Options));
    Own.Made.Machine = Machine;
    for (const Path &Binary : Own.Made.Binaries)
      Own.Made.CodeSize += codeSizeOf(Binary);
    return Own;
  }

  Options.ForTarget = false;
  BuildAttempt Result =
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

} // namespace amp
