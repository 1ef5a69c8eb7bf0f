#include "Batch.h"
#include "amp/analysis/Audit.h"
#include "amp/search/Switches.h"
#include "amp/strategy/Strategy.h"
#include "amp/strategy/precision/Precision.h"
#include "amp/trial/Target.h"
#include "extract/Extract.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include <cmath>
#include <random>

using llvm::StringRef;

namespace amp::test {
namespace {

/// The words that each program has printed.
using Printed = std::map<unsigned, std::vector<std::string>>;
using Plans = std::map<unsigned, Choices>;
using SeedSet = std::set<unsigned>;

/// The programs' values are at most 1, and each passes through a few dozen
/// roundings to float.
constexpr double RoundOff = 1e-4;
constexpr double SecondsToRun = 30;

/// Those that the grammar's programs are free of, and so must their patches be.
constexpr std::string_view Warnings =
    "-Wall -Wextra -Werror -Wno-unused -Wno-unused-parameter "
    "-Wno-unused-but-set-parameter -Wno-self-assign";

/// `Log` is what it has written to its standard error.
Expected<Printed> printedBy(std::string_view What, const Exit &Ending,
                            StringRef Output, StringRef Log) {
  Printed All;
  for (StringRef Line : llvm::split(Output.trim(), '\n')) {
    llvm::SmallVector<StringRef> Words;
    llvm::SplitString(Line, Words);
    for (unsigned Seed : seedsNamedIn(Line))
      All[Seed] = {Words.begin() + 1, Words.end()};
  }
  if (!Ending.succeeded())
    return fail("{} {} in {}\n{}", What, Ending.str(),
                Output.rsplit('\n').second.split(' ').first.str(),
                Log.take_front(1500).str());
  return All;
}

Expected<Printed> printedBy(std::string_view What, Expected<Results> Made) {
  Results Run = AMP_TRY(std::move(Made));
  return printedBy(What, Run.Ending, Run.Streams["stdout"],
                   Run.Streams["stderr"]);
}

bool agree(const std::string &A, const std::string &B, bool IsExact) {
  double X = std::strtod(A.c_str(), nullptr);
  double Y = std::strtod(B.c_str(), nullptr);
  return A == B || (std::isnan(X) && std::isnan(Y)) ||
         (!IsExact && std::abs(X - Y) <= RoundOff * (1 + std::abs(Y)));
}

class Checker {
public:
  Checker(const Setup &How, llvm::ArrayRef<unsigned> Seeds, const Path &Folder)
      : How(How), All(Seeds.begin(), Seeds.end()), Folder(Folder) {}

  Expected<Tally> run();

private:
  Error write(const std::string &Version, const SourceTexts &Files) const;
  Compilation unitOf(const std::string &Version) const;
  Expected<Program> extract(const std::string &Version) const;
  Error compare(std::string_view What, const Printed &Got,
                const Printed &Wanted, const SeedSet &Exact) const;
  void choose(Plans &Into, const Strategy &Pass, Direction Wanted) const;
  Expected<Program> patch(const std::string &Version, Plans &Planned);
  Expected<Printed> buildAndRun(const std::string &Version,
                                const std::string &Compiler,
                                bool Sanitizes) const;
  SeedSet predictable(const Program &Retyped) const;
  Error checkSecondPlan(Plans Planned, const Printed &Retyped);

  const Setup &How;
  const SeedSet All;
  const Path Folder;
  SourceTexts Sources;
  Program Original;
  Profile Seen;
  Printed Plain;
  Tally Counts;
};

Error Checker::write(const std::string &Version,
                     const SourceTexts &Files) const {
  for (const auto &[Name, Text] : Files)
    AMP_CHECK(writeFile(Folder / Version / Name, Text));
  return Error::success();
}

Compilation Checker::unitOf(const std::string &Version) const {
  return {*llvm::sys::findProgramByName(How.Compiler), Folder / Version,
          Folder / Version / How.unit(), How.Flags, How.isCxx()};
}

Expected<Program> Checker::extract(const std::string &Version) const {
  return extractProgram({unitOf(Version)}, Folder / Version,
                        [](const std::string &) { return true; });
}

/// To the bit for the `Exact` programs, and else within round-off.
Error Checker::compare(std::string_view What, const Printed &Got,
                       const Printed &Wanted, const SeedSet &Exact) const {
  std::string Faults;
  for (unsigned Seed : All) {
    if (How.isCsmith() && !Exact.contains(Seed))
      continue;
    const std::vector<std::string> &A = Got.at(Seed), &B = Wanted.at(Seed);
    auto [Is, Should] =
        std::ranges::mismatch(A, B, [&](const auto &X, const auto &Y) {
          return agree(X, Y, Exact.contains(Seed));
        });
    if (Is != A.end() || Should != B.end())
      Faults += fmt::format("\n{}: number {} is {}, not {}", programName(Seed),
                            Is - A.begin() + 1, Is == A.end() ? "missing" : *Is,
                            Should == B.end() ? "absent" : *Should);
  }
  return Faults.empty() ? Error::success() : fail("{}:{}", What, Faults);
}

/// Each program takes each of its offers with a chance of its own.
void Checker::choose(Plans &Into, const Strategy &Pass,
                     Direction Wanted) const {
  static const Target Soft = llvm::cantFail(loadTarget("rv32imac"));
  bool IsSoft = How.Second >= Aim::ExactOperators;
  Compilation Unit = unitOf("original");
  Offers Made =
      Pass.Propose({.P = Original,
                    .Seen = Seen,
                    .Tolerance = How.Second == Aim::ExactOperators ? 0 : 1e-6,
                    .Units = Unit,
                    .IsNamed = How.Second == Aim::FixedPoint,
                    .Machine = IsSoft ? &Soft : nullptr},
                   Wanted);
  std::map<unsigned, std::mt19937> Random;
  for (const Offer &Each : Made.Open)
    for (unsigned Seed : seedsNamedIn(Each.Where.File)) {
      std::mt19937 &Own = Random.try_emplace(Seed, ~Seed).first->second;
      if (Own() % 4 >= 2 + Seed % 3)
        continue;
      Into[Seed].insert(Each.Chosen.begin(), Each.Chosen.end());
      if (Own() % 6 == 0)
        Into[Seed].insert(Each.Safeguards.begin(), Each.Safeguards.end());
    }
}

/// Writes the patched sources, and audits them.
Expected<Program> Checker::patch(const std::string &Version, Plans &Planned) {
  Plan Whole{digestsOf(Sources)};
  for (const auto &[Seed, Own] : Planned)
    Whole.Chosen.insert(Own.begin(), Own.end());
  AMP_CHECK(writeFile(Folder / (Version + ".json"), toJson(Whole)));
  Expected<Program> After = applyChoices(Original, Whole.Chosen);
  if (!After) {
    // The pass may decline a plan. That program then gives up a choice.
    std::string Reason = toString(After.takeError());
    SeedSet Named = seedsNamedIn(Reason);
    if (!StringRef(Reason).contains("an argument needs a cast") ||
        Named.empty() || Planned[*Named.begin()].empty())
      return fail("the {} plan fails: {}", Version, Reason);
    Planned[*Named.begin()].clear();
    ++Counts[Version + " plan declined by the pass"];
    return patch(Version, Planned);
  }
  std::vector<Edit> Edits = AMP_TRY(editsFor(*After));
  SourceTexts Files = AMP_TRY(applyEdits(Original, Edits));
  for (const auto &[Name, Text] : Files)
    Counts[Version + " plan gave a patch"] += !seedsNamedIn(Name).empty();
  for (StringRef Header : llvm::make_first_range(After->Headers))
    for (const auto &[Name, Text] : Files)
      Counts["patch uses " + Header.str()] +=
          !seedsNamedIn(Name).empty() && StringRef(Text).contains(Header);
  Files.insert(Sources.begin(), Sources.end());
  AMP_CHECK(write(Version, Files));
  if (Error Failure = audit(*After, Edits, AMP_TRY(extract(Version))))
    return fail("the audit of the {} patch fails: {}", Version,
                toString(std::move(Failure)));
  return After;
}

Expected<Printed> Checker::buildAndRun(const std::string &Version,
                                       const std::string &Compiler,
                                       bool Sanitizes) const {
  std::string Line = fmt::format(
      "{} {} -O0 -Wno-conversion -Wno-double-promotion {} {} {} -lm", Compiler,
      llvm::join(How.Flags, " "), How.isCsmith() ? "-w" : Warnings,
      Sanitizes ? "-fsanitize=address,undefined -fno-sanitize-recover=all" : "",
      How.unit());
  // Csmith's programs convert reals to integers that cannot hold them.
  if (How.isCsmith())
    Line += " -fno-sanitize=float-cast-overflow";
  Path Here = Folder / Version, Output = Here / "output", Log = Here / "log";
  if (!AMP_TRY(runCommand({Line, Here, {}, Log, Log})).succeeded()) {
    std::string Errors, Said = AMP_TRY(readFile(Log));
    for (StringRef Each : llvm::split(Said, '\n'))
      if (Each.contains("error"))
        Errors += '\n' + Each.str();
    return fail("the {} patch does not build with `{}`:{}", Version, Line,
                Errors);
  }
  Exit Ending =
      AMP_TRY(runCommand({"./a.out", Here, {}, Output, Log, SecondsToRun}));
  return printedBy(fmt::format("the {} patch, built by `{}`,", Version, Line),
                   Ending, AMP_TRY(readFile(Output)), AMP_TRY(readFile(Log)));
}

/// The programs of which the switches can promise every bit. One switch serves
/// all copies of a helper, and code that is not instrumented has none.
SeedSet Checker::predictable(const Program &Retyped) const {
  SeedSet Exact = All;
  for (unsigned Seed : All)
    if (StringRef(Sources.at(programName(Seed) + ".h")).contains("unswitched"))
      Exact.erase(Seed);
  for (const auto &[Where, Reason] : Seen.Uninstrumented)
    for (unsigned Seed : seedsNamedIn(Where.File))
      if (!Reason.starts_with("long double"))
        Exact.erase(Seed);
  Switches Switched = switchesFor(Original, Retyped);
  for (const Expr &E : Retyped.Exprs)
    if (Switched.contains(E.LoadSite) &&
        (E.Computed != Format::None ? E.Computed : E.Ty.Real) == Format::Double)
      for (unsigned Seed : seedsNamedIn(Retyped.locate(E.At).File))
        Exact.erase(Seed);
  return Exact;
}

Error Checker::checkSecondPlan(Plans Planned, const Printed &Retyped) {
  bool IsExact = How.Second == Aim::ExactOperators;
  Direction Wanted =
      How.Second == Aim::Accuracy ? Direction::MoreAccurate : Direction::Faster;
  if (Wanted == Direction::MoreAccurate)
    Planned.clear();
  for (const Strategy &Pass : allStrategies())
    if (Pass.Propose &&
        (IsExact ? Pass.Name == "operators"
                 : Pass.Name != precision::Name || How.Second == Aim::Accuracy))
      choose(Planned, Pass, Wanted);
  AMP_TRY(patch("second", Planned));
  for (const std::string &Compiler : {How.Compiler, How.OtherCompiler})
    AMP_CHECK(compare(
        fmt::format("the second patch, built by {}, differs from {}", Compiler,
                    IsExact ? "the first" : "the original"),
        AMP_TRY(buildAndRun("second", Compiler, Compiler != How.Compiler)),
        IsExact ? Retyped : Plain, IsExact ? All : SeedSet()));
  return Error::success();
}

Expected<Tally> Checker::run() {
  Sources = AMP_TRY(sourcesOf(How, std::vector(All.begin(), All.end())));
  AMP_CHECK(write("original", Sources));
  Workspace Space = AMP_TRY(
      Workspace::create({Folder / "original",
                         fmt::format("{} {} -w {} -lm", How.Compiler,
                                     llvm::join(How.Flags, " "), How.unit())}));
  RunOptions Run{"./a.out", RunMode::AsIs, SecondsToRun};
  Plain = AMP_TRY(printedBy(
      OriginalRun,
      Space.run(AMP_TRY(Space.requireBuild({.Mode = BuildMode::Plain})),
                {"ulimit -t 1; exec ./a.out", RunMode::AsIs})));

  Profiler Shadowed = AMP_TRY(Profiler::create(Space, How.Profiling));
  AMP_CHECK(
      compare("the instrumented build differs from the plain one",
              AMP_TRY(printedBy("the instrumented build", Shadowed.run(Run))),
              Plain, All));
  Seen = Shadowed.profile();
  for (const NativePlace &Each : Seen.Uninstrumented)
    if (Each.Reason.starts_with("the whole file"))
      return fail("not instrumented: {}", Each.Reason);
  Perturber Switching = AMP_TRY(Perturber::create(Space));
  auto Predict = [&](const Switches &Switched) {
    return printedBy("the build with switches", Switching.run(Run, Switched));
  };
  AMP_CHECK(
      compare("with all switches off, the build differs from the plain one",
              AMP_TRY(Predict({})), Plain, All));

  Original = AMP_TRY(extract("original"));
  Plans Planned;
  choose(Planned, {precision::Name, precision::propose}, Direction::Faster);
  Program After = AMP_TRY(patch("first", Planned));
  Printed Retyped = AMP_TRY(buildAndRun("first", How.Compiler, true));
  AMP_CHECK(
      compare("the first patch differs from the original", Retyped, Plain, {}));
  AMP_CHECK(compare("the first patch differs between the compilers",
                    AMP_TRY(buildAndRun("first", How.OtherCompiler, false)),
                    Retyped, All));
  SeedSet Exact = predictable(After);
  AMP_CHECK(compare("the first patch differs from the switches' prediction",
                    Retyped, AMP_TRY(Predict(switchesFor(Original, After))),
                    Exact));
  Counts["prediction checked to the bit"] = Exact.size();

  AMP_CHECK(checkSecondPlan(Planned, Retyped));
  Counts["passed"] = All.size();
  return Counts;
}

} // namespace

Expected<Tally> checkBatch(const Setup &How, llvm::ArrayRef<unsigned> Seeds,
                           const Path &Folder) {
  return Checker(How, Seeds, Folder).run();
}

} // namespace amp::test
