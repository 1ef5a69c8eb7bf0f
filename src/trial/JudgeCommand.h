// Lets a command of the user's decide whether two runs agree.
#pragma once

#include "amp/trial/Baseline.h"

namespace amp {

/// Fails if the command does not come to a decision.
Expected<Verdict> askJudgeCommand(Workspace &Space, const Baseline &Base,
                                  const Results &Standard,
                                  const Results &Candidate);

} // namespace amp
