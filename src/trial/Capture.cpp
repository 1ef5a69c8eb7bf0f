#include "Capture.h"
#include "Tree.h"

#include <nlohmann/json.hpp>

#include <random>

namespace amp {

// NOLINTBEGIN(readability-identifier-naming)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScratchLayout, Scratch, Directory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compilation, Compiler, Directory, Source,
                                   Flags, IsCxx, SourceAsTyped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompiledUnit, Unit, ObjectDigest,
                                   Diagnostics, Command, Identity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShimRequest, Where, TemporaryFolders, Mode,
                                   Settings, CompileArguments, LinkArguments,
                                   Ahead, DescribesLinks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LinkInput, File, Digests, IsArchive, IsWhole)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShimRecord, Units, Linked, LinkInputs,
                                   SharedObjects, Refusal, LinkedDigest,
                                   IsLibrary, Contents, LinkFlags)
// NOLINTEND(readability-identifier-naming)

namespace {

// CBOR, since paths and diagnostics need not be UTF-8.
Error save(const Path &File, const nlohmann::json &Value) {
  std::string Bytes;
  nlohmann::json::to_cbor(Value, Bytes);
  return writeFile(File, Bytes);
}

template <typename T> Expected<T> load(const Path &File) {
  std::string Bytes = AMP_TRY(readFile(File));
  try {
    return nlohmann::json::from_cbor(Bytes).get<T>();
  } catch (const nlohmann::json::exception &Damage) {
    return fail("cannot read {}: {}", File.string(), Damage.what());
  }
}

} // namespace

Error writeRequest(const ShimRequest &Request) {
  return save(Request.Where.request(), Request);
}

Expected<ShimRequest> readRequest(const Path &File) {
  return load<ShimRequest>(File);
}

Error writeRecord(const ScratchLayout &Where, const ShimRecord &Record) {
  std::random_device Random;
  return save(Where.records() / fmt::format("{}-{}.cbor", Random(), Random()),
              Record);
}

Expected<std::vector<ShimRecord>> readRecords(const ScratchLayout &Where) {
  std::vector<ShimRecord> Records;
  for (const Path &File : entriesOf(Where.records()))
    if (File.extension() == ".cbor")
      Records.push_back(AMP_TRY(load<ShimRecord>(File)));
  return Records;
}

} // namespace amp
