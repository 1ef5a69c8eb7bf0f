// Runs random programs, in all four rounding modes, and holds every value that
// they compute against its range.
#include "Cases.h"
#include "amp/analysis/Ranges.h"

#include <random>

using namespace amp;
using namespace amp::test;

namespace {

/// Writes a program in which `@` and `$` enclose each expression.
class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {}

  std::string program(unsigned Functions) {
    std::string Text = "#include <math.h>\nextern volatile double input;\n"
                       "extern volatile int fuel;\n";
    for (Index = 0; Index < Functions; ++Index) {
      Text += fmt::format(
          "static {1} g{0} = {2}; static {3} m{0}[4]; static struct {{ {4} f; "
          "}} s{0};\nstatic const {5} t{0}[4] = {{{6}, {7}, {8}}};\n"
          "static {9} f{0}({10} a, {11} b) {{\n",
          Index, type(), constant(), type(), type(), type(), constant(),
          constant(), constant(), type(), type(), type());
      Text += fmt::format("{} c = {}, d = {}; {} e = {}; float x = {}; "
                          "__typeof__(e) *p = {};\n",
                          type(), constant(), constant(), type(), constant(),
                          constant(), below(4) ? "&(__typeof__(e)){1}" : "&e");
      HasLabel = below(5) == 0;
      Text += statements(2) + (HasLabel ? "again:;\n" : "") + statements(2);
      Text += fmt::format("return {};\n}}\n", value(1));
    }
    Text += "void run(void) {\n";
    for (Index = 0; Index < Functions; ++Index)
      Text += fmt::format("fuel = 20; @f{}({}, {})$;\n", Index,
                          below(2) ? "input" : "(signed char)input",
                          below(2) ? constant() : "(int)input & 7");
    return Text + "}\n";
  }

private:
  unsigned below(unsigned Limit) { return Random() % Limit; }
  std::string oneOf(std::initializer_list<const char *> Choices) {
    return Choices.begin()[below(Choices.size())];
  }
  std::string type() {
    return oneOf({"int", "int", "unsigned", "signed char", "unsigned short",
                  "long", "unsigned long", "_Bool", "float", "float", "float",
                  "double", "double"});
  }
  std::string constant() {
    return below(8) ? oneOf({"0", "1", "2", "3", "-1", "7", "100", "-5", "0.5f",
                             "0.1", "0.0f", "1u"})
                    : oneOf({"-0.0", "1e-44f", "3e38f", "2147483647", "1e-200",
                             "9007199254740993"});
  }
  std::string variable() { return oneOf({"a", "b", "c", "d", "e", "x", "x"}); }
  std::string place() {
    return below(4) ? variable()
                    : fmt::format(fmt::runtime(oneOf(
                                      {"g{}", "m{}[fuel & 3]", "s{}.f", "*p"})),
                                  Index);
  }
  std::string integer(unsigned Depth) {
    return fmt::format("@({})@{}$$",
                       oneOf({"int", "unsigned", "long", "short"}),
                       "0 + " + value(Depth));
  }
  std::string condition(unsigned Depth) {
    if (Depth && !below(4))
      return fmt::format("@{}{} {} {}$", oneOf({"", "!"}), condition(Depth - 1),
                         oneOf({"&&", "||"}), condition(Depth - 1));
    std::string Left = "@" + place() + "$";
    return fmt::format("@{} {} {}$", below(8) ? Left : "fabs(" + Left + ")",
                       oneOf({"<", "<=", ">", ">=", "==", "!="}), value(0));
  }
  std::string value(unsigned Depth) { return "@" + bare(Depth) + "$"; }
  std::string bare(unsigned Depth) {
    if (!Depth)
      return below(3)   ? place()
             : below(4) ? constant()
                        : fmt::format("t{}[fuel & 3]", Index);
    std::string A = value(below(Depth)), B = value(below(Depth));
    switch (below(12)) {
    case 0:
      return A + " * " + A;
    case 1:
      return fmt::format("({}){} / {}", oneOf({"float", "double"}), A, B);
    case 2:
      return condition(1) + " ? " + A + " : " + B;
    case 3:
      return fmt::format("{}({})",
                         oneOf({"sqrt", "sqrtf", "fabsf", "exp", "expf", "log",
                                "sinf", "cos", "floor", "rint", "atan", "acosf",
                                "tanh", "cosh", "log1p", "-"}),
                         A);
    case 4:
      return fmt::format("{}({}, {})",
                         oneOf({"pow", "fmin", "fmaxf", "fmod", "hypotf",
                                "atan2", "copysign"}),
                         A, B);
    case 5:
      return integer(Depth - 1) + oneOf({" & ", " | ", " ^ ", " & ~"}) +
             integer(0);
    case 6:
      return fmt::format("{} {} @@{} & 7$ + 1$", integer(Depth - 1),
                         oneOf({"/", "%", "<<", ">>"}), integer(0));
    case 7:
      return "(" + type() + ")" + A;
    default:
      return A + oneOf({" + ", " - ", " * "}) + B;
    }
  }

  std::string statements(unsigned Depth) {
    std::string Text;
    for (unsigned Count = 1 + below(3); Count; --Count)
      Text += statement(Depth) + "\n";
    return Text;
  }
  std::string body(unsigned Depth) {
    std::string Exit = "if " + condition(0) + oneOf({" break;", " continue;"});
    return "{\n" + (below(4) ? "" : Exit) + statements(Depth - 1) + "}";
  }
  std::string statement(unsigned Depth) {
    switch (below(Depth ? 13 : 5)) {
    case 0:
    case 1:
      return fmt::format("@{} = {}$;", place(), value(2));
    case 2:
    case 3:
      return fmt::format("@{} {} {}$;", place(),
                         oneOf({"+=", "+=", "-=", "*="}), value(below(2)));
    case 4:
      return fmt::format("@{}{}$;", variable(), oneOf({"++", "--"}));
    case 5:
    case 6:
      return fmt::format("if {} {{\n{}}} else {{\n{}}}", condition(1),
                         statements(Depth - 1), statements(0));
    case 7:
    case 8:
      return fmt::format("for (int i = {0}; @i$ < {1}; i += {2}) {3}", below(3),
                         below(40), 1 + below(2), body(Depth));
    case 9:
      return below(2)
                 ? fmt::format("while ({} && fuel-- > 0) {}", condition(0),
                               body(Depth))
                 : fmt::format("{{ unsigned k = {}; do {{ {} k--; }} while "
                               "(@k$ > 0); }}",
                               1 + below(9), statements(Depth - 1));
    case 10:
      return fmt::format("switch ({} & 3) {{ case 0: {} case 1: {} break; "
                         "default: {} }}",
                         integer(0), statements(0), statements(0),
                         statements(0));
    case 11:
      return HasLabel ? "if (" + condition(0) + " && fuel-- > 0) goto again;"
                      : "if " + condition(0) + " return " + value(0) + ";";
    default:
      return fmt::format("if (fuel-- > 0) {} = @f{}({}, {})$;", variable(),
                         Index - below(std::min(Index + 1, 3u)), value(0),
                         value(0));
    }
  }

  std::mt19937 Random;
  unsigned Index = 0;
  bool HasLabel = false;
};

/// Prints, for each expression, its least and greatest value and its specials.
constexpr const char *Observer = R"(
#include <fenv.h>
#include <math.h>
#include <stdio.h>
volatile double input;
volatile int fuel;
static struct { long double min, max; int numbers, nan, negative_zero; } seen[COUNT];
void run(void);
void see(int k, long double v) {
  if (v != v) { seen[k].nan = 1; return; }
  if (!seen[k].numbers || v < seen[k].min) seen[k].min = v;
  if (!seen[k].numbers || v > seen[k].max) seen[k].max = v;
  seen[k].numbers = 1;
  seen[k].negative_zero |= v == 0 && signbit(v);
}
int main(void) {
  const double inputs[] = {0, -0.0, 1, -1, 2, 3, 0.3, -2.5, 7, 100, -128, 1e-42, -1e-310, 1e30, -3e38, 1e308, INFINITY, -INFINITY, NAN};
  const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
  for (int m = 0; m < 4; m++)
    for (unsigned i = 0; i < sizeof inputs / sizeof *inputs; i++) {
      fesetround(modes[m]);
      input = inputs[i];
      run();
    }
  for (int k = 0; k < COUNT; k++)
    printf("%d %a %a %d %d\n", seen[k].numbers, (double)seen[k].min, (double)seen[k].max, seen[k].nan, seen[k].negative_zero);
}
)";

void checkProgram(unsigned Seed) {
  std::string Plain, Traced = "void see(int, long double);\n";
  std::vector<uint32_t> Open;
  std::vector<std::pair<uint32_t, uint32_t>> Places;
  for (char C : Generator(Seed).program(40))
    if (C == '@') {
      Open.push_back(Plain.size());
      Plain += '(';
      Traced += "(({ __auto_type v = (";
    } else if (C == '$') {
      Plain += ')';
      Traced += fmt::format("); see({}, v); v; }}))", Places.size());
      Places.emplace_back(Open.back(), Plain.size());
      Open.pop_back();
    } else {
      Plain += C;
      Traced += C;
    }
  std::vector<double> Seen = numbersPrintedBy(
      {{"traced.c", Traced}, {"main.c", Observer}}, "gcc",
      fmt::format("-w -fwrapv -frounding-math -DCOUNT={}", Places.size()));
  REQUIRE(Seen.size() == 5 * Places.size());

  Program P = extract(Folder({{"a.c", Plain}}), {"-w"});
  Ranges Found(P);
  std::map<std::pair<uint32_t, uint32_t>, Id<Expr>> Nodes;
  for (Id<Expr> Each : P.Exprs.ids())
    Nodes[{P.Exprs[Each].Whole.Begin, P.Exprs[Each].Whole.End}] = Each;
  size_t Ran = 0, Informative = 0;
  for (auto [Position, Place] : llvm::enumerate(Places)) {
    const double *Row = &Seen[5 * Position];
    Range Actual = Row[0] ? Range{Row[1], Row[2]} : Range::none();
    Actual.MayBeNaN = Row[3];
    Actual.MayBeNegativeZero = Row[4];
    if (Actual.isEmpty() || !Nodes.contains(Place))
      continue;
    const Expr &E = P.Exprs[Nodes[Place]];
    Range Proven = Found.of(Nodes[Place]);
    ++Ran;
    Informative += Proven != Range::of(E.Ty);
    if (!Proven.contains(Actual)) {
      size_t Start = Plain.rfind("static const", Place.first);
      FAIL("seed " << Seed << ": " << P.textOf(E.Whole) << " is "
                   << Actual.str() << ", not " << Proven.str() << ", after\n"
                   << Plain.substr(Start, Place.second - Start));
    }
  }
  CHECK(Ran > Places.size() / 3);
  CHECK(Informative > Ran / 3);
}

} // namespace

TEST_CASE("ranges hold every value of random programs") {
  for (unsigned Seed = 1; Seed <= 3; ++Seed)
    checkProgram(Seed);
}

TEST_CASE("many more random programs stay in their ranges", "[.long]") {
  for (unsigned Seed = 4; Seed <= 40; ++Seed)
    checkProgram(Seed);
}
