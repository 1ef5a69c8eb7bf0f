// Runs the executable as a user does.
#pragma once

#include "Fixture.h"
#include "amp/trial/Process.h"

namespace amp::test {

struct Ran {
  int Status = 0;
  /// Both streams.
  std::string Said;
};

/// Runs a shell line in the folder, with `amp-rewrite` on the path.
inline Ran runIn(const Folder &Tree, const std::string &Line) {
  Folder Logs;
  Path Log = Logs.path() / "log";
  Exit Ending =
      must(runCommand({Line,
                       Tree.path(),
                       {{"PATH", Path(AMP_EXECUTABLE).parent_path().string() +
                                     ':' + std::getenv("PATH")}},
                       Log,
                       Log}));
  Ran Done{Ending.Code, Logs.read("log")};
  UNSCOPED_INFO(Line << '\n' << Done.Said);
  return Done;
}

} // namespace amp::test
