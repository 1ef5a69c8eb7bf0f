#include "commands/OutputFolder.h"
#include "amp/support/SignalBlock.h"

#include <llvm/Support/FileSystem.h>

namespace amp {

namespace {

/// In one step, since another tune may be watching the tree.
std::error_code createOwnFolder(const Path &Folder) {
  namespace fs = std::filesystem;
  SignalBlock UntilDone;
  std::error_code Code;
  fs::create_directories(Folder.parent_path(), Code);
  llvm::SmallString<128> Name;
  llvm::sys::fs::createUniquePath(
      (Folder.parent_path() / ".amp-staged-%%%%%%%%%%%%").native(), Name,
      false);
  Path Staged = Name.c_str();
  if (Code || !fs::create_directories(cacheIn(Staged), Code))
    return Code;
  if (llvm::errorToBool(writeFile(Staged / ".gitignore", "*\n")))
    Code = std::make_error_code(std::errc::no_space_on_device);
  else
    fs::rename(Staged, Folder, Code);
  fs::remove_all(Staged);
  // Another tune may have been faster.
  return fs::exists(Folder) ? std::error_code() : Code;
}

} // namespace

Error prepareOutputFolder(const Path &Folder) {
  std::error_code Code;
  if (!std::filesystem::exists(Folder, Code))
    Code = createOwnFolder(Folder);
  if (!Code && std::filesystem::create_directory(cacheIn(Folder), Code))
    AMP_CHECK(writeFile(cacheIn(Folder) / ".gitignore", "*\n"));
  // Better now than when the results are ready.
  if (!Code)
    Code = llvm::sys::fs::access(Folder.string(),
                                 llvm::sys::fs::AccessMode::Write);
  if (Code)
    return fail("cannot write results to {}: {}; name another folder with "
                "--out",
                Folder.string(), Code.message());
  return Error::success();
}

Path cacheIn(const Path &Folder) { return Folder / "amp-cache"; }

ResultsLock beginResults(const Path &Folder) {
  ResultsLock Lock(std::fopen((cacheIn(Folder) / "lock").c_str(), "we"),
                   std::fclose);
  // Some network disks have no locks, which is no reason to lose a result.
  if (Lock)
    std::ignore = llvm::sys::fs::lockFile(fileno(Lock.get()));
  std::filesystem::remove(Folder / "changes.patch");
  return Lock;
}

bool isOwnOutputFolder(const Path &Folder) {
  return llvm::expectedToOptional(readFile(Folder / ".gitignore")) == "*\n";
}

} // namespace amp
