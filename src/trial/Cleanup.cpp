#include "Cleanup.h"
#include "Tree.h"

#include <llvm/Support/Errno.h>

#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace amp {
namespace {

// Signal handlers can only reach globals.
struct {
  pid_t Thread = 0;  ///< The one that starts commands.
  pid_t Janitor = 0; ///< Removes the scratch folders.
  int Lifeline[2];
  /// Carries the names of folders. Helpers hold it open while they live.
  int Folders[2];
  struct sigaction Previous[NSIG];
} Watch;

void dismissHelpers() {
  close(Watch.Lifeline[1]);
  close(Watch.Folders[1]);
  llvm::sys::RetryAfterSignal(-1, waitpid, Watch.Janitor, nullptr, 0);
}

void onSignal(int Signal) {
  // The thread that uses the scratch folder must stop while that is removed.
  if (gettid() != Watch.Thread && tgkill(getpid(), Watch.Thread, Signal) == 0)
    return;
  dismissHelpers();
  sigaction(Signal, &Watch.Previous[Signal], nullptr);
  sigset_t None;
  sigemptyset(&None);
  raise(Signal);
  pthread_sigmask(SIG_SETMASK, &None, nullptr);
  _exit(128 + Signal);
}

Expected<pid_t> forkDetached(llvm::function_ref<void()> Job) {
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  pid_t Child = fork();
  if (Child == 0) {
    // Neither a kill of our group nor one by our name should hit a helper.
    setsid();
    prctl(PR_SET_NAME, "amp-watch");
    close(Watch.Lifeline[1]);
    Job();
    _exit(0);
  }
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  if (Child < 0)
    return fail("cannot start a process: {}", llvm::sys::StrError());
  return Child;
}

void removeFoldersAtEnd() {
  // Whoever waits for our descriptors to close should not wait for this one.
  dup2(Watch.Folders[0], STDIN_FILENO);
  closefrom(STDERR_FILENO + 1);
  std::vector<Path> Folders;
  char Name[PATH_MAX];
  for (ssize_t Size; (Size = read(STDIN_FILENO, Name, sizeof Name)) > 0;)
    Folders.emplace_back(Name, Name + Size);
  for (const Path &Folder : Folders)
    removeTree(Folder);
}

Error startWatch() {
  if (Watch.Janitor)
    return Error::success();
  if (pipe2(Watch.Lifeline, O_CLOEXEC) ||
      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, Watch.Folders))
    return fail("cannot make a pipe: {}", llvm::sys::StrError());
  // If our parent ignored it, no child could be waited for.
  signal(SIGCHLD, SIG_DFL);
  Watch.Thread = gettid();
  Watch.Janitor = AMP_TRY(forkDetached(removeFoldersAtEnd));
  close(Watch.Folders[0]);
  std::atexit(dismissHelpers);

  struct sigaction Action = {};
  Action.sa_handler = onSignal;
  sigfillset(&Action.sa_mask);
  for (int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    sigaction(Signal, nullptr, &Watch.Previous[Signal]);
    if (Watch.Previous[Signal].sa_handler != SIG_IGN)
      sigaction(Signal, &Action, nullptr);
  }
  return Error::success();
}

} // namespace

Expected<pid_t> forkHelper(llvm::function_ref<void(int Lifeline)> Job) {
  AMP_CHECK(startWatch());
  return forkDetached([&] { Job(Watch.Lifeline[0]); });
}

Expected<Path> createScratchFolder(const Path &Parent) {
  AMP_CHECK(startWatch());
  std::string Name = Parent / "amp-rewrite-XXXXXX";
  if (!mkdtemp(Name.data()))
    return fail("cannot make a scratch folder in {}: {}; set TMPDIR to a "
                "folder that can be written",
                Parent.string(), llvm::sys::StrError());
  send(Watch.Folders[1], Name.data(), Name.size(), MSG_NOSIGNAL);
  return Path(Name);
}

} // namespace amp
