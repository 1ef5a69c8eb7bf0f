#include "Slurm.h"
#include "Cleanup.h"
#include "Tree.h"
#include "amp/trial/Tasks.h"
#include "amp/trial/Worker.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/StringSaver.h>

#include <poll.h>
#include <random>

namespace amp {
namespace {

/// Or the user's defaults could hide our jobs from `squeue` and `scancel`.
constexpr std::string_view WithoutFilters =
    "unset SQUEUE_ACCOUNT SQUEUE_LICENSES SQUEUE_PARTITION SQUEUE_QOS "
    "SCANCEL_ACCOUNT SCANCEL_BATCH SCANCEL_FULL SCANCEL_INTERACTIVE "
    "SCANCEL_PARTITION SCANCEL_QOS SCANCEL_STATE SCANCEL_WCKEY SBATCH_WAIT; ";

/// A controller that is restarted keeps its jobs, so it is worth a wait.
constexpr double MostSilentSeconds = 600;

/// Split at spaces and quotes; nothing in them is expanded.
std::string asShellWords(const std::string &Options) {
  llvm::BumpPtrAllocator Storage;
  llvm::StringSaver Saver(Storage);
  llvm::SmallVector<const char *> Split;
  llvm::cl::TokenizeGNUCommandLine(Options, Saver, Split);
  return llvm::join(llvm::map_range(Split, shellWord), " ");
}

} // namespace

bool SlurmJobs::Job::isOver() const {
  return llvm::is_contained<std::string_view>(
      {"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL",
       "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT", "FORGOTTEN"},
      State);
}

Expected<std::shared_ptr<SlurmJobs>>
SlurmJobs::create(const Path &Folder, const std::string &SbatchOptions) {
  auto Made = std::make_shared<SlurmJobs>();
  std::random_device Random;
  Made->Folder = Folder;
  Made->Name = fmt::format("amp-rewrite-{:08x}{:08x}", Random(), Random());
  Made->UsersOptions = asShellWords(SbatchOptions);
  // By name, which also reaches a job whose number we had yet to read.
  std::string Cancel = fmt::format(
      "{}scancel --user=\"$(id -u)\" --name={} </dev/null >/dev/null 2>&1",
      WithoutFilters, Made->Name);
  AMP_TRY(forkHelper([&](int Lifeline) {
    pollfd Ended = {Lifeline, POLLIN};
    poll(&Ended, 1, -1);
    std::ignore = std::system(Cancel.c_str());
  }));
  return Made;
}

/// Gives how it ended, and what it printed on both streams.
Expected<std::pair<Exit, std::string>> SlurmJobs::ask(const std::string &Line) {
  Path Said = Folder / fmt::format("said-{}", Questions++);
  AMP_CHECK(writeFile(Said, ""));
  auto Tidy = llvm::make_scope_exit([&] { removeTree(Said); });
  Exit Ending = AMP_TRY(runCommand({.Line = std::string(WithoutFilters) + Line,
                                    .Output = Said,
                                    .Errors = Said}));
  return std::pair(Ending, AMP_TRY(readFile(Said)));
}

Error SlurmJobs::submit() {
  Job &New = Jobs.emplace_back(Job{{Folder / std::to_string(Jobs.size())}});
  AMP_CHECK(writeFile(New.Box.log(), ""));
  std::string Box = shellWord(New.Box.Folder.native());
  std::string Script =
      fmt::format("exec {} {} {}",
                  shellWord(llvm::sys::fs::getMainExecutable(nullptr, nullptr)),
                  WorkerArgument, Box);
  // Ours come last, and so win.
  auto [Ending, Said] = AMP_TRY(ask(fmt::format(
      "sbatch {0} --parsable --no-requeue --job-name={1} --chdir={2} "
      "--output={3} --error={3} --wrap={4}",
      UsersOptions, Name, Box, shellWord(New.Box.log().native()),
      shellWord(Script))));
  // Sites add lines of their own.
  for (llvm::StringRef Line : llvm::split(Said, '\n'))
    if (Ending.succeeded() && !Line.empty() &&
        llvm::all_of(Line.split(';').first, llvm::isDigit))
      New.Id = Line.split(';').first;
  if (!New.Id.empty())
    return Error::success();
  New.State = "FAILED";
  return fail("`sbatch` submitted no job; it {}:\n{}", Ending.str(),
              tailOf(Said));
}

/// False if the controller does not answer.
Expected<bool> SlurmJobs::readStates() {
  SinceRead = {};
  std::vector<Job *> Asked;
  for (Job &Each : Jobs)
    if (!Each.Id.empty())
      Asked.push_back(&Each);
  auto [Ending, Said] =
      AMP_TRY(ask("squeue --noheader --all --me --states=all --name=" + Name +
                  " --Format=JobID:24,State:24,PreemptTime:24,Reason:48"));
  if (!Ending.succeeded()) {
    if (SinceAnswered.seconds() > MostSilentSeconds)
      return fail("`squeue` keeps failing; it {}:\n{}", Ending.str(),
                  tailOf(Said));
    Tell("waiting for Slurm, as `squeue` fails");
    return false;
  }
  SinceAnswered = {};

  std::map<std::string, llvm::SmallVector<llvm::StringRef>> Rows;
  for (llvm::StringRef Line : llvm::split(Said, '\n')) {
    llvm::SmallVector<llvm::StringRef> Row;
    llvm::SplitString(Line, Row);
    if (Row.size() >= 4)
      Rows[Row[0].str()] = Row;
  }
  for (Job *Each : Asked) {
    if (Each->isOver())
      continue;
    const auto &Row = Rows[Each->Id];
    Each->State = Row.empty() ? "FORGOTTEN" : Row[1];
    Each->IsPreempted |= !Row.empty() && llvm::isDigit(Row[2][0]);
    if (Each->isOver())
      noteLoss(*Each);
    else if (Each->State == "PENDING" && Row[3] != "None" &&
             std::exchange(Each->Reason, Row[3].str()) != Row[3])
      Tell(
          fmt::format("waiting for Slurm job {} ({})", Each->Id, Each->Reason));
  }
  return true;
}

/// A long wait asks the controller seldom.
Error SlurmJobs::readStatesIfDue(const Patience &Waited) {
  if (SinceRead.seconds() < std::clamp(Waited.seconds() / 5, 1.0, 30.0))
    return Error::success();
  return readStates().takeError();
}

void SlurmJobs::noteLoss(const Job &Lost) {
  LastLoss = fmt::format(
      "job {}, was {}, and printed:\n{}", Lost.Id,
      Lost.IsPreempted          ? "PREEMPTED"
      : Lost.State == "RUNNING" ? "SUSPENDED"
                                : Lost.State,
      tailOf(llvm::expectedToOptional(readFile(Lost.Box.log())).value_or("")));
}

Error SlurmJobs::giveUp() const {
  return fail("{} Slurm jobs were lost in a row. The last, {}\nThe nodes must "
              "see amp-rewrite and the --slurm folder at the same paths, and "
              "the time limit in --sbatch must cover the timing.",
              MostLosses, LastLoss);
}

Expected<SlurmJobs::Job *> SlurmJobs::acquire() {
  auto IsBusy = std::mem_fn(&Job::IsBusy);
  unsigned Submitted = 0;
  for (Patience Waited;; Waited.rest()) {
    if (llvm::none_of(Jobs, IsBusy))
      QueuedSeconds += std::min(SinceCounted.seconds(), Waited.seconds());
    SinceCounted = {};
    // Any will do, as the queue may let only some of ours run.
    auto Free = llvm::find_if(Jobs, [](const Job &Each) {
      return !Each.IsBusy && !Each.Id.empty() && Each.isUsable() &&
             Each.Box.holds(Each.Box.ready());
    });
    if (Free != Jobs.end()) {
      Jobs.splice(Jobs.begin(), Jobs, Free);
      return &*Free;
    }
    if (size_t(llvm::count_if(Jobs, std::mem_fn(&Job::isUsable))) >= Demand)
      AMP_CHECK(readStatesIfDue(Waited));
    else
      AMP_CHECK(Submitted++ < MostLosses ? submit() : giveUp());
  }
}

Expected<std::optional<Answer>> SlurmJobs::await(Job &Taken) {
  for (Patience Waited; !Taken.Box.holds(Taken.Box.answer()); Waited.rest()) {
    if (Taken.isOver())
      return std::nullopt;
    AMP_CHECK(readStatesIfDue(Waited));
  }
  Answer Given = AMP_TRY(Taken.Box.takeAnswer());
  // The signal that ends a job may reach the program before the worker, and a
  // program may exit with 0 on it. The controller knows of the end first.
  while (!AMP_TRY(readStates()))
    rest(std::chrono::seconds(5));
  if (Taken.State != "RUNNING" || Taken.IsPreempted || Given.WasDisturbed)
    return std::nullopt;
  return Given;
}

Expected<std::optional<Exit>> SlurmJobs::run(const Errand &Next) {
  if (Demand++ == 0)
    SinceAnswered = SinceRead = {};
  auto Done = llvm::make_scope_exit([&] { --Demand; });
  Job &Taken = *AMP_TRY(acquire());
  Taken.IsBusy = true;
  auto Release = llvm::make_scope_exit([&] { Taken.IsBusy = false; });
  LastId = Taken.Id;
  AMP_CHECK(Taken.Box.send(Next));
  std::optional<Answer> Given = AMP_TRY(await(Taken));
  seeRemoteChanges(Next);
  if (!Given) {
    noteLoss(Taken);
    Tell(fmt::format("Slurm job {} was interrupted, so its run is repeated",
                     Taken.Id));
    return std::nullopt;
  }
  if (!Given->Failure.empty())
    return fail("in Slurm job {}: {}", Taken.Id, Given->Failure);
  return Given->Ending;
}

} // namespace amp
