#include "Bounded.h"

namespace amp {

Expected<std::string> readAtMost(const Path &File, uintmax_t Bytes) {
  std::error_code Code;
  uintmax_t Size = std::filesystem::file_size(File, Code);
  if (Code)
    return fail("cannot read {}: {}", File.string(),
                Code == std::errc::not_supported ? "it is no regular file"
                                                 : Code.message());
  if (Size > Bytes)
    return fail("{} has {} bytes, and the limit for such a file is {}",
                File.string(), Size, Bytes);
  return readFile(File);
}

} // namespace amp
