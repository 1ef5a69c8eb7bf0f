#pragma once

#include <llvm/Support/JSON.h>

namespace amp {

/// Sources and file names may be in any encoding, and JSON may not.
inline std::string asUtf8(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

} // namespace amp
