#include "Programs.h"
#include "amp/strategy/matmul/Kernels.h"
#include "amp/strategy/matmul/kernel/Model.h"
#include "amp/strategy/matmul/kernel/Search.h"

namespace amp::matmul {
namespace {

/// The instruction set that was tuned gets every kernel. The others get no
/// more than they need, since each adds to every build. Narrower ones also take
/// the narrow products of this machine, and so keep their short strips.
Placeholders tuningsOf(const Tuning &Tuned, size_t Type) {
  Placeholders Values;
  for (auto [Index, Name] : llvm::enumerate(IsaNames)) {
    auto Set = static_cast<Isa>(Index);
    Parameters Lean = modelParameters(typicalMachine(Set), RealTypes[Type]);
    Lean.Ku = 1;
    Lean.Latency = 0;
    Values["TUNING_" + llvm::StringRef(Name).upper()] =
        Set == Tuned.Set ? Tuned.ByType[Type].initialiser(/*Edges=*/4)
                         : Lean.initialiser(/*Edges=*/Set < Tuned.Set ? 4 : 1);
  }
  return Values;
}

} // namespace

Expected<std::string> tuningFor(const Compilation &Unit) {
  return AMP_TRY(cachedSearch(Unit)).str();
}

std::string modelTuning() { return modelFor(describedMachine()).str(); }

Expected<std::string> kernelLibrary(std::string_view Line) {
  Tuning Tuned = AMP_TRY(parseTuning(Line));
  std::string Text =
      partsText({"views", "apart", "tables", "arrange", "machine", "tile",
                 "family", "fixed", "sweeps", "turns"});
  for (auto [Type, Real] : llvm::enumerate(RealTypes)) {
    Placeholders Values = tuningsOf(Tuned, Type);
    Values["SUM_T"] = Real.Name;
    Text += partsText({"job", "kernels", "small", "ragged"}, Values);
  }
  for (auto [Format, Item, Sum] : {std::array{"double", "double", "double"},
                                   std::array{"float", "float", "float"},
                                   std::array{"mixed", "float", "double"}})
    Text +=
        partsText({"loops", "copies", "pieces", "blocked", "vectors", "entry"},
                  {{"FORMAT", Format}, {"ITEM_T", Item}, {"SUM_T", Sum}});
  return Text;
}

} // namespace amp::matmul
