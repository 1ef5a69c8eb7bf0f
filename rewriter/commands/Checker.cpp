#include "commands/Checker.h"
#include "amp/check/Saved.h"
#include "amp/profile/ProfileJson.h"
#include "extract/Extract.h"

#include <llvm/Support/Regex.h>
#include <llvm/Support/ThreadPool.h>

namespace fs = std::filesystem;
using namespace amp::check;

namespace amp {
namespace {

bool isMathLoose(const Compilation &Unit) {
  return llvm::any_of(Unit.Flags, [](const std::string &Flag) {
    return llvm::is_contained({"-Ofast", "-ffast-math", "-ffp-model=fast",
                               "-funsafe-math-optimizations",
                               "-fassociative-math", "-freciprocal-math",
                               "-mfpmath=387", "-m32"},
                              Flag);
  });
}

/// Sorts them, and drops those that are off, suppressed or said twice.
void tidy(CheckedFile &File, const RuleSet &Enabled) {
  std::erase_if(File.Found, [&](const Diagnostic &Said) {
    return !Enabled.contains(Said.Rule) ||
           isSuppressed(File.Source, Said.Where.Line, Said.Rule);
  });
  auto Key = [](const Diagnostic &Said) {
    return std::tie(Said.Where, Said.Rule);
  };
  std::vector<Diagnostic> Kept;
  llvm::sort(File.Found, [&](auto &A, auto &B) {
    return std::pair(Key(A), A.Text) < std::pair(Key(B), B.Text);
  });
  for (Diagnostic &Said : File.Found)
    if (Kept.empty() || Key(Kept.back()) != Key(Said))
      Kept.push_back(std::move(Said));
    else if (Kept.back().Mend != Said.Mend)
      Kept.back().Mend = {};
  File.Found = std::move(Kept);
}

/// Reads a file once; null if it is not there, and was not asked for.
template <typename T>
Expected<const T *> load(std::map<Path, T> &Known,
                         const std::optional<Path> &Named, const Path &Usual,
                         Expected<T> (*Read)(const Path &)) {
  Path File = Named.value_or(Usual);
  if (!Named && !fs::exists(File))
    return nullptr;
  if (!Known.contains(File))
    Known[File] = AMP_TRY(Read(File));
  return &Known[File];
}

} // namespace

Checker::Checker(const Options &Given, RuleSet Enabled)
    : Given(Given), Enabled(std::move(Enabled)),
      Flags({Given.Lint.Database, Given.Lint.Flags, Given.Lint.ExtraFlags}) {}

Expected<CheckedFiles> Checker::checkOne(const Path &File,
                                         llvm::ArrayRef<Compilation> Ways,
                                         const SourceTexts &Unsaved) const {
  llvm::Regex Headers(Given.Lint.HeaderFilter);
  auto IsWanted = [&](const std::string &Name) {
    return Name == File ||
           (!Given.Lint.HeaderFilter.empty() && Headers.match(Name));
  };
  // Hints look into the functions that a loop calls.
  bool HasHints = llvm::any_of(allRules(), [&](const Rule &Each) {
    return Each.IsHint && Enabled.contains(Each.Name);
  });
  std::string Failure;
  // A header that gives its user no code has none to check.
  bool HasParsed = false;
  for (const Compilation &Way : Ways) {
    Expected<Excerpt> Unit =
        extractExcerpt(Way, Unsaved, [&](const std::string &Name) {
          return HasHints || IsWanted(Name);
        });
    if (!Unit) {
      // Of a guess and a second guess, the first says more.
      std::string Why = llvm::toString(Unit.takeError());
      if (Failure.empty() && Way.Source == File)
        Failure = Why;
      continue;
    }
    HasParsed = true;
    CheckedFiles Checked;
    for (const SourceFile &Each : Unit->P.Files)
      if (IsWanted(Each.Name))
        Checked[Each.Name].Source = Each;
    if (!Checked.contains(File))
      continue;
    Unit->IsMathLoose = isMathLoose(Way);
    RuleSet Active = Enabled;
    // To gcc, they are floats then.
    if (llvm::is_contained(Way.Flags, "-fsingle-precision-constant"))
      Active.erase("amp-double-literal");
    for (Diagnostic &Said : runRules(*Unit, Active))
      if (auto In = Checked.find(Said.Where.File); In != Checked.end())
        In->second.Found.push_back(std::move(Said));
    return Checked;
  }
  if (HasParsed || Failure.empty())
    return CheckedFiles();
  return fail("{}", llvm::StringRef(Failure).rtrim().str());
}

Error Checker::addSavedFindings(CheckedFile &File) {
  bool HasUsualOut = Given.Out == Given.Directory / "amp-out";
  // A profile or a plan names files from its DIR, which is some folder above.
  for (Path Root = File.Source.Name; Root.has_relative_path();) {
    Root = Root.parent_path();
    Path Out = HasUsualOut ? Root / "amp-out" : Given.Out;
    if (const Profile *Seen = AMP_TRY(load(Profiles, Given.ProfileFile,
                                           Out / "profile.json", readProfile)))
      llvm::append_range(File.Found, faultsIn(File.Source, *Seen, Root));
    if (const Plan *Made =
            AMP_TRY(load(Plans, Given.PlanFile, Out / "plan.json", readPlan)))
      llvm::append_range(File.Found,
                         editsSinceTuning(File.Source, *Made, Root));
  }
  return Error::success();
}

Expected<Listing> Checker::check(llvm::ArrayRef<Path> Files,
                                 const SourceTexts &Unsaved) {
  struct Job {
    std::vector<Compilation> Ways;
    CheckedFiles Checked;
    std::string Failure;
  };
  std::vector<Job> Jobs;
  for (const Path &File : Files)
    Jobs.push_back({AMP_TRY(Flags.waysToParse(File))});
  llvm::DefaultThreadPool Pool;
  for (size_t Index = 0; Index < Jobs.size(); ++Index)
    Pool.async([&, Index] {
      Job &Own = Jobs[Index];
      Own.Failure = llvm::toString(
          checkOne(Files[Index], Own.Ways, Unsaved).moveInto(Own.Checked));
    });
  Pool.wait();

  Listing All{.Base = fs::current_path(),
              .AllowsUnsafe = Given.Lint.AllowsUnsafeFixes};
  for (Job &Done : Jobs) {
    if (!Done.Failure.empty())
      All.Failures.push_back(Done.Failure);
    for (auto &[Name, File] : Done.Checked) {
      All.Files[Name].Source = std::move(File.Source);
      llvm::append_range(All.Files[Name].Found, File.Found);
    }
  }
  for (CheckedFile &File : llvm::make_second_range(All.Files)) {
    AMP_CHECK(addSavedFindings(File));
    tidy(File, Enabled);
  }
  return All;
}

} // namespace amp
