// What the commands that build the user's program share.
#pragma once

#include "amp/search/Tune.h"
#include "commands/Options.h"
#include "commands/OutputFolder.h"

namespace amp {

/// Also prepares the output folder, so that a bad one is found at once.
Expected<Workspace> openWorkspace(const Options &Given);

/// What the plan in the output folder says about the sources.
Expected<Ancestry> ancestryOf(const Options &Given);

Extractor extractorFor(Workspace &Space);

/// As a plan records it: a description in DIR is named from there.
std::string targetOf(const Options &Given);

/// Comes before any result is written. Fails if the plan's sources have been
/// edited, however shortly before.
Expected<ResultsLock> beginDelivery(const Options &Given, const Plan &Made);

/// Writes the plan, and the patch if there is one.
/// Then applies the changes if asked to, and says where they are.
Error deliver(const Options &Given, Plan Made, const std::string &Patch,
              const SourceTexts &Before, const SourceTexts &After);

} // namespace amp
