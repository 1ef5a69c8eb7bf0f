// Reads files and runs the rules over them, for `check`.
#pragma once

#include "amp/check/Rules.h"
#include "amp/profile/Profile.h"
#include "amp/report/Diagnostics.h"
#include "amp/strategy/Plan.h"
#include "commands/Options.h"
#include "parse/Database.h"

namespace amp {

class Checker {
public:
  Checker(const Options &Given, check::RuleSet Enabled);

  /// Checks files side by side. `Unsaved` has texts that stand in for those on
  /// disk. All paths are real and absolute.
  Expected<check::Listing> check(llvm::ArrayRef<Path> Files,
                                 const SourceTexts &Unsaved);

private:
  Expected<check::CheckedFiles> checkOne(const Path &File,
                                         llvm::ArrayRef<Compilation> Ways,
                                         const SourceTexts &Unsaved) const;
  Error addSavedFindings(check::CheckedFile &File);

  const Options &Given;
  check::RuleSet Enabled;
  FlagFinder Flags;
  std::map<Path, Profile> Profiles;
  std::map<Path, Plan> Plans;
};

} // namespace amp
