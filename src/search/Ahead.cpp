// What `--jobs` adds to the trials: builds and runs that are made side by side
// before the search asks for them. It then asks as it would without them.
#include "Trials.h"

#include <llvm/ADT/SetVector.h>

namespace amp {

Expected<bool> Trials::needsBuild(const Candidate &Tried) const {
  if (Tried.Edits.empty() || !Tried.Veto.empty() || !Tried.Verdicts.empty() ||
      Tried.Built ||
      llvm::is_contained(llvm::make_first_range(BuiltAhead), Tried.Edits))
    return false;
  std::optional<std::string> Key = AMP_TRY(verdictKey(Tried, 0));
  return !Key || !Earlier->findVerdict(*Key);
}

Error Trials::tryInLane(Workspace &Lane, const Candidate &Tried, size_t Count,
                        llvm::function_ref<bool()> IsWanted) {
  Build Built =
      AMP_TRY(Lane.build(AMP_TRY(optionsFor(Tried.Edits, BuildMode::Harness))));
  // It may have failed for the memory that the others took.
  if (!Built.succeeded())
    return Error::success();
  BuiltAhead.emplace_back(Tried.Edits, Built);
  if (!newWarnings(OriginalBuild.Warnings, Built.Warnings).empty())
    return Error::success();
  for (size_t Input = 0; Input < Count && (Input == 0 || IsWanted()); ++Input) {
    const Baseline &Base = Inputs[Input];
    Results Run = AMP_TRY(Lane.runAhead(
        Built, {Base.Command, RunMode::Accuracy, Base.timeLimit()}));
    if (!Run.Ending.succeeded() || (!Request.Wanted.Rules.JudgeCommand &&
                                    !Base.Results.compare(Run).passed()))
      break;
  }
  return Error::success();
}

Error Trials::tryAhead(llvm::ArrayRef<Candidate *> Likely, size_t Count) {
  llvm::SetVector<const Candidate *> Batch;
  for (const Candidate *Each : Likely)
    if (Batch.size() < lanes() && AMP_TRY(needsBuild(*Each)))
      Batch.insert(Each);
  if (Batch.size() < 2 || Batch.front() != Likely.front())
    return Error::success();
  while (BuiltAhead.size() > lanes())
    BuiltAhead.pop_front();
  Display.step(fmt::format("trying {} candidates at once", Batch.size()));
  bool IsAwaited = true;
  return Space.forEach(
      Batch.size(), [&](Workspace &Lane, size_t Index) -> Error {
        Error Failure =
            tryInLane(Lane, *Batch[Index], Count, [&] { return IsAwaited; });
        if (Index == 0) {
          IsAwaited = false;
          return Failure;
        }
        // It will show again, should the search come this way.
        llvm::consumeError(std::move(Failure));
        return Error::success();
      });
}

Expected<Build> Trials::buildPlain(const Candidate &Winner) {
  Build Plain;
  // The patch takes the first lane, where the audit can parse it.
  AMP_CHECK(Space.forEach(
      PlainOriginal ? 1 : 2, [&](Workspace &Lane, size_t Index) -> Error {
        Build &Built = Index ? PlainOriginal.emplace() : Plain;
        Built =
            AMP_TRY(Index ? Lane.requireBuild({.Changes = Request.FirstOriginal,
                                               .Mode = BuildMode::Plain,
                                               .ForTarget = true})
                          : build(Winner.Edits, BuildMode::Plain));
        Builds += Index;
        for (const Baseline &Base : Inputs)
          if (lanes() > 1 && Built.succeeded())
            AMP_TRY(Lane.runAhead(Built, {Base.Command, RunMode::AsIs,
                                          Index ? 0 : Base.timeLimit()}));
        return Error::success();
      }));
  return Plain;
}

} // namespace amp
