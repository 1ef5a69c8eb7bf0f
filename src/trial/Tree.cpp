#include "Tree.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace fs = std::filesystem;

namespace amp {
namespace {

constexpr int64_t Second = 1'000'000'000;

/// The results of another tune that runs meanwhile, and what it stages.
bool isOurs(const Path &File, const FileState &State) {
  return File.filename().native().starts_with(".amp-staged-") ||
         (State.Type == FileState::Folder && stateOf(File / "amp-cache") &&
          llvm::expectedToOptional(readFile(File / ".gitignore")) == "*\n");
}

void addEntries(const Path &Folder, const std::string &Prefix,
                const std::vector<Path> &Excluded, Snapshot &Entries) {
  for (const Path &File : entriesOf(Folder)) {
    std::optional<FileState> State = stateOf(File);
    if (!State || File.filename() == ".git" || isOurs(File, *State) ||
        llvm::is_contained(Excluded, File))
      continue;
    std::string Name = Prefix + File.filename().string();
    Entries[Name] = *State;
    if (State->Type == FileState::Folder)
      addEntries(File, Name + '/', Excluded, Entries);
  }
}

Error checkCopy(const Path &From, const Path &To, std::error_code Code) {
  if (Code)
    return fail("cannot copy {} to {}: {}", From.string(), To.string(),
                Code.message());
  return Error::success();
}

} // namespace

std::optional<FileState> stateOf(const Path &File) {
  struct stat Status;
  if (lstat(File.c_str(), &Status) != 0)
    return std::nullopt;
  unsigned Permissions = Status.st_mode & 0777;
  if (S_ISREG(Status.st_mode))
    return FileState{FileState::Regular, Permissions,
                     static_cast<uint64_t>(Status.st_size),
                     Status.st_mtim.tv_sec * Second + Status.st_mtim.tv_nsec};
  if (S_ISDIR(Status.st_mode))
    return FileState{FileState::Folder, Permissions};
  std::error_code NoLink;
  Path Target = fs::read_symlink(File, NoLink);
  if (NoLink)
    return std::nullopt;
  return FileState{.Type = FileState::Link, .Target = Target};
}

Snapshot takeSnapshot(const Path &Top, const std::vector<Path> &Excluded) {
  Snapshot Entries;
  addEntries(Top, "", Excluded, Entries);
  return Entries;
}

std::vector<std::string> changedFiles(const Snapshot &Before,
                                      const Snapshot &After) {
  std::vector<std::string> Names;
  for (const auto &[Name, State] : After)
    if (auto Old = Before.find(Name);
        Old == Before.end() || Old->second != State)
      Names.push_back(Name);
  return Names;
}

Error copyFile(const Path &From, const Path &To) {
  std::error_code Code;
  fs::create_directories(To.parent_path(), Code);
  // Writing in place would go through a link.
  fs::remove(To, Code);
  fs::copy_file(From, To, Code);
  return checkCopy(From, To, Code);
}

Error copyEntry(const Path &From, const Path &To, const FileState &State) {
  std::error_code Code;
  if (State.Type == FileState::Link) {
    fs::create_symlink(State.Target, To, Code);
    return checkCopy(From, To, Code);
  }
  if (State.Type == FileState::Folder) {
    fs::create_directory(To, Code);
  } else {
    AMP_CHECK(copyFile(From, To));
    timespec Time = {State.Modified / Second, State.Modified % Second};
    timespec Times[] = {Time, Time};
    utimensat(AT_FDCWD, To.c_str(), Times, 0);
  }
  chmod(To.c_str(), State.Permissions);
  return checkCopy(From, To, Code);
}

Error copyTree(const Path &From, const Path &To, const Snapshot &Entries) {
  std::error_code Code;
  fs::create_directories(To, Code);
  AMP_CHECK(checkCopy(From, To, Code));
  for (const auto &[Name, State] : Entries)
    AMP_CHECK(copyEntry(From / Name, To / Name, State));
  return Error::success();
}

void removeTree(const Path &Top) {
  std::error_code Code;
  fs::remove_all(Top, Code);
  if (!Code || !fs::is_directory(fs::symlink_status(Top, Code)))
    return;
  chmod(Top.c_str(), S_IRWXU);
  for (const Path &Entry : entriesOf(Top))
    removeTree(Entry);
  fs::remove(Top, Code);
}

std::vector<Path> entriesOf(const Path &Folder) {
  std::vector<Path> Entries;
  std::error_code Code;
  for (fs::directory_iterator Next(Folder, Code), End; !Code && Next != End;
       Next.increment(Code))
    Entries.push_back(Next->path());
  return Entries;
}

Path resolved(const Path &File) {
  std::error_code Code;
  Path Absolute = fs::absolute(File, Code);
  Path Real = fs::weakly_canonical(Absolute, Code);
  if (Code)
    Real = Absolute.lexically_normal();
  return Real.has_filename() ? Real : Real.parent_path();
}

bool isRegularFile(const Path &File) {
  std::error_code Ignored;
  return fs::is_regular_file(File, Ignored);
}

} // namespace amp
