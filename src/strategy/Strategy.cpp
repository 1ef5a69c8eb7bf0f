#include "amp/strategy/Strategy.h"
#include "amp/strategy/fixed/Fixed.h"
#include "amp/strategy/math/Math.h"
#include "amp/strategy/matmul/Matmul.h"
#include "amp/strategy/operators/Operators.h"
#include "amp/strategy/precision/Precision.h"
#include "amp/strategy/scope/Scope.h"

namespace amp {

llvm::ArrayRef<Strategy> allStrategies() {
  static const Strategy All[] = {
      {scope::Name, nullptr, scope::apply},
      {precision::Name, precision::propose, precision::apply, /*Retypes=*/true},
      {fixed::Name, fixed::propose, fixed::apply},
      {matmul::Name, matmul::propose, matmul::apply},
      {math::Name, math::propose, math::apply},
      {operators::Name, operators::propose, operators::apply},
  };
  return All;
}

Expected<Program> applyChoices(const Program &P, const Choices &Chosen) {
  std::map<std::string_view, Choices> ByStrategy;
  for (const Choice &Each : Chosen)
    ByStrategy[Each.Strategy].insert(Each);
  std::optional<Program> Changed;
  for (const Strategy &Pass : allStrategies())
    if (auto Own = ByStrategy.extract(Pass.Name))
      Changed = AMP_TRY(Pass.Apply(Changed ? *Changed : P, Own.mapped()));
  if (!ByStrategy.empty())
    return fail("the plan uses the strategy `{}`, which this version lacks",
                ByStrategy.begin()->first);
  return std::move(Changed).value_or(P);
}

} // namespace amp
