#include "Project.h"

#include <llvm/ADT/StringExtras.h>

namespace amp::test {
namespace {

Judge judgeOf(Outputs Original, ResultRules Rules) {
  return must(Judge::create({{}, std::move(Original)}, {1e-6, {}, Rules}));
}

Verdict compare(ResultRules Rules, std::string Original, std::string Other) {
  return judgeOf({{"stdout", Original}}, Rules)
      .compare({{}, {{"stdout", Other}}});
}

template <typename T> std::string bytesOf(std::vector<T> Values) {
  return {reinterpret_cast<char *>(Values.data()), Values.size() * sizeof(T)};
}

} // namespace

TEST_CASE("a field's own tolerance is scaled to the common one") {
  ResultRules Rules = {.Relative = {{"*", 1e-9}, {"heat", 1e-2}}};
  Verdict Within = compare(Rules, "heat 1.0 mass 1.0", "heat 1.001 mass 1.0");
  CHECK(Within.passed());
  CHECK(std::abs(Within.Error - 1e-7) < 1e-12);
  CHECK(std::abs(*Within.OwnError - 1e-3) < 1e-8);
  Verdict Beyond =
      compare(Rules, "heat 1.0 mass 1.0", "heat 1.001 mass 1.00000001");
  CHECK(Beyond.WorstField == "mass");
  CHECK(Beyond.Error > 1e-6);
}

TEST_CASE("a veto names an option that lifts it") {
  CHECK(contains(compare({}, "it's 1.0", "it's 1.0023").Veto,
                 R"(--field 'it'\''s=0.003')"));
  CHECK(compare({.Relative = {{"it's", 0.003}}}, "it's 1.0", "it's 1.0023")
            .passed());
  CHECK(contains(compare({}, "drift 0.0", "drift 1.5e-9").Veto,
                 "--absolute 'drift=2e-09'"));
  CHECK(compare({.Absolute = {{"drift", 2e-9}}}, "drift 0.0", "drift 1.5e-9")
            .passed());
}

TEST_CASE("integers give way only to a rule that names them") {
  CHECK(!compare({.Absolute = {{"", 5}}}, "steps 100", "steps 102").passed());
  Verdict Real = compare({.Absolute = {{"", 5}}}, "x 100.0", "x 102.0");
  CHECK((Real.passed() && Real.Error == 0 && Real.sawDifference()));
  ResultRules ByTwo = {.Absolute = {{"steps", 2}}};
  CHECK(compare(ByTwo, "steps 10000000", "steps 10000002").passed());
  CHECK(!compare(ByTwo, "steps 10000000", "steps 10000003").passed());
  ResultRules ByShare = {.Relative = {{"steps", 0.05}}};
  CHECK(compare(ByShare, "steps 100 n 7", "steps 104 n 7").passed());
  CHECK(!compare(ByShare, "steps 100 n 7", "steps 106 n 7").passed());
  CHECK(!compare(ByShare, "steps 100 n 100", "steps 100 n 101").passed());
}

TEST_CASE("only the named outputs count") {
  Judge Known =
      judgeOf({{"stdout", "a"}, {"r.csv", "1.5"}}, {.Outputs = {"*.csv"}});
  CHECK(Known.compare({{}, {{"r.csv", "1.5"}, {"log", "b"}}}).passed());
  CHECK(!Known.compare({{}, {{"stdout", "a"}, {"r.csv", "1.6"}}}).passed());
}

TEST_CASE("a binary output is compared by its stated type") {
  ResultRules Rules = {.Binaries = {must(parseBinaryRule("stdout=f64+3"))}};
  std::string Original = "hdr" + bytesOf<double>({1, -2, 0});
  auto Against = [&](std::string Other) {
    return compare(Rules, Original, Other);
  };
  Verdict Near = Against("hdr" + bytesOf<double>({1, -2.0000001, 0}));
  CHECK((Near.passed() && Near.Error > 0));
  CHECK(!Against("hdr" + bytesOf<double>({1, -2.001, 0})).passed());
  CHECK(!Against("hdr" + bytesOf<double>({1, -2, NAN})).passed());
  CHECK(!Against("HDR" + bytesOf<double>({1, -2, 0})).passed());
  CHECK(!Against("hdr" + bytesOf<float>({1, -2, 0})).passed());
  CHECK(!Against(Original + bytesOf<double>({0})).passed());
  CHECK(contains(failureOf(Judge::create({{}, {{"stdout", Original + "x"}}},
                                         {1e-6, {}, Rules})),
                 "28 bytes"));

  Rules = {.Absolute = {{"stdout", 1}}, .Binaries = {{"stdout", "u8"}}};
  CHECK(compare(Rules, "\x01\xf0", "\x02\xf1").passed());
  CHECK(!compare(Rules, "\x01\xf0", "\x01\xf2").passed());
  for (const char *Bad : {"f64", "a=f16", "a=f64+", "a=u8+-1"})
    CHECK(contains(failureOf(parseBinaryRule(Bad)), "FILE=TYPE"));
}

TEST_CASE("a rule that matches nothing is an error") {
  Project Tested(R"(printf("energy %f", 1.0 / 3);)");
  auto Check = [&](ResultRules Rules) {
    return checkRulesApply({must(takeBaseline(Tested.Space, Tested.Original,
                                              "./a.out", {1e-6, {}, Rules}))});
  };
  must(Check({.Relative = {{"en*", 1}}}));
  CHECK(contains(failureOf(Check({.Relative = {{"enrgy", 1}}})), "energy"));
  CHECK(
      contains(failureOf(Check({.Outputs = {"stdout", "x"}})), "--output 'x'"));
}

TEST_CASE("a command can judge") {
  auto Printing = [](std::string_view Value) {
    return SourceTexts{
        {"main.c", program(fmt::format("puts(\"{}\");", Value))}};
  };
  Project Tested(Printing("1.0"), "gcc main.c");
  auto BaselineFor = [&](std::string Command) {
    return takeBaseline(Tested.Space, Tested.Original, "./a.out >'a $(b)'",
                        {0.5, {}, {.JudgeCommand = Command}});
  };
  Baseline Base = must(BaselineFor(
      R"(cat "$AMP_ORIGINAL"/a* "$AMP_CANDIDATE"/a* | awk 'NR == 1 { a = $1 }
         END { print $1 - a; exit $1 - a > ENVIRON["AMP_TOLERANCE"] + 0 }')"));
  auto Try = [&](std::string_view Value) {
    return must(tryCandidate(
        Tested.Space, must(Tested.Space.build({Printing(Value)})), Base));
  };
  Verdict Near = Try("1.25 other words"), Far = Try("3");
  CHECK((Near.passed() && Near.Error == 0.25));
  CHECK((contains(Far.Veto, "--judge") && Far.Error == 2));
  CHECK(contains(failureOf(BaselineFor("false")), "unchanged program"));
  CHECK(contains(failureOf(BaselineFor("./missing")), "status 127"));
}

TEST_CASE("the timeout stops a build and a run, and names its option") {
  Folder Tree(valueProject());
  auto Open = [&](std::string Command, double Timeout) {
    return must(Workspace::create({.Directory = Tree.path(),
                                   .BuildCommand = Command,
                                   .Timeout = Timeout}));
  };
  CHECK(
      contains(failureOf(Open("sleep 999", 0.1).requireBuild()), "--timeout"));
  Workspace Space = Open("gcc *.c", 3);
  CHECK(contains(failureOf(takeBaseline(Space, must(Space.requireBuild()),
                                        "sleep 999", {1e-6})),
                 "--timeout"));
}

} // namespace amp::test
