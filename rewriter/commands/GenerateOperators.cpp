// Prints the operator library, or the part of it that some functions need.
#include "amp/emit/Shipped.h"
#include "amp/strategy/operators/Library.h"
#include "commands/Commands.h"

#include <llvm/ADT/StringExtras.h>

namespace amp {
namespace {

using namespace operators;

Expected<Rounding> roundingNamed(const std::string &Name) {
  const std::map<std::string, Rounding> Modes = {{"nearest", Rounding::Nearest},
                                                 {"zero", Rounding::TowardZero},
                                                 {"down", Rounding::Down},
                                                 {"up", Rounding::Up}};
  if (!Modes.contains(Name))
    return fail("--rounding: '{}' is unknown; use nearest, zero, down or up",
                Name);
  return Modes.at(Name);
}

Expected<Identifiers> functionsIn(const std::vector<std::string> &Lists) {
  Identifiers All, Wanted;
  for (Op Which : allOps())
    for (const Binary &Format : {Binary32, Binary64})
      for (Form How : {Form::Inline, Form::Call})
        All.insert(functionName(Which, Format, How));
  for (const std::string &List : Lists)
    for (llvm::StringRef Each : llvm::split(List, ',')) {
      std::string Name = Each.trim().str();
      if (!All.contains(Name))
        return fail("--functions: '{}' is no operator; give C names, such as "
                    "amp_fmaf,amp_add,amp_mulf_call",
                    Name);
      Wanted.insert(Name);
    }
  return Lists.empty() ? All : Wanted;
}

} // namespace

Expected<int> runGenerateOperators(const Options &Given) {
  std::string Library = libraryText(AMP_TRY(roundingNamed(Given.RoundingMode)));
  Identifiers Wanted = AMP_TRY(functionsIn(Given.OperatorFunctions));
  fmt::print("{}", headerText(HeaderName, onlyWhatIsUsed(Library, Wanted)));
  return 0;
}

} // namespace amp
