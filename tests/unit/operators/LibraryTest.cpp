// Compiles the generated operators, and has MPFR judge them. The programs are
// in tests/cases/operators.
#include "amp/strategy/operators/Library.h"
#include "Tool.h"
#include "amp/emit/Shipped.h"

#include <fmt/format.h>

using namespace amp;
using namespace amp::operators;
using namespace amp::test;

namespace {

// Narrow enough to try all operands. The second has the range that sine and
// cosine need, and more bits below its significand.
constexpr Binary Binary8{8, 4, "amp_u8", "_small"};
constexpr Binary Binary10{10, 5, "amp_u10", "_small"};

constexpr Rounding Modes[] = {Rounding::Nearest, Rounding::TowardZero,
                              Rounding::Down, Rounding::Up};

/// The other side of each choice that the header makes for the host.
constexpr const char *PlainCore =
    "-DAMP_OP_HAS_WIDE_MULTIPLY=0 -DAMP_OP_HAS_CLZ=0 -DAMP_OP_HAS_DIVIDE=0 "
    "-DAMP_OP_EXTRACTS_FIELDS=1";
constexpr const char *Sanitized =
    "-O1 -fsanitize=undefined -fno-sanitize-recover=all";

std::string source(std::string_view Name) {
  return fmt::format("\"{}/tests/{}\"", AMP_SOURCE_DIR, Name);
}

std::string subjectIn(const Binary &Format) {
  return fmt::format("-I. -DWIDTH={} -DPRECISION={} {}", Format.Width,
                     Format.Precision, source("cases/operators/subject.c"));
}

/// A small format has words of just its width, so that they overflow where the
/// real ones do.
void writeHeader(const Folder &Tree, const Binary &Format, Rounding Mode) {
  std::string Text = libraryText(Mode);
  if (Format.Width < 32)
    Text += fmt::format("typedef unsigned _BitInt({0}) amp_u{0};\n"
                        "typedef _BitInt({0}) amp_i{0};\n"
                        "#define amp_high{0}(a, b) "
                        "((amp_u{0})((amp_u32)(a) * (b) >> {0}))\n{1}",
                        Format.Width, formatText(Format));
  must(writeFile(Tree.path() / HeaderName, Text));
}

std::string outputOf(const Folder &Tree, const std::string &Line) {
  Ran Done = runIn(Tree, Line);
  REQUIRE(Done.Status == 0);
  return Done.Said;
}

/// One of the programs that compare a subject with MPFR.
class Judge {
public:
  explicit Judge(std::string_view Program) {
    outputOf(Tree, "gcc -O2 -c -o judge.o " + source(Program));
  }

  void approves(const Binary &Format, Rounding Mode, std::string_view Flags,
                std::string_view Arguments) const {
    writeHeader(Tree, Format, Mode);
    CHECK(contains(
        outputOf(Tree,
                 fmt::format("clang-19 {} {} judge.o -lmpfr && ./a.out {}",
                             Flags, subjectIn(Format), Arguments)),
        "agree with MPFR"));
  }

private:
  Folder Tree;
};

/// Takes turns with the two kinds of core.
std::string sanitized(bool IsPlain) {
  return fmt::format("{} {}", Sanitized, IsPlain ? PlainCore : "");
}

void checkEstimates(unsigned Step) {
  Folder Tree;
  writeHeader(Tree, Binary32, Rounding::Nearest);
  for (const char *Core : {"", PlainCore})
    CHECK(contains(
        outputOf(Tree,
                 fmt::format("gcc -O2 -I. {} {} && ./a.out {}", Core,
                             source("cases/operators/estimates.c"), Step)),
        "the bounds hold"));
}

} // namespace

TEST_CASE("operators round hard cases as MPFR does") {
  Judge Cases("cases/operators/judge.c");
  for (const Binary &Format : {Binary32, Binary64}) {
    bool IsPlain = Format == Binary64;
    Cases.approves(Format, Rounding::Nearest, sanitized(!IsPlain), "0 40");
    for (Rounding Mode : Modes)
      Cases.approves(Format, Mode, sanitized(std::exchange(IsPlain, !IsPlain)),
                     "0 20");
  }
}

TEST_CASE("operators of a small format are right for all pairs of operands") {
  Judge Cases("cases/operators/judge.c");
  for (Rounding Mode : Modes)
    Cases.approves(Binary8, Mode, sanitized(Mode == Rounding::Up), "16 20");
  Cases.approves(Binary10, Rounding::Nearest, sanitized(true), "20 40");
}

TEST_CASE("operators start from estimates that are close and never too large") {
  checkEstimates(251);
}

TEST_CASE("exhaustively, the fused operators and the estimates hold",
          "[.][long operators]") {
  Judge Triples("cases/operators/judge.c"), Quadruples("long/products.c");
  for (Rounding Mode : Modes) {
    Triples.approves(Binary8, Mode, "-O2", "24 100");
    Triples.approves(Binary10, Mode, "-O2", "20 500");
    Quadruples.approves(Binary8, Mode, "-O2", "");
  }
  checkEstimates(1);
}

TEST_CASE("operators give the host's bits on every target") {
  Folder Tree;
  writeHeader(Tree, Binary32, Rounding::Nearest);
  for (const Binary &Format : {Binary32, Binary64}) {
    std::string Sources =
        subjectIn(Format) + ' ' + source("cases/operators/digest.c");
    // This is also the test of the out-of-line forms and of -ffast-math.
    std::string OnHost = outputOf(Tree, "gcc -O1 -ffast-math -DFORM=_call " +
                                            Sources + " && ./a.out");
    REQUIRE(llvm::StringRef(OnHost).count('\n') == allOps().size());
    for (const char *Target : {"rv32imac", "cortex-m3", "cortex-m0"})
      CHECK(outputOf(Tree, fmt::format("amp-rewrite cross --target {} --cc "
                                       "'-O2 {} -o digest' && ./digest",
                                       Target, Sources)) == OnHost);
  }
}

TEST_CASE("operators compile without warnings, together and each alone") {
  SourceTexts Files;
  std::string Library = libraryText();
  for (Op Which : allOps()) {
    std::string Name =
        functionName(Which, Files.size() % 2 ? Binary32 : Binary64, Form::Call);
    Files[Name + ".c"] = onlyWhatIsUsed(Library, {Name}) +
                         fmt::format("int size = sizeof &{};\n", Name);
  }
  Folder Tree(Files);
  const std::string Strict = " -fsyntax-only -Werror -Wall -Wextra -Wpedantic "
                             "-Wconversion -Wshadow ";
  outputOf(Tree, "gcc -std=c99" + Strict + "amp_*.c");
  outputOf(Tree, "amp-rewrite generate operators --rounding down >all.h && "
                 "printf '#include \"all.h\"\\n%.0s' 1 2 >all.c");
  for (const char *Compiler :
       {"gcc -std=c99", "clang-19 -std=c99", "g++ -xc++", "clang++-19 -xc++",
        "arm-none-eabi-g++ -mcpu=cortex-m3 -xc++"})
    outputOf(Tree, Compiler + Strict + "all.c");
}

TEST_CASE("operators that are not asked for are not generated") {
  Folder Tree;
  std::string Header = outputOf(
      Tree, "amp-rewrite generate operators --functions amp_mulf,amp_ltf_call");
  Identifiers Names = identifiersIn(Header);
  for (const char *Name : {"amp_mulf", "amp_ltf", "amp_ltf_call"})
    CHECK(Names.contains(Name));
  for (const char *Name : {"amp_mulf_call", "amp_addf", "amp_mul", "double"})
    CHECK(!Names.contains(Name));

  for (auto [Arguments, Message] :
       {std::pair{"--functions amp_tanf", "'amp_tanf' is no operator"},
        std::pair{"--rounding odd", "'odd' is unknown"}}) {
    Ran Refused = runIn(
        Tree, fmt::format("amp-rewrite generate operators {}", Arguments));
    CHECK(Refused.Status == 2);
    CHECK(contains(Refused.Said, Message));
  }
}
