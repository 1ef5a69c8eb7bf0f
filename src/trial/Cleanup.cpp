#include "Cleanup.h"
#include "Tree.h"
#include "amp/support/Detached.h"

#include <llvm/Support/Errno.h>

#include <csignal>
#include <fcntl.h>
#include <random>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

namespace amp {
namespace {

/// Begins the name of the file that says whose a scratch folder is.
constexpr std::string_view OwnerMark = "owner-";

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
  waitForChild(Watch.Janitor);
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

void removeFoldersAtEnd() {
  // Whoever waits for our descriptors to close should not wait for this one.
  dup2(Watch.Folders[0], STDIN_FILENO);
  closefrom(STDERR_FILENO + 1);
  std::vector<std::pair<Path, std::string>> Folders;
  char Name[PATH_MAX];
  for (ssize_t Size; (Size = read(STDIN_FILENO, Name, sizeof Name)) > 0;) {
    auto [Folder, Owner] = llvm::StringRef(Name, Size).rsplit('\n');
    Folders.emplace_back(Folder.str(), Owner.str());
  }
  // One that is gone may have left its name to another process.
  for (const auto &[Folder, Owner] : Folders)
    if (isRegularFile(Folder / Owner))
      removeTree(Folder);
}

Error startWatch() {
  if (Watch.Janitor)
    return Error::success();
  if (pipe2(Watch.Lifeline, O_CLOEXEC) ||
      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, Watch.Folders))
    return fail("cannot make a pipe: {}", llvm::sys::StrError());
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
  return forkDetached([&] {
    close(Watch.Lifeline[1]);
    Job(Watch.Lifeline[0]);
  });
}

Expected<Path> createScratchFolder(const Path &Parent,
                                   std::string_view Purpose) {
  AMP_CHECK(startWatch());
  std::string Name = Parent / "amp-rewrite-XXXXXX";
  std::string Usual =
      Parent / fmt::format("amp-rewrite-{:.8}",
                           digestOf(fmt::format("{} {}", getuid(), Purpose)));
  if (mkdir(Usual.c_str(), S_IRWXU) == 0)
    Name = Usual;
  else if (!mkdtemp(Name.data()))
    return fail("cannot make a scratch folder in {}: {}; set TMPDIR to a "
                "folder that can be written",
                Parent.string(), llvm::sys::StrError());
  std::random_device Random;
  std::string Owner = fmt::format("{}{}-{}", OwnerMark, Random(), Random());
  AMP_CHECK(writeFile(Path(Name) / Owner, ""));
  std::string Message = Name + '\n' + Owner;
  send(Watch.Folders[1], Message.data(), Message.size(), MSG_NOSIGNAL);
  return Path(Name);
}

void removeScratchFolder(const Path &Folder) {
  // The owner's mark goes last, in case we are killed meanwhile.
  for (const Path &Entry : entriesOf(Folder))
    if (!Entry.filename().native().starts_with(OwnerMark))
      removeTree(Entry);
  removeTree(Folder);
}

} // namespace amp
