#include "amp/trial/Tasks.h"

#include <thread>
#include <ucontext.h>

namespace amp {
namespace {

using TaskClock = std::chrono::steady_clock;

struct RunningTask {
  /// As much as the main thread has. Only what is touched takes memory.
  static constexpr size_t StackSize = 8 << 20;
  std::unique_ptr<char[]> Stack =
      std::make_unique_for_overwrite<char[]>(StackSize);
  std::function<Error()> Body;
  ucontext_t Own, Scheduler;
  TaskClock::time_point WakesAt;
  bool HasEnded = false;
  std::optional<std::string> Failure;
};

/// `makecontext` passes no pointer, and `rest` is called from deep within.
RunningTask *CurrentTask = nullptr;

void enterTask() {
  RunningTask &Self = *CurrentTask;
  try {
    if (Error Failure = Self.Body())
      Self.Failure = llvm::toString(std::move(Failure));
  } catch (const std::exception &Escaped) {
    Self.Failure = Escaped.what();
  }
  Self.HasEnded = true;
}

} // namespace

Error runTasks(size_t Count, llvm::function_ref<Error(size_t)> Task) {
  if (Count == 1)
    return Task(0);
  std::vector<RunningTask> All(Count);
  for (size_t Index = 0; Index < Count; ++Index) {
    RunningTask &Each = All[Index];
    Each.Body = [=] { return Task(Index); };
    getcontext(&Each.Own);
    Each.Own.uc_stack = {.ss_sp = Each.Stack.get(),
                         .ss_size = RunningTask::StackSize};
    Each.Own.uc_link = &Each.Scheduler;
    makecontext(&Each.Own, enterTask, 0);
  }
  for (size_t Left = Count; Left > 0;) {
    RunningTask &Next = *std::ranges::min_element(All, {}, [](auto &Each) {
      return std::pair(Each.HasEnded, Each.WakesAt);
    });
    rest(Next.WakesAt - TaskClock::now());
    RunningTask *Outer = std::exchange(CurrentTask, &Next);
    swapcontext(&Next.Scheduler, &Next.Own);
    CurrentTask = Outer;
    Left -= Next.HasEnded;
  }
  for (const RunningTask &Each : All)
    if (Each.Failure)
      return fail("{}", *Each.Failure);
  return Error::success();
}

bool isInTask() { return CurrentTask; }

void rest(std::chrono::duration<double> Time) {
  if (!CurrentTask)
    return std::this_thread::sleep_for(Time);
  CurrentTask->WakesAt =
      TaskClock::now() + std::chrono::duration_cast<TaskClock::duration>(Time);
  swapcontext(&CurrentTask->Own, &CurrentTask->Scheduler);
}

} // namespace amp
