#include "amp/support/Detached.h"
#include "amp/support/SignalBlock.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace amp {

Expected<pid_t> forkDetached(llvm::function_ref<void()> Job) {
  // If our parent ignored it, no child could be waited for.
  signal(SIGCHLD, SIG_DFL);
  SignalBlock ForChild;
  pid_t Child = fork();
  if (Child == 0) {
    // Neither a kill of our group nor one by our name should hit it.
    setsid();
    prctl(PR_SET_NAME, "amp-watch");
    // An exception must not carry it back into its parent's work.
    [&]() noexcept { Job(); }();
    _exit(0);
  }
  if (Child < 0)
    return fail("cannot start a process: {}", llvm::sys::StrError());
  return Child;
}

bool waitForChild(pid_t Child) {
  int Status = -1;
  llvm::sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  return Status == 0;
}

Error runToTheEnd(llvm::function_ref<Error()> Job) {
  SignalBlock UntilDone;
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC))
    return fail("cannot make a pipe: {}", llvm::sys::StrError());
  Expected<pid_t> Child = forkDetached([&] {
    std::string Failure;
    try {
      Failure = toString(Job());
    } catch (const std::exception &Escaped) {
      Failure = Escaped.what();
    }
    std::ignore = write(Pipe[1], Failure.data(), Failure.size());
  });
  close(Pipe[1]);
  llvm::SmallString<0> Failure;
  llvm::consumeError(llvm::sys::fs::readNativeFileToEOF(Pipe[0], Failure));
  close(Pipe[0]);
  if (!waitForChild(AMP_TRY(std::move(Child))))
    return fail("a helper process was killed before its work was done");
  return Failure.empty() ? Error::success() : fail("{}", Failure.c_str());
}

} // namespace amp
