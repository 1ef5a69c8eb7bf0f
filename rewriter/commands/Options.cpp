#include "amp/trial/Target.h"
#include "commands/ConfigFile.h"

#include <llvm/ADT/StringRef.h>

namespace fs = std::filesystem;

namespace amp {
namespace {

/// Adds what the file says on options that the command line leaves open.
void addDefaults(std::string_view Command, Settings &Given, Settings FromFile) {
  // To `rewrite`, a plan and a profile are two answers to one question.
  if (Command == "rewrite" && Given.contains("plan")) {
    FromFile.erase("profile");
    FromFile.erase("thresholds");
  }
  if (Command == "rewrite" && Given.contains("profile"))
    FromFile.erase("plan");
  Given.merge(FromFile);
}

Error store(const OptionSpec &Spec, const Setting &Given, Options &Result) {
  for (std::string Value : Given.Values) {
    if (llvm::StringRef(Value).trim().empty())
      return fail("{}: must not be empty", Given.Origin);
    if (Spec.Kind == OptionKind::File ||
        (Spec.Name == "target" && Value.ends_with(".toml")))
      Value = fs::weakly_canonical(Given.Base / Value).string();
    if (Error Failure = Spec.Store(Result, Value))
      return fail("{}: {}", Given.Origin, llvm::toString(std::move(Failure)));
  }
  return Error::success();
}

Error checkRewriteInputs(const Options &Result) {
  if (Result.ProfileFile.has_value() == Result.PlanFile.has_value())
    return fail("rewrite needs either --profile FILE or --plan FILE");
  if (Result.PlanFile && Result.Thresholds)
    return fail("--thresholds goes with --profile, not with --plan");
  return Error::success();
}

} // namespace

Error chooseMachine(Options &Given) {
  const auto &Own = Given.TargetRuns;
  if (Given.TargetName.empty() || Given.TargetName == "host")
    return Given.TargetBuild.empty() && Own.empty()
               ? Error::success()
               : fail("--target-build and --target-run need --target, which "
                      "tells what the core can do");
  Expected<Target> Machine = loadTarget(Given.TargetName);
  if (!Machine)
    return fail("--target: {}", llvm::toString(Machine.takeError()));
  Machine->OwnBuild = Given.TargetBuild;
  size_t Wanted = Given.Runs.size() + Given.Checks.size();
  if (Given.TargetBuild.empty() && !Own.empty())
    return fail("--target-run needs --target-build");
  if (!Given.TargetBuild.empty() && Own.size() != Wanted)
    return fail("--target-build needs one --target-run for each --run and then "
                "for each --check: {}, not {}",
                Wanted, Own.size());
  for (auto [OnHost, There] :
       llvm::zip(llvm::concat<std::string>(Given.Runs, Given.Checks), Own))
    if (Machine->OwnRuns.try_emplace(OnHost, There).first->second != There)
      return fail("`{}` has two different --target-run commands", OnHost);
  Given.Machine = std::make_shared<const Target>(std::move(*Machine));
  return Error::success();
}

Expected<Options> resolveOptions(std::string_view Command,
                                 const Path &Directory, Settings Given) {
  if (!fs::is_directory(Directory))
    return fail("'{}' is not a folder; DIR is the root of the source tree, "
                "and a command of several words needs quotes",
                Directory.string());
  Options Result;
  Result.Directory = fs::canonical(Directory);
  Result.Out = fs::weakly_canonical(Result.Directory / "amp-out");
  if (!isGenerator(Command) && Command != "init")
    Result.ConfigFile = findConfigFile(Result.Directory);
  if (Result.ConfigFile)
    addDefaults(Command, Given, AMP_TRY(readConfigFile(*Result.ConfigFile)));

  for (const OptionSpec &Spec : optionTable()) {
    if (!Spec.appliesTo(Command))
      continue;
    if (Spec.Required && Given[Spec.Name].Values.empty())
      return fail("{0} needs --{1} {2}, or the key '{1}' in {3}", Command,
                  Spec.Name, Spec.Placeholder, ConfigFileName);
    AMP_CHECK(store(Spec, Given[Spec.Name], Result));
  }
  if (const ResultRules &Rules = Result.Rules;
      Rules.JudgeCommand && !(Rules.Relative.empty() &&
                              Rules.Absolute.empty() && Rules.Binaries.empty()))
    return fail("--judge takes the place of all comparing, so --field, "
                "--absolute and --binary would have no effect; leave them out");
  // A file may hold them for the times when --slurm is given.
  if (Result.SlurmFolder.empty() && Given["sbatch"].Origin == "--sbatch")
    return fail("--sbatch needs --slurm FOLDER, a folder that all nodes see");
  if (Command == "rewrite")
    AMP_CHECK(checkRewriteInputs(Result));
  // A plan may name the target.
  if (!Result.PlanFile || !Result.TargetName.empty())
    AMP_CHECK(chooseMachine(Result));
  return Result;
}

} // namespace amp
