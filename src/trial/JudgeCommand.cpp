#include "JudgeCommand.h"
#include "Tree.h"

#include <llvm/ADT/ScopeExit.h>

#include <cmath>

namespace amp {
namespace {

Error writeOutputs(const Path &Folder, const Results &Run, const Judge &By) {
  std::error_code Ignored;
  std::filesystem::create_directories(Folder, Ignored);
  for (const auto &[Name, Bytes] : Run.Streams)
    if (By.compares(Name))
      AMP_CHECK(writeFile(Folder / Name, Bytes));
  return Error::success();
}

llvm::StringRef lastLineOf(llvm::StringRef Text) {
  Text = Text.rtrim();
  return Text.substr(Text.rfind('\n') + 1).ltrim();
}

/// The exit status decides. The number only tells the search how near it is.
Verdict verdictOf(Results &Answer, double Tolerance) {
  Verdict Given = {.WorstField = "the judge's measure"};
  llvm::StringRef Said = lastLineOf(Answer.Streams["stdout"]);
  if (double Number = 0; !Said.empty() && llvm::to_float(Said, Number) &&
                         Number >= 0 && std::isfinite(Number))
    Given.OwnError = Number;
  Given.Error = Given.OwnError.value_or(0);
  if (Answer.Ending.succeeded()) {
    Given.Error = std::min(Given.Error, Tolerance);
    return Given;
  }
  if (Given.Error <= Tolerance)
    Given.Error = HUGE_VAL;
  if (Said.empty())
    Said = lastLineOf(Answer.Streams["stderr"]);
  Given.Veto = "the --judge command rejects the results";
  if (!Said.empty())
    Given.Veto += ": " + llvm::StringRef(tailOf(Said)).trim().str();
  return Given;
}

} // namespace

Expected<Verdict> askJudgeCommand(Workspace &Space, const Baseline &Base,
                                  const Results &Standard,
                                  const Results &Candidate) {
  if (Verdict Ended = compareEndings(Standard, Candidate); !Ended.passed())
    return Ended;
  Path Folder = Space.spareFolder() / "judge";
  auto Tidy = llvm::make_scope_exit([&] { removeTree(Folder); });
  AMP_CHECK(writeOutputs(Folder / "original", Standard, Base.Results));
  AMP_CHECK(writeOutputs(Folder / "candidate", Candidate, Base.Results));
  const Criteria &Wanted = Base.Results.criteria();
  const std::string &Command = *Wanted.Rules.JudgeCommand;
  // In the original's tree, so that a judge which the build makes is not tuned.
  Results Answer = AMP_TRY(Space.run(
      Base.Original,
      {.Command = Command,
       .Mode = RunMode::Tool,
       .Variables = {{"AMP_ORIGINAL", Folder / "original"},
                     {"AMP_CANDIDATE", Folder / "candidate"},
                     {"AMP_RUN", Base.Command},
                     {"AMP_TOLERANCE", fmt::to_string(Wanted.Tolerance)}}}));
  // From this status on, the shell tells of a missing program or a signal.
  constexpr int NotRun = 126;
  if (Answer.Ending.How != Exit::Exited || Answer.Ending.Code >= NotRun)
    return fail("the --judge command `{}` {}", Command,
                describeFailure(Answer));
  Verdict Given = verdictOf(Answer, Wanted.Tolerance);
  Given.Forgave = Candidate.Streams != Standard.Streams;
  return Given;
}

} // namespace amp
