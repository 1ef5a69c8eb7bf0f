#include "amp/profile/Manifest.h"
#include "amp/profile/ProfileJson.h"

#include <sstream>

namespace amp {

std::string InstrumentSettings::encode() const {
  std::ostringstream Text;
  Text << Folder << ' ' << Limbs << ' ' << Perturbs << ' ' << ExactHistograms
       << ' ' << Careful;
  return Text.str();
}

InstrumentSettings InstrumentSettings::decode(std::string_view Text) {
  InstrumentSettings Read;
  std::istringstream(std::string(Text)) >> Read.Folder >> Read.Limbs >>
      Read.Perturbs >> Read.ExactHistograms >> Read.Careful;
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
    if (uint64_t Key; File.extension() == ".json" &&
                      llvm::to_integer(File.stem().string(), Key, 10))
      Units[Key] = AMP_TRY(readProfileAsWritten(File));
  return Units;
}

bool hostHasFma() {
#ifdef __x86_64__
  return __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

} // namespace amp
