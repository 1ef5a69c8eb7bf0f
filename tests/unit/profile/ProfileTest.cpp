#include "Profiled.h"
#include "amp/analysis/Faults.h"
#include "amp/profile/ProfileJson.h"

#include <cmath>

using namespace amp;
using namespace amp::test;

namespace {

SiteProfile someSite() {
  SiteProfile Site = {0xfedcba9876543210,  Format::Float,
                      Operation::Subtract, "f",
                      {"a.c", 3, 7},       Location{"a.h", 1, 9}};
  Site.Count = Site.Sampled = 100;
  Site.Inexact = 1;
  Site.MinMagnitude = 0.1;
  Site.MaxMagnitude = 1e6;
  Site.MaxCancelledBits = 8;
  Site.RoundOff = {0, 30, 20};
  Site.ExponentGap = {90, 0, 0, 10};
  Site.Producers = {7};
  Site.Worst = Instance{{1, -INFINITY}, INFINITY, 0.1, 7};
  return Site;
}

Expected<Profile> readText(const std::string &Text) {
  return readProfile(Folder(SourceTexts{{"p.json", Text}}).path() / "p.json");
}

struct Outcome {
  int Status;
  std::string Text;
};

Outcome profileCommand(const Folder &Tree, const std::string &Arguments) {
  Folder Logs;
  Path Log = Logs.path() / "log";
  Exit Ending = must(runCommand({"'" AMP_EXECUTABLE "' profile " + Arguments,
                                 Tree.path(),
                                 {},
                                 Log,
                                 Log}));
  return {Ending.Code, Logs.read("log")};
}

} // namespace

TEST_CASE("Each threshold moves a site between bins", "[profile]") {
  auto BinAt = [](std::string_view Text) {
    return binOf(someSite(), must(parseThresholds(Text)));
  };
  CHECK(BinAt("30,25,10,2,8,1e6,0.1") == Bin::Other);
  CHECK(BinAt("29,25,10,2,8,1e6,0.1") == Bin::Promotion);
  CHECK(BinAt("30,24,10,2,8,1e6,0.1") == Bin::Promotion);
  CHECK(BinAt("30,25,9,2,8,1e6,0.1") == Bin::Promotion);
  CHECK(BinAt("30,25,9,3,8,1e6,0.1") == Bin::Other);
  CHECK(BinAt("0,0,0,0,7,1e6,0.1") == Bin::Cancellation);
  CHECK(BinAt("30,25,10,2,8,9e5,0.1") == Bin::Promotion);
  CHECK(BinAt("30,25,10,2,8,1e6,0.2") == Bin::Promotion);
}

TEST_CASE("Wrong thresholds are refused by name", "[profile]") {
  CHECK(contains(failureOf(parseThresholds("1,2,3")), "give all seven"));
  CHECK(contains(failureOf(parseThresholds("1,2,3,x,5,7,6")), "t4"));
  CHECK(contains(failureOf(parseThresholds("1,200,3,4,5,7,6")), "percentage"));
  CHECK(contains(failureOf(parseThresholds("1,2,3,4,5,6,7")), "t7"));
}

TEST_CASE("Merging adds counts and keeps extremes", "[profile]") {
  SiteProfile More = someSite(), Wider = someSite();
  More.MinMagnitude = 0;
  More.MaxMagnitude = 1e7;
  More.RoundOff = {1, 1, 1, 1};
  More.Producers = {7, 3};
  More.MaxError = 0.5;
  More.Worst->Origin = 3;
  Wider.Native = Format::Double;
  Profile Seen;
  mergeSites(Seen, {Wider, someSite(), More});
  REQUIRE(Seen.Sites.size() == 2);
  const SiteProfile &Sum = *Seen.find(More.Id, Format::Float);
  CHECK(Sum.Count == 200);
  CHECK(std::pair(Sum.MinMagnitude, Sum.MaxMagnitude) == std::pair(0.1, 1e7));
  CHECK(Sum.RoundOff == Histogram{1, 31, 21, 1});
  CHECK(Sum.Producers == std::vector<SiteId>{3, 7});
  CHECK(Sum.Worst == More.Worst);
  CHECK(*Seen.find(More.Id, Format::Double) == Wider);
  CHECK(!Seen.find(1, Format::Float));
}

TEST_CASE("A profile is read as written, or refused", "[profile]") {
  Profile Seen = {{{"a.c", "00"}}, {someSite()}, {{{"b.c", 1, 2}, "why"}}};
  std::string Text = toJson(Seen);
  CHECK(must(readText(Text)) == Seen);

  auto Damaged = [&](std::string_view Part, std::string_view Instead) {
    return failureOf(readText(
        std::string(Text).replace(Text.find(Part), Part.size(), Instead)));
  };
  CHECK(contains(failureOf(readText(Text.substr(0, 90))), "not valid JSON"));
  CHECK(contains(failureOf(readText("[]")), "is not a profile"));
  CHECK(contains(Damaged("\"version\": 1", "\"version\": 9"), "version 9"));
  CHECK(contains(Damaged("\"count\":100", "\"count\":-1"), "not a count"));
  CHECK(contains(Damaged("\"subtract\"", "\"rotate\""), "\"operation\""));
  CHECK(contains(Damaged("\"line\":1", "\"line\":4294967297"), "not a count"));
  CHECK(contains(Damaged("\"a.c\":", "\"../a.c\":"), "no file in DIR"));
  auto With = [&](const std::string &Member) {
    return Damaged("}\n  ]\n}", ',' + Member + "}]}");
  };
  CHECK(contains(With(R"("maxError":"nan")"), "an error of nan"));
  CHECK(contains(With(R"("leastArguments":[1,2,3])"), "two finite ends"));
  CHECK(contains(Damaged("\"sites\"", "\"sights\""), "lacks \"sites\""));
}

TEST_CASE("A stale profile is refused for the files that changed",
          "[profile]") {
  Folder Tree({{"same.c", "a"}, {"edited.c", "b"}});
  Profile Seen = {{{"same.c", digestOf("a")}, {"generated.h", "00"}}};
  must(checkFresh(Seen, Tree.path()));
  Seen.Sources["edited.c"] = digestOf("c");
  std::string Message = failureOf(checkFresh(Seen, Tree.path()));
  CHECK(contains(Message, "edited.c"));
  CHECK(!contains(Message, "same.c"));
}

TEST_CASE("The profile command reports findings and failures", "[profile]") {
  Folder Tree(SourceTexts{{"main.c", "#define LESS(A, B) ((A) - (B))\n"
                                     "int main(int Count, char **Words) {\n"
                                     "  float Near = Count + 1e-6f;\n"
                                     "  return LESS(Near, 1) > 0.5f;\n"
                                     "}\n"}});
  auto [Status, Text] =
      profileCommand(Tree, "--build 'gcc main.c' --run ./a.out");
  INFO(Text);
  CHECK(Status == 0);
  CHECK(contains(Text, "main.c:4:10: warning: '-' cancels up to 20 of 24 bits; "
                       "its relative error reaches 4.9e-02 [amp-cancellation]\n"
                       "main.c:1:25: note: expanded from this macro\n"
                       "main.c:4:10: note: worst instance: 1.000001 - 1 = "
                       "9.536743e-07, where the shadow is 9.99"));
  CHECK(contains(Text, "main.c:3:22: note: the error comes from this '+'"));

  Outcome Failed =
      profileCommand(Tree, "--build 'gcc main.c' --run './a.out x'");
  CHECK(Failed.Status == 2);
  CHECK(contains(Failed.Text, "exited with status 1"));
  CHECK(must(readProfile(Tree.path() / "amp-out/profile.json")).Sites.size() ==
        4);

  Failed = profileCommand(Tree, "--build 'gcc main.c no.c' --run ./a.out");
  CHECK((Failed.Status == 2 && contains(Failed.Text, "no.c")));
  Failed = profileCommand(Tree, "--build make --run ./a.out --shadow mpfr:5");
  CHECK((Failed.Status == 2 && contains(Failed.Text, "64 to 4096")));
}
