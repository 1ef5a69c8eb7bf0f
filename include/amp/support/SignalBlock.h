#pragma once

#include <csignal>

namespace amp {

/// Holds off this thread's signals until the end of the scope. A thread that
/// starts meanwhile never receives any.
class SignalBlock {
public:
  SignalBlock() {
    sigset_t All;
    sigfillset(&All);
    pthread_sigmask(SIG_BLOCK, &All, &Previous);
  }
  SignalBlock(const SignalBlock &) = delete;
  SignalBlock &operator=(const SignalBlock &) = delete;
  ~SignalBlock() { pthread_sigmask(SIG_SETMASK, &Previous, nullptr); }

private:
  sigset_t Previous;
};

} // namespace amp
