// Hints at what `tune` could take. The strategies themselves say where, so a
// hint and a tune cannot disagree.
#include "../strategy/operators/Select.h"
#include "Rule.h"
#include "amp/strategy/matmul/Matmul.h"

namespace amp::check {
namespace {

Span spanAt(const Program &P, const Location &Where) {
  for (Id<SourceFile> File : P.Files.ids())
    if (P.Files[File].Name == Where.File) {
      uint32_t At = P.Files[File].LineStarts[Where.Line - 1] + Where.Column - 1;
      return {File, At, At};
    }
  return {};
}

} // namespace

void findProductNests(const Context &Code, Hits &Found) {
  Profile NoRun;
  for (const Offer &Each :
       matmul::propose({Code.P, NoRun}, Direction::Faster).Open)
    Found.push_back({.Rule = "amp-matmul",
                     .At = spanAt(Code.P, Each.Where),
                     .Text = "this nest multiplies matrices; `amp-rewrite "
                             "tune` can try a kernel in its place"});
}

void findOperatorPatterns(const Context &Code, Hits &Found) {
  using operators::Op;
  static const std::map<Op, const char *> Patterns = {
      {Op::Fma, "x * y + z"},           {Op::Fsa, "x * x + z"},
      {Op::Dp2, "x * y + z * t"},       {Op::Sos, "x * x + y * y"},
      {Op::AddSub, "x + y with x - y"}, {Op::SinCos, "sin(x) with cos(x)"}};
  operators::Sites Places(Code.P);
  operators::Selection Chosen =
      operators::select(Places, [](Id<Function>) { return true; });
  // Edits come in the order of their places, so each function has its first.
  std::map<Id<Function>, std::pair<Span, std::set<std::string>>> ByOwner;
  for (const auto &[Edit, Nodes] : Chosen.Edits)
    for (const operators::Use &Each : operators::usesIn(Edit))
      if (auto Known = Patterns.find(Each.Which); Known != Patterns.end()) {
        const Expr &E = Code[Nodes.front()];
        auto &[First, Names] = ByOwner[E.Owner];
        First = First ? First : E.At;
        Names.insert(Known->second);
      }
  for (const auto &[First, Names] : llvm::make_second_range(ByOwner))
    Found.push_back(
        {.Rule = "amp-operators",
         .At = First,
         .Text = fmt::format("on a core without an FPU, `amp-rewrite tune "
                             "--target` can fuse this function's {}",
                             llvm::join(Names, ", "))});
}

} // namespace amp::check
