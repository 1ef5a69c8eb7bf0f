#include "commands/OutputFolder.h"

#include <llvm/Support/FileSystem.h>

namespace amp {

Error prepareOutputFolder(const Path &Folder) {
  std::error_code Code;
  if (std::filesystem::create_directories(Folder, Code))
    return writeFile(Folder / ".gitignore", "*\n");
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

bool isOwnOutputFolder(const Path &Folder) {
  return llvm::expectedToOptional(readFile(Folder / ".gitignore")) == "*\n";
}

} // namespace amp
