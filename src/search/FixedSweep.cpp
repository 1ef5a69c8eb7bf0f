#include "amp/search/FixedSweep.h"
#include "Trials.h"
#include "amp/strategy/fixed/Fixed.h"
#include "amp/strategy/fixed/Sweep.h"

namespace amp {

Expected<FixedSweep> sweepFixed(Workspace &Space, TuneRequest Request,
                                const Extractor &Extract, Progress &Display) {
  Request.Strategies = {std::string(fixed::Name)};
  Trials Lab = AMP_TRY(Trials::start(Space, Request, Extract, Display));
  auto [Points, ForSpeed, ForError] =
      fixed::sweep({.P = Lab.Original,
                    .Seen = Lab.Seen,
                    .Timed = Lab.Timed,
                    .Tolerance = Request.Wanted.Tolerance,
                    .IsNamed = true,
                    .Machine = Request.Machine});
  if (Points.empty())
    return fail("nothing that runs can go to fixed point; `tune --use fixed` "
                "gives the reasons");

  FixedSweep Found{"q\tcasts\tremoved\tbound\trelative-bound\terror\tspeed-up\t"
                   "estimate\tby-table\tfeatures\n"};
  std::map<const Candidate *, double> Speeds;
  for (auto [Q, Point] : llvm::enumerate(Points)) {
    Candidate &Tried = Lab.candidateFor(Point.Chosen);
    if (Speeds.try_emplace(&Tried, NAN).second) {
      AMP_CHECK(Lab.steer(Tried));
      if (auto Speed = AMP_TRY(Lab.time({&Tried}, Request.Runs)).front())
        Speeds[&Tried] = Speed->Estimate;
    }
    Found.Table += fmt::format(
        "{}\t{}\t{}\t{:.3g}\t{:.3g}\t{:.3g}\t{:.3g}\t{}\t{}\t{:.4g}\n", Q,
        Point.Casts, int(Points[0].Casts) - int(Point.Casts),
        Point.AbsoluteBound, Point.RelativeBound,
        Tried.Verdicts.empty() ? NAN : Tried.error(), Speeds[&Tried],
        Point.ByTrees, Point.ByTable, fmt::join(Point.Features, ","));
    Plan &Made = Found.Plans.emplace_back(
        Plan{digestsOf(textsOf(Lab.Original)), Point.Chosen});
    Made.Chosen.insert(Request.Scope.begin(), Request.Scope.end());
  }
  auto Said = [](std::optional<int> Q) {
    return Q ? fmt::format("takes q = {}", *Q) : "declines";
  };
  Found.Summary =
      fmt::format("By the error bound, the policy for most speed {}, "
                  "and that for least error {}.\n",
                  Said(ForSpeed), Said(ForError));
  return Found;
}

} // namespace amp
