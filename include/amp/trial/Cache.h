// Keeps what is expensive to make from one tune to the next.
//
// An entry is one file, written in one step, that holds a checksum of its key
// and contents. So there is no lock and no index, and whatever a kill, another
// tune or a bad disk does to it is a miss.
#pragma once

#include "amp/support/Files.h"

#include <llvm/ADT/ArrayRef.h>

namespace amp {

/// A 128-bit digest of all that an entry depends on.
std::string keyOf(llvm::ArrayRef<std::string> Parts);

/// Names a file by its contents; empty if it cannot be read.
std::string keyOfFile(const Path &File);

struct Cache {
  Path Folder;
  /// In bytes. The entries that were used longest ago give way.
  uint64_t Limit = uint64_t(512) << 20;

  std::optional<std::string> find(const std::string &Key) const;
  /// Does nothing if the entry is very large, or cannot be written.
  void keep(const std::string &Key, std::string_view Bytes) const;
};

} // namespace amp
