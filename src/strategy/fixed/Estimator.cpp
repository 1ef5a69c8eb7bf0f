#include "Estimator.h"
#include "amp/emit/Shipped.h"
#include "amp/trial/Target.h"

#include <numeric>

using llvm::StringRef;

namespace amp::fixed {
namespace {

bool hasFpu(const Target *Machine) { return !Machine || Machine->HasFpu; }

void count(const Value &V, double Times, Tally &Into) {
  using enum Counted;
  double Words = 1 + V.IsWide * 2;
  switch (V.Is) {
  case Kind::Shift:
    ++Into.Casts;
    Into[Simple] += Times * (Words + 3 * V.Rounds);
    break;
  case Kind::Sum:
    Into[Simple] += Times * (Words + V.IsWide) * (V.Parts.size() - 1);
    break;
  case Kind::Product:
  case Kind::Compare:
  case Kind::Truncate:
    Into[Simple] += Times;
    break;
  case Kind::HighProduct:
    Into[HighProduct] += Times;
    break;
  case Kind::WideProduct:
    Into[WideProduct] += Times;
    break;
  case Kind::Quotient:
    Into[Divide] += V.Number > 0 ? Times / 2 : Times;
    break;
  case Kind::Call:
    Into[V.Name.starts_with('f') ? Guard : Call] += Times;
    break;
  case Kind::Fit:
  case Kind::Clear:
    Into[Guard] += Times * (1 + V.Parts[0].IsWide);
    break;
  case Kind::Enter:
    Into[Enter] += Times;
    break;
  case Kind::Leave:
    Into[Leave] += Times;
    break;
  case Kind::Read:
    Into[Access] += Times;
    break;
  default:
    break;
  }
  for (const Value &Part : V.Parts)
    count(Part, Times, Into);
}

double costOfSome(const Tally &Work, const Target *Machine,
                  llvm::function_ref<bool(Counted)> Counts) {
  double Cost = 0;
  for (auto [Position, Times] : llvm::enumerate(Work.Counts))
    if (Counts(Counted(Position)))
      Cost += Times * costOf(Counted(Position), Machine);
  return Cost;
}

/// A tree's lines are `3:[f2<0.5] yes=7,no=8,missing=7` or `7:leaf=0.25`.
double leafOf(const std::map<StringRef, StringRef> &Nodes,
              llvm::ArrayRef<double> Features) {
  StringRef Node = Nodes.at("0");
  double Number = 0;
  for (size_t Feature = 0; Node.consume_front("[f");) {
    Node.consumeInteger(10, Feature);
    llvm::to_float(Node.drop_front().split(']').first, Number);
    bool IsBelow = float(Features[Feature]) < float(Number);
    Node =
        Nodes.at(Node.split(IsBelow ? "yes=" : "no=").second.split(',').first);
  }
  llvm::to_float(Node.split('=').second, Number);
  return Number;
}

} // namespace

Counted floatKindOf(const Program &P, const Expr &Operation) {
  using enum Counted;
  std::string Function = fixedFunctionOf(P, Operation);
  return Operation.Op == Operator::Divide || Function == "sqrt" ? FloatDivide
         : Operation.Op == Operator::Multiply                   ? FloatMultiply
         : Operation.Kind == ExprKind::Call && !Function.starts_with('f')
             ? FloatCall
             : FloatAdd;
}

Tally tallyOf(const Code &In, const Allocation &Made, const Lowered &All) {
  // For lack of better, what leaves a loop is taken to run that much less.
  constexpr double TypicalTrips = 32;
  const Program &P = In.P;
  Tally Work;
  for (const auto &[Node, Root] : All.Roots) {
    Id<Expr> Around = In.Links.Parent[Node];
    double Own = countOf(P, Made, Node);
    count(Root, Own > 0 || !Around ? Own : countOf(P, Made, Around), Work);
  }
  for (const auto &[Whole, Moved] : All.Loops)
    for (const Value &Each :
         llvm::concat<const Value>(Moved.Before, Moved.After))
      count(Each, Moved.Count / TypicalTrips, Work);
  std::map<Id<Stmt>, double> Trips;
  for (Id<Expr> Node : All.Converted)
    if (double Times = Made.factOf(Node).Count;
        Times > 0 && P.Exprs[Node].Computed != Format::None) {
      Work[floatKindOf(P, P.Exprs[Node])] += Times;
      double &Most = Trips[In.loopAround(In.topOf(Node))];
      Most = std::max(Most, Times);
    }
  for (auto [Loop, Times] : Trips) {
    Delay Each = delayOf(In, Loop);
    Work.Waits.InFloat += Times * Each.InFloat;
    Work.Waits.InFixed += Times * Each.InFixed;
  }
  return Work;
}

double costOf(Counted Each, const Target *Machine) {
  using Costs = std::array<double, size_t(Counted::OtherFloat) + 1>;
  // clang-format off
  //                          + * / call  simple high wide / call guard in out access other
  static constexpr Costs Fpu =    {0.5, 0.5,   3,   15, 0.4,  1,  1, 20,  25, 1,  6,  3, 0.4, 0.5};
  static constexpr Costs Wide =   { 60,  70, 120, 1500,   1,  1,  2, 45,  55, 2, 16, 40,   2,  70};
  static constexpr Costs Narrow = { 68, 120, 377, 2500,   1, 18, 20, 300, 300, 4, 22, 50,  3, 110};
  // clang-format on
  return (hasFpu(Machine)            ? Fpu
          : Machine->HasWideMultiply ? Wide
                                     : Narrow)[size_t(Each)];
}

double costBefore(const Tally &Work, const Target *Machine) {
  return costOfSome(Work, Machine, [](Counted Each) {
    return Each < Counted::Simple || Each >= Counted::Access;
  });
}

double costAfter(const Tally &Work, const Target *Machine) {
  return costOfSome(Work, Machine,
                    [](Counted Each) { return Each >= Counted::Simple; });
}

Speed classOf(double SpeedUp) {
  return SpeedUp < 0.8   ? Speed::Slower
         : SpeedUp < 1.2 ? Speed::Same
                         : Speed::Faster;
}

const char *nameOf(Speed Class) {
  return std::array{"slower", "same", "faster"}[size_t(Class)];
}

std::vector<double> featuresOf(const Tally &Work, const Target *Machine) {
  double Floats = std::accumulate(Work.Counts.begin(),
                                  Work.Counts.begin() + size_t(Counted::Simple),
                                  1 + Work.Counts.back());
  double Before = 1 + costBefore(Work, Machine),
         After = 1 + costAfter(Work, Machine);
  Delay Waits = hasFpu(Machine) ? Work.Waits : Delay();
  std::vector<double> Features = {
      double(hasFpu(Machine)), double(!Machine || Machine->HasWideMultiply),
      Before / After,
      std::max(Before, Waits.InFloat) / std::max(After, Waits.InFixed)};
  for (double Times : Work.Counts)
    Features.push_back(Times / Floats);

  return Features;
}

Speed classify(StringRef Trees, llvm::ArrayRef<double> Features) {
  std::array<double, 3> Scores = {};
  size_t Class = 0;
  for (StringRef Tree : llvm::drop_begin(llvm::split(Trees, "booster"))) {
    std::map<StringRef, StringRef> Nodes;
    for (StringRef Line : llvm::split(Tree, '\n'))
      Nodes.insert(Line.trim().split(':'));
    Scores[Class++ % Scores.size()] += leafOf(Nodes, Features);
  }
  return Speed(std::ranges::max_element(Scores) - Scores.begin());
}

Speed estimate(const Tally &Work, const Target *Machine) {
  return classify(shippedText("fixed/estimator.txt"),
                  featuresOf(Work, Machine));
}

} // namespace amp::fixed
