// Prints math functions, fitted to the given ranges and tolerance.
#include "amp/strategy/math/Functions.h"
#include "commands/Commands.h"

namespace amp {

Expected<int> runGenerateMath(const Options &Given) {
  if (Given.FitType != "float" && Given.FitType != "double")
    return fail("--type: '{}' is unknown; use float or double", Given.FitType);
  if (Given.Tolerance > math::LoosestBound)
    return fail("--tolerance: functions are fitted to at most {}",
                math::LoosestBound);
  std::vector<math::FunctionRequest> Wanted;
  for (const std::string &Each : Given.Fits) {
    Expected<math::FunctionRequest> One = math::parseFunction(Each);
    if (!One)
      return fail("--fit: {}", toString(One.takeError()));
    One->Real = Given.FitType == "float" ? Format::Float : Format::Double;
    One->Bound = Given.Tolerance;
    Wanted.push_back(std::move(*One));
  }
  fmt::print("{}", AMP_TRY(math::generate(Wanted)));
  return 0;
}

} // namespace amp
