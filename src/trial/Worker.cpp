#include "amp/trial/Worker.h"
#include "Mailbox.h"
#include "Tree.h"

#include <csignal>

namespace amp {
namespace {

/// Longer than most builds, after which a new job would have to queue again.
constexpr double MostIdleSeconds = 600;

volatile std::sig_atomic_t WasSignalled = false;

Answer carryOut(const Errand &Next) {
  seeRemoteChanges(Next);
  WasSignalled = false;
  Expected<Exit> Ending = runCommand(Next.What);
  if (!Ending)
    return {.Failure = llvm::toString(Ending.takeError())};
  return {*Ending, WasSignalled != 0};
}

Error serve(const Mailbox &Box) {
  // Slurm sends the first to suspend a job, and the second to resume or end it.
  for (int Signal : {SIGTSTP, SIGCONT})
    std::signal(Signal, [](int) { WasSignalled = true; });
  if (!stateOf(Box.Folder))
    return fail("this node does not see {}", Box.Folder.string());
  AMP_CHECK(writeFile(Box.ready(), ""));
  for (Patience Idle; Box.holds(Box.ready()); Idle.rest())
    if (Box.holds(Box.errand())) {
      Answer Given = carryOut(AMP_TRY(Box.takeErrand()));
      if (Box.holds(Box.ready()))
        AMP_CHECK(Box.send(Given));
      Idle = {};
    } else if (Idle.seconds() > MostIdleSeconds) {
      removeTree(Box.ready());
    }
  return Error::success();
}

} // namespace

int runWorker(const Path &Folder) {
  Error Failure = serve({Folder});
  if (!Failure)
    return 0;
  llvm::logAllUnhandledErrors(std::move(Failure), llvm::errs(),
                              "amp-rewrite: error: ");
  return 2;
}

} // namespace amp
