#include "Capture.h"
#include "Cbor.h"
#include "Tree.h"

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

Error writeRequest(const ShimRequest &Request) {
  return saveCbor(Request.Where.request(), Request);
}

Expected<ShimRequest> readRequest(const Path &File) {
  return loadCbor<ShimRequest>(File);
}

Error writeRecord(const ScratchLayout &Where, const ShimRecord &Record) {
  std::random_device Random;
  return saveCbor(
      Where.records() / fmt::format("{}-{}.cbor", Random(), Random()), Record);
}

Expected<std::vector<ShimRecord>> readRecords(const ScratchLayout &Where) {
  std::vector<ShimRecord> Records;
  for (const Path &File : entriesOf(Where.records()))
    if (File.extension() == ".cbor")
      Records.push_back(AMP_TRY(loadCbor<ShimRecord>(File)));
  return Records;
}

} // namespace amp
