// How the profiler and the instrumenter, which runs inside the user's build,
// talk to each other.
#pragma once

#include "amp/profile/Profile.h"
#include "amp/support/Files.h"

namespace amp {

struct InstrumentSettings {
  /// Holds the manifests and the run file.
  Path Folder;
  /// Of an MPFR shadow; 0 for the fast engine.
  unsigned Limbs = 0;
  bool Perturbs = false;
  bool ExactHistograms = false;
  bool RecordsReads = false;
  /// Try each unit on its compiler first, and leave it native if that fails.
  bool Careful = false;

  std::string encode() const;
  static InstrumentSettings decode(std::string_view Text);

  Path runFile() const { return Folder / "run"; }
  Path manifests() const { return Folder / "units"; }
};

/// A unit's manifest is a profile that has seen nothing. Its sites stand in the
/// order of their indices, and then its loads in theirs. The key is the
/// unit's first tag.
using Manifests = std::map<uint64_t, Profile>;

Error writeManifest(const InstrumentSettings &Settings, uint64_t Key,
                    const Profile &Unit);
Expected<Manifests> readManifests(const InstrumentSettings &Settings);

/// The first of `Count` tags that no other unit of the build has.
Expected<unsigned> reserveTags(const InstrumentSettings &Settings,
                               size_t Count);

/// Whether the fast engine can use this machine's fused multiply-add.
bool hostHasFma();

} // namespace amp
