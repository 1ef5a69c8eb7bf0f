#include "Copy.h"

#include <llvm/Support/FileSystem.h>

#include <chrono>
#include <unistd.h>

namespace fs = std::filesystem;

namespace amp {
namespace {

/// Larger files are data, not scripts.
constexpr uint64_t MaxScriptSize = 64 << 20;
/// From this size on, builds hand a file on and do not each copy it.
constexpr uint64_t LargeSize = 256 << 10;
/// Of such files together.
constexpr uint64_t MostCopied = uint64_t(2) << 30;

Error makeLink(const Path &Target, const Path &Link) {
  std::error_code Code;
  fs::create_directories(Link.parent_path(), Code);
  fs::create_symlink(Target, Link, Code);
  if (Code && Code != std::errc::file_exists)
    return fail("cannot make {}: {}", Link.string(), Code.message());
  return Error::success();
}

/// By which name the copy should reach a file.
Path counterpartOf(const ScratchLayout &Where, const Path &File) {
  Path Real = resolved(File);
  bool Mirrored =
      isWithin(Where.Directory, Real) || isWithin(Real, Where.Directory);
  return (Mirrored ? Where.mirror() : Where.outside()) / Real.relative_path();
}

std::string retarget(const ScratchLayout &Where, const Path &Link,
                     const Path &Target) {
  Path Spelled = Link.parent_path() / Target;
  if (Target.is_relative() &&
      !Spelled.lexically_normal().string().starts_with(".."))
    return Target;
  return counterpartOf(Where, Where.Directory / Spelled);
}

/// The state of the file that a link leads to, if it lies outside the tree and
/// is better copied: a command may write to it, and it can be at any place.
std::optional<FileState> dataBehind(const ScratchLayout &Where,
                                    const Path &Link) {
  Path Real = resolved(Where.Directory / Link);
  std::optional<FileState> State = stateOf(Real);
  if (!State || State->Type != FileState::Regular ||
      State->Size > MaxScriptSize || (State->Permissions & 0111) ||
      isWithin(Where.Directory, Real) || isSourceName(Real) ||
      Real.native().starts_with("/proc/") || Real.native().starts_with("/sys/"))
    return std::nullopt;
  return State;
}

/// A stale one would be used in the place of a header that has changed.
bool isPrecompiledHeader(const Path &File) {
  return File.extension() == ".gch" || File.extension() == ".pch";
}

/// Whether it had to be changed.
Expected<bool> redirectFile(const Path &File, const FileState &State,
                            Redirector &Paths) {
  if (State.Type != FileState::Regular || State.Size > MaxScriptSize ||
      isSourceName(File))
    return false;
  std::string Text = AMP_TRY(readFile(File));
  if (llvm::is_contained(Text, '\0'))
    return false;
  std::string Redirected = Paths.redirect(Text);
  if (Redirected == Text)
    return false;
  std::error_code Ignored;
  fs::file_time_type Modified = fs::last_write_time(File, Ignored);
  AMP_CHECK(writeFile(File, Redirected));
  fs::permissions(File, fs::perms(State.Permissions), Ignored);
  fs::last_write_time(File, Modified, Ignored);
  return true;
}

/// Better now than when the disk, which others may share, is full.
Error checkRoomFor(const ScratchLayout &Where, const Snapshot &Files) {
  uint64_t Size = 0;
  for (const FileState &State : llvm::make_second_range(Files))
    Size += State.Size;
  std::error_code Ignored;
  if (uint64_t Room = fs::space(Where.Scratch, Ignored).available; Size > Room)
    return fail("a copy of {} takes {} KiB, and {} has {} KiB free; set TMPDIR "
                "to a larger disk, or move the data out of DIR",
                Where.Directory.string(), Size >> 10,
                Where.Scratch.parent_path().string(), Room >> 10);
  return Error::success();
}

/// Tests are executables of their own, and stand beside the tool.
Path shimExecutable() {
  Path Self = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  Path Tool = Self.parent_path() / "amp-rewrite";
  return isRegularFile(Tool) ? Tool : Self;
}

/// A script and no link, which a build could resolve to our own executable.
Error writeShim(const ScratchLayout &Where, const Path &Compiler) {
  Path Shim = Where.shims() / Compiler.relative_path();
  AMP_CHECK(writeFile(Shim, fmt::format("#!/bin/sh\nexec {} {} \"$@\"\n",
                                        shellWord(Where.launcher().native()),
                                        shellWord(Compiler.native()))));
  std::error_code Ignored;
  fs::permissions(Shim, fs::perms::owner_all, Ignored);
  return Error::success();
}

} // namespace

bool isSourceName(const Path &File) {
  static const std::set<std::string> Extensions = {
      ".c",  ".cc",  ".cp",  ".cpp", ".cxx", ".c++", ".h",   ".hh",
      ".hp", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc", ".tpp"};
  return Extensions.contains(llvm::StringRef(File.extension().c_str()).lower());
}

void linkBulkData(const ScratchLayout &Where, Snapshot &Files) {
  std::multimap<uint64_t, Snapshot::value_type *> BySize;
  for (auto &Entry : Files)
    if (Entry.second.Size >= LargeSize && !isSourceName(Entry.first))
      BySize.emplace(Entry.second.Size, &Entry);
  std::error_code Ignored;
  uint64_t Room = std::min<uint64_t>(
      MostCopied, fs::space(Where.Scratch, Ignored).available / 2);
  for (auto [Size, Entry] : BySize)
    if (Size <= Room)
      Room -= Size;
    else
      Entry->second = {.Type = FileState::Link,
                       .Target = Where.original() / Entry->first};
}

Expected<Snapshot> makePristineCopy(const ScratchLayout &Where, Snapshot Files,
                                    Redirector &Paths,
                                    std::set<std::string> &Movable) {
  std::erase_if(Files, [](const auto &Entry) {
    return llvm::any_of(Path(Entry.first), isPrecompiledHeader);
  });
  // Each build makes the sources new, and nothing else may be as new as they.
  using namespace std::chrono;
  int64_t Latest =
      nanoseconds(system_clock::now().time_since_epoch() - 2s).count();
  for (auto &[Name, State] : Files) {
    if (State.Target.starts_with(Where.original().native()))
      continue;
    if (State.Type == FileState::Link)
      State = dataBehind(Where, Name).value_or(State);
    State.Modified = std::clamp<int64_t>(State.Modified, 0, Latest);
    State.Permissions |= State.Type == FileState::Folder ? 0700 : 0600;
    if (State.Type == FileState::Link)
      State.Target = retarget(Where, Name, State.Target);
  }
  AMP_CHECK(checkRoomFor(Where, Files));
  AMP_CHECK(copyTree(Where.Directory, Where.pristine(), Files));
  for (const auto &[Name, State] : Files)
    if (!AMP_TRY(redirectFile(Where.pristine() / Name, State, Paths)) &&
        State.Size >= LargeSize && !isSourceName(Name))
      Movable.insert(Name);
  return takeSnapshot(Where.pristine());
}

Error mirrorSurroundings(const ScratchLayout &Where) {
  std::error_code Ignored;
  for (const Path &Folder :
       {Where.root().parent_path(), Where.readOnlyOutside(),
        Where.readOnlyOriginal(), Where.temporary()})
    fs::create_directories(Folder, Ignored);
  AMP_CHECK(makeLink("/", Where.outside()));
  AMP_CHECK(makeLink(Where.Directory, Where.original()));
  AMP_CHECK(makeLink(Where.root(), Where.alias()));
  for (Path Kept = Where.Directory; Kept.has_relative_path();
       Kept = Kept.parent_path())
    for (const Path &Sibling : entriesOf(Kept.parent_path()))
      if (Sibling != Kept && Sibling.filename() != ".git")
        AMP_CHECK(makeLink(counterpartOf(Where, Sibling),
                           Where.mirror() / Sibling.relative_path()));
  return Error::success();
}

Error attachCache(const ScratchLayout &Where, const Path &Folder) {
  std::error_code Ignored;
  fs::create_directories(Folder, Ignored);
  fs::create_directories(Where.mountedCache(), Ignored);
  return makeLink(Folder, Where.lastingCache());
}

std::optional<Path> findStrayFile(const ScratchLayout &Where) {
  std::error_code Ignored;
  for (Path Kept = Where.root(); Kept != Where.mirror();
       Kept = Kept.parent_path())
    for (const Path &Entry : entriesOf(Kept.parent_path()))
      if (Entry != Kept && !fs::is_symlink(Entry, Ignored))
        return Entry.lexically_relative(Where.root());
  return std::nullopt;
}

std::vector<Mount> shieldingMounts(const ScratchLayout &Where) {
  return {
      {Where.lastingCache(), Where.mountedCache()},
      {Where.Directory, Where.readOnlyOriginal(), /*ReadOnly=*/true},
      {Where.root(), Where.Directory},
      {"/", Where.readOnlyOutside(), /*ReadOnly=*/true},
      {Where.readOnlyOutside().parent_path(), Where.outside().parent_path()}};
}

std::vector<Path> writablePlaces(const ScratchLayout &Where) {
  std::vector<Path> Places = entriesOf("/");
  Places.push_back(Where.Scratch.parent_path());
  // Tools keep their caches there.
  if (const char *Home = std::getenv("HOME"))
    for (const Path &Entry : entriesOf(Home))
      if (Entry.filename().native().starts_with('.'))
        Places.push_back(Entry);
  std::erase_if(Places, [&](const Path &Place) {
    return isWithin(resolved(Place), Where.Directory) ||
           isWithin(Where.Directory, resolved(Place));
  });
  // Landlock cannot except a part of a folder in which files may be made.
  Places.insert(Places.end(), {"/tmp", Where.Scratch, Where.lastingCache()});
  return Places;
}

Environment redirectEnvironment(const ScratchLayout &Where, Redirector &Paths) {
  Environment Changed;
  for (char **Entry = environ; *Entry; ++Entry) {
    auto [Name, Value] = llvm::StringRef(*Entry).split('=');
    if (std::string Redirected = Paths.redirect(Value); Redirected != Value)
      Changed[Name.str()] = Redirected;
  }
  Changed["PWD"] = Where.root();
  Changed["TMPDIR"] = Where.temporary();
  return Changed;
}

Expected<std::string> installShims(const ScratchLayout &Where,
                                   const std::string &SearchPath,
                                   std::set<Path> Others) {
  std::string Shims;
  for (llvm::StringRef Entry : llvm::split(SearchPath, ':')) {
    Path Folder = Path(Entry.str()).lexically_normal();
    bool HasCompiler = false;
    if (Folder.is_absolute())
      for (const Path &Program : entriesOf(Folder))
        if (isCompilerName(Program.filename().native()) &&
            access(Program.c_str(), X_OK) == 0) {
          Others.insert(Program);
          HasCompiler = true;
        }
    // One folder of shims for each, so that CMake finds `cc` under the name
    // that a redirected cache has for it, and keeps that cache.
    if (HasCompiler)
      Shims += (Where.shims() / Folder.relative_path()).string() + ':';
  }
  for (const Path &Compiler : Others)
    AMP_CHECK(writeShim(Where, Compiler));
  AMP_CHECK(makeLink(shimExecutable(), Where.launcher()));
  AMP_CHECK(copyFile(resourcePath("libamp-hook.so"), Where.hook()));
  return Shims + SearchPath;
}

} // namespace amp
