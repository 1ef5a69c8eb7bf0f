#include "Settle.h"
#include "Bounds.h"

namespace amp::fixed {
namespace {

/// Leaves all that an expression touches in float.
void drop(const Code &In, Allocation &Made, Id<Expr> Top, const Pin &Why,
          std::map<Id<Group>, Pin> &Dropped) {
  walk(In.P, Top, [&](Id<Expr> Node) {
    if (Made.Stored.erase(In.Tied.OfExpr[Node]))
      Dropped[In.Tied.OfExpr[Node]] = Why;
    if (auto Known = Made.Facts.find(Node); Known != Made.Facts.end())
      Known->second.Significant = 0;
    return true;
  });
}

} // namespace

std::pair<Lowered, Printed> settle(const Code &In, Allocation &Made,
                                   std::map<Id<Group>, Pin> &Dropped) {
  for (Id<Group> Each : In.Tied.All.ids())
    if (std::optional<Pin> Why = In.pinOf(Each); Why && Made.Stored.erase(Each))
      Dropped[Each] = *Why;
  for (;;) {
    Lowered All = lower(In, Made, topsOf(In, Made));
    std::map<Id<Function>, Pin> Refused = guardRegions(In, Made, All);
    Printed Texts = print(In, Made, All);
    if (All.Faults.empty() && Refused.empty())
      return {std::move(All), std::move(Texts)};
    for (const auto &[Node, Reason] : All.Faults)
      drop(In, Made, In.topOf(Node), {Reason, In.P.Exprs[Node].At}, Dropped);
    for (const auto &[Owner, Why] : Refused) {
      for (Id<Expr> Node : In.Links.Nodes[Owner])
        drop(In, Made, Node, Why, Dropped);
      std::erase_if(Made.Loops, [&, Owner = Owner](const auto &Loop) {
        return In.Effect.ownerOf(Loop.first) == Owner;
      });
      Made.Regions.erase(Owner);
    }
  }
}

} // namespace amp::fixed
