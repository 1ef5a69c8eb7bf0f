#include "amp/analysis/Findings.h"

#include <llvm/ADT/STLExtras.h>

#include <cfloat>
#include <cmath>
#include <set>

namespace amp {
namespace {

bool isFloat(const SiteProfile &Site) { return Site.Native == Format::Float; }

int digitsOf(const SiteProfile &Site) {
  return isFloat(Site) ? FLT_MANT_DIG : DBL_MANT_DIG;
}

/// Beyond what one rounding loses.
double lostBits(const SiteProfile &Site) {
  return Site.MaxError > 0
             ? std::max(0.0, std::log2(Site.MaxError) + digitsOf(Site))
             : 0;
}

Thresholds nativeLimits(const SiteProfile &Site, Thresholds Limits) {
  if (isFloat(Site))
    return Limits;
  double Scale = 1.0 * DBL_MANT_DIG / FLT_MANT_DIG;
  Limits.ExponentGap *= Scale;
  Limits.CancelledBits *= Scale;
  Limits.Largest = Limits.Largest / FLT_MAX * DBL_MAX;
  Limits.Smallest = Limits.Smallest / FLT_MIN * DBL_MIN;
  return Limits;
}

/// Follows the error back, by each site's worst instance, to where it arose,
/// was magnified by a cancellation, or went round a loop.
const SiteProfile *originOf(const Profile &Seen, const SiteProfile &Start,
                            const Instance *Example, const Thresholds &Limits) {
  const SiteProfile *Site = &Start;
  std::set<const SiteProfile *> Visited = {Site};
  while (Example) {
    const SiteProfile *Next = Seen.find(Example->Origin, Site->Native);
    if (!Next || Next->Op == Operation::Load)
      Next = Seen.find(Example->Origin,
                       isFloat(*Site) ? Format::Double : Format::Float);
    if (!Next)
      break;
    Site = Next;
    if (!Visited.insert(Site).second ||
        hasFault(*Site, Fault::Cancellation, nativeLimits(*Site, Limits)))
      break;
    Example = Site->Worst ? &*Site->Worst : nullptr;
  }
  return Site;
}

std::string ofAll(uint64_t Some, const SiteProfile &Site) {
  return fmt::format("in {} of {} instance{}", Some, Site.Count,
                     Site.Count == 1 ? "" : "s");
}

std::string rangeText(const SiteProfile &Site, const Thresholds &Limits) {
  std::string_view Type = isFloat(Site) ? "float" : "double";
  if (Site.NaNs)
    return "gives NaN " + ofAll(Site.NaNs, Site);
  if (Site.Infinities)
    return "gives infinity " + ofAll(Site.Infinities, Site);
  if (Site.MaxMagnitude > Limits.Largest)
    return fmt::format("reaches {:.3g}, near the largest {}", Site.MaxMagnitude,
                       Type);
  if (Site.Subnormals)
    return "gives a subnormal " + ofAll(Site.Subnormals, Site);
  if (Site.Underflows)
    return "underflows to zero " + ofAll(Site.Underflows, Site);
  return fmt::format("falls to {:.3g}, near the smallest {}", Site.MinMagnitude,
                     Type);
}

void addFindings(std::vector<Finding> &Found, const Profile &Seen,
                 const SiteProfile &Site, const Thresholds &Given) {
  Thresholds Limits = nativeLimits(Site, Given);
  const Instance *Worst = Site.Worst ? &*Site.Worst : nullptr;
  double Lost = lostBits(Site);
  size_t Before = Found.size();
  auto Add = [&](Fault Kind, double Harm, const Instance *Example,
                 const std::string &Text) {
    const SiteProfile *Origin = originOf(Seen, Site, Example, Given);
    Found.push_back({&Site, Kind, fmt::format("'{}' {}", Site.Name, Text),
                     Example, Origin == &Site ? nullptr : Origin, Harm});
  };
  std::string Error =
      Site.MaxError < 1
          ? fmt::format("its relative error reaches {:.1e}", Site.MaxError)
          : "at worst no digit is right";

  if (Site.NaNs || Site.Infinities)
    Add(Fault::Range, 100, Worst, rangeText(Site, Limits));
  else if (hasFault(Site, Fault::Range, Limits))
    Add(Fault::Range, std::max(Lost, 8.0), Worst, rangeText(Site, Limits));
  if (Site.Flips)
    Add(Fault::RoundOff, digitsOf(Site) / 2.0, Worst,
        "is decided by round-off " + ofAll(Site.Flips, Site));
  // Ten good digits are more than most inputs have.
  if (Site.MaxError < 1e-10)
    return;
  if (hasFault(Site, Fault::Cancellation, Limits) && Lost > 1) {
    const auto &Most = Site.MostCancelled;
    Add(Fault::Cancellation, Lost,
        Most && Most->Result != Most->Shadow ? &*Most : Worst,
        fmt::format("cancels up to {} of {} bits; {}", Site.MaxCancelledBits,
                    digitsOf(Site), Error));
  }
  if (hasFault(Site, Fault::Absorption, Limits))
    Add(Fault::Absorption, Lost, Worst,
        fmt::format("drops over {:.0f} bits of the smaller addend in {:.0f}% "
                    "of {} instances; {}",
                    std::floor(Limits.ExponentGap),
                    gapShare(Site, Limits.ExponentGap), Site.Count, Error));
  // Nearly every operation rounds. That is news only where it piles up.
  if (Found.size() == Before && hasFault(Site, Fault::RoundOff, Limits) &&
      Lost > 4 && originOf(Seen, Site, Worst, Given) == &Site)
    Add(Fault::RoundOff, Lost, Worst,
        fmt::format("piles up round-off over {} instances; {}", Site.Count,
                    Error));
}

std::string describe(const SiteProfile &Site, const Instance &Example) {
  // A narrowing's operand is a double.
  auto Number = [&](double Value) {
    return isFloat(Site) && Value == static_cast<float>(Value)
               ? fmt::to_string(static_cast<float>(Value))
               : fmt::to_string(Value);
  };
  std::vector<std::string> Operands;
  for (double Operand : Example.Operands)
    Operands.push_back(Number(Operand));
  std::string Text =
      Site.Op == Operation::Call
          ? fmt::format("{}({})", Site.Name, fmt::join(Operands, ", "))
      : Operands.size() == 2
          ? fmt::format("{} {} {}", Operands[0], Site.Name, Operands[1])
          : fmt::format("{}{}", Site.Name, fmt::join(Operands, ", "));
  if (Site.Op == Operation::Compare)
    return fmt::format("{} is {}, but {} for the shadows", Text,
                       Example.Result != 0, Example.Shadow != 0);
  return fmt::format("{} = {}, where the shadow is {}", Text,
                     Number(Example.Result), Example.Shadow);
}

} // namespace

std::vector<Finding> findingsOf(const Profile &Seen, const Thresholds &Limits) {
  std::vector<Finding> Found;
  for (const SiteProfile &Site : Seen.Sites)
    addFindings(Found, Seen, Site, Limits);
  // Harm counts in the share of its digits that a format loses.
  auto Rank = [](const Finding &Next) {
    return std::tuple(-Next.Harm / digitsOf(*Next.Site), Next.Origin != nullptr,
                      Next.Site->Where, Next.Site->Id, Next.Kind);
  };
  llvm::sort(Found, [&](const Finding &A, const Finding &B) {
    return Rank(A) < Rank(B);
  });
  return Found;
}

std::string ruleOf(const Finding &Found) {
  static constexpr const char *Rules[] = {"amp-roundoff", "amp-absorption",
                                          "amp-cancellation", "amp-range"};
  return Rules[static_cast<size_t>(Found.Kind)];
}

std::vector<std::pair<Location, std::string>> notesOf(const Finding &Found) {
  const SiteProfile &Site = *Found.Site;
  std::vector<std::pair<Location, std::string>> Notes;
  if (Site.Macro)
    Notes.emplace_back(*Site.Macro, "expanded from this macro");
  if (Found.Example)
    Notes.emplace_back(Site.Where,
                       "worst instance: " + describe(Site, *Found.Example));
  if (Found.Origin)
    Notes.emplace_back(
        Found.Origin->Where,
        fmt::format("the error comes from this '{}'", Found.Origin->Name));
  return Notes;
}

std::string toDiagnostic(const Finding &Found) {
  std::string Text =
      fmt::format("{}: warning: {} [{}]\n", Found.Site->Where.str(), Found.Text,
                  ruleOf(Found));
  for (const auto &[Where, Note] : notesOf(Found))
    Text += fmt::format("{}: note: {}\n", Where.str(), Note);
  return Text;
}

} // namespace amp
