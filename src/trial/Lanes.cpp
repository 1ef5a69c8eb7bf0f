// Several commands at once. A build needs its workspace's one root, so each
// lane is a workspace of its own.
#include "WorkspaceState.h"
#include "amp/trial/Tasks.h"

namespace amp {

Expected<Workspace> Workspace::create(const WorkspaceOptions &Options) {
  std::shared_ptr<State> First = AMP_TRY(State::create(Options, 0));
  if (!Options.SlurmFolder.empty())
    First->Slurm = AMP_TRY(SlurmJobs::create(First->Where.Scratch / "slurm",
                                             Options.SbatchOptions));
  for (unsigned Lane = 1; Lane < Options.Jobs; ++Lane) {
    std::shared_ptr<State> Other = AMP_TRY(State::create(Options, Lane));
    Other->FirstScratch = First->Where.Scratch;
    Other->Slurm = First->Slurm;
    First->OtherLanes.push_back(Workspace(std::move(Other)));
  }
  return Workspace(std::move(First));
}

size_t Workspace::lanes() const { return 1 + Shared->OtherLanes.size(); }

Error Workspace::forEach(size_t Count,
                         llvm::function_ref<Error(Workspace &, size_t)> Job) {
  return runTasks(std::min(Count, lanes()), [&](size_t Lane) -> Error {
    for (size_t Index = Lane; Index < Count; Index += lanes())
      AMP_CHECK(Job(Lane ? Shared->OtherLanes[Lane - 1] : *this, Index));
    return Error::success();
  });
}

Error Workspace::checkFitsLanes(const Build &Built) const {
  for (const Path &Binary : Built.Binaries)
    if (lanes() > 1 && !isWithin(Shared->Where.Scratch, Binary))
      return fail("the build links {}, which builds at once would overwrite; "
                  "link it in DIR, or leave out --jobs",
                  Binary.string());
  return Error::success();
}

void Workspace::tellOfSlurm(std::function<void(const std::string &)> Listener) {
  if (Shared->Slurm)
    Shared->Slurm->Tell = std::move(Listener);
}

std::string Workspace::lastJob() const {
  return Shared->Slurm ? Shared->Slurm->LastId : "";
}

double Workspace::queuedSeconds() const {
  return Shared->Slurm ? Shared->Slurm->QueuedSeconds : 0;
}

} // namespace amp
