// The programs in tests/cases/math say, in a comment on each line, what is to
// be offered there, or why a loop stays. They are profiled on tame inputs, and
// then run on arguments out of range, specials, overlaps and short loops too.
#include "Cases.h"
#include "Tool.h"

#include "amp/model/Uses.h"

#include "amp/strategy/math/Math.h"
#include "amp/strategy/precision/Precision.h"
#include "profile/Profiled.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace amp::test {
namespace {

struct Case {
  explicit Case(SourceTexts Given)
      : Files(std::move(Given)), P(extract(Folder(Files))) {
    const std::string &Name = Files.begin()->first;
    Profiled Run(Files,
                 (Name.ends_with(".c") ? "gcc " : "g++ ") + Name + " -lm");
    Run.output("TAME=1 ./a.out");
    Seen = Run.profile();
  }
  static Case named(const std::string &Name) {
    return Case({{Name, must(readFile(Path(AMP_SOURCE_DIR) /
                                      "tests/cases/math" / Name))}});
  }

  /// Each function is timed by itself, so that all count as busy.
  Offers propose(Direction Wanted, double Tolerance = 1e-6) const {
    Offers All;
    Uses Links(P);
    for (Id<Function> Each : P.Functions.ids())
      if (const Function &F = P.Functions[Each];
          !F.Definitions.empty() &&
          !llvm::is_contained({"main", "run", "show"},
                              llvm::StringRef(F.Name))) {
        Offers More = math::propose(
            {P, Seen, reachableFrom(P, Links, {Each}), Tolerance}, Wanted);
        // A helper's calls are inlined only where no loop takes care of them.
        for (const Offer &One : More.Open)
          if (llvm::StringRef(lineOf(One.Where)).contains("//") ||
              One.Chosen.rbegin()->Action != "inline")
            All.Open.push_back(One);
        llvm::append_range(All.Refused, More.Refused);
      }
    return All;
  }

  std::string lineOf(const Location &Where) const {
    return (*std::next(llvm::split(Files.begin()->second, '\n').begin(),
                       Where.Line - 1))
        .str();
  }

  /// Gives all the choices.
  Choices checkComments(const Offers &Made) const {
    Choices All;
    std::map<unsigned, std::set<std::string>> Actions;
    std::map<unsigned, std::string> Reasons;
    for (const Offer &One : Made.Open)
      for (const Choice &Each : One.Chosen) {
        All.insert(Each);
        if (Each.Action != "fit")
          Actions[One.Where.Line].insert(Each.Action);
      }
    for (const Refusal &One : Made.Refused)
      Reasons[One.Where.Line] += One.Reason + '\n';
    unsigned Number = 0;
    for (llvm::StringRef Line : llvm::split(Files.begin()->second, '\n')) {
      llvm::StringRef Comment =
          Line.starts_with("}") ? "" : Line.split("// ").second.rtrim();
      ++Number;
      INFO(Line.str() << '\n' << Reasons[Number]);
      if (Comment.consume_front("stays: "))
        CHECK(contains(Reasons[Number], std::exchange(Comment, "")));
      if (!Comment.empty() || !Actions[Number].empty())
        CHECK(llvm::join(Actions[Number], " ") == Comment.str());
    }
    return All;
  }

  SourceTexts Files;
  Program P;
  Profile Seen;
};

void checkClose(const std::vector<double> &Got,
                const std::vector<double> &Wanted, double Tolerance) {
  REQUIRE(Got.size() == Wanted.size());
  for (auto [Index, A, B] : llvm::enumerate(Got, Wanted))
    if (!(A == B || (std::isnan(A) && std::isnan(B)) ||
          std::abs(A - B) <= Tolerance * std::abs(B)))
      FAIL(fmt::format("number {} is {}, not {}", Index, A, B));
}

std::string shown(const SourceTexts &Files) {
  std::string Text;
  for (const auto &[Name, Each] : Files)
    Text += Name == "amp_math.h" ? "" : Each;
  return Text;
}

constexpr const char *SumOfCalls = R"(#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
static double x[999];
static double wave(double t) { return sin(t) * exp(-t); }
static double energy(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += wave(x[i]) + sqrt(x[i]);
  return sum;
}
int main(void) {
  for (int i = 0; i < 999; i++)
    x[i] = 0.003 * i;
  printf("%.12g\n", energy(999));
  return 0;
}
)";

std::string replaced(llvm::StringRef Text, llvm::StringRef Old,
                     llvm::StringRef New) {
  return llvm::join(llvm::split(Text, Old), New);
}

Choices choicesIn(const Offers &Made) {
  Choices All;
  for (const Offer &Each : Made.Open)
    All.insert(Each.Chosen.begin(), Each.Chosen.end());
  return All;
}

} // namespace

TEST_CASE(
    "math pass: loops keep their results on inputs unlike the profile's") {
  Case Given = Case::named(GENERATE("loops.c", "classes.cpp"));
  SourceTexts Patched =
      rewrite(Given.P, Given.checkComments(Given.propose(Direction::Faster)));
  INFO(shown(Patched));
  std::vector<double> Wanted = numbersPrintedBy(Given.Files, "gcc");
  // Only a chunk's counter hides another variable.
  const char *Flags = Patched.contains("loops.c")
                          ? "-O2 -Wpedantic -fopenmp"
                          : "-O2 -Wpedantic -Wshadow=local";
  checkClose(numbersPrintedBy(Patched, "gcc", Flags), Wanted, 2e-6);
  checkClose(numbersPrintedBy(Patched, "clang-19", "-O2 -march=native"), Wanted,
             2e-6);
}

TEST_CASE("math pass: it follows what precision has made float, in CRLF too") {
  Case Given({{"a.c", replaced(SumOfCalls, "\n", "\r\n")}});
  Choices Chosen = choicesIn(Given.propose(Direction::Faster, 1e-5));
  Chosen.merge(
      choicesIn(precision::propose({Given.P, Given.Seen}, Direction::Faster)));
  SourceTexts Patched = rewrite(Given.P, Chosen);
  const std::string &Text = Patched["a.c"];
  INFO(Text);
  CHECK(contains(Text, "amp_sinf_1_lane(t, amp_out)"));
  CHECK(llvm::count(Text, '\r') == llvm::count(Text, '\n'));
  for (const char *Flags : {"-O3", "-O3 -ffast-math"})
    checkClose(numbersPrintedBy(Patched, "gcc", Flags),
               numbersPrintedBy(Given.Files, "gcc"), 1e-5);

  // gcc says what it has vectorised.
  Folder Tree(Patched);
  CHECK(contains(
      runIn(Tree, "gcc -O2 -fopt-info-vec -c a.c").Said,
      fmt::format(
          "a.c:{}:",
          llvm::count(Text.substr(0, Text.find("AMP_EACH_CHECKED_LANE")),
                      '\n') +
              1)));
}

TEST_CASE("math pass: a tuned program can be tuned again") {
  std::string Twice = replaced(
      SumOfCalls, "int main(void) {",
      "static double more(void) { return log(x[5] + 2); }\nint main(void) {");
  Case First({{"a.c", replaced(Twice, "energy(999)", "energy(999) + more()")}});
  Case Second(rewrite(First.P, choicesIn(First.propose(Direction::Faster))));
  Offers Made =
      math::propose({Second.P, Second.Seen, {}, 1e-6}, Direction::Faster);
  for (Id<Function> Each : Second.P.Functions.ids())
    if (Second.P.Functions[Each].Name == "more")
      llvm::append_range(Made.Open,
                         math::propose({Second.P, Second.Seen, {Each}, 1e-6},
                                       Direction::Faster)
                             .Open);
  SourceTexts Patched = rewrite(Second.P, choicesIn(Made));
  INFO(shown(Patched));
  CHECK(contains(Patched["a.c"], "amp_log_1(x[5] + 2)"));
  checkClose(numbersPrintedBy(Patched, "gcc", "-O2"),
             numbersPrintedBy(First.Files, "gcc"), 1e-6);
}

TEST_CASE("math pass: programs that look at libm's side effects keep libm") {
  auto [Status, Cause] = GENERATE(table<const char *, const char *>(
      {{"errno == EDOM", "reads errno"},
       {"fetestexcept(FE_INVALID)", "floating-point environment"}}));
  Case Given({{"a.c", replaced(SumOfCalls, "return 0",
                               std::string("return ") + Status)}});
  Offers Made =
      math::propose({Given.P, Given.Seen, {}, 1e-5}, Direction::Faster);
  CHECK(Made.Open.empty());
  CHECK(llvm::any_of(Made.Refused, [Cause = Cause](const Refusal &Each) {
    return contains(Each.Reason, Cause);
  }));
}

TEST_CASE("math pass: kept code stays, and a wrong plan is refused") {
  Case Given({{"a.c", SumOfCalls}});
  Choices Chosen = choicesIn(Given.propose(Direction::Faster));
  Chosen.insert({"scope", "keep", "wave"});
  CHECK(rewrite(Given.P, Chosen) == Given.Files);
  CHECK(math::propose({Given.P, Given.Seen, {}, 0}, Direction::Faster)
            .Open.empty());
  CHECK(contains(failureOf(math::apply(Given.P, {{"math", "guess", "x"}})),
                 "is not one of `math`"));
  CHECK(contains(failureOf(math::apply(Given.P, {{"math", "fit", "1 exp 7"}})),
                 "does not end in a bound"));
}

TEST_CASE("math pass: a program without libm gets no call of it") {
  Case Given(SourceTexts{{"a.c", R"(volatile float a = 1.0001f, b = 0.9999f;
    static float residue(float x, float y) { return x * y - 1; }
    int main(void) { return residue(a, b) > 1; })"}});
  CHECK(Given.propose(Direction::MoreAccurate).Open.empty());
}

TEST_CASE("math pass: sums and formulas get their digits back") {
  Case Given = Case::named("digits.c");
  SourceTexts Patched = rewrite(
      Given.P, Given.checkComments(Given.propose(Direction::MoreAccurate)));
  INFO(shown(Patched));
  double Tiny = 3e-6f, One = 1.0001f, Other = 0.9999f, Sum = 200000.0 * 0.1f;
  std::vector Exact = {Sum,
                       -Sum,
                       log1p(Tiny),
                       -expm1(Tiny),
                       One * Other - 1,
                       One * One - Other * (One + 0x1p-12),
                       hypot(double(3e25f), double(3e25f))};
  for (auto [Before, Wanted] :
       llvm::zip_equal(numbersPrintedBy(Given.Files, "gcc"), Exact))
    CHECK(std::abs(Before / Wanted - 1) > 1e-5);
  for (const char *Compiler : {"gcc", "clang-19"})
    checkClose(
        numbersPrintedBy(Patched, Compiler, "-O2 -ffast-math -march=native"),
        Exact, 3e-7);
}

} // namespace amp::test
