#include "amp/strategy/precision/Cascade.h"
#include "Cases.h"

namespace amp::test {
namespace {

/// Rewrites a function body as if the operators marked `!` cancelled, those
/// marked `^` were to be promoted, and those marked `~` never rounded.
std::string cascade(std::string Marked, const std::string &Real = "float") {
  std::string Head = fmt::format(
      "#include <math.h>\n{0} f(const {0} *v, {0} a, {0} b) {{\n", Real);
  std::string Text = Head;
  std::map<size_t, Bin> Bins;
  for (char Next : Marked)
    if (Next == '!' || Next == '^' || Next == '~')
      Bins[Text.size()] = Next == '!'   ? Bin::Cancellation
                          : Next == '^' ? Bin::Promotion
                                        : Bin::Benign;
    else
      Text += Next;

  Program P = extract(Folder({{"f.c", Text + "\n}\n"}}));
  std::map<SiteId, Bin> BinOfSite;
  std::vector<SiteProfile> Sites;
  for (const Expr &E : P.Exprs)
    if (E.Computed != Format::None) {
      Sites.push_back({.Id = E.Site, .Native = E.Computed, .Count = 1});
      BinOfSite[E.Site] =
          Bins.try_emplace(E.At.Begin, Bin::Other).first->second;
    }
  Profile Seen;
  mergeSites(Seen, Sites);
  precision::Cascade Method(P, Seen);
  std::vector<Bin> Binned;
  for (const SiteProfile *Site : Method.sites())
    Binned.push_back(BinOfSite.at(Site->Id));
  Choices Chosen = Method.choicesOf(Method.changeSetOf(Binned));
  std::string After = rewrite(P, Chosen).at("f.c");
  return llvm::StringRef(After).split("{\n").second.drop_back(3).str();
}

} // namespace

TEST_CASE("a promotion that cannot change a bit is left out") {
  CHECK(cascade("return a ^* b + v[0];") == "return a * b + v[0];");
  CHECK(cascade("a ^+= b; return ^sqrtf(a);") == "a += b; return sqrtf(a);");
  CHECK(cascade("return v[0] !- v[1];") == "return v[0] - v[1];");
}

TEST_CASE("a single promotion is cast there and back") {
  CHECK(cascade("return (a ^* b ^+ a) * b;") ==
        "return (float)((double)a * b + a) * b;");
  CHECK(cascade("return ^sinf(a) * b;") == "return (float)sin(a) * b;");
  CHECK(cascade("return a ^* 0.1f;") == "return (float)(a * 0.1);");
  CHECK(cascade("a ^+= b ^* b; return a;") == "a += (double)b * b; return a;");
}

TEST_CASE("a promotion inside a macro casts its argument") {
  CHECK(cascade("\n#define SQUARE(x) ((x) * (x))\n"
                "return SQUARE(b) * (a !- SQUARE(v[0]));") ==
        "\n#define SQUARE(x) ((x) * (x))\n"
        "return SQUARE(b) * (float)(a - SQUARE((double)v[0]));");
}

TEST_CASE("a cancellation promotes its slice, through local variables") {
  CHECK(cascade("float p = a * b; return (a !- p) * b;") ==
        "double p = (double)a * b; return (float)((a - p) * b);");
  CHECK(
      cascade("float s = 0; s += v[0] * a; s += v[1]; return s !- b;") ==
      "double s = 0; s += (double)v[0] * a; s += v[1]; return (float)(s - b);");
}

TEST_CASE("the cascade stops at loads and at benign operations") {
  CHECK(cascade("float w[1] = {a * b}; return w[0] !- a * a;") ==
        "float w[1] = {a * b}; return (float)(w[0] - (double)a * a);");
  CHECK(cascade("float p = (a / b) ~* 2; return p !- a * a;") ==
        "float p = (a / b) * 2; return (float)(p - (double)a * a);");
}

TEST_CASE("a program in double goes to float, except for the slice") {
  CHECK(cascade("double p = a * b; double q = a / b; return (a !- p) * q;",
                "double") == "double p = (double)a * b; float q = a / b; "
                             "return (float)((a - p) * q);");
}

} // namespace amp::test
