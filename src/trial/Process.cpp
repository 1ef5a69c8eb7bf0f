#include "amp/trial/Process.h"
#include "Cleanup.h"
#include "Confine.h"
#include "Tree.h"
#include "amp/support/Detached.h"
#include "amp/trial/Tasks.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Errno.h>

#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace amp {
namespace {

void giveWayUntilEnded(pid_t Helper) {
  for (siginfo_t Ended = {};
       isInTask() &&
       waitid(P_PID, Helper, &Ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
       !Ended.si_pid;)
    rest(std::chrono::milliseconds(5));
}

/// Gives 0 or an error number.
int spawnShell(const ShellCommand &What, pid_t &Shell) {
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  int Writing = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
  posix_spawn_file_actions_addopen(&Files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&Files, 1, What.Output.c_str(), Writing,
                                   0666);
  posix_spawn_file_actions_addopen(&Files, 2, What.Errors.c_str(), Writing,
                                   0666);
  if (!What.Directory.empty())
    posix_spawn_file_actions_addchdir_np(&Files, What.Directory.c_str());

  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  sigset_t Signals;
  sigemptyset(&Signals);
  posix_spawnattr_setsigmask(&Attributes, &Signals);
  sigaddset(&Signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&Attributes, &Signals);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP |
                                            POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);
  const char *Arguments[] = {"sh", "-c", What.Line.c_str(), nullptr};
  return posix_spawn(&Shell, "/bin/sh", &Files, &Attributes,
                     const_cast<char **>(Arguments), environ);
}

/// Orphans come to us, so this also reaches those that left the group.
void killDescendants(pid_t Group) {
  kill(-Group, SIGKILL);
  for (pid_t Reaped; (Reaped = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (Reaped > 0)
      continue;
    for (const Path &Process : entriesOf("/proc")) {
      pid_t Id = std::atoi(Process.filename().c_str());
      // Only a living child of ours gives 0.
      if (Id > 0 && waitpid(Id, nullptr, WNOHANG) == 0)
        kill(Id, SIGKILL);
    }
    usleep(1000);
  }
}

bool hasFlooded(const ShellCommand &What) {
  return llvm::any_of(std::array{&What.Output, &What.Errors}, [&](auto *File) {
    std::error_code NotRegular;
    uintmax_t Size = std::filesystem::file_size(*File, NotRegular);
    return !NotRegular && Size > What.OutputLimit;
  });
}

/// Programs seldom check their writes, so a full disk would pass for a result.
/// Only a write also tells of a quota.
Error checkRoomAfter(const ShellCommand &What) {
  if (!isRegularFile(What.Output))
    return Error::success();
  Path Probe = What.Output.native() + ".room";
  Error Failure = writeFile(Probe, std::string(64 << 10, ' '));
  removeTree(Probe);
  if (!Failure)
    return Failure;
  return fail("`{}` may have run out of disk: {}; free some space, or set "
              "TMPDIR to a larger disk",
              What.Line, toString(std::move(Failure)));
}

struct Outcome {
  Exit Ending;
  int SpawnError = 0;
};

/// Runs in a helper, whose start and whose mounts are thus not timed.
Outcome supervise(const ShellCommand &What, int Lifeline) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  rlimit NoCoreFiles = {0, 0};
  setrlimit(RLIMIT_CORE, &NoCoreFiles);
  for (const auto &[Name, Value] : What.Variables)
    setenv(Name.c_str(), Value.c_str(), true);
  sigset_t ChildEnded;
  sigemptyset(&ChildEnded);
  sigaddset(&ChildEnded, SIGCHLD);
  pollfd Events[] = {
      {signalfd(-1, &ChildEnded, SFD_CLOEXEC | SFD_NONBLOCK), POLLIN},
      {Lifeline, POLLIN}};

  using Clock = std::chrono::steady_clock;
  Clock::time_point Start = Clock::now();
  pid_t Shell = 0;
  if (int Failure = spawnShell(What, Shell))
    return {.SpawnError = Failure};
  auto Tidy = llvm::make_scope_exit([&] { killDescendants(Shell); });
  while (true) {
    poll(Events, 2, /*milliseconds=*/50);
    double Seconds =
        std::chrono::duration<double>(Clock::now() - Start).count();
    signalfd_siginfo Taken;
    (void)!read(Events[0].fd, &Taken, sizeof Taken);
    int Status = 0;
    bool Ended = waitpid(Shell, &Status, WNOHANG) == Shell;
    if (hasFlooded(What))
      return {{Exit::Flooded, 0, Seconds}};
    if (Ended && WIFEXITED(Status))
      return {{Exit::Exited, WEXITSTATUS(Status), Seconds}};
    if (Ended)
      return {{Exit::Signalled, WTERMSIG(Status), Seconds}};
    if (Events[1].revents || (What.TimeLimit > 0 && Seconds > What.TimeLimit))
      return {{Exit::TimedOut, 0, Seconds}};
  }
}

} // namespace

std::string Exit::str() const {
  if (How == TimedOut)
    return fmt::format("was stopped after {:.1f} s{}", Seconds,
                       MetTimeout ? " (raise --timeout if it needs longer)"
                                  : "");
  if (How == Flooded)
    return "wrote more than the limit of 1 GiB to a stream, or 4 GiB to files";
  if (How == Signalled)
    return fmt::format("was killed by signal {} ({})", Code, strsignal(Code));
  // This is how the shell tells of a signal.
  if (Code > 128 && Code < 128 + 32)
    return fmt::format("exited with status {} ({})", Code,
                       strsignal(Code - 128));
  return fmt::format("exited with status {}", Code);
}

Expected<Exit> runCommand(const ShellCommand &What) {
  void *Page = mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Page == MAP_FAILED)
    return fail("cannot run `{}`: {}", What.Line, llvm::sys::StrError());
  auto Unmap = llvm::make_scope_exit([&] { munmap(Page, sizeof(Outcome)); });
  auto *Shared = new (Page) Outcome;

  bool Mounts = !What.Mounts.empty() && canMount();
  pid_t Helper = AMP_TRY(forkHelper([&](int Lifeline) {
    if (Mounts)
      applyMounts(What.Mounts);
    else if (!What.Writable.empty() && canConfine())
      confineWrites(What.Writable);
    *Shared = supervise(What, Lifeline);
  }));
  giveWayUntilEnded(Helper);
  if (!waitForChild(Helper))
    return fail("the process that watched `{}` was killed", What.Line);
  if (Shared->SpawnError)
    return fail("cannot run `{}`: {}", What.Line,
                llvm::sys::StrError(Shared->SpawnError));
  AMP_CHECK(checkRoomAfter(What));
  return Shared->Ending;
}

std::string shellWord(std::string_view Text) {
  return "'" + llvm::join(llvm::split(Text, '\''), R"('\'')") + "'";
}

std::string tailOf(std::string_view Log) {
  constexpr size_t MaxLines = 20, MaxColumns = 300;
  llvm::SmallVector<llvm::StringRef> Lines;
  llvm::StringRef(Log).take_back(1 << 16).rtrim().split(Lines, '\n', -1, false);
  std::string Tail;
  for (llvm::StringRef Line : llvm::ArrayRef(Lines).take_back(MaxLines)) {
    Tail += Tail.empty() ? "    " : "\n    ";
    // A program's output should not steer the user's terminal.
    for (unsigned char Byte : Line.rtrim().take_front(MaxColumns))
      Tail += Byte < ' ' ? ' ' : Byte;
  }
  return Tail.empty() ? "    (no output)" : Tail;
}

} // namespace amp
