// Runs commands in Slurm jobs. A job serves one command after another, so a
// tune queues once and not for each of its hundreds of runs.
#pragma once

#include "Mailbox.h"

#include <functional>
#include <list>

namespace amp {

class SlurmJobs {
public:
  /// After this many lost jobs in a row, something else is wrong.
  static constexpr unsigned MostLosses = 5;

  /// All nodes must see the folder. The jobs are cancelled however we end.
  static Expected<std::shared_ptr<SlurmJobs>>
  create(const Path &Folder, const std::string &SbatchOptions);

  /// Takes the free job that was used last, or waits for one. Gives nothing if
  /// the job was lost or disturbed meanwhile; the command has then ended.
  Expected<std::optional<Exit>> run(const Errand &Next);

  /// For one who has lost `MostLosses` jobs.
  Error giveUp() const;

  /// Is told of waits and losses.
  std::function<void(const std::string &)> Tell = [](const std::string &) {};
  /// The job that ran the last command.
  std::string LastId;
  /// For how long commands have waited with none running.
  double QueuedSeconds = 0;

private:
  struct Job {
    Mailbox Box;
    /// Empty until `sbatch` has answered.
    std::string Id;
    /// As `squeue` names it.
    std::string State = "PENDING";
    /// Why it is pending, as the user was last told.
    std::string Reason;
    /// It may still run, in its time of grace.
    bool IsPreempted = false;
    bool IsBusy = false;

    bool isOver() const;
    bool isUsable() const {
      return !isOver() && !IsPreempted && State != "COMPLETING";
    }
  };

  Expected<std::pair<Exit, std::string>> ask(const std::string &Line);
  Error submit();
  Expected<bool> readStates();
  Error readStatesIfDue(const Patience &Waited);
  Expected<Job *> acquire();
  Expected<std::optional<Answer>> await(Job &Taken);
  void noteLoss(const Job &Lost);

  Path Folder;
  /// Of all these jobs, and of no others.
  std::string Name;
  std::string UsersOptions;
  /// The one that was used last comes first.
  std::list<Job> Jobs;
  /// The commands that run or wait.
  size_t Demand = 0;
  unsigned Questions = 0;
  Patience SinceRead, SinceAnswered, SinceCounted;
  std::string LastLoss;
};

} // namespace amp
