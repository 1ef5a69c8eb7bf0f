#include "Tool.h"

namespace amp::test {
namespace {

// As saved on Windows, with macros that have the names of a kernel's variables.
constexpr std::string_view Product =
    "\xef\xbb\xbf/* caf\xe9 */\r\n"
    "#include <stdio.h>\r\n"
    "#define n 200\r\n"
    "#define rows 3\r\n"
    "static double a[n][n], b[n][n], c[n][n];\r\n"
    "static void multiply(void) {\r\n"
    "\tfor (int i = 0; i < n; i++)\r\n"
    "\t\tfor (int j = 0; j < n; j++)\r\n"
    "\t\t\tfor (int k = 0; k < n; k++)\r\n"
    "\t\t\t\tc[i][j] += a[i][k] * b[k][j];\r\n"
    "}\r\n"
    "int main(void) {\r\n"
    "\tfor (int i = 0; i < n * n; i++)\r\n"
    "\t\ta[i / n][i % n] = 1.0 / (1 + i % 17), b[i / n][i % n] = 1.0 / (2 + i "
    "% 13);\r\n"
    "\tmultiply();\r\n"
    "\tfor (int i = 0; i < rows; i++)\r\n"
    "\t\tprintf(\"%.17g\\n\", c[i * 50][i * 70]);\r\n"
    "}\r\n";

Ran tune(const Folder &Tree, const std::string &Tolerance) {
  return runIn(Tree, "XDG_CACHE_HOME=$PWD/amp-out/cache amp-rewrite tune "
                     "--apply --use matmul --time multiply "
                     "--build \"gcc -O1 -Wall -Wextra -Wconversion 'my "
                     "src/main.c'\" --run ./a.out --tolerance " +
                         Tolerance);
}

} // namespace

TEST_CASE("whole numbers get the exact kernel, and its nest has not stayed") {
  std::string Text(Product);
  Text.insert(Text.rfind('}'),
              R"(printf("%g\n", c[0][0] > 0 ? rand() / 7.0 : 0);)");
  std::string_view Reals = R"("%.17g\n", c[i * 50][i * 70])";
  Text.replace(Text.find(Reals), Reals.size(),
               R"("sum %d\n", (int)(100 * c[i * 50][i * 70]))");
  Folder Tree(
      SourceTexts{{"main.c", "#include <stdlib.h>\n" + Text.substr(3)}});
  Ran Done = runIn(
      Tree,
      "XDG_CACHE_HOME=$PWD/amp-out/cache amp-rewrite tune --time multiply "
      "--build 'gcc -O1 main.c' --run ./a.out --tolerance 1e-4");
  CHECK(contains(Done.Said, "only exact changes"));
  CHECK(contains(Done.Said, "calls a kernel in double, in the loops' order"));
  CHECK(!contains(Done.Said, "with `math`"));
}

TEST_CASE("with no tolerance, a kernel gives the loops' very bits") {
  Folder Tree(SourceTexts{{"my src/main.c", std::string(Product)}});
  std::string Run =
      "gcc -O1 'my src/main.c' -o amp-out/program && amp-out/program";
  std::string Before = runIn(Tree, "mkdir amp-out; " + Run).Said;
  Ran Done = tune(Tree, "0");
  REQUIRE(Done.Status == 0);
  CHECK(contains(Done.Said, "calls a kernel in double, in the loops' order"));
  CHECK(runIn(Tree, Run).Said == Before);

  std::string Patched = Tree.read("my src/main.c");
  CHECK(Patched.starts_with("\xef\xbb\xbf/* caf\xe9 */\r\n#include "
                            "<stdio.h>\r\n#include \"amp_matmul.h\"\r\n"));
  CHECK(contains(Patched, "\r\n\t\t\t\t\tc[i][j] += a[i][k] * b[k][j];\r\n}"));
  CHECK(llvm::count(Patched, '\n') == llvm::count(Patched, '\r'));

  CHECK(!contains(Patched, " \t"));

  // The loops no longer run, and our own header is left alone.
  Done = tune(Tree, "1e-9");
  CHECK(Done.Status == 0);
  CHECK(Tree.read("my src/main.c") == Patched);
}

} // namespace amp::test
