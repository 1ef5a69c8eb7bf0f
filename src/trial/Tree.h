// Whole folders: listing, copying, removing, and noticing what changed.
#pragma once

#include "amp/support/Files.h"

#include <vector>

namespace amp {

/// Enough of a file's status to notice that it was written.
struct FileState {
  enum Kind : uint8_t { Regular, Folder, Link };
  Kind Type = Regular;
  unsigned Permissions = 0;
  uint64_t Size = 0;
  int64_t Modified = 0; ///< In nanoseconds; 0 for a folder or link.
  std::string Target;   ///< Of a link.

  bool operator==(const FileState &) const = default;
};

/// Follows no link. Nothing for a device, a socket, or what does not exist.
std::optional<FileState> stateOf(const Path &File);

/// By path from the top, so a folder comes before what it holds.
using Snapshot = std::map<std::string, FileState>;

/// Leaves out `.git`, and the output folders that we have made.
Snapshot takeSnapshot(const Path &Top, const std::vector<Path> &Excluded = {});

/// What `After` has that `Before` lacks or has otherwise.
std::vector<std::string> changedFiles(const Snapshot &Before,
                                      const Snapshot &After);

/// Makes `To` as the state says, with the contents of `From` if it is a file.
Error copyEntry(const Path &From, const Path &To, const FileState &State);

/// Copies the listed entries into a folder, which it creates.
Error copyTree(const Path &From, const Path &To, const Snapshot &Entries);

/// Copies one file over another, with its permissions.
Error copyFile(const Path &From, const Path &To);

/// Also removes what is write-protected.
void removeTree(const Path &Top);

/// Empty if the folder cannot be read.
std::vector<Path> entriesOf(const Path &Folder);

/// With links resolved, as far as the file exists.
Path resolved(const Path &File);

bool isRegularFile(const Path &File);

inline bool isWithin(const Path &Root, const Path &File) {
  return pathWithin(Root, File).has_value();
}

} // namespace amp
