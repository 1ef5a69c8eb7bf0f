#include "amp/trial/Judge.h"
#include "Fixture.h"

#include <llvm/ADT/StringExtras.h>

#include <random>

namespace amp::test {
namespace {

Results printing(std::string Text) {
  return {{}, {{"stdout", std::move(Text)}}};
}

Judge judgeOf(std::string Text, std::vector<std::string> Ignored = {}) {
  return must(Judge::create(printing(std::move(Text)), {1e-4, Ignored}));
}

Verdict compare(std::string Original, std::string Candidate,
                std::vector<std::string> Ignored = {}) {
  return judgeOf(Original, Ignored).compare(printing(Candidate));
}

std::string fieldsOf(const Judge &Known) {
  std::vector<std::string> Names;
  for (const FieldSummary &Each : Known.fields())
    Names.push_back(Each.str());
  return llvm::join(Names, "; ");
}

std::string fieldsOf(std::string Text) { return fieldsOf(judgeOf(Text)); }

std::string tableOf(int Rows, int Columns,
                    const std::function<double(int, int)> &Value) {
  std::string Text;
  for (int Row = 0; Row < Rows; ++Row, Text += '\n')
    for (int Column = 0; Column < Columns; ++Column)
      Text += fmt::format("{:.16e} ", Value(Row, Column));
  return Text;
}

} // namespace

TEST_CASE("numbers form fields with the names that a reader would use") {
  CHECK(fieldsOf("energy = 1.5\nL2 norm (m): 2.0, 3.0 s") ==
        "energy; L2 norm (m) #1; L2 norm (m) #2");
  CHECK(fieldsOf("step 1 residual 0.1\nstep 2 residual 0.01\n") ==
        "integers in stdout (must match exactly); residual (2 values)");
  CHECK(fieldsOf("t,total mass\n0.1,5.0\n0.2,5.0\n") ==
        "t (2 values); total mass (2 values)");
  CHECK(fieldsOf("t,m\r0.1,5.0\r0.2,5.0") == "t (2 values); m (2 values)");
  CHECK(fieldsOf("0.5 seconds") == "seconds");
  std::string Array = tableOf(50, 20, [](int I, int J) { return I + J; });
  CHECK(fieldsOf("begin dump: C\n" + Array + "1.0\nend") ==
        "begin dump: C (1001 values)");
  CHECK(fieldsOf("begin dump: x1" + Array.substr(0, 23) + '\n' + Array) ==
        "begin dump: x1 (1001 values)");
}

TEST_CASE("words, integers and the exit status must match; spacing need not") {
  CHECK(compare("\xef\xbb\xbf caf\xe9 =  1.0\r\n\r\n(2)", "caf\xe9=1.00 ( 2 )")
            .Error == 0);
  CHECK(compare("1.0+1e-20i", "1.0+-1e-20i").Error == 2);
  CHECK(contains(compare("ok 1.0", "bad 1.0").Veto, "has `bad 1.0` where"));
  CHECK(contains(compare("1.0\n2.0", "1.0").Veto, "has nothing where"));
  CHECK(compare("steps 1000000", "steps 1000001").Veto ==
        "`steps` is 1000001 where the original has 1000000 (--absolute "
        "'steps=1' would allow it)");
  CHECK(!compare("9007199254740993", "9007199254740992").passed());
  CHECK(!compare("hash 12345678e5", "hash 12345679e5").passed());
  CHECK(!compare("v 1.000001.3", "v 1.000002.3").passed());
  CHECK(compare("g 3", "g 2.99999").passed());
  CHECK(!compare("g 3", "g 2.9").passed());
  Results Failed = printing("1.0");
  Failed.Ending.Code = 1;
  CHECK(judgeOf("1.0").compare(Failed).WorstField == "exit status");
}

TEST_CASE("a new NaN or infinity fails, and an old one may stay") {
  CHECK(!compare("x 1.0", "x -nan").passed());
  CHECK(!compare("x 1.0", "x 1e+999").passed());
  CHECK(!compare("x inf", "x -inf").passed());
  CHECK(compare("x nan inf 1.0", "x -nan inf 1.00001").passed());
  CHECK(compare("x 1e+300", "x 1.5e+300").Error == Approx(0.5));
}

TEST_CASE("one element may be off by ten tolerances of the largest") {
  auto With = [](double Off) {
    return tableOf(100, 100, [&](int I, int J) { return I + J ? 1 : 1 + Off; });
  };
  CHECK(compare(With(0), With(9e-4)).passed());
  CHECK(contains(compare(With(0), With(2e-3)).Veto, "an element of `values`"));
}

TEST_CASE("a small column is never hidden by large ones") {
  std::mt19937 Random(1);
  for (int Trial = 0; Trial < 60; ++Trial) {
    int Rows = 4 + Random() % 9, Columns = 2 + Random() % 50;
    int Small = Random() % Columns;
    auto With = [&](double Off) {
      return tableOf(Rows, Columns, [&](int I, int J) {
        return (1 + (I * J) % 3) * (J == Small ? 1e-5 * (1 + Off) : 1);
      });
    };
    CAPTURE(Rows, Columns, Small);
    CHECK(compare(With(0), With(1e-3)).Error == Approx(1e-3));
  }
  CHECK(
      !compare("A\nsum 1e+9\nB\nsum 1.0", "A\nsum 1e+9\nB\nsum 2.0").passed());
  CHECK(!compare("99999 99999\n0.1 0.1", "99999 99999\n0.1 0.2").passed());
}

TEST_CASE("any text is equal to itself, and gets a verdict against any other") {
  std::mt19937 Random(2);
  auto Text = [&] {
    const char *Parts[] = {"1",
                           "0",
                           ".",
                           "e",
                           "-",
                           "+",
                           " ",
                           "\n",
                           "x",
                           "nan",
                           ",",
                           "\xe9",
                           ".0000000000000000e+00"};
    std::string All;
    for (int Left = Random() % 30; Left > 0; --Left)
      All += Parts[Random() % std::size(Parts)];
    return All;
  };
  for (int Trial = 0; Trial < 2000; ++Trial) {
    std::string One = Text(), Other = Text();
    CAPTURE(One, Other);
    Judge Known = judgeOf(One);
    REQUIRE(Known.compare(printing(One + "\r\n")).Error == 0);
    Known.learnClock(printing(Other), printing(One));
    Known.learnRoundOff(printing(Other));
    for (const Verdict &Each :
         {Known.compare(printing(Other)),
          Known.compareAsIs(printing(One), printing(Other))})
      REQUIRE(Each.passed() == (Each.Error <= 1e-4));
  }
}

TEST_CASE("files must be the same ones, and binary ones the same bytes") {
  Results Original = {{}, {{"a.bin", {"\0 1.0", 5}}, {"t.txt", "x 1.0"}}};
  Judge Known = must(Judge::create(Original, {1e-4}));
  CHECK(fieldsOf(Known) == "binary a.bin (must match exactly); t.txt: x");
  Results Other = Original;
  Other.Streams["a.bin"] += '0';
  CHECK(contains(Known.compare(Other).Veto, "must match exactly"));
  CHECK(
      must(Judge::create(Original, {1e-4, {"*.bin"}})).compare(Other).passed());
  Other.Streams.erase("a.bin");
  CHECK(Known.compare(Other).Veto == "the run does not write a.bin");
  CHECK(must(Judge::create(Other, {1e-4})).compare(Original).Veto ==
        "the run also writes a.bin");
}

TEST_CASE("fields and lines can be ignored") {
  CHECK(compare("x 1.0 MaxDiff 1.0", "x 1.0 MaxDiff 2.0", {"Max*"}).passed());
  CHECK(!compare("x 1.0 MaxDiff 1.0", "x 2.0 MaxDiff 1.0", {"Max*"}).passed());
  CHECK(compare("steps: 5", "steps: 6", {"steps"}).passed());
  CHECK(
      compare("1.0\n Check = OK", "1.0\nCheck = NOT OK", {"Check*"}).passed());
  CHECK(fieldsOf(judgeOf("x 1.0\nCheck OK", {"x", "Check*"})) ==
        "x (as asked); lines like Check* (as asked)");
  CHECK(
      contains(failureOf(Judge::create({}, {1, {"a["}})), "no valid pattern"));
}

TEST_CASE("what follows the clock is ignored, and nothing beside it") {
  std::string First = "x 1.0 time 0.1\nrate 5\n";
  Judge Known = judgeOf(First);
  Known.learnClock(printing("x 1.0 time 0.2\n50% done\nrate 2\n"),
                   printing(First));
  CHECK(fieldsOf(Known) ==
        "x; time (follows the clock); rate (follows the clock)");
  CHECK(Known.compare(printing("x 1.0 time 9.0\nrate 1\n")).passed());
  CHECK(!Known.compare(printing("x 2.0 time 0.1\nrate 5\n")).passed());
}

TEST_CASE("pure round-off may grow as the unit round-off does") {
  auto Text = [](double Difference, double Unstable = 0.7) {
    return printing(
        fmt::format("e 5.0\ndiff {:e}\nq {:e}", Difference, Unstable));
  };
  Judge Known = must(Judge::create(Text(1e-15), {1e-4}));
  CHECK(!Known.compare(Text(1e-7)).passed());
  Known.learnRoundOff(Text(1e-31, -0.2));
  CHECK(fieldsOf(Known) == "e; diff (pure round-off); q");
  CHECK(Known.compare(Text(1e-7)).passed());
  CHECK(contains(Known.compare(Text(1e-4)).Veto, "has grown"));
  CHECK(Known.compare(Text(1e-15, 0.6)).WorstField == "q");

  Judge Coarse = must(Judge::create(Text(1e-6), {1e-4}));
  Coarse.learnRoundOff(Text(0));
  CHECK(!Coarse.compare(Text(0.1)).passed());
}

TEST_CASE("a judge can aim at a reference") {
  Judge Known = judgeOf("variance 1.25000 diff 1e-9");
  must(Known.aimAt(printing("variance 1.00000 diff 0.0")));
  CHECK(Known.compare(Known.original()).Error == Approx(0.25));
  CHECK(Known.compare(printing("variance 1.00001 diff 1e-8")).passed());
  CHECK(Known
            .compareAsIs(printing("variance 1.25 diff 0.00"),
                         printing("variance 1.00 diff 0.00"))
            .passed());
  CHECK(contains(failureOf(Known.aimAt(printing("none"))), "other words"));
}

TEST_CASE("as they are, results may differ by what was not printed") {
  Judge Known = judgeOf("x 0.12499999 at 2001 Sep\ntime 0.01");
  Results Plain = printing("x 0.12 at 2031 Sep\ntime 7.00");
  auto Passes = [&](const char *Text) {
    return Known.compareAsIs(Plain, printing(Text)).passed();
  };
  CHECK(Passes("x 0.13 at 2031 Oct\ntime 3.00"));
  CHECK(!Passes("x 0.14 at 2031 Sep\ntime 7.00"));
  CHECK(!Passes("x 0.12 at 2031 Sep\nslow 7.00"));
  CHECK(!Passes("x 0.12 at 2031 Sep"));
}

TEST_CASE("an integer in groups of three is one number, but a row is not") {
  CHECK(
      compare("rate: 1,234,567\nx 1.0", "rate: 987\nx 1.0", {"rate"}).passed());
  CHECK(contains(compare("n = 999,999, x 1.0", "n = 1,000,001, x 1.0").Veto,
                 "--absolute 'n=2'"));
  Judge Known = judgeOf("x 1.0 rate 1,500,000");
  Known.learnClock(printing("x 1.0 rate 652,173"), Known.original());
  CHECK(fieldsOf(Known) == "x; rate (follows the clock)");
  CHECK(!Known.compare(printing("x 2.0 rate 1,500,000")).passed());

  for (const char *Row : {"1,234,567", "a,234,567,890", "a (1,234,567)",
                          "a 1,234,56", "a 0,234,567"})
    CHECK(judgeOf(Row).fields().at(0).Count == 3);
  CHECK(compare("row 1,234.5", "row 1,234.6").Error == Approx(0.1 / 234.5));
}

TEST_CASE("as they are, reals may have a decimal comma") {
  Judge Known = judgeOf("x 1.2345000000000000e+02 n 7");
  auto Passes = [&](const char *Text) {
    return Known.compareAsIs(printing("x 123,450 n 7"), printing(Text))
        .passed();
  };
  CHECK(Passes("x 123,451 n 7"));
  CHECK(!Passes("x 123,550 n 7"));
  CHECK(!Passes("x 123,450 n 8"));
}

TEST_CASE("an output with a million labels is refused") {
  std::string Text;
  for (int Label = 0; Label <= 1'000'000; ++Label)
    Text += "a 1 ";
  CHECK(contains(failureOf(Judge::create(printing(Text), {})),
                 "limit of 1000000"));
}

TEST_CASE("a tolerance can be finer than can be observed") {
  auto Check = [](const char *Text, double Tolerance) {
    return must(Judge::create(printing(Text), {Tolerance}))
        .checkObservable(
            [](std::string_view Number) { return Number == "4.1"; });
  };
  must(Check("version 4.1 x 1.234567", 1e-6));
  CHECK(contains(failureOf(Check("x 1.234567", 1e-7)), "tolerance of 6e-07"));
  must(Check("flops 4.768e+06 x 1.23456", 1e-5));
  CHECK(contains(failureOf(Check("flops 4.768e+06", 1e-5)), "`flops`"));
  CHECK(contains(failureOf(Check("x 1.0000000000000000e+00", 1e-17)),
                 "16 digits"));
  CHECK(contains(failureOf(Check("version 4.1 x nan", 1e-6)), "no results"));
}

} // namespace amp::test
