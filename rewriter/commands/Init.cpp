// amp-rewrite init: writes a commented configuration for the tree that it
// finds. It only reads; what it cannot tell, it leaves for the user to fill in.
#include "amp/trial/Process.h"
#include "commands/Commands.h"
#include "commands/ConfigFile.h"
#include "parse/Database.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>

namespace fs = std::filesystem;
using llvm::StringRef;

namespace amp {
namespace {

struct Guess {
  /// What it was made from.
  std::string Source;
  std::string Build;
  /// From the root; empty if unknown.
  std::string Program;
};

std::string textOf(const Path &File) {
  return llvm::expectedToOptional(readFile(File)).value_or("");
}

/// The first group of the first match; empty if there is none.
std::string capture(StringRef Text, const std::string &Pattern) {
  llvm::SmallVector<StringRef> Groups;
  return llvm::Regex(Pattern, llvm::Regex::Newline).match(Text, &Groups)
             ? Groups[1].str()
             : "";
}

std::string word(const std::string &Name) {
  return llvm::Regex("^[-+A-Za-z0-9_./]+$").match(Name) ? Name
                                                        : shellWord(Name);
}

/// The first prerequisite of `all`, or else the first target.
std::string programOfMakefile(const std::string &Text) {
  const std::string Name = "([A-Za-z0-9_$(][^[:space:]:=%]*)";
  std::string Found = capture(Text, "^" + Name + "[ \t]*:([^=]|$)");
  if (llvm::is_contained({"all", "default", "build"}, Found))
    Found = capture(Text, "^" + Found + "[ \t]*:[ \t]*" + Name);
  if (std::string Variable = capture(Found, "^[$][({]([A-Za-z0-9_]+)[)}]$");
      !Variable.empty())
    Found = capture(Text, "^" + Variable + "[ \t]*[:?]?=[ \t]*" + Name);
  bool IsProgram =
      Found.find('$') == Found.npos &&
      !llvm::is_contained({".o", ".a", ".so", ".h"}, Path(Found).extension()) &&
      capture(Text, "^([.]PHONY).*[ \t:]" + llvm::Regex::escape(Found) +
                        "([[:space:]]|$)")
          .empty();
  return IsProgram ? Found : "";
}

std::string programOfCMake(const std::string &Text) {
  const std::string Argument = "[ \t]*\\([ \t\"]*([^[:space:]\")]+)";
  std::string Found = capture(Text, "^[ \t]*add_executable" + Argument);
  if (Found == "${PROJECT_NAME}")
    Found = capture(Text, "^[ \t]*project" + Argument);
  return Found.empty() || StringRef(Found).contains('$') ? ""
                                                         : "amp-build/" + Found;
}

std::optional<Guess> guessFromSources(const Path &Root) {
  for (const Path &Folder : {Path(), Path("src")}) {
    std::set<std::string> Globs;
    std::error_code Absent;
    for (const Path &File : fs::directory_iterator(Root / Folder, Absent))
      if (isUnitName(File))
        Globs.insert(Folder / ("*" + File.extension().string()));
    if (Globs.empty())
      continue;
    bool IsC = Globs.size() == 1 && Globs.begin()->ends_with(".c");
    return Guess{"the source files",
                 fmt::format("{} -O2 {}{} -o program -lm", IsC ? "cc" : "c++",
                             fs::exists(Root / "include") ? "-Iinclude " : "",
                             llvm::join(Globs, " ")),
                 "program"};
  }
  return std::nullopt;
}

std::optional<Guess> guessBuild(const Path &Root) {
  auto Has = [&](const char *Name) { return fs::exists(Root / Name); };
  if (Has("CMakeLists.txt"))
    return Guess{"CMakeLists.txt",
                 "cmake -B amp-build -DCMAKE_BUILD_TYPE=Release && cmake "
                 "--build amp-build",
                 programOfCMake(textOf(Root / "CMakeLists.txt"))};
  if (Has("meson.build")) {
    std::string Name =
        capture(textOf(Root / "meson.build"), "executable\\( *'([^']+)'");
    return Guess{"meson.build",
                 "meson setup --buildtype=release amp-build && meson compile "
                 "-C amp-build",
                 Name.empty() ? "" : "amp-build/" + Name};
  }
  for (const char *Name : {"GNUmakefile", "makefile", "Makefile"})
    if (Has(Name))
      return Guess{Name, "make", programOfMakefile(textOf(Root / Name))};
  if (Has("configure") || Has("configure.ac"))
    return Guess{"configure",
                 fmt::format("{}./configure && make",
                             Has("configure") ? "" : "autoreconf -i && "),
                 capture(textOf(Root / "Makefile.am"),
                         "^bin_PROGRAMS *= *([A-Za-z0-9_][^[:space:]]*)")};
  return guessFromSources(Root);
}

std::string asToml(StringRef Text) {
  std::string Quoted = "\"";
  for (char C : Text)
    Quoted += C == '"' || C == '\\' ? std::string{'\\', C} : std::string{C};
  return Quoted + '"';
}

constexpr std::string_view Template =
    R"(# Options for amp-rewrite. The command line wins over this file.
# Each command runs in a scratch copy of this folder.

# Builds the program, with the optimisation that you ship. Guessed from {source}.
build = {build}

# Runs it on a typical input, for a tenth of a second to a few seconds. What it
# prints, and the files that it writes, are its results. Can be an array.
{open}run = {run}

# Error often grows with the problem, so judge the finalists on a large input too.
# check = {check}

# The relative error in the results that you accept.
tolerance = 1e-5

# goal = "accuracy"       # more digits, not more speed
# time = "solve"          # times one function, if the program mostly reads and prints
# ignore = ["Elapsed*"]   # output fields that are no results
# keep = ["legacy/*"]     # files, functions or variables to leave as they are
# target = "cortex-m3"    # a core without an FPU
)";

} // namespace

Expected<int> runInit(const Options &Given) {
  Path File = Given.Directory / ConfigFileName;
  std::string Shown = fs::proximate(File);
  if (fs::exists(fs::symlink_status(File)))
    return fail("{} exists; edit it, or remove it and run init again", Shown);
  std::optional<Guess> Found = guessBuild(Given.Directory);
  if (!Found)
    return fail("{} has no build file and no C or C++ source; name the root of "
                "your tree",
                Given.Directory.string());
  bool HasProgram = !Found->Program.empty();
  std::string Run = word("./" + (HasProgram ? Found->Program : "program"));
  AMP_CHECK(writeFile(
      File, fmt::format(Template, fmt::arg("source", Found->Source),
                        fmt::arg("build", asToml(Found->Build)),
                        fmt::arg("open", HasProgram ? "" : "# "),
                        fmt::arg("run", asToml(Run)),
                        fmt::arg("check", asToml(Run + " large.in")))));
  fmt::print("Wrote {}, from {}.\n{}, choose the tolerance, and then run "
             "`amp-rewrite tune`.\n",
             Shown, Found->Source,
             HasProgram ? fmt::format("Give `{}` its arguments there", Run)
                        : "Fill in `run` there");
  return 0;
}

} // namespace amp
