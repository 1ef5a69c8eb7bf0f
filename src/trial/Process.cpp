#include "amp/trial/Process.h"
#include "Cleanup.h"
#include "Tree.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>

#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <linux/landlock.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace amp {
namespace {

bool writeSetting(const char *File, const std::string &Text) {
  return static_cast<bool>(std::ofstream(File) << Text << std::flush);
}

bool enterMountNamespace() {
  if (unshare(CLONE_NEWNS) != 0) {
    uid_t User = geteuid();
    gid_t Group = getegid();
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0 ||
        !writeSetting("/proc/self/setgroups", "deny") ||
        !writeSetting("/proc/self/uid_map", fmt::format("{0} {0} 1", User)) ||
        !writeSetting("/proc/self/gid_map", fmt::format("{0} {0} 1", Group)))
      return false;
  }
  return mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
}

/// Whether the helper ended with status 0.
bool waitForHelper(pid_t Helper) {
  int Status = -1;
  llvm::sys::RetryAfterSignal(-1, waitpid, Helper, &Status, 0);
  return Status == 0;
}

/// Mounts are only a net under other measures, so one that fails is left out.
void applyMounts(const std::vector<Mount> &Mounts) {
  if (!enterMountNamespace())
    return;
  for (const Mount &Each : Mounts) {
    mount_attr ReadOnly = {.attr_set = MOUNT_ATTR_RDONLY};
    if (mount(Each.Source.c_str(), Each.Target.c_str(), nullptr,
              MS_BIND | MS_REC, nullptr) == 0 &&
        Each.ReadOnly)
      mount_setattr(AT_FDCWD, Each.Target.c_str(), AT_RECURSIVE, &ReadOnly,
                    sizeof ReadOnly);
  }
}

long landlockVersion() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0,
                 LANDLOCK_CREATE_RULESET_VERSION);
}

/// Another such net.
void confineWrites(const std::vector<Path> &Writable) {
  // Debian 12's headers have no name for this right, which came in version 3.
  uint64_t Truncate = landlockVersion() >= 3 ? 1 << 14 : 0;
  uint64_t OnFiles = LANDLOCK_ACCESS_FS_WRITE_FILE | Truncate;
  landlock_ruleset_attr Rights = {
      OnFiles | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
      LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
      LANDLOCK_ACCESS_FS_MAKE_SYM | LANDLOCK_ACCESS_FS_REFER};
  int Rules = syscall(SYS_landlock_create_ruleset, &Rights, sizeof Rights, 0);
  for (const Path &Place : Writable) {
    landlock_path_beneath_attr Rule = {
        llvm::sys::fs::is_directory(Place.native()) ? Rights.handled_access_fs
                                                    : OnFiles,
        open(Place.c_str(), O_PATH | O_CLOEXEC)};
    syscall(SYS_landlock_add_rule, Rules, LANDLOCK_RULE_PATH_BENEATH, &Rule, 0);
    close(Rule.parent_fd);
  }
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall(SYS_landlock_restrict_self, Rules, 0);
  close(Rules);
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

/// Tried in a process of its own, since a failure half-way cannot be undone.
bool canMount() {
  static const bool Answer = [] {
    auto Helper = llvm::expectedToOptional(
        forkHelper([](int) { _exit(!enterMountNamespace()); }));
    return Helper && waitForHelper(*Helper);
  }();
  return Answer;
}

/// Before its second version, Landlock forbids all renaming between folders.
bool canConfine() { return landlockVersion() >= 2; }

std::string Exit::str() const {
  if (How == TimedOut)
    return fmt::format("was stopped after {:.1f} s{}", Seconds,
                       MetTimeout ? " (raise --timeout if it needs longer)"
                                  : "");
  if (How == Flooded)
    return "was stopped for printing too much";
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
  if (!waitForHelper(Helper))
    return fail("the process that watched `{}` was killed", What.Line);
  if (Shared->SpawnError)
    return fail("cannot run `{}`: {}", What.Line,
                llvm::sys::StrError(Shared->SpawnError));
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
