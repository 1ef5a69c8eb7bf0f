#include "Profiled.h"

#include <cmath>
#include <sstream>

using namespace amp;
using namespace amp::test;

namespace {

struct Chain {
  std::string Type, Text;
  int Kind = 0;
  bool IsSpecial = false;
  double Result = 0, Error = 0;
};

std::vector<Chain> chainsOf(Profiled &Program) {
  std::vector<Chain> Chains;
  std::istringstream Lines(Program.output("./a.out 1 && ./a.out 2"));
  for (std::string Line, Result, Error; std::getline(Lines, Line);) {
    Chain &Next = Chains.emplace_back(Chain{.Text = Line});
    std::istringstream(Line) >> Next.Type >> Next.Kind >> Next.IsSpecial >>
        Result >> Error;
    Next.Result = std::strtod(Result.c_str(), nullptr);
    Next.Error = std::strtod(Error.c_str(), nullptr);
  }
  return Chains;
}

} // namespace

TEST_CASE("The fast engine agrees with MPFR", "[profile]") {
  std::string Build = "gcc -O2 -D_GNU_SOURCE chains.c -lm";
  Profiled Fast(programs({"chains.c"}), Build, {"fast", true, true});
  Profiled Slow(programs({"chains.c"}), Build, {"mpfr:256", true, true});
  std::vector<Chain> Ours = chainsOf(Fast), Theirs = chainsOf(Slow);
  REQUIRE(Ours.size() == 2 * 2 * 16 * 400);
  REQUIRE(Theirs.size() == Ours.size());

  size_t Inexact = 0, Wrong = 0;
  for (auto [A, B] : llvm::zip(Ours, Theirs)) {
    // A hundredth of a rounding, or the least that a double can tell.
    double Unit = A.Type == "float" ? 0x1p-24 : 0x1p-53;
    double Allowed = std::max(
        {Unit * std::abs(B.Result) / 100, std::abs(B.Error) / 1000, 0x1p-1074});
    Inexact += B.Error != 0;
    if (!(std::abs(A.Error - B.Error) <= Allowed) && std::isfinite(B.Result) &&
        ++Wrong < 10)
      FAIL_CHECK(A.Text << " against " << B.Text);
  }
  CHECK(Inexact > Ours.size() / 2);

  REQUIRE(Fast.profile().Sites.size() == Slow.profile().Sites.size());
  for (auto [A, B] : llvm::zip(Fast.profile().Sites, Slow.profile().Sites)) {
    INFO(A.Function << ' ' << A.Name);
    auto Facts = [](const SiteProfile &Site) {
      return std::tie(Site.Id, Site.Count, Site.Inexact, Site.MinMagnitude,
                      Site.MaxMagnitude, Site.NaNs, Site.Infinities,
                      Site.Subnormals, Site.RoundOff, Site.ExponentGap,
                      Site.Producers);
    };
    CHECK(Facts(A) == Facts(B));
  }
}
