#include "WorkspaceState.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <unistd.h>

namespace fs = std::filesystem;

namespace amp {
namespace {

/// Where the scratch folder can go without copying itself.
Expected<Path> scratchParentFor(const Path &Directory, const Path &Shared) {
  llvm::SmallString<64> Preferred;
  llvm::sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Preferred);
  // Our paths are written into Makefiles and commands without quotes.
  auto IsPlain = [](char Byte) {
    return llvm::isAlnum(Byte) || llvm::StringRef("/._-+").contains(Byte);
  };
  if (!Shared.empty()) {
    if (!llvm::sys::fs::is_directory(Shared.native()) ||
        access(Shared.c_str(), W_OK) != 0)
      return fail("--slurm: {} is no folder that you can write to",
                  Shared.string());
    if (isWithin(Directory, Shared))
      return fail("--slurm: {} lies in DIR, which is copied into it; name a "
                  "folder outside",
                  Shared.string());
    if (!llvm::all_of(Shared.native(), IsPlain))
      return fail("--slurm: {} would need quoting in your commands; name a "
                  "folder with only letters, digits and ._-+ in its path",
                  Shared.string());
    return Shared;
  }
  for (const char *Name : {Preferred.c_str(), "/tmp", "/var/tmp"})
    if (Path Folder = resolved(Name);
        !isWithin(Directory, Folder) && llvm::all_of(Folder.native(), IsPlain))
      return Folder;
  return fail("{} holds the temporary folder; name only the project's own "
              "folder as DIR",
              Directory.string());
}

/// The user's name for the tree, which may pass through links.
Path spelledName(const Path &Directory) {
  const char *Here = std::getenv("PWD");
  Path Name = (Path(Here ? Here : "/") / Directory).lexically_normal();
  if (resolved(Name) != resolved(Directory))
    return {};
  return Name.has_filename() ? Name : Name.parent_path();
}

/// Our commands have all ended, so whoever holds a file open is someone else:
/// `tee` with our log, or an editor.
std::set<Path> filesHeldOpen() {
  std::set<Path> Files;
  std::error_code Ignored;
  for (const Path &Process : entriesOf("/proc"))
    for (const Path &Descriptor : entriesOf(Process / "fd"))
      Files.insert(fs::read_symlink(Descriptor, Ignored));
  return Files;
}

Error checkUserFiles(const Workspace::State &Space) {
  const Path &Directory = Space.Where.Directory;
  Snapshot Now = takeSnapshot(Directory, Space.Options.Excluded);
  std::vector<std::string> Names = changedFiles(Space.UserFiles, Now);
  llvm::append_range(Names, changedFiles(Now, Space.UserFiles));
  if (Names.empty())
    return Error::success();
  std::set<Path> Open = filesHeldOpen();
  for (const std::string &Name : Names) {
    Path File = Directory / Name;
    bool LeadsToOutput = llvm::any_of(
        Space.Options.Excluded, [&](auto &Out) { return isWithin(File, Out); });
    if (!LeadsToOutput && (!Open.contains(File) || isSourceName(File)))
      return fail("{} has changed since it was copied; if you did not edit it, "
                  "a command reaches your tree by a path that cannot be "
                  "redirected, and should use a relative one",
                  File.string());
  }
  return Error::success();
}

Error moveEntry(const Path &From, const Path &To) {
  std::error_code Code;
  fs::create_directories(To.parent_path(), Code);
  fs::rename(From, To, Code);
  if (Code)
    return fail("cannot move {}: {}", From.string(), Code.message());
  return Error::success();
}

} // namespace

std::string adviceOnLog(std::string_view Log) {
  llvm::StringRef Text = Log;
  if (!Text.contains("Read-only file system") &&
      !(Text.contains("Permission denied") && !canMount()))
    return "";
  return "\nWhat lies outside DIR may only be read; name a folder that holds "
         "the outputs too as DIR, and begin the commands with `cd`. The same "
         "goes for data in DIR beyond 2 GiB; remove an old output first.";
}

Expected<ShellCommand> Workspace::State::commandFor(const std::string &Line) {
  size_t Known = Paths.compilers().size();
  ShellCommand What = {Paths.redirect(Line), Where.root(), Variables};
  if (PathWithShims.empty() || Paths.compilers().size() != Known) {
    const char *Inherited = std::getenv("PATH");
    PathWithShims = AMP_TRY(installShims(
        Where, Paths.redirect(Inherited ? Inherited : "/usr/bin:/bin"),
        Paths.compilers()));
  }
  if (Options.UseMounts)
    What.Mounts = shieldingMounts(Where);
  What.Writable = writablePlaces(Where);
  return What;
}

Expected<std::optional<Exit>> Workspace::State::execute(ShellCommand What,
                                                        SlurmJobs *In) const {
  bool HasOwnLimit = What.TimeLimit > 0;
  if (!HasOwnLimit)
    What.TimeLimit = Options.Timeout;
  std::optional<Exit> Ending =
      In ? AMP_TRY(In->run(
               {What, {Where.root(), Where.spare(), Where.temporary()}}))
         : AMP_TRY(runCommand(What));
  if (Ending)
    Ending->MetTimeout = Ending->How == Exit::TimedOut && !HasOwnLimit;
  return Ending;
}

Expected<Exit> Workspace::State::execute(ShellCommand What) const {
  return *AMP_TRY(execute(std::move(What), nullptr));
}

Error Workspace::State::fetch(const std::string &Name,
                              const FileState &Wanted) const {
  Path From = Where.pristine() / Name, To = Where.root() / Name;
  if (!Movable.contains(Name))
    return copyEntry(From, To, Wanted);
  return stateOf(From) ? moveEntry(From, To)
                       : copyEntry(Where.Directory / Name, To, Wanted);
}

Words Workspace::State::takeBack() const {
  Words Names;
  for (const std::string &Name : Movable)
    if (auto Known = Pristine.find(Name);
        Known != Pristine.end() &&
        stateOf(Where.root() / Name) == Known->second &&
        !llvm::errorToBool(
            moveEntry(Where.root() / Name, Where.pristine() / Name)))
      Names.push_back(Name);
  return Names;
}

Error Workspace::State::parkActive() {
  if (Active) {
    Active->TakenBack = takeBack();
    AMP_CHECK(moveEntry(Where.root(), Active->parked()));
  }
  Active = nullptr;
  return Error::success();
}

Error Workspace::State::checkContained(std::string_view Activity) const {
  AMP_CHECK(checkUserFiles(*this));
  if (auto Stray = findStrayFile(Where))
    return fail("the {} writes {}, which is outside {}; name a folder that "
                "holds both as DIR, and begin the commands with `cd`",
                Activity, Stray->string(), Where.Directory.string());
  return Error::success();
}

BuildTree::BuildTree(std::shared_ptr<Workspace::State> Owner)
    : Owner(std::move(Owner)),
      Folder(this->Owner->Where.Scratch / "builds" /
             std::to_string(this->Owner->BuildCount++)) {}

BuildTree::~BuildTree() {
  if (Owner->Active == this) {
    Owner->takeBack();
    removeTree(Owner->Where.root());
    Owner->Active = nullptr;
  }
  removeTree(Folder);
}

Expected<std::shared_ptr<Workspace::State>>
Workspace::State::create(const WorkspaceOptions &Options, unsigned Lane) {
  Path Directory = resolved(Options.Directory);
  if (std::error_code Ignored; !fs::is_directory(Directory, Ignored))
    return fail("{} is not a folder", Options.Directory.string());
  Path Parent = AMP_TRY(scratchParentFor(Directory, Options.SlurmFolder));
  std::string Purpose = Directory.native() + std::string(Lane, '/');
  ScratchLayout Where = {AMP_TRY(createScratchFolder(Parent, Purpose)),
                         Directory};
  auto Space =
      std::make_shared<State>(Options, Where, spelledName(Options.Directory));
  Path &Lasting = Space->Options.CacheFolder;
  Lasting = resolved(Lasting.empty() ? Where.Scratch / "lasting" : Lasting);
  AMP_CHECK(attachCache(Where, Lasting));
  Space->Options.Excluded.push_back(Lasting);
  for (Path &Folder : Space->Options.Excluded)
    Folder = resolved(Folder);

  if (Options.Machine && Options.Machine->OwnBuild.empty())
    Space->Cross = {
        AMP_TRY(Toolchain::open(*Options.Machine, Where.Scratch / "runtime",
                                Cache{Lasting}, /*Widens=*/true))};

  Space->UserFiles = takeSnapshot(Directory, Space->Options.Excluded);
  Snapshot Files = Space->UserFiles;
  if ((Options.UseMounts && canMount()) ||
      (canConfine() && !isWithin("/tmp", Directory)))
    linkBulkData(Where, Files);
  Space->Pristine = AMP_TRY(
      makePristineCopy(Where, std::move(Files), Space->Paths, Space->Movable));
  AMP_CHECK(mirrorSurroundings(Where));
  Space->Variables = redirectEnvironment(Where, Space->Paths);
  // Gives every build, and every cached object, one `__DATE__`: 1 January 2000.
  if (!std::getenv("SOURCE_DATE_EPOCH"))
    Space->Variables["SOURCE_DATE_EPOCH"] = "946684800";
  return Space;
}

Path Workspace::root() const { return Shared->Where.root(); }

const Path &Workspace::directory() const { return Shared->Where.Directory; }

Path Workspace::spareFolder() const {
  Path Folder = Shared->Where.spare();
  std::error_code Ignored;
  fs::create_directory(Folder, Ignored);
  return Folder;
}

Cache Workspace::cache() const { return {Shared->Options.CacheFolder}; }

std::string Workspace::fingerprint() const {
  std::vector<std::string> Parts = {
      root(), Shared->Options.BuildCommand,
      keyOfFile(llvm::sys::fs::getMainExecutable(nullptr, nullptr))};
  for (const auto &[Name, State] : takeSnapshot(resourcePath("")))
    Parts.insert(Parts.end(), {Name, keyOfFile(resourcePath(Name))});
  const ScratchLayout &Where = Shared->Where;
  for (const auto &[Name, State] : Shared->Pristine) {
    Parts.insert(Parts.end(),
                 {Name, std::to_string(State.Permissions), State.Target});
    if (State.Type == FileState::Regular)
      Parts.push_back(
          keyOfFile((Shared->Movable.contains(Name) ? Where.Directory
                                                    : Where.pristine()) /
                    Name));
    // What is too large to copy is too large to read.
    else if (const FileState &Real = Shared->UserFiles.at(Name);
             Real.Type == FileState::Regular)
      Parts.push_back(fmt::format("{} {}", Real.Size, Real.Modified));
  }
  // These tell one terminal from another.
  static const llvm::Regex Incidental(
      "^(_|OLDPWD|PWD|SHLVL|STY|WINDOWID|(SSH|TERM|TMUX|XDG_SESSION)[A-Z_]*)=");
  std::set<std::string> Variables;
  for (char **Entry = environ; *Entry; ++Entry)
    if (!Incidental.match(*Entry))
      Variables.insert(*Entry);
  llvm::append_range(Parts, Variables);
  return keyOf(Parts);
}

bool Workspace::isUserFile(const std::string &Name) const {
  const Snapshot &Files = Shared->UserFiles;
  auto Found = Files.find(Name);
  if (Found == Files.end() || Found->second.Type != FileState::Regular ||
      Shared->Generated.contains(Name))
    return false;
  // CMake does not write a configured header again if it would be the same.
  for (Path Folder = Path(Name).parent_path(); !Folder.empty();
       Folder = Folder.parent_path())
    if (Files.contains(Folder / "CMakeCache.txt") &&
        !Files.contains(Folder / "CMakeLists.txt"))
      return false;
  return true;
}

Error Workspace::activate(const Build &Which) {
  BuildTree *Tree = Which.Tree.get();
  if (!Tree || Tree->Owner != Shared)
    return fail("there is no such build to run: {}", Which.Failure);
  if (Shared->Active == Tree)
    return Error::success();
  AMP_CHECK(Shared->parkActive());
  AMP_CHECK(moveEntry(Tree->parked(), root()));
  Shared->Active = Tree;
  for (const std::string &Name : Tree->TakenBack)
    AMP_CHECK(Shared->fetch(Name, Tree->AsBuilt.at(Name)));
  // Those in the temporary folder have not moved with the tree.
  for (const Path &Binary : Which.Binaries)
    if (!isWithin(root(), Binary) && !isWithin(Tree->Folder, Binary))
      AMP_CHECK(copyFile(Tree->saved(Binary), Binary));
  return Error::success();
}

Error Workspace::checkUntouched() const { return checkUserFiles(*Shared); }

} // namespace amp
