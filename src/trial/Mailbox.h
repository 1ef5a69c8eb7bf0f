// How a tune and its worker on another node talk: by files in a shared folder.
#pragma once

#include "amp/trial/Process.h"

#include <chrono>

namespace amp {

struct Errand {
  ShellCommand What;
  /// The folders whose contents one side changes and the other then reads.
  std::vector<Path> Exchanged;
};

struct Answer {
  Exit Ending;
  /// The job was suspended, or warned of its end, while the command ran.
  bool WasDisturbed = false;
  /// Why the command could not be started; empty if it was.
  std::string Failure;
};

struct Mailbox {
  Path Folder;

  /// Exists while the worker takes errands.
  Path ready() const { return Folder / "ready"; }
  Path errand() const { return Folder / "errand"; }
  Path answer() const { return Folder / "answer"; }
  /// What Slurm and the worker print.
  Path log() const { return Folder / "log"; }

  /// Unlike `stat`, this is not answered from a network client's cache.
  bool holds(const Path &File) const;
  Error send(const Errand &Next) const;
  Error send(const Answer &Given) const;
  Expected<Errand> takeErrand() const;
  Expected<Answer> takeAnswer() const;
};

/// NFS shows another node's changes at once only in what is opened. So this
/// opens the folders above those that are exchanged, and all that they hold.
void seeRemoteChanges(const Errand &Around);

/// Paces a loop that waits for a file: briskly at first, and then ever less.
class Patience {
public:
  void rest() const;
  double seconds() const;

private:
  std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
};

} // namespace amp
