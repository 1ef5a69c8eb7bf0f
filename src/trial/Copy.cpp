#include "Copy.h"

#include <llvm/Support/FileSystem.h>

#include <chrono>
#include <unistd.h>

namespace fs = std::filesystem;

namespace amp {
namespace {

/// Larger files are data, not scripts.
constexpr uint64_t MaxScriptSize = 64 << 20;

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

Error redirectFile(const Path &File, const FileState &State,
                   Redirector &Paths) {
  if (State.Type != FileState::Regular || State.Size > MaxScriptSize ||
      isSourceName(File))
    return Error::success();
  std::string Text = AMP_TRY(readFile(File));
  if (llvm::is_contained(Text, '\0'))
    return Error::success();
  std::string Redirected = Paths.redirect(Text);
  if (Redirected == Text)
    return Error::success();
  std::error_code Ignored;
  fs::file_time_type Modified = fs::last_write_time(File, Ignored);
  AMP_CHECK(writeFile(File, Redirected));
  fs::permissions(File, fs::perms(State.Permissions), Ignored);
  fs::last_write_time(File, Modified, Ignored);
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

Expected<Snapshot> makePristineCopy(const ScratchLayout &Where, Snapshot Files,
                                    Redirector &Paths) {
  std::erase_if(Files, [](const auto &Entry) {
    return llvm::any_of(Path(Entry.first), isPrecompiledHeader);
  });
  // Each build makes the sources new, and nothing else may be as new as they.
  using namespace std::chrono;
  int64_t Latest =
      nanoseconds(system_clock::now().time_since_epoch() - 2s).count();
  for (auto &[Name, State] : Files) {
    if (State.Type == FileState::Link)
      State = dataBehind(Where, Name).value_or(State);
    State.Modified = std::clamp<int64_t>(State.Modified, 0, Latest);
    State.Permissions |= State.Type == FileState::Folder ? 0700 : 0600;
    if (State.Type == FileState::Link)
      State.Target = retarget(Where, Name, State.Target);
  }
  AMP_CHECK(copyTree(Where.Directory, Where.pristine(), Files));
  for (const auto &[Name, State] : Files)
    AMP_CHECK(redirectFile(Where.pristine() / Name, State, Paths));
  return takeSnapshot(Where.pristine());
}

Error mirrorSurroundings(const ScratchLayout &Where) {
  std::error_code Ignored;
  for (const Path &Folder :
       {Where.root().parent_path(), Where.readOnlyOutside(), Where.temporary()})
    fs::create_directories(Folder, Ignored);
  AMP_CHECK(makeLink("/", Where.outside()));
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
      {Where.root(), Where.Directory},
      {"/", Where.readOnlyOutside(), /*ReadOnly=*/true},
      {Where.readOnlyOutside().parent_path(), Where.outside().parent_path()}};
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
