// A plan is refused, by its reader or by a pass, or gives a patch.
#include "Fuzzer.h"
#include "Sample.h"
#include "amp/emit/Printer.h"
#include "amp/strategy/Strategy.h"

void amp::test::fuzzPlan(std::string_view Input) {
  auto Made = llvm::expectedToOptional(readPlan(saved(Input, "plan.json")));
  if (!Made)
    return;
  std::string Written = toJson(*Made);
  require(toJson(llvm::cantFail(readPlan(saved(Written, "plan.json")))) ==
              Written,
          "a plan reads back as it was written");
  try {
    llvm::consumeError(
        traceAncestry(Made->Past, Made->Sources, SampleRoot).takeError());
  } catch (const std::filesystem::filesystem_error &) {
    // As for a name that is too long. The command line reports it.
    return;
  }

  // The passes are slow, and most inputs differ elsewhere.
  static std::set<size_t> Tried;
  if (!Tried.insert(std::hash<std::string>()(toJson({.Chosen = Made->Chosen})))
           .second)
    return;
  if (auto After =
          llvm::expectedToOptional(applyChoices(sample(), Made->Chosen)))
    if (auto Edits = llvm::expectedToOptional(editsFor(*After)))
      llvm::consumeError(applyEdits(sample(), *Edits).takeError());
}
