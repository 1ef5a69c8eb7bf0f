// The page as a browser shows it. It needs Chromium, which CI does not install:
// run `amp-tests '[browser]'`.
#include "amp/report/Html.h"
#include "Tool.h"

#include <unistd.h>

namespace amp::test {
namespace {

const std::string Markup = "</script><!--<b id=made>@DATA@ caf\xe9";

std::string samplePage() {
  SiteProfile Sum{.Id = 2,
                  .Native = Format::Float,
                  .Where = {"a.c", 2, 5},
                  .Count = 90,
                  .Inexact = 90,
                  .MaxError = 1e-3,
                  .Producers = {1},
                  .Name = "+",
                  .Sampled = 90,
                  .ExponentGap = Histogram(20, 4),
                  .Worst = Instance{{1, 2}, 3, 3.003, 1}};
  SiteProfile Product{.Id = 1,
                      .Native = Format::Float,
                      .Op = Operation::Multiply,
                      .Where = {"a.c", 2, 9},
                      .Count = 10,
                      .Name = "*"};
  Report Found;
  Found.Tolerance = 1e-4;
  Found.Result = Outcome::Patched;
  Found.Inputs = {{"./a " + Markup,
                   false,
                   {},
                   {{"this patch", {1e-6, Markup}, SpeedUp{2, 1.9, 2.1}}}}};
  Found.TradeOff = {{"points/1.json", 1e-6, {2, 1.9, 2.1}, 1, true}};
  Found.Changed = {{{"a.c", 1, 6}, "`f`", "s in double"}};
  Found.Stayed = {{{"a.c", 1, 1}, "`v`", "it is volatile"}};
  Found.Patch =
      "--- a/a.c\n+++ b/a.c\n@@ -2 +2 @@\n-s += x * y;\n+" + Markup + '\n';
  return toHtml(
      Found, {.Sites = {Product, Sum}},
      {{"a.c", "void f() { // " + Markup + "\r\ns += x * y;\r\n}\r\n"}});
}

} // namespace

TEST_CASE(
    "the page holds sources and output as text, and needs no other file") {
  std::string Page = samplePage();
  CHECK(contains(Page, "\\u003c/script>\\u003c!--\\u003cb id=made>@DATA@ caf"));
  CHECK(llvm::StringRef(Page).count("</script>") == 2);
  for (const char *Part :
       {"<b id", "<!--", "\xe9", " src=", "<link", "@SCRIPT@"})
    CHECK(!contains(Page, Part));
}

TEST_CASE("a browser draws all parts of the page", "[.][browser]") {
  Folder Tree(SourceTexts{{"report.html", samplePage()}});
  REQUIRE(
      runIn(
          Tree,
          fmt::format(
              "chromium --headless --disable-gpu --disable-quic --no-first-run "
              "--disable-background-networking --disable-component-update "
              "--disable-sync --user-data-dir=data {} --dump-dom "
              "\"file://$PWD/report.html\" > dom",
              geteuid() == 0 ? "--no-sandbox" : ""))
          .Status == 0);
  std::string Main =
      llvm::StringRef(Tree.read("dom")).split("</main>").first.str();
  for (const char *Part :
       {"Verified patch", "id=\"plot\"", "class=\"histogram\"",
        "class=\"flow\"", "class=\"heat\"",
        "class=\"reason\"><code>f</code>: s in double", "it is volatile",
        "[amp-absorption]", "&lt;b id=made&gt;"}) {
    CAPTURE(Part);
    CHECK(contains(Main, Part));
  }
  CHECK(!contains(Main, "<b id"));
}

} // namespace amp::test
