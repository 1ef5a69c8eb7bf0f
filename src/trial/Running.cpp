// Runs in a workspace: collects the results, and proves whose they are.

#include "../../trial-rt/Protocol.h"
#include "WorkspaceState.h"

#include <cmath>

namespace amp {
namespace {

/// The lines of the harness's report, by their first word.
using Report = std::map<std::string, std::vector<std::string>>;

Report parseReport(std::string_view Text) {
  Report Lines;
  for (llvm::StringRef Line : llvm::split(Text, '\n')) {
    auto [Key, Value] = Line.split(' ');
    Lines[Key.str()].push_back(Value.str());
  }
  return Lines;
}

Error checkStamps(const Build &Which, const std::string &Command,
                  const Exit &Ending, Report &Lines) {
  constexpr std::string_view Advice =
      "the run command must start what the build command links, and build "
      "nothing itself";
  for (const std::string &Reason : Lines["unbuilt"])
    return fail("the run `{}` needs a program that cannot be built: {}",
                Command, AMP_TRY(readFile(Reason)));
  const std::vector<std::string> &Stamps = Lines["stamp"];
  // A run that fails may not have got as far as the program.
  if ((Stamps.empty() && Ending.succeeded()) ||
      llvm::any_of(Stamps, [&](const std::string &Stamp) {
        return Stamp != Which.Tree->Stamp;
      }))
    return fail("the run `{}` did not use the program that was just built; {}",
                Command, Advice);
  for (const Path Loaded : Lines["loaded"])
    if (!llvm::is_contained(Lines["module"], Loaded.native()) &&
        llvm::any_of(Which.Binaries, [&](const Path &Binary) {
          return Binary.filename() == Loaded.filename();
        }))
      return fail("the run `{}` used {}, not the one that was just built; {}",
                  Command, Loaded.string(), Advice);
  return Error::success();
}

void readFindings(Report &Lines, Results &Run) {
  Run.ReadClock = Lines.contains("clock");
  Run.Seeds = Lines["seed"];
  for (const std::string &Nanoseconds : Lines["timer"])
    Run.TimerSeconds =
        Run.TimerSeconds.value_or(0) + 1e-9 * std::atoll(Nanoseconds.c_str());
}

/// The sum of the lines, if there are any.
Expected<std::optional<double>> sumOf(llvm::ArrayRef<std::string> Lines) {
  std::optional<double> Sum;
  for (llvm::StringRef Line : Lines) {
    double Value = 0;
    if (Line.trim().empty())
      continue;
    if (!llvm::to_float(Line.trim(), Value) || !std::isfinite(Value) ||
        Value < 0)
      return fail(
          "a run wrote '{}' to ${}, which takes one number >= 0 on each line",
          Line.trim().str(), AMP_COST_VARIABLE);
    Sum = Sum.value_or(0) + Value;
  }
  return Sum;
}

/// The user's own for a target, if there is one.
const std::string &commandOn(const Target *Machine, const std::string &Line) {
  return Machine && Machine->OwnRuns.contains(Line) ? Machine->OwnRuns.at(Line)
                                                    : Line;
}

/// Profilers' files, which tell of the code and not of its results.
bool isByProduct(const Path &File) {
  return File.filename() == "gmon.out" || File.extension() == ".gcda" ||
         File.extension() == ".profraw";
}

Error collectFiles(const Path &Root, const Snapshot &Before,
                   const Snapshot &After, Results &Run) {
  uint64_t Total = 0;
  for (const std::string &Name : changedFiles(Before, After)) {
    const FileState &Written = After.at(Name);
    if (Written.Type != FileState::Regular || isByProduct(Name))
      continue;
    if ((Total += Written.Size) > uint64_t(4) << 30) {
      Run = {{Exit::Flooded, 0, Run.Ending.Seconds}};
      break;
    }
    Run.Streams[Run.Streams.contains(Name) ? "./" + Name : Name] =
        AMP_TRY(readFile(Root / Name));
  }
  return Error::success();
}

Error restoreTree(const Workspace::State &Space, const BuildTree &Tree,
                  const Snapshot &Now) {
  Path Root = Space.Where.root();
  for (const std::string &Name : changedFiles(Tree.AsBuilt, Now)) {
    // A folder may only have had its permissions changed.
    auto Old = Tree.AsBuilt.find(Name);
    if (Old == Tree.AsBuilt.end() || Old->second.Type != FileState::Folder ||
        Now.at(Name).Type != FileState::Folder)
      removeTree(Root / Name);
  }
  for (const std::string &Name : changedFiles(Now, Tree.AsBuilt)) {
    Path Saved = Tree.saved(Root / Name);
    const FileState &Wanted = Tree.AsBuilt.at(Name);
    AMP_CHECK(isRegularFile(Saved) ? copyEntry(Saved, Root / Name, Wanted)
                                   : Space.fetch(Name, Wanted));
  }
  return Error::success();
}

Expected<ShellCommand> commandToRun(Workspace::State &Space, const Build &Which,
                                    const RunOptions &Options) {
  const ScratchLayout &Where = Space.Where;
  ShellCommand What =
      AMP_TRY(Space.commandFor(commandOn(Which.Machine, Options.Command)));
  What.TimeLimit = Options.TimeLimit;
  if (Options.Mode != RunMode::Timing) {
    What.Output = Where.Scratch / "stdout";
    What.Errors = Where.Scratch / "stderr";
  }
  What.Variables[AMP_REPORT_VARIABLE] = Where.report();
  if (Which.Machine)
    What.Variables[AMP_COST_VARIABLE] = Where.cost();
  What.Variables[AMP_SEEDS_VARIABLE] = llvm::join(Options.Seeds, " ");
  What.Variables[AMP_TICK_VARIABLE] = Options.Mode == RunMode::Accuracy ? "10"
                                      : Options.Mode == RunMode::OtherClock
                                          ? "23"
                                          : "0";
  for (const auto &[Name, Value] : Options.Variables)
    What.Variables[Name] = Value;
  return What;
}

/// A run whose job is lost leaves no trace, and starts again.
Expected<Exit> executeToEnd(const Workspace::State &Space, const Build &Which,
                            const ShellCommand &What, const Path &Emptied) {
  const ScratchLayout &Where = Space.Where;
  for (unsigned Losses = 0; Losses < SlurmJobs::MostLosses; ++Losses) {
    AMP_CHECK(writeFile(Where.report(), ""));
    if (Which.Machine)
      AMP_CHECK(writeFile(Where.cost(), ""));
    if (!Emptied.empty())
      llvm::for_each(entriesOf(Emptied), removeTree);
    if (auto Ending = AMP_TRY(Space.execute(What, Space.Slurm.get())))
      return *Ending;
    AMP_CHECK(restoreTree(Space, *Which.Tree, takeSnapshot(Where.root())));
  }
  return Space.Slurm->giveUp();
}

/// A program that prints its folder or `__FILE__` gives the same in each lane.
void hideLane(const Workspace::State &Space, Outputs &Streams) {
  if (!Space.FirstScratch.empty())
    for (std::string &Bytes : llvm::make_second_range(Streams))
      Bytes = llvm::join(llvm::split(Bytes, Space.Where.Scratch.native()),
                         Space.FirstScratch.native());
}

} // namespace

std::string describeFailure(const Results &Run) {
  std::string Text = Run.Ending.str();
  for (const char *Name : {"stdout", "stderr"})
    if (auto Stream = Run.Streams.find(Name);
        Stream != Run.Streams.end() && !Stream->second.empty())
      Text += fmt::format("\n  end of {}:\n{}{}", Name, tailOf(Stream->second),
                          adviceOnLog(Stream->second));
  return Text;
}

Expected<Results> Workspace::runAhead(const Build &Which,
                                      const RunOptions &Options) {
  Results Run = AMP_TRY(run(Which, Options));
  // It may have failed for the memory or the ports that the others took.
  if (Run.Ending.succeeded() || Run.Ending.How == Exit::TimedOut)
    Which.Tree->RunAhead[{Options.Command, Options.Mode}] = Run;
  return Run;
}

Expected<Results> Workspace::run(const Build &Which,
                                 const RunOptions &Options) {
  if (Which.Tree && Which.Tree->Owner != Shared)
    return Workspace(Which.Tree->Owner).run(Which, Options);
  if (Which.Tree)
    if (auto Kept =
            Which.Tree->RunAhead.extract({Options.Command, Options.Mode}))
      return std::move(Kept.mapped());
  AMP_CHECK(activate(Which));
  const ScratchLayout &Where = Shared->Where;
  bool KeepsOutput = Options.Mode != RunMode::Timing;
  ShellCommand What = AMP_TRY(commandToRun(*Shared, Which, Options));
  Results Run = {AMP_TRY(executeToEnd(*Shared, Which, What, Options.Emptied))};
  Snapshot Now = takeSnapshot(root());
  // What a program prints without end is not worth the memory.
  if (KeepsOutput && Run.Ending.How != Exit::Flooded) {
    Run.Streams["stdout"] = AMP_TRY(readFile(What.Output));
    Run.Streams["stderr"] = AMP_TRY(readFile(What.Errors));
    if (Run.Ending.How == Exit::Exited)
      AMP_CHECK(collectFiles(root(), Which.Tree->AsBuilt, Now, Run));
  }
  hideLane(*Shared, Run.Streams);
  AMP_CHECK(restoreTree(*Shared, *Which.Tree, Now));
  if (KeepsOutput) {
    removeTree(What.Output);
    removeTree(What.Errors);
    AMP_CHECK(Shared->checkContained("run"));
  }

  Report Lines = parseReport(AMP_TRY(readFile(Where.report())));
  if (!Which.Tree->Stamp.empty() && Options.Mode != RunMode::Tool)
    AMP_CHECK(checkStamps(Which, Options.Command, Run.Ending, Lines));
  readFindings(Lines, Run);
  if (Which.Machine && Run.Ending.succeeded()) {
    std::string Costs = AMP_TRY(readFile(Where.cost()));
    auto Each = llvm::split(Costs, '\n');
    Run.Cost = AMP_TRY(sumOf(Words(Each.begin(), Each.end())));
    Run.TimedCost = AMP_TRY(sumOf(Lines["timed"]));
  }
  return Run;
}

} // namespace amp
