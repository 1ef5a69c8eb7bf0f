#include "../../../src/strategy/fixed/Feedback.h"
#include "Catch.h"

namespace amp::fixed {
namespace {

TEST_CASE("Fixed point's policies take opposite ends, or decline", "[fixed]") {
  auto UpTo = [](int Most) { return [=](int Q) { return Q <= Most; }; };
  auto From = [](int Least) { return [=](int Q) { return Q >= Least; }; };
  CHECK(qForMostSpeed(UpTo(18), From(3)) == 18);
  CHECK(qForLeastError(UpTo(18), From(3)) == 3);
  CHECK(!qForMostSpeed(UpTo(2), From(3)));
  CHECK(!qForLeastError(UpTo(2), From(3)));
  CHECK(!qForMostSpeed(UpTo(32), From(33)));
}

TEST_CASE("Fixed point's estimator adds up each class's trees", "[fixed]") {
  constexpr std::string_view Trees = R"(booster[0]:
0:[f1<0.5] yes=1,no=2,missing=1
	1:leaf=0.9
	2:leaf=-0.2
booster[1]:
0:leaf=0.3
booster[2]:
0:[f0<2] yes=1,no=2,missing=1
	1:leaf=0.1
	2:leaf=0.4
)";
  CHECK(classify(Trees, {0, 0}) == Speed::Slower);
  CHECK(classify(Trees, {0, 1}) == Speed::Same);
  CHECK(classify(Trees, {2, 1}) == Speed::Faster);
}

} // namespace
} // namespace amp::fixed
