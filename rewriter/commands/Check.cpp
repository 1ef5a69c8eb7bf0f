// amp-rewrite check: findings and fixes, without a build or a run.
#include "amp/emit/Patch.h"
#include "amp/report/Changes.h"
#include "commands/Checker.h"
#include "commands/Commands.h"

#include <fmt/ranges.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <unistd.h>

namespace fs = std::filesystem;
using namespace amp::check;

namespace amp {
namespace {

/// Leaves out hidden folders and those that builds and tunes make.
void addFilesUnder(const Path &Folder, std::set<Path> &Files) {
  for (const fs::directory_entry &Entry : fs::directory_iterator(Folder)) {
    const Path &Each = Entry.path();
    if (Each.filename().string().starts_with('.') || Entry.is_symlink())
      continue;
    if (!Entry.is_directory()) {
      if (isUnitName(Each) || isHeaderName(Each))
        Files.insert(Each);
    } else if (Each.filename() != "amp-out" &&
               !fs::exists(Each / "CMakeCache.txt")) {
      addFilesUnder(Each, Files);
    }
  }
}

struct Inputs {
  std::vector<Path> Files;
  /// The buffer on standard input, if there is one.
  SourceTexts Unsaved;
};

Expected<Inputs> inputsOf(const LintOptions &Asked) {
  if (Asked.StdinName || llvm::is_contained(Asked.Files, "-")) {
    if (Asked.Files.size() > 1 ||
        (Asked.Files.size() == 1 && Asked.Files[0] != "-"))
      return fail("standard input cannot be checked together with files");
    Path Name = Asked.StdinName.value_or(fs::current_path() / "<stdin>.c");
    auto Buffer = llvm::MemoryBuffer::getSTDIN();
    if (!Buffer)
      return fail("cannot read standard input: {}",
                  Buffer.getError().message());
    return Inputs{{Name}, {{Name, (*Buffer)->getBuffer().str()}}};
  }
  if (Asked.Files.empty())
    return fail("check needs a FILE, a folder, or - for standard input");
  std::set<Path> Files;
  for (const std::string &Name : Asked.Files) {
    std::error_code Code;
    Path Real = fs::canonical(Name, Code);
    if (Code)
      return fail("cannot read {}: {}", Name, Code.message());
    if (fs::is_directory(Real))
      addFilesUnder(Real, Files);
    else
      Files.insert(Real);
  }
  if (Files.empty())
    return fail("no C or C++ file is in {}", Asked.Files.front());
  return Inputs{{Files.begin(), Files.end()}};
}

struct Fixed {
  SourceTexts Before, After;
  size_t Count = 0;
};

/// Fixes in memory and checks again, since fixes can overlap or uncover others.
/// That also proves that the new text parses, and gives what remains its place.
Expected<Fixed> fixAll(Checker &Tool, const Inputs &In, Listing &All) {
  constexpr unsigned MostRounds = 10;
  Fixed Done;
  for (unsigned Round = 0; Round < MostRounds; ++Round) {
    size_t Earlier = Done.Count;
    for (const auto &[Name, File] : All.Files)
      if (auto Chosen = fixesToMake(File, All.AllowsUnsafe); !Chosen.empty()) {
        Done.Before.try_emplace(Name, File.Source.Text);
        Done.After[Name] = textAfterFixes(File, Chosen);
        Done.Count += Chosen.size();
      }
    if (Done.Count == Earlier)
      break;
    SourceTexts Unsaved = Done.After;
    Unsaved.insert(In.Unsaved.begin(), In.Unsaved.end());
    Listing Next = AMP_TRY(Tool.check(In.Files, Unsaved));
    if (Next.Failures.size() > All.Failures.size())
      return fail("nothing was fixed, as the result would not parse:\n{}",
                  fmt::join(Next.Failures, "\n"));
    All = std::move(Next);
  }
  return Done;
}

/// With the paths that `git apply` takes in the current folder.
Expected<std::string> diffOf(const Listing &All, const Fixed &Done) {
  SourceTexts Before, After;
  for (const auto &[Name, Text] : Done.After) {
    std::string Shown = Path(All.nameOf(Name)).relative_path();
    Before[Shown] = Done.Before.at(Name);
    After[Shown] = Text;
  }
  return makePatch(Before, After);
}

bool wantsColour(FILE *Stream) {
  return isatty(fileno(Stream)) &&
         llvm::StringRef(getenv("NO_COLOR")).empty() &&
         llvm::StringRef(getenv("TERM")) != "dumb";
}

void print(FILE *Stream, const std::string &Text) {
  std::fwrite(Text.data(), 1, Text.size(), Stream);
  std::fflush(Stream);
}

std::string render(const Listing &All, const LintOptions &Asked, FILE *Stream) {
  if (Asked.OutputFormat == "json")
    return toJson(All);
  if (Asked.OutputFormat == "sarif")
    return toSarif(All, AMP_VERSION);
  // As a compiler does, it answers in the kind of path that it was given.
  return toText(All, {wantsColour(Stream),
                      llvm::any_of(Asked.Files, [](const Path &File) {
                        return File.is_absolute();
                      })});
}

/// Prints the counts, if any, and says whether there are findings.
bool summarise(const Listing &All, size_t FixedCount) {
  size_t Count = 0, Safe = 0, Unsafe = 0;
  for (const CheckedFile &File : llvm::make_second_range(All.Files))
    for (const Diagnostic &Said : File.Found) {
      ++Count;
      if (!Said.Mend.Parts.empty())
        ++(Said.Mend.IsSafe ? Safe : Unsafe);
    }
  std::vector<std::string> Parts;
  if (FixedCount)
    Parts.push_back(fmt::format("{} fixed", countOf(FixedCount, "finding")));
  if (Count)
    Parts.push_back(countOf(Count, "finding") + (FixedCount ? " left" : ""));
  if (Safe)
    Parts.push_back(fmt::format("--fix mends {} and keeps every bit", Safe));
  if (Unsafe)
    Parts.push_back(fmt::format(
        "--fix --unsafe-fixes mends {}{} and may change the rounding", Unsafe,
        Safe ? " more" : ""));
  if (!Parts.empty())
    fmt::print(stderr, "{}.\n", fmt::join(Parts, "; "));
  return Count > 0;
}

} // namespace

Expected<int> runCheck(const Options &Given) {
  const LintOptions &Asked = Given.Lint;
  if (std::string Problem; !Asked.HeaderFilter.empty() &&
                           !llvm::Regex(Asked.HeaderFilter).isValid(Problem))
    return fail("--header-filter '{}': {}", Asked.HeaderFilter, Problem);
  if (Asked.FixesFile && Asked.Fixes && !Asked.ShowsDiff)
    return fail(
        "--export-fixes is for making the fixes later; leave out --fix");
  Checker Tool(Given, AMP_TRY(selectRules(Asked.Rules, Asked.WithHints)));
  Inputs In = AMP_TRY(inputsOf(Asked));
  Listing All = AMP_TRY(Tool.check(In.Files, In.Unsaved));
  if (Asked.FixesFile)
    AMP_CHECK(writeFile(*Asked.FixesFile, toYaml(All)));

  Fixed Done;
  if (Asked.Fixes || Asked.ShowsDiff)
    Done = AMP_TRY(fixAll(Tool, In, All));
  bool HasFindings = Done.Count > 0;
  if (Asked.ShowsDiff) {
    print(stdout, AMP_TRY(diffOf(All, Done)));
  } else {
    FILE *Stream = stdout;
    if (Asked.Fixes && !In.Unsaved.empty()) {
      // The editor takes standard output for the buffer, fixed or not.
      const auto &[Name, Text] = *In.Unsaved.begin();
      print(stdout, Done.After.try_emplace(Name, Text).first->second);
      Stream = stderr;
    } else {
      AMP_CHECK(applyChanges("/", Done.Before, Done.After));
    }
    print(Stream, render(All, Asked, Stream));
    HasFindings = summarise(All, Done.Count);
  }
  if (!All.Failures.empty())
    return fail("{}\n{} not checked; give the build's flags with -p BUILD or "
                "after --",
                fmt::join(All.Failures, "\n"),
                countOf(All.Failures.size(), "file"));
  return HasFindings ? 1 : 0;
}

} // namespace amp
