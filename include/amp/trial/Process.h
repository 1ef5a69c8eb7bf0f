// Runs the user's commands so that nothing outlives them, or us.
#pragma once

#include "amp/support/Files.h"

#include <vector>

namespace amp {

/// Variables to set on top of our own environment.
using Environment = std::map<std::string, std::string>;

/// Shows one folder in the place of another, to a command alone.
struct Mount {
  Path Source;
  Path Target;
  bool ReadOnly = false;
};

struct ShellCommand {
  std::string Line; ///< For `sh -c`. Its standard input is empty.
  Path Directory;
  Environment Variables;
  /// Files for the two streams, which may be the same.
  Path Output = "/dev/null";
  Path Errors = "/dev/null";
  /// In seconds; 0 for none.
  double TimeLimit = 0;
  /// In bytes, for each stream.
  uint64_t OutputLimit = uint64_t(1) << 30;
  /// Left out where the kernel gives us no private mount namespace.
  std::vector<Mount> Mounts;
  /// Without those mounts, the only places that it may write to, if any are
  /// named and the kernel has Landlock.
  std::vector<Path> Writable;
};

/// How a command ended.
struct Exit {
  enum Kind : uint8_t { Exited, Signalled, TimedOut, Flooded };
  Kind How = Exited;
  int Code = 0; ///< The exit status, or the signal.
  double Seconds = 0;
  /// Whether the limit that stopped it was the user's own.
  bool MetTimeout = false;

  bool succeeded() const { return How == Exited && Code == 0; }
  /// Completes "the run ...", as in "exited with status 3".
  std::string str() const;
};

/// Waits for the command, then kills whatever it left running. That also
/// happens if this process dies first, even by SIGKILL.
Expected<Exit> runCommand(const ShellCommand &What);

bool canMount();
bool canConfine();

/// Quoted, so that a shell takes it as one word and as text.
std::string shellWord(std::string_view Text);

/// The last lines of a log, indented, to quote in a message.
std::string tailOf(std::string_view Log);

} // namespace amp
