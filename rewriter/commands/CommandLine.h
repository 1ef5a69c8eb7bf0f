#pragma once

#include "commands/Options.h"

#include <functional>
#include <iosfwd>

namespace amp {

struct Command {
  std::string Name;
  std::string Summary;
  /// Gives the exit status.
  std::function<Expected<int>(const Options &)> Run;
};

/// Runs the command that the arguments name, and gives the exit status. Help
/// goes to `Out`. This is the one place where a failure becomes a message.
int dispatch(const std::vector<Command> &Commands,
             const std::vector<std::string> &Arguments, std::ostream &Out,
             std::ostream &Errors);

} // namespace amp
