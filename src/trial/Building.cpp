// Builds in a workspace. The first build also finds what is stale in the tree.

#include "Attempt.h"

#include <llvm/BinaryFormat/Magic.h>

namespace amp {
namespace {

/// The compiled files that came with the tree and may have stood in the way of
/// a compile: those that were linked as they were or, if nothing was compiled,
/// all of them.
Words findStaleSuspects(const Workspace::State &Space,
                        const BuildAttempt &Last) {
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
Expected<BuildAttempt> buildWithoutStaleFiles(const SharedState &Space,
                                              const BuildOptions &Options) {
  BuildAttempt Last = AMP_TRY(attempt(Space, Space->Pristine, Options));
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
      BuildAttempt Next = AMP_TRY(attempt(Space, Files, Options));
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
  bool ForTarget = Options.ForTarget && Shared->Options.Machine;
  if (Options.ForTarget != ForTarget) {
    BuildOptions ForHost = Options;
    ForHost.ForTarget = false;
    return build(ForHost);
  }
  if (ForTarget && !Shared->HasBuilt)
    if (Build Host = AMP_TRY(build()); !Host.succeeded())
      return Host;
  BuildAttempt Result =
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
