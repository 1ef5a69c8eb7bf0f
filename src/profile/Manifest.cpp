#include "amp/profile/Manifest.h"
#include "amp/profile/ProfileJson.h"

#include <fcntl.h>
#include <sstream>
#include <unistd.h>

namespace amp {

std::string InstrumentSettings::encode() const {
  std::ostringstream Text;
  Text << Folder << ' ' << Limbs << ' ' << Perturbs << ' ' << ExactHistograms
       << ' ' << Careful << ' ' << RecordsReads;
  return Text.str();
}

InstrumentSettings InstrumentSettings::decode(std::string_view Text) {
  InstrumentSettings Read;
  std::istringstream(std::string(Text)) >> Read.Folder >> Read.Limbs >>
      Read.Perturbs >> Read.ExactHistograms >> Read.Careful >>
      Read.RecordsReads;
  return Read;
}

Error writeManifest(const InstrumentSettings &Settings, uint64_t Key,
                    const Profile &Unit) {
  return writeFile(Settings.manifests() / fmt::format("{}.json", Key),
                   toJson(Unit));
}

Expected<Manifests> readManifests(const InstrumentSettings &Settings) {
  Manifests Units;
  std::error_code Absent;
  for (const Path &File :
       std::filesystem::directory_iterator(Settings.manifests(), Absent))
    if (uint64_t Key = 0; File.extension() == ".json" &&
                          llvm::to_integer(File.stem().string(), Key, 10))
      Units[Key] = AMP_TRY(readProfileAsWritten(File));
  return Units;
}

/// A file grows by a byte for each tag. Appending is atomic, so units that are
/// compiled at the same time need no lock.
Expected<unsigned> reserveTags(const InstrumentSettings &Settings,
                               size_t Count) {
  Path Name = Settings.Folder / "tags";
  int File = open(Name.c_str(), O_WRONLY | O_APPEND | O_CREAT, 0600);
  std::string Bytes(Count + 1, 0);
  bool Written = write(File, Bytes.data(), Bytes.size()) == std::ssize(Bytes);
  off_t End = lseek(File, 0, SEEK_CUR);
  close(File);
  if (!Written)
    return fail("cannot write {}; is its disk full?", Name.string());
  return End - Count;
}

bool hostHasFma() {
#ifdef __x86_64__
  return __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

} // namespace amp
