#include "Facts.h"
#include "Exactness.h"
#include "Series.h"
#include "amp/profile/Cost.h"

#include <cmath>

using llvm::StringRef;

namespace amp::math {
namespace {

/// Other inputs will go further. A miss costs only time.
constexpr double Headroom = 1.25;

bool touchesEnvironment(StringRef Name) {
  Name.consume_front("std::");
  return llvm::is_contained({"fetestexcept", "fegetexceptflag", "fegetenv",
                             "feholdexcept", "feenableexcept", "fesetround",
                             "fesetenv", "_mm_getcsr",
                             "__builtin_ia32_stmxcsr"},
                            Name);
}

/// A power of two, away from zero.
double beyond(double Value) {
  return Value == 0 ? 0
                    : std::copysign(
                          std::exp2(std::min(
                              std::ceil(std::log2(Headroom * std::abs(Value))),
                              1000.0)),
                          Value);
}

/// Other numbers would hardly be whole at the ends of their range. Of a root,
/// the profile has only the results.
bool hadWholeArguments(const SiteProfile &Call) {
  if (!Call.LeastArguments.empty())
    return llvm::all_of(
        llvm::concat<const double>(Call.LeastArguments, Call.GreatestArguments),
        [](double Each) { return Each == std::floor(Each); });
  double Square = Call.MaxMagnitude * Call.MaxMagnitude;
  return std::abs(Square - std::round(Square)) <=
         4 * roundOffOf(Call.Native) * Square;
}

} // namespace

Facts::Facts(const Code &C, const Evidence &Known) : C(C), Known(Known) {
  for (Id<Expr> Node : C.P.Exprs.ids()) {
    const Expr &E = C.P.Exprs[Node];
    ++Instances[E.Site];
    if (E.Kind != ExprKind::Call)
      continue;
    StringRef Called = C.P.Functions[E.Callee].Name;
    if (Id<Expr> User = C.userOf(Node);
        !ReadsErrno &&
        llvm::is_contained({"__errno_location", "__errno", "__error"},
                           Called) &&
        User && C.P.Exprs[User].IsRead)
      ReadsErrno = E.At;
    if (!UsesEnvironment && touchesEnvironment(Called))
      UsesEnvironment = E.At;
  }
}

double Facts::workOf(llvm::ArrayRef<Id<Expr>> Nodes) const {
  double Work = 0;
  for (Id<Expr> Node : Nodes)
    if (const Expr &E = C.P.Exprs[Node];
        const SiteProfile *Site = E.Site ? siteOf(Node) : nullptr)
      if (Known.Timed.empty() || Known.Timed.contains(E.Owner))
        Work += costOf(*Site) * Site->Count / Instances.at(E.Site);
  return Work;
}

double Facts::countIn(Id<Stmt> Node) const {
  const Stmt &S = C.P.Stmts[Node];
  double Most = 0;
  if (S.Kind == StmtKind::Loop || S.Kind == StmtKind::DoLoop)
    return Most;
  walk(C.P, S.Value, [&](Id<Expr> Part) {
    if (const SiteProfile *Site = C.P.Exprs[Part].Site ? siteOf(Part) : nullptr)
      Most = std::max<double>(Most, Site->Count);
    return true;
  });
  for (Id<Stmt> Child : S.Children)
    Most = std::max(Most, countIn(Child));
  return Most;
}

std::optional<double> Facts::tripsOf(Id<Stmt> Loop) const {
  const Program &P = C.P;
  if (auto Counted = llvm::expectedToOptional(countedLoopOf(P, C.Effect, Loop));
      Counted && P.Exprs[Counted->Start].Constant &&
      P.Exprs[Counted->Limit].Constant)
    return std::abs((*P.Exprs[Counted->Limit].Constant -
                     *P.Exprs[Counted->Start].Constant) /
                    Counted->Step);
  double Own = countIn(P.Stmts[P.Stmts[Loop].Children.back()].Children[0]);
  // What stands beside it runs as often as it starts.
  Id<Stmt> Parent = C.Effect.parentOf(Loop);
  double Starts = P.Stmts[Parent].Kind == StmtKind::Block ? countIn(Parent) : 0;
  if (Own == 0 || Starts == 0)
    return std::nullopt;
  return Own / Starts;
}

BuildFacts Facts::buildOf(Id<Function> Within) const {
  const Program &P = C.P;
  BuildFacts Found;
  if (UsesEnvironment)
    Found.Obstacle = fmt::format("{} uses the floating-point environment",
                                 P.locate(UsesEnvironment).str());
  if (Known.Units.empty())
    return Found;
  Span Extent = P.Functions[Within].Definitions.front().Extent;
  const auto *Unit = llvm::find_if(Known.Units, [&](const Compilation &Each) {
    return Extent &&
           Each.Source.string().ends_with('/' + P.Files[Extent.File].Name);
  });
  if (Unit == Known.Units.end())
    Unit = Known.Units.begin();
  StringRef Level = "-O0";
  bool NamesMachine = false;
  for (StringRef Flag : Unit->Flags) {
    Level = Flag.starts_with("-O") ? Flag : Level;
    NamesMachine |= (Flag.starts_with("-march=") && Flag != "-march=x86-64") ||
                    Flag.starts_with("-mavx") || Flag.starts_with("-mno-") ||
                    Flag == "-m32";
    if (llvm::is_contained({"-std=c89", "-std=c90", "-std=gnu89", "-std=gnu90"},
                           Flag) ||
        (Flag == "-ansi" && !Unit->IsCxx))
      Found.Obstacle = fmt::format(
          "it is built with {}, and the new code is C99", Flag.str());
    if (Flag == "-frounding-math" || Flag == "-fsignaling-nans")
      Found.Obstacle = fmt::format("it is built with {}", Flag.str());
  }
  std::error_code Ignored;
  bool IsGcc = !StringRef(std::filesystem::canonical(Unit->Compiler, Ignored)
                              .filename()
                              .string())
                    .contains("clang");
  Found.IsTimid = IsGcc && Level == "-O2";
  Found.IsBaseline =
      IsGcc && !NamesMachine && llvm::is_contained({"-O2", "-O3"}, Level);
  return Found;
}

bool Facts::linksLibm() const {
  // Compilers may inline the correctly rounded ones.
  return llvm::any_of(Known.Units, std::mem_fn(&Compilation::IsCxx)) ||
         llvm::any_of(Known.Seen.Sites, [](const SiteProfile &Each) {
           return Each.Op == Operation::Call && !isCorrectlyRounded(Each.Name);
         });
}

Expected<FunctionRequest> Facts::requestFor(const MathCall &Call) const {
  const SiteProfile *Site = siteOf(Call.Node);
  if (ReadsErrno)
    return fail("{} reads errno", C.P.locate(ReadsErrno).str());
  if (Known.Tolerance == 0)
    return fail("the tolerance is 0");
  if (decidesExactly(C, Call.Node, Site && hadWholeArguments(*Site)))
    return fail("the last digits of `{}` decide an integer or an exact test",
                Call.Name);
  if (Site && Site->Native == Format::Double && !Site->HasFractions)
    return fail("all results of `{}` were integers, which a fit would miss",
                Call.Name);
  FunctionRequest Wanted{Call.Name};
  if (Call.Name == "power")
    Wanted.Range = {Call.Exponent};
  // Inverse functions gain nothing from a narrow range.
  if (!Site || Site->LeastArguments.empty() || !Wanted.Range.empty() ||
      Call.Name.starts_with('a') || Call.Name.starts_with("log"))
    return Wanted;

  for (auto [Least, Greatest] :
       llvm::zip(Site->LeastArguments, Site->GreatestArguments))
    Wanted.Range.insert(Wanted.Range.end(), {beyond(std::min(Least, 0.0)),
                                             beyond(std::max(Greatest, 0.0))});
  if (Call.Name == "pow") {
    double Least = Site->LeastArguments[0];
    if (Least < 0 || Wanted.Range[1] == 0)
      return fail("`pow` had a negative base");
    Wanted.Range[0] = Least > 0 ? 1 / beyond(std::min(1 / Least, 1e300))
                                : std::min(Wanted.Range[1], 1.0) * 0x1p-16;
    // The exponent's size is a factor of the error, so it gets no more.
    Wanted.Range[2] = std::floor(Site->LeastArguments[1]);
    Wanted.Range[3] = std::ceil(Site->GreatestArguments[1]);
  }
  return Wanted;
}

} // namespace amp::math
