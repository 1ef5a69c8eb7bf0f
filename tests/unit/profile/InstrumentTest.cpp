// The programs state what is expected of them; see tests/profiled/constructs.c.
#include "Profiled.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

using namespace amp;
using namespace amp::test;
using llvm::StringRef;

namespace {

void checkComments(const Profiled &Program, const std::string &Name) {
  std::set<unsigned> Listed;
  for (const NativePlace &Place : Program.profile().Uninstrumented)
    Listed.insert(Place.Where.Line);
  std::string Source = Program.Tree.read(Name);
  unsigned Number = 0;
  for (StringRef Line : llvm::split(Source, '\n')) {
    INFO(Name << ':' << ++Number << ": " << Line.str());
    StringRef Comment = Line.split(Line.contains("/* ") ? "/* " : "// ").second;
    uint64_t Count = 0;
    if (Comment.consume_front("ran ") && !Comment.consumeInteger(10, Count))
      CHECK(Program.count(Name, Number) == Count);
    if (!Comment.starts_with("varies"))
      CHECK(Listed.contains(Number) == Comment.starts_with("native"));
  }
}

void checkShadows(StringRef Reference) {
  for (StringRef Line : llvm::split(Reference, '\n')) {
    INFO(Line.str());
    if (Line.starts_with("kept "))
      CHECK(Line.ends_with(" 1"));
    if (Line.starts_with("fresh "))
      CHECK(Line.ends_with(" 0"));
    if (Line.starts_with("written "))
      CHECK(StringRef("written 0.1 -0.2 0.333333333333").starts_with(Line));
  }
  CHECK(Reference.contains("kept "));
}

void checkProgram(const std::string &Name, const std::string &Compiler,
                  const std::string &Shadow = "fast") {
  INFO(Compiler << ' ' << Name);
  Profiled Program(programs({Name, "lost.h"}),
                   Compiler + " -ffp-contract=off " + Name + " -lm", {Shadow});
  Build Plain = must(Program.Space.requireBuild({.Mode = BuildMode::Plain}));
  Results Expected = must(Program.Space.run(Plain, {"./a.out"}));
  CHECK(Program.output() == Expected.Streams["stdout"]);
  checkComments(Program, Name);
  Program.Tool.printShadows(true);
  checkShadows(Program.output());
}

} // namespace

TEST_CASE("C keeps its results, counts and shadows", "[profile]") {
  checkProgram("constructs.c", "gcc -std=c89 -O2");
  checkProgram("constructs.c", "clang-19 -std=c89 -O0");
  checkProgram("constructs.c", "gcc -O0 -static", "mpfr");
  checkProgram("modern.c", "gcc -std=gnu2x -O3 -D_FORTIFY_SOURCE=2");
  checkProgram("modern.c", "clang-19 -std=gnu11 -O2", "mpfr:300");
}

TEST_CASE("C++ keeps its results, counts and shadows", "[profile]") {
  checkProgram("constructs.cpp", "g++ -std=c++17 -O1");
  checkProgram("constructs.cpp", "clang++-19 -std=c++11 -O0", "mpfr");
  checkProgram("modern.cpp", "g++ -std=c++20 -O0");
  checkProgram("modern.cpp", "clang++-19 -std=c++20 -O2");
}

TEST_CASE("OpenMP keeps its results, counts and shadows", "[profile]") {
  checkProgram("openmp.c", "gcc -O2 -fopenmp");
}

TEST_CASE("Under gcc, type-generic calls may stand in casts and macros",
          "[profile]") {
  Profiled Program(R"(#include <stdio.h>
#include <tgmath.h>
#define CALL(f, ...) f(__VA_ARGS__)
int main(int n, char **) {
  double x = n * 4.0;
  printf("%g", (double)sqrt(x) + (fabs(x)) + CALL(fmax, sqrt(x), 1.0));
})");
  CHECK(Program.count("main.c", 6) == 2);
  CHECK(Program.output() == "8");
}

TEST_CASE("Flags, encodings and paths do not get in the way", "[profile]") {
  Profiled Program(
      {{"my dir/main file.c",
        "\xEF\xBB\xBF// caf\xE9\r\n"
        "#include <stdio.h>\r\n"
        "#include \"../with space.h\"\r\n"
        "#include \"../with space.h\"\r\n"
        "int main(void) {\r\n"
        "  volatile double Big = Size;\r\n"
        "  printf(\"%g %s\\n\", lose(Big, \\\r\n ONE), __FILE__);\r\n"
        "  return 0;\r\n"
        "}\r\n"},
       {"with space.h", "#pragma once\n"
                        "static double lose(double A, double B) {\n"
                        "  return (A + B) - A;\n"
                        "}\n"},
       {"forced.h", "#define ONE 1\n"}},
      "gcc -Ofast -ffast-math -std=c99 -Wall -Wextra -pedantic-errors -Werror "
      "-DSize=1e20 -DValue=2 -include forced.h 'my dir/main file.c'",
      {.Reference = true});
  CHECK(Program.output() == "1 my dir/main file.c\n");
  CHECK(Program.count("with space.h", 3) == 2);
  CHECK(Program.profile().Uninstrumented.empty());
  CHECK(Program.profile().Sources.size() == 3);
}

TEST_CASE("A unit that cannot be instrumented is native and listed",
          "[profile]") {
  Profiled Program(
      {{"main.c", "#include <stdio.h>\n"
                  "double nested(double), clash(double);\n"
                  "int main(void) { printf(\"%g\", nested(1) + clash(1)); }\n"},
       {"nested.c", "double nested(double X) {\n"
                    "  double twice(void) { return 2 * X; }\n"
                    "  return twice();\n"
                    "}\n"},
       {"clash.c", "int amp_unit;\n"
                   "double clash(double X) { return X * 3; }\n"}},
      "gcc main.c nested.c clash.c");
  CHECK(Program.output() == "5");
  CHECK(Program.count("main.c", 3) == 1);
  const std::vector<NativePlace> &Listed = Program.profile().Uninstrumented;
  REQUIRE(Listed.size() == 2);
  CHECK(Listed[0].Where.File == "clash.c");
  CHECK(
      contains(Listed[0].Reason, "refuses the instrumented copy: clash.c:1:"));
  CHECK(Listed[1].Where.File == "nested.c");
  CHECK(contains(Listed[1].Reason, "Clang cannot parse"));
}

TEST_CASE("Type-generic macros stay with the user's compiler", "[profile]") {
  Profiled Program("#include <tgmath.h>\n"
                   "int main(int Count, char **) {\n"
                   "  float X = 2 * Count;\n"
                   "  return sqrt(X * 2) + 1 != 3;\n"
                   "}\n");
  CHECK(Program.count("main.c", 4) == 2);
  REQUIRE(Program.profile().Uninstrumented.size() == 1);
  CHECK(Program.profile().Uninstrumented[0].Where.Line == 4);
}

TEST_CASE("Chosen loads are perturbed, and no others", "[profile]") {
  Profiled Program(R"(#include <stdio.h>
    double Sum = 3;
    int main(void) {
      double Local = 5;
      Sum += 0;
      printf("%a %a", Sum, 0.0 +
             Local);
    })");
  SiteId Sum = Program.site(5, Operation::Load).Id;
  SiteId Local = Program.site(7, Operation::Load).Id;
  Perturber Tool = must(Perturber::create(Program.Space));
  auto Run = [&](const std::vector<SiteId> &Disturbed) {
    Switches Loads;
    for (SiteId Each : Disturbed)
      Loads[Each] = Switch::Disturb;
    std::string Text =
        must(Tool.run({"./a.out", RunMode::AsIs}, Loads)).Streams["stdout"];
    char *Rest;
    double First = std::strtod(Text.c_str(), &Rest);
    return std::pair(First / 3 - 1, std::strtod(Rest, nullptr) / 5 - 1);
  };
  CHECK(Run({}) == std::pair(0.0, 0.0));
  auto [OfSum, OfLocal] = Run({Sum, Local});
  for (double Change : {OfSum, OfLocal})
    CHECK((Change != 0 && std::abs(Change) <= 0x1p-24));
  CHECK(Run({Sum}) == std::pair(OfSum, 0.0));
  CHECK(Run({Local}) == std::pair(0.0, OfLocal));
}
