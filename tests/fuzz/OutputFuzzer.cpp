// Any output equals itself, and gets a verdict against any other. An input is
// up to three outputs, with form feeds between them.
#include "Fuzzer.h"
#include "amp/trial/Judge.h"

void amp::test::fuzzOutput(std::string_view Input) {
  constexpr double Tolerance = 1e-4;
  static const Criteria Ways[] = {
      {Tolerance},
      {Tolerance, {"time*"}},
      {Tolerance, {}, {.Relative = {{"*e*", 1e-2}}, .Absolute = {{"", 1e-9}}}},
      {Tolerance, {}, {.Absolute = {{"*", 2}}}},
      {Tolerance, {}, {.Binaries = {{"stdout", "f32", 1}}}}};
  auto RunOf = [](llvm::StringRef Text) {
    return Results{{}, {{"stdout", Text.str()}}};
  };
  auto [First, Rest] = llvm::StringRef(Input).split('\f');
  Results One = RunOf(First), Other = RunOf(Rest.split('\f').first),
          Third = RunOf(Rest.split('\f').second);
  auto Known = llvm::expectedToOptional(
      Judge::create(One, Ways[Input.size() % std::size(Ways)]));
  if (!Known)
    return;
  require(Known->compare(One).passed(), "an output equals itself");

  auto Compare = [&] {
    for (const Verdict &Each :
         {Known->compare(Other), Known->compareAsIs(One, Other),
          Known->compareAsIs(Other, Third)})
      require(Each.Error >= 0 && Each.passed() == (Each.Error <= Tolerance),
              "just what is within the tolerance passes");
  };
  Compare();
  llvm::consumeError(
      Known->checkObservable([](std::string_view) { return false; }));
  Known->learnClock(Third, One);
  if (llvm::errorToBool(Known->aimAt(Third)))
    Known->learnRoundOff(Third);
  Compare();
  for (const FieldSummary &Each : Known->fields())
    Each.str();
}
