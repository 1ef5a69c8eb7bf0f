#include "amp/support/Files.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <fstream>

namespace amp {

Expected<std::string> readFile(const Path &File) {
  auto Buffer = llvm::MemoryBuffer::getFileAsStream(File.string());
  if (!Buffer)
    return fail("cannot read {}: {}", File.string(),
                Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

Error writeFile(const Path &File, std::string_view Bytes) {
  // A device or a pipe must not be replaced.
  if (std::error_code Absent; std::filesystem::is_other(File, Absent))
    return std::ofstream(File) << Bytes << std::flush
               ? Error::success()
               : fail("cannot write {}: {}", File.string(),
                      llvm::sys::StrError());
  // A folder that cannot be made shows as a failure to write.
  (void)llvm::sys::fs::create_directories(File.parent_path().string(), true,
                                          llvm::sys::fs::all_all);
  Error Failure =
      llvm::writeToOutput(File.string(), [&](llvm::raw_ostream &Out) {
        auto &Stream = static_cast<llvm::raw_fd_ostream &>(Out << Bytes);
        Stream.flush();
        // A stream that still holds an error ends the process when it closes.
        std::error_code Code = Stream.error();
        Stream.clear_error();
        return llvm::errorCodeToError(Code);
      });
  if (Failure)
    return fail("cannot write {}: {}", File.string(),
                llvm::errorToErrorCode(std::move(Failure)).message());
  return Error::success();
}

std::optional<std::string> pathWithin(const Path &Root, const Path &File) {
  Path Relative = File.lexically_relative(Root);
  if (Relative.empty() || *Relative.begin() == "..")
    return std::nullopt;
  return Relative.string();
}

std::string digestOf(std::string_view Bytes) {
  return fmt::format("{:016x}", llvm::xxh3_64bits(llvm::StringRef(Bytes)));
}

Digests digestsOf(const SourceTexts &Files) {
  Digests Known;
  for (const auto &[Name, Text] : Files)
    Known[Name] = digestOf(Text);
  return Known;
}

Expected<std::vector<std::string>> changedFiles(const Digests &Known,
                                                const Path &Root) {
  std::vector<std::string> Changed;
  for (const auto &[Name, Digest] : Known)
    if (std::filesystem::exists(Root / Name) &&
        digestOf(AMP_TRY(readFile(Root / Name))) != Digest)
      Changed.push_back(Name);
  return Changed;
}

Path resourcePath(std::string_view Name) {
  Path Executable = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  return Executable.parent_path().parent_path() / AMP_RESOURCE_DIR / Name;
}

} // namespace amp
