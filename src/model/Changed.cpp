#include "amp/model/Changed.h"

namespace amp {

std::vector<Id<Expr>> changedNodes(const Program &Before,
                                   const Program &After) {
  // The greatest end of the rewrites that begin at or before each place.
  std::map<std::pair<Id<SourceFile>, uint32_t>, uint32_t> Ends;
  for (const Rewrite &Each : After.Rewrites) {
    uint32_t &End = Ends[{Each.Where.File, Each.Where.Begin}];
    End = std::max(End, Each.Where.End);
  }
  for (auto Last = Ends.begin(), Next = Last; Next != Ends.end(); Last = Next++)
    if (Last->first.first == Next->first.first)
      Next->second = std::max(Next->second, Last->second);
  auto IsRewritten = [&](const Span &Where) {
    auto Around = Ends.upper_bound({Where.File, Where.Begin});
    return Around != Ends.begin() && (--Around)->first.first == Where.File &&
           Where.End <= Around->second;
  };

  std::vector<Id<Expr>> Changed;
  for (Id<Expr> Node : After.Exprs.ids()) {
    const Expr &E = After.Exprs[Node];
    const Expr *Was =
        Node.Index < Before.Exprs.size() ? &Before.Exprs[Node] : nullptr;
    if ((Was ? E.Computed != Was->Computed || E.Ty.Real != Was->Ty.Real ||
                   E.Text != Was->Text
             : E.IsInserted || E.At.Copy) ||
        IsRewritten(E.At) || IsRewritten(E.Whole))
      Changed.push_back(Node);
  }
  return Changed;
}

} // namespace amp
