#include "commands/Resources.h"
#include "amp/support/SignalBlock.h"

#include <llvm/Support/ErrorHandling.h>

#include <cstdio>
#include <thread>
#include <unistd.h>

namespace amp {
namespace {

/// Allocates nothing. Our helpers tidy up.
[[noreturn]] void stop(const char *Cause) {
  std::fprintf(stderr, "amp-rewrite: error: %s\n", Cause);
  _exit(2);
}

[[noreturn]] void stopForMemory() { stop("out of memory"); }

} // namespace

int runWithResources(const std::function<int()> &Main) {
  std::set_new_handler(stopForMemory);
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { stopForMemory(); });
  llvm::install_fatal_error_handler(
      [](void *, const char *Cause, bool) { stop(Cause); });
  // A write past `ulimit -f` then fails like any other. Were the signal
  // ignored, the user's commands would inherit that.
  signal(SIGXFSZ, [](int) {});

  // They would also inherit a higher `ulimit -s`.
  pthread_attr_t Threads;
  pthread_attr_init(&Threads);
  pthread_attr_setstacksize(&Threads, 128 << 20);
  pthread_setattr_default_np(&Threads);
  int Status = 0;
  try {
    std::thread Worker([&] { Status = Main(); });
    // Or what the worker holds off would end us here.
    SignalBlock LeftToWorker;
    Worker.join();
  } catch (const std::system_error &) {
    stopForMemory();
  }
  if (std::fflush(stdout) || (std::ferror(stdout) && Status != 2))
    stop("cannot write all of standard output; is its disk full?");
  return Status;
}

} // namespace amp
