#include "Fixture.h"
#include "commands/CommandLine.h"
#include "commands/OptionTable.h"
#include "commands/OutputFolder.h"

#include <sstream>

namespace amp::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::StartsWith;
using Strings = std::vector<std::string>;

struct Answer {
  int Status = 0;
  std::optional<Options> Received;
  std::string Out;
  std::string Errors;
};

/// Every command notes its options, and then does what `Body` does.
Answer invoke(
    const Path &From, const Strings &Arguments,
    const std::function<Expected<int>()> &Body = [] { return 0; }) {
  Answer Result;
  std::vector<Command> Commands;
  for (const char *Name : {"tune", "profile", "rewrite", "sweep"})
    Commands.push_back({Name, "", [&](const Options &Given) {
                          Result.Received = Given;
                          return Body();
                        }});
  std::ostringstream Out, Errors;
  Path Previous = fs::current_path();
  fs::current_path(From);
  Result.Status = dispatch(Commands, Arguments, Out, Errors);
  fs::current_path(Previous);
  Result.Out = Out.str();
  Result.Errors = Errors.str();
  return Result;
}

Options accepted(const Path &From, const Strings &Arguments) {
  Answer Result = invoke(From, Arguments);
  REQUIRE(Result.Errors == "");
  return Result.Received.value();
}

void checkRefused(const Path &From, const Strings &Arguments,
                  std::string_view Cause) {
  Answer Result = invoke(From, Arguments);
  CAPTURE(Result.Errors, Cause);
  CHECK(Result.Status == 2);
  CHECK(!Result.Received);
  CHECK_THAT(Result.Errors, StartsWith("amp-rewrite: error: "));
  CHECK(contains(Result.Errors, Cause));
}

Folder configured(const std::string &More = "") {
  return Folder({{"amp-rewrite.toml",
                  "build = 'make'\nrun = './a'\ntolerance = 1e-4\n" + More},
                 {"src/a.c", ""}});
}

} // namespace

TEST_CASE("the command line fills the options") {
  Folder Tree(SourceTexts{{"src/a.c", ""}});
  Options Given = accepted(
      Tree.path(),
      {"tune",      "--build",  "cc a.c",    "--run",         "./a 1,2",
       "src/",      "--run",    "[ -x a ]",  "--check=./a 3", "--tolerance",
       "1e-5",      "--goal",   "accuracy",  "--ignore",      "time*",
       "--time",    "solve",    "--timeout", "2.5",           "--use",
       "precision", "--target", "host",      "--apply"});
  CHECK(Given.Directory == Tree.path() / "src");
  CHECK(Given.Out == Tree.path() / "src/amp-out");
  CHECK(Given.Build == "cc a.c");
  CHECK(Given.Runs == Strings{"./a 1,2", "[ -x a ]"});
  CHECK(Given.Checks == Strings{"./a 3"});
  CHECK(Given.Tolerance == 1e-5);
  CHECK(Given.Aim == Goal::Accuracy);
  CHECK(Given.Ignored == Strings{"time*"});
  CHECK(Given.TimedFunction == "solve");
  CHECK(Given.TimeoutSeconds == 2.5);
  CHECK(Given.Strategies == Strings{"precision"});
  CHECK(Given.Apply);
}

TEST_CASE("rules for results may stand in the configuration file") {
  Folder Tree = configured("absolute = [1e-9, 'a=b=2']\noutput = './r.csv'\n");
  ResultRules Rules = accepted(Tree.path(), {"tune"}).Rules;
  REQUIRE(Rules.Absolute.size() == 2);
  CHECK((Rules.Absolute[0].Glob.empty() && Rules.Absolute[0].Limit == 1e-9));
  CHECK((Rules.Absolute[1].Glob == "a=b" && Rules.Absolute[1].Limit == 2));
  CHECK(Rules.Outputs == Strings{"r.csv"});
}

TEST_CASE("wrong use of the command line names its cause") {
  Folder Tree = configured();
  const std::pair<Strings, std::string_view> Cases[] = {
      {{}, "no command"},
      {{"tunes"}, "tunes"},
      {{"tune", "--fast"}, "--fast"},
      {{"tune", "--run"}, "--run"},
      {{"tune", "--run", " "}, "--run: must not be empty"},
      {{"tune", "--build", "a", "--build", "b"}, "--build"},
      {{"tune", "nowhere"}, "'nowhere' is not a folder"},
      {{"tune", "--tolerance", "-1"}, "--tolerance: '-1' is not"},
      {{"tune", "--tolerance", "nan"}, "finite"},
      {{"tune", "--tolerance", "1e999"}, "finite"},
      {{"tune", "--tolerance", "1%"}, "finite"},
      {{"tune", "--timeout", "0"}, "seconds > 0"},
      {{"tune", "--jobs", "0"}, "from 1 to 64"},
      {{"tune", "--sbatch", "-t 5"}, "needs --slurm"},
      {{"tune", "--field", "1e-3"}, "is not FIELD=X"},
      {{"tune", "--absolute", "x=-1"}, "is not X or FIELD=X"},
      {{"tune", "--output", "../result"}, "outside DIR"},
      {{"tune", "--judge", "true", "--absolute", "1"}, "no effect"},
      {{"tune", "--goal", "fast"}, "use speed or accuracy"},
      {{"tune", "--target", "z80"}, "use host, cortex-m0, cortex-m3, rv32imac"},
      {{"tune", "--target-build", "make"}, "need --target"},
      {{"tune", "--target", "rv32imac", "--target-run", "go"},
       "needs --target-build"},
      {{"tune", "--use", "math, magic"}, "'magic' is unknown"},
      {{"tune", "--use", "magic"}, "'magic' is unknown"},
      {{"tune", "--apply=perhaps"}, "--apply"},
      {{"profile", "--tolerance", "1"}, "--tolerance"},
      {{"rewrite"}, "either --profile FILE or --plan FILE"},
      {{"rewrite", "--plan", "a", "--profile", "b"}, "either"},
      {{"rewrite", "--plan", "a", "--thresholds", "1"}, "goes with --profile"}};
  for (const auto &[Arguments, Cause] : Cases)
    checkRefused(Tree.path(), Arguments, Cause);
  checkRefused(Folder().path(), {"tune", "--build", "make", "--run", "./a"},
               "tune needs --tolerance X");
}

TEST_CASE("help lists the options of one command") {
  Answer Result = invoke(Folder().path(), {"profile", "--help"});
  CHECK(Result.Status == 0);
  CHECK(contains(Result.Out, "--shadow ENGINE"));
  CHECK(!contains(Result.Out, "--tolerance"));
}

TEST_CASE("the outcome of a command becomes the exit status") {
  Folder Tree = configured();
  CHECK(invoke(Tree.path(), {"tune"}, [] { return 1; }).Status == 1);

  Answer Failed = invoke(Tree.path(), {"tune"}, [] { return fail("no luck"); });
  CHECK(Failed.Status == 2);
  CHECK(Failed.Errors == "amp-rewrite: error: no luck\n");

  Answer Threw =
      invoke(Tree.path(), {"tune"}, [] { return fs::file_size("lost.c"); });
  CHECK(Threw.Status == 2);
  CHECK(contains(Threw.Errors, "lost.c"));
}

TEST_CASE("the command line wins over the configuration file") {
  Folder Tree = configured("check = ['./b', './c']\napply = true\n"
                           "shadow = 'mpfr'\nplan = 'plan.json'\ntimeout = 9");
  Options FromFile = accepted(Tree.path(), {"tune"});
  CHECK(FromFile.Runs == Strings{"./a"});
  CHECK(FromFile.Checks == Strings{"./b", "./c"});
  CHECK(FromFile.Tolerance == 1e-4);
  CHECK(FromFile.TimeoutSeconds == 9);
  CHECK(FromFile.Apply);
  CHECK(FromFile.Shadow == "fast");
  CHECK(accepted(Tree.path(), {"profile"}).Shadow == "mpfr");

  Options Mixed = accepted(Tree.path(), {"tune", "--check", "./d",
                                         "--tolerance=0", "--apply=false"});
  CHECK(Mixed.Checks == Strings{"./d"});
  CHECK(Mixed.Tolerance == 0);
  CHECK(!Mixed.Apply);
  CHECK(!accepted(Tree.path(), {"rewrite", "--profile", "p.json"}).PlanFile);
}

TEST_CASE("a relative path starts where it is written") {
  Folder Tree = configured("out = 'results'");
  Path Below = Tree.path() / "src";
  Options Given = accepted(Below, {"tune"});
  CHECK(Given.Directory == Below);
  CHECK(Given.ConfigFile == Tree.path() / "amp-rewrite.toml");
  CHECK(Given.Out == Tree.path() / "results");
  CHECK(accepted(Below, {"tune", "..", "--out", "here"}).Out == Below / "here");
}

TEST_CASE("a fault in the configuration file is given with its line") {
  const std::pair<std::string, std::string> Cases[] = {
      {"tolerence = 1", "unknown key 'tolerence'"},
      {"[tune]", "unknown key 'tune'"},
      {"goal = speed", "Error while parsing"},
      {"goal = 'fast'", "goal: 'fast' is unknown"},
      {"goal = ['speed']", "goal: must be a string"},
      {"check = ['a', 1]", "check: must be a string or an array"},
      {"timeout = '5'", "timeout: must be a number"},
      {"timeout = true", "timeout: must be a number"},
      {"timeout = inf", "timeout: 'inf' is not"},
      {"exact-histograms = 1", "exact-histograms: must be true or false"}};
  for (const auto &[Line, Cause] : Cases)
    checkRefused(configured(Line + "\n").path(), {"tune"},
                 "amp-rewrite.toml:4: " + Cause);
}

TEST_CASE("a configuration file may come from Windows") {
  Folder Tree(SourceTexts{{"amp-rewrite.toml",
                           "\xef\xbb\xbf"
                           "build = '''\r\ncd src\r\nmake'''\r\nrun = 'a'"}});
  CHECK(accepted(Tree.path(), {"sweep"}).Build == "cd src\nmake");
}

TEST_CASE("the manual has every option") {
  std::string Manual = must(readFile(AMP_SOURCE_DIR "/docs/options.md"));
  for (const OptionSpec &Spec : optionTable()) {
    CAPTURE(Spec.Name);
    CHECK(contains(Manual, "| `--" + Spec.Name));
  }
}

TEST_CASE("only an output folder of our own ignores itself") {
  Folder Tree({{"src/a.c", ""}, {".gitignore", "*.o\n"}});
  for (const char *Name : {"new/out", "new/out", "src", "."})
    must(prepareOutputFolder(Tree.path() / Name));
  CHECK(Tree.read("new/out/.gitignore") == "*\n");
  CHECK(Tree.read(".gitignore") == "*.o\n");
  CHECK(!fs::exists(Tree.path() / "src/.gitignore"));
  CHECK(contains(failureOf(prepareOutputFolder(Tree.path() / "src/a.c")),
                 "--out"));
}

} // namespace amp::test
