#include "amp/trial/Cache.h"
#include "Tree.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include <fcntl.h>
#include <sys/stat.h>

namespace amp {
namespace {

/// Also part of the name of an entry whose writer was killed.
constexpr const char *Suffix = ".amp-entry";

std::string hashOf(llvm::StringRef Bytes) {
  auto [Low, High] = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(Bytes));
  return fmt::format("{:016x}{:016x}", High, Low);
}

void trim(const Cache &Store) {
  std::multimap<int64_t, std::pair<Path, uint64_t>, std::greater<>> ByLastUse;
  for (const Path &File : entriesOf(Store.Folder))
    if (auto State = stateOf(File);
        State && llvm::StringRef(File.filename().c_str()).contains(Suffix))
      ByLastUse.insert({State->Modified, {File, State->Size}});
  constexpr uint64_t Block = 4096;
  uint64_t Total = 0;
  for (const auto &[File, Size] : llvm::make_second_range(ByLastUse))
    if ((Total += llvm::alignTo(Size, Block)) > Store.Limit)
      removeTree(File);
}

} // namespace

std::string keyOf(llvm::ArrayRef<std::string> Parts) {
  std::string Hashes;
  for (const std::string &Part : Parts)
    Hashes += hashOf(Part);
  return hashOf(Hashes);
}

std::string keyOfFile(const Path &File) {
  auto Buffer = llvm::MemoryBuffer::getFile(File.native(), /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  return Buffer ? hashOf((*Buffer)->getBuffer()) : "";
}

std::optional<std::string> Cache::find(const std::string &Key) const {
  Path File = Folder / (Key + Suffix);
  std::string Entry = llvm::expectedToOptional(readFile(File)).value_or("");
  auto [Check, Bytes] = llvm::StringRef(Entry).split('\n');
  if (Check != Key + hashOf(Bytes))
    return std::nullopt;
  utimensat(AT_FDCWD, File.c_str(), nullptr, 0);
  return Bytes.str();
}

void Cache::keep(const std::string &Key, std::string_view Bytes) const {
  if (Bytes.size() > Limit / 4)
    return;
  llvm::consumeError(
      writeFile(Folder / (Key + Suffix),
                fmt::format("{}{}\n{}", Key, hashOf(Bytes), Bytes)));
  trim(*this);
}

} // namespace amp
