#include "amp/emit/Printer.h"
#include "Fixture.h"
#include "amp/emit/Shipped.h"

namespace amp::test {
namespace {

struct OneFile {
  explicit OneFile(std::string Text) {
    P.Files.add(makeSourceFile("src/a.c", std::move(Text)));
  }

  Span find(std::string_view Part) const {
    uint32_t Begin = P.Files[{0}].Text.find(Part);
    return {{0}, Begin, static_cast<uint32_t>(Begin + Part.size())};
  }
  SourceTexts printed() const { return must(applyEdits(P, must(editsFor(P)))); }

  Program P;
};

std::string withInclude(std::string Text) {
  OneFile File(std::move(Text));
  File.P.Headers["amp_x.h"].Users.insert(File.find("use"));
  return File.printed()["src/a.c"];
}

} // namespace

TEST_CASE(
    "rewrites nest, and carry their edits into the text that they quote") {
  OneFile File("y = a * b + c;");
  Span A = File.find("a"), B = File.find("b"), C = File.find("c"),
       Product = File.find("a * b");
  File.P.Rewrites = {{File.find("a * b + c"), {"add(", C, ", ", Product, ")"}},
                     {Product, {"[", Product, "]"}},
                     {Product, {"mul(", A, ", ", B, ")"}},
                     {B, {"B"}}};
  CHECK(File.printed()["src/a.c"] == "y = add(c, [mul(a, B)]);");
}

TEST_CASE("a rewrite does not run into the word before it") {
  OneFile File("return(x); __extension__(y);\n");
  for (Span Each : {File.find("(x)"), File.find("(y)")})
    File.P.Rewrites.insert(File.P.Rewrites.end(),
                           {{Each, {"f", Each}}, {Each, {"g(", Each, ")"}}});
  CHECK(File.printed()["src/a.c"] ==
        "return g(f(x)); __extension__ g(f(y));\n");
}

TEST_CASE("rewrites that cross, or disagree on one text, are refused") {
  OneFile File("a * b + c");
  Span Other = File.find(GENERATE("a * b", "b + c"));
  File.P.Rewrites = {{File.find("a * b"), {"x"}}, {Other, {"y"}}};
  CHECK(contains(failureOf(editsFor(File.P)), "two edits overlap"));
}

TEST_CASE("new lines in a macro are continued, with the file's line ends") {
  OneFile File("#define F \\\r\n  x\r\ny\r\n");
  File.P.Rewrites = {{File.find("x"), {"1\n2"}}, {File.find("y"), {"3\n4"}}};
  CHECK(File.printed()["src/a.c"] ==
        "#define F \\\r\n  1 \\\r\n2\r\n3\r\n4\r\n");
}

TEST_CASE("a support header is included where it is in force at its use") {
  auto [Before, After] = GENERATE(table<std::string, std::string>(
      {{"", "int use;\n"},
       {"#define _GNU_SOURCE\n#include <a>\n", "#define N 1\nint use;\n"},
       {"#include <a>\n", "#ifdef X\n#include <b>\n#endif\nint use;\n"},
       {"#ifndef H\n#define H\n", "int use;\n#endif\n"},
       {"#include <a>\n", "extern \"C\" {\n#include <b>\n}\nint use;\n"},
       {"#include <a>\n", "int t[] =\n#include \"t\"\n;\nint use;\n"},
       {"#include <a>\n", "/*\n#include <b>\n*/\nint use;\n#include <c>\n"}}));
  CHECK(withInclude(Before + After) ==
        Before + "#include \"amp_x.h\"\n" + After);
}

TEST_CASE("a support header holds what is used, shielded from macros") {
  OneFile File("int use = 1;\n");
  File.P.Macros = {"n", "other"};
  File.P.Rewrites = {{File.find("1"), {"amp_twice(1)"}}};
  File.P.Headers["amp_x.h"] = {
      "int amp_add(int n) {\n\n  return n;\n}\n\nint amp_unused;\n\n"
      "/* Not amp_unused. */\n#define amp_twice(n) amp_add(n)\n",
      {File.find("1")}};
  std::string Header = File.printed()["src/amp_x.h"];
  CHECK(isGenerated(Header));
  CHECK(contains(
      Header, "#undef n\n\nint amp_add(int n) {\n\n  return n;\n}\n\n/* Not"));
  CHECK(!contains(Header, "other"));
}

} // namespace amp::test
