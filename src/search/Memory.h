// What earlier tunes found out about the very same program and inputs.
//
// What a run reads outside the tree cannot be listed. So the original is always
// run, and what it prints is part of each key.
#pragma once

#include "amp/profile/Profile.h"
#include "amp/trial/Baseline.h"

namespace amp {

class Memory {
public:
  /// `Program` names the builds on which all else depends.
  Memory(const Workspace &Space, std::string Program);

  std::string profileKey(llvm::ArrayRef<Baseline> Runs) const;
  std::string referenceKey(const Baseline &Input,
                           const SourceTexts &Changes) const;
  /// Nothing if a command judges, since that may read anything.
  std::optional<std::string> verdictKey(const Baseline &Input,
                                        const SourceTexts &Changes,
                                        const std::vector<SiteId> &Loads) const;

  std::optional<Profile> findProfile(const std::string &Key) const;
  std::optional<Results> findResults(const std::string &Key) const;
  std::optional<Verdict> findVerdict(const std::string &Key) const;

  void keep(const std::string &Key, const Profile &Seen) const;
  /// These pass over a failed build or run, which a busy machine may explain.
  void keep(const std::string &Key, const Results &Run) const;
  void keep(const std::string &Key, const Verdict &Judged) const;

private:
  std::string inputKey(const Baseline &Input) const;

  Cache Store;
  Path Spare;
  std::string Context;
};

} // namespace amp
