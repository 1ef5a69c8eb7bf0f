// Builds, runs and judges candidates, and none that an earlier tune has judged.
#pragma once

#include "Memory.h"
#include "amp/emit/Printer.h"
#include "amp/profile/Profiler.h"
#include "amp/search/Tune.h"
#include "amp/trial/Baseline.h"

namespace amp {

struct Candidate {
  Choices Chosen;
  std::vector<Edit> Edits;
  /// Why it is not acceptable; empty while nothing speaks against it.
  std::string Veto;
  /// Empty if it was judged from memory, or has been freed.
  std::optional<Build> Built;
  /// Whether a verdict comes from an earlier tune.
  bool IsRemembered = false;
  /// One for each input that it has been run on: the runs, then the checks.
  std::vector<Verdict> Verdicts;
  std::vector<SiteId> UntestedLoads;

  /// The worst over its first inputs.
  double error(size_t Inputs = SIZE_MAX) const;
};

class Trials {
public:
  /// Builds and parses the original, takes its results, and profiles it.
  static Expected<Trials> start(Workspace &Space, const TuneRequest &Request,
                                const Extractor &Extract, Progress &Display);

  /// The candidate for some choices, not yet built. Choices that give the same
  /// edits give the same candidate.
  Candidate &candidateFor(Choices Chosen,
                          std::vector<SiteId> UntestedLoads = {});
  /// What `steer` would find for a candidate in float, without building it: the
  /// worst verdict from a build whose sites round by a switch.
  Expected<Verdict> predict(const Candidate &Tried);
  /// Builds the candidates and runs them on so many inputs, as many at once as
  /// there are lanes, so that `steer` and `qualify` find that done. It changes
  /// nothing else. The first is needed, and the rest are only likely.
  Error tryAhead(llvm::ArrayRef<Candidate *> Likely, size_t Count);
  size_t lanes() const { return Space.lanes(); }
  /// Builds it and judges it on the inputs that steer the search.
  Error steer(Candidate &Tried);
  /// Also judges it on the check inputs.
  Error qualify(Candidate &Finalist);
  /// Builds and runs the patch with nothing of ours in it, and audits it.
  Error verifyAsIs(Candidate &Winner);
  /// Fails if it passed only because no result shows what it changes.
  /// If only whole numbers or words show that, which measure no error, gives
  /// one of them.
  Expected<std::optional<std::string>> requireEvidence(const Candidate &Winner);

  /// Samples the first run of the patched program, which takes about so long.
  Expected<std::vector<TimeShare>> timeLeftBy(const Candidate &Winner,
                                              double Seconds);

  /// Equal for two candidates if they print the same, or fail alike.
  Expected<std::string> fingerprintOf(Candidate &Tried);
  /// Against the original; nothing for one that does not run through. One that
  /// has no hope of the wanted speed-up may get no interval.
  Expected<std::vector<std::optional<SpeedUp>>>
  time(llvm::ArrayRef<Candidate *> Tried, std::vector<std::string> Commands,
       double Wanted = 0);

  llvm::ArrayRef<Compilation> units() const { return OriginalBuild.Units; }

  Program Original;
  Profile Seen;
  /// The functions whose time counts; empty for all.
  std::set<Id<Function>> Timed;
  /// The runs, then the checks.
  std::vector<Baseline> Inputs;
  /// The original against each input's standard.
  std::vector<Verdict> OriginalVerdicts;
  unsigned Builds = 0;
  double BuildSeconds = 0;

private:
  Trials(Workspace &Space, const TuneRequest &Request, const Extractor &Extract,
         Progress &Display)
      : Space(Space), Request(Request), Extract(Extract), Display(Display) {}

  Error addTimer(const std::string &Name);
  Expected<std::vector<Baseline>> takeBaselines(Build Standard,
                                                BuildOptions How);
  Expected<Results> runShadowed(Workspace &Lane, std::optional<Profiler> &Tool,
                                const SourceTexts &Changes,
                                const Baseline &Base, bool Records);
  Error profile();
  Error judgeOriginal();
  /// Builds it, unless it still has its tree.
  Expected<Build> buildOf(Candidate &Tried);
  /// Nothing if the build has given it a veto.
  Expected<std::optional<Verdict>> runOn(Candidate &Tried, size_t Input);
  Expected<BuildOptions> optionsFor(std::vector<Edit> Edits,
                                    BuildMode Mode) const;
  Expected<Build> build(std::vector<Edit> Edits, BuildMode Mode);
  /// Also builds `PlainOriginal`, if that is still to do.
  Expected<Build> buildPlain(const Candidate &Winner);
  Expected<bool> needsBuild(const Candidate &Tried) const;
  Error tryInLane(Workspace &Lane, const Candidate &Tried, size_t Count,
                  llvm::function_ref<bool()> IsWanted);
  Expected<std::optional<std::string>> verdictKey(const Candidate &Tried,
                                                  size_t Input) const;
  Error judge(Candidate &Tried, size_t Count);
  static Switches disturbancesOf(const Candidate &Tried);
  Expected<Verdict> runSwitched(const Switches &Switched, size_t Input);

  /// The input as the host runs it: instrumented builds are for the host.
  Baseline &onHost(size_t Input) {
    return Request.Machine ? HostInputs[Input] : Inputs[Input];
  }
  Expected<std::optional<TargetCost>>
  costOf(const Build &Built, llvm::ArrayRef<std::string> Commands);
  Expected<std::vector<SpeedUp>> count(llvm::ArrayRef<Build> Built,
                                       llvm::ArrayRef<std::string> Commands);
  Error checkTargetRuns() const;
  Error checkReferenceFits() const;

  Workspace &Space;
  const TuneRequest &Request;
  const Extractor &Extract;
  Progress &Display;

  Build OriginalBuild;
  std::optional<Build> PlainOriginal;
  /// These two are empty without a target.
  std::vector<Baseline> HostInputs;
  /// By the build's fingerprint and the command.
  std::map<std::pair<std::string, std::string>, Results> Counted;
  std::optional<Memory> Earlier;
  /// Those that have a tree, in the order of their builds.
  std::vector<Candidate *> Holders;
  /// By `tryAhead`, the oldest first. They count as builds once they are used.
  std::deque<std::pair<std::vector<Edit>, Build>> BuiltAhead;
  std::vector<Edit> TimerEdits;
  std::map<std::vector<Edit>, Candidate> Candidates;
  /// Those that the passes refused, which have no edits to be known by.
  std::deque<Candidate> Refused;
  std::optional<Perturber> Perturbed;
  std::map<std::pair<Switches, size_t>, Verdict> Perturbations;
};

} // namespace amp
