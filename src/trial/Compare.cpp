// Holds a candidate's results against what a judge knows.

#include "JudgeState.h"

namespace amp {
namespace {

Verdict mismatch(std::string Place, std::string Reason) {
  return {HUGE_VAL, std::move(Place), std::move(Reason)};
}

std::string quote(std::string_view Line) {
  return Line.empty()
             ? "nothing"
             : '`' + llvm::StringRef(tailOf(Line.substr(0, 120))).trim().str() +
                   '`';
}

Verdict linesDiffer(const std::string &Stream, std::string_view Wanted,
                    std::string_view Got) {
  return mismatch(Stream, fmt::format("{} has {} where the original has {}",
                                      Stream, quote(Got), quote(Wanted)));
}

void keepWorse(Verdict &Worst, Verdict Next) {
  Worst.Forgave = Next.Forgave |= Worst.Forgave;
  if (std::pair(!Next.passed(), Next.Error) >
      std::pair(!Worst.passed(), Worst.Error))
    Worst = std::move(Next);
}

/// The option that would let the field pass, ready for a shell.
std::string remedy(std::string_view Option, const ResultField &Of,
                   double Needed) {
  if (!std::isfinite(Needed) || Needed <= 0)
    return "";
  double Unit = std::pow(10, std::floor(std::log10(Needed)));
  return fmt::format(" ({} {} would allow it)", Option,
                     shellWord(fmt::format("{}={:g}", Of.Name,
                                           Unit * std::ceil(Needed / Unit))));
}

std::string relativeFault(const ResultField &Of, double Error) {
  return fmt::format("`{}` has a relative error of {:.2g}, above", Of.Name,
                     Error);
}

/// Sums up the differences in one stream.
class Tally {
public:
  /// With `AllowRounding`, two numbers may differ by what was not printed.
  Tally(const StreamShape &Shape, double Tolerance, bool AllowRounding)
      : Shape(Shape), Tolerance(Tolerance), AllowRounding(AllowRounding),
        Sums(Shape.Fields.size()) {}

  /// False if they are not even the same kind of thing.
  bool add(size_t Index, const OutputToken &Wanted, const OutputToken &Got);
  Verdict verdict() const;

private:
  struct Sum {
    long double Squares = 0;
    double Largest = 0;
  };
  Verdict judge(const ResultField &Of, const Sum &Off) const;
  Verdict judge(const ResultField &Of, double Error,
                std::string_view Fault) const;

  const StreamShape &Shape;
  double Tolerance;
  bool AllowRounding;
  std::vector<Sum> Sums;
  /// Of the differences that belong to no sum.
  Verdict Worst;
};

bool Tally::add(size_t Index, const OutputToken &Wanted,
                const OutputToken &Got) {
  if (Shape.skips(Index))
    return true;
  uint32_t Id = Shape.FieldOf[Index];
  if (Id == NoField || !Wanted.isNumber() || !Got.isNumber())
    return Wanted.Text == Got.Text;
  const ResultField &Of = Shape.Fields[Id];
  if (Wanted.Text == Got.Text)
    return true;

  bool AreIntegers = Of.Treatment == FieldSummary::Exact &&
                     Wanted.Type == OutputToken::Integer &&
                     Got.Type == OutputToken::Integer;
  if (AreIntegers || !std::isfinite(Wanted.Value) ||
      !std::isfinite(Got.Value)) {
    // Large integers can differ and yet be the same double.
    bool AreEqual =
        AreIntegers ? Wanted.Value == 0 && Got.Value == 0
                    : Wanted.Value == Got.Value ||
                          (std::isnan(Wanted.Value) && std::isnan(Got.Value));
    if (!AreEqual && Worst.Error < HUGE_VAL)
      Worst = mismatch(
          Of.Name,
          fmt::format("`{}` is {} where the original has {}{}", Of.Name,
                      Got.Text, Wanted.Text,
                      AreIntegers ? remedy("--absolute", Of,
                                           std::abs(Got.Value - Wanted.Value))
                                  : ""));
    return true;
  }

  double Off = std::abs(Got.Value - Wanted.Value);
  if (AllowRounding && (Of.HoldsReals || Of.Treatment == FieldSummary::Exact))
    Off = std::max(0.0, Off - (Wanted.lastPlace() + Got.lastPlace()) / 2 *
                                  (1 + 1e-9));
  if (Of.Treatment == FieldSummary::RoundOff)
    Off = std::abs(Got.Value);
  Worst.Forgave |=
      Of.Absolute && Of.Treatment == FieldSummary::Compared && Off > 0;
  Off = std::max(0.0, Off - Of.Absolute.value_or(0));
  // `%g` into a string prints some reals as integers.
  if (Of.Treatment == FieldSummary::Exact && Off > 0) {
    double Error = Off / std::abs(Wanted.Value);
    keepWorse(Worst, judge(Of, Error, relativeFault(Of, Error)));
  }
  Sums[Id].Squares += static_cast<long double>(Off) * Off;
  Sums[Id].Largest = std::max(Sums[Id].Largest, Off);
  return true;
}

Verdict Tally::judge(const ResultField &Of, double Error,
                     std::string_view Fault) const {
  double Limit = Of.Tolerance.value_or(Tolerance);
  Verdict Result = {Error, Of.Name};
  if (Error > Limit)
    Result.Veto = fmt::format("{} the tolerance of {:g}{}", Fault, Limit,
                              remedy("--field", Of, Error));
  if (Of.Tolerance) {
    Result.OwnError = Error;
    double Scaled = Error / Limit * Tolerance;
    Result.Error = Result.passed()      ? std::min(Scaled, Tolerance)
                   : Scaled > Tolerance ? Scaled
                                        : HUGE_VAL;
  }
  return Result;
}

Verdict Tally::judge(const ResultField &Of, const Sum &Off) const {
  if (Off.Largest == 0 || Of.Treatment == FieldSummary::Exact)
    return {};
  double Furthest = Off.Largest + Of.Absolute.value_or(0);
  if (Of.Treatment == FieldSummary::RoundOff)
    return Off.Largest <= Of.Allowance
               ? Verdict()
               : mismatch(Of.Name,
                          fmt::format(
                              "`{}` is pure round-off, but has grown to "
                              "{:.2g}, beyond {:.2g}{}",
                              Of.Name, Furthest, Of.Allowance,
                              remedy("--absolute", Of, Furthest + Of.Largest)));
  if (Of.Largest == 0)
    return mismatch(Of.Name, fmt::format("`{}` is off by {:.2g} where the "
                                         "original has 0{}",
                                         Of.Name, Furthest,
                                         remedy("--absolute", Of, Furthest)));
  if (!Of.HoldsReals && Of.Absolute && Of.Tolerance == 0.0)
    return mismatch(Of.Name,
                    fmt::format("`{}` is off by {:g}{}", Of.Name, Furthest,
                                remedy("--absolute", Of, Furthest)));
  double Overall = std::sqrt(Off.Squares / Of.SumOfSquares);
  double Element = Off.Largest / Of.Largest;
  if (Element / 10 <= Overall)
    return judge(Of, Overall, relativeFault(Of, Overall));
  return judge(Of, Element / 10,
               fmt::format("an element of `{}` is off by {:.2g} of the "
                           "largest, above ten times",
                           Of.Name, Element));
}

Verdict Tally::verdict() const {
  Verdict Result = Worst;
  for (const auto &[Of, Off] : llvm::zip(Shape.Fields, Sums))
    keepWorse(Result, judge(Of, Off));
  return Result;
}

Verdict binaryDiffers(const std::string &Name) {
  return mismatch(Name, Name + " differs, and binary output must match exactly "
                               "(--binary states its type)");
}

/// Checks the exit status and which files there are; `CompareText` does the
/// rest, for the streams that differ.
Verdict compareRuns(const Judge::State &Known, const Results &Wanted,
                    const Results &Got,
                    llvm::function_ref<Verdict(const std::string &Name,
                                               const StreamShape &Shape)>
                        CompareText) {
  Verdict Worst = compareEndings(Wanted, Got);
  if (!Worst.passed())
    return Worst;
  for (const auto &[Name, Shape] : Known.Streams) {
    if (!Wanted.Streams.contains(Name))
      continue;
    if (!Got.Streams.contains(Name))
      return mismatch(Name, "the run does not write " + Name);
    if (Got.Streams.at(Name) != Wanted.Streams.at(Name))
      keepWorse(Worst, CompareText(Name, Shape));
  }
  return Worst;
}

} // namespace

Verdict compareEndings(const Results &Wanted, const Results &Got) {
  if (Got.Ending.How != Wanted.Ending.How ||
      Got.Ending.Code != Wanted.Ending.Code)
    return {.Error = HUGE_VAL,
            .WorstField = "exit status",
            .Veto = "the run " + Got.Ending.str(),
            .RanThrough = false};
  return {};
}

Verdict Judge::compare(const Results &CandidateRun) const {
  const State &Known = *Shared;
  Results Candidate = Known.Rules->decoded(CandidateRun);
  Verdict Worst = compareRuns(
      Known, *Known.Target, Candidate,
      [&](const std::string &Name, const StreamShape &Shape) {
        if (Shape.IsBinary)
          return binaryDiffers(Name);
        TokenReader Wanted(Known.linesOf(Known.Target->Streams.at(Name)));
        TokenReader Got(Known.linesOf(Candidate.Streams.at(Name)));
        Tally Sums(Shape, Known.Tolerance, /*AllowRounding=*/false);
        for (size_t Index = 0;; ++Index) {
          const OutputToken *One = Wanted.next(), *Other = Got.next();
          if (!One && !Other)
            return Sums.verdict();
          if (!One || !Other || !Sums.add(Index, *One, *Other))
            return linesDiffer(Name, Wanted.line(), Got.line());
        }
      });
  for (const auto &[Name, Text] : Candidate.Streams)
    if (!Known.Streams.contains(Name) && compares(Name))
      keepWorse(Worst, mismatch(Name, "the run also writes " + Name));
  return Worst;
}

namespace {

/// Whether a plain run's token says what the accuracy run's did. If not, it
/// comes from the real clock.
bool agrees(const OutputToken &Wide, const OutputToken &Plain,
            double Tolerance) {
  if (Wide.Type != OutputToken::Real || !Plain.isNumber() ||
      !std::isfinite(Wide.Value))
    return Wide.Text == Plain.Text;
  return std::abs(Wide.Value - Plain.Value) <=
         Plain.lastPlace() + Tolerance * std::abs(Wide.Value);
}

/// Only the harness prints a point in every locale.
bool hasDecimalCommas(const LineReader &Plain, const LineReader &Wide) {
  auto Fits = [](const OutputToken &Read, const OutputToken &Known) {
    return Read.Type != OutputToken::Real || Known.Type == OutputToken::Real;
  };
  return llvm::is_contained(Plain.text(), ',') &&
         std::ranges::equal(Plain.tokensWithDecimalComma(), Wide.tokens(),
                            Fits);
}

bool haveEqualLength(LineReader One, LineReader Other) {
  while (One.next())
    if (!Other.next())
      return false;
  return !Other.next();
}

} // namespace

Verdict Judge::compareAsIs(const Results &OriginalRun,
                           const Results &CandidateRun) const {
  const State &Known = *Shared;
  Results Original = Known.Rules->decoded(OriginalRun);
  Results Candidate = Known.Rules->decoded(CandidateRun);
  bool IsAimed = Known.Target != Known.Original;
  auto CompareText = [&](const std::string &Name, const StreamShape &Shape) {
    const std::string &WideText = Known.Original->Streams.at(Name);
    const std::string &PlainText = Original.Streams.at(Name);
    if (Shape.IsBinary)
      return WideText == PlainText ? binaryDiffers(Name) : Verdict();
    LineReader Wide = Known.linesOf(WideText), Plain = Known.linesOf(PlainText);
    LineReader Got = Known.linesOf(Candidate.Streams.at(Name));
    TokenReader Target(Known.linesOf(Known.Target->Streams.at(Name)));
    // Then the real clock decides which lines there are.
    if (!haveEqualLength(Wide, Plain))
      return Verdict();

    Tally Sums(Shape, Known.Tolerance, /*AllowRounding=*/true);
    while (Wide.next() && Plain.next()) {
      if (!Got.next())
        return linesDiffer(Name, Plain.text(), "");
      size_t First = Wide.firstIndex(), Count = Wide.tokens().size();
      bool HasCommas = hasDecimalCommas(Plain, Wide);
      std::vector<OutputToken> Before =
          HasCommas ? Plain.tokensWithDecimalComma() : Plain.tokens();
      std::vector<OutputToken> After =
          HasCommas ? Got.tokensWithDecimalComma() : Got.tokens();
      // Columns that run together in their own formats cannot be read.
      bool IsReadable = Before.size() == Count;
      // Parts of a date can agree by chance, so one that does not taints all.
      bool IsDated = false;
      for (size_t I = 0; IsReadable && I < Count; ++I)
        IsDated |= Wide.tokens()[I].Type != OutputToken::Real &&
                   (Shape.FollowsClock[First + I] ||
                    Shape.Seeded.contains(Shape.FieldOf[First + I]) ||
                    Wide.tokens()[I].Text != Before[I].Text);
      if (IsReadable && !IsDated && After.size() != Count)
        return linesDiffer(Name, Plain.text(), Got.text());
      IsReadable &= After.size() == Count;

      for (size_t I = 0; I < Count; ++I) {
        const OutputToken *Right = Target.next(), &Was = Wide.tokens()[I];
        if (!IsReadable || (IsDated && Was.Type != OutputToken::Real) ||
            Shape.Seeded.contains(Shape.FieldOf[First + I]) ||
            !agrees(Was, Before[I], Known.Tolerance))
          continue;
        const OutputToken &Wanted =
            IsAimed && Was.Type == OutputToken::Real ? *Right : Before[I];
        if (!Sums.add(First + I, Wanted, After[I]))
          return linesDiffer(Name, Plain.text(), Got.text());
      }
    }
    return Got.next() ? linesDiffer(Name, "", Got.text()) : Sums.verdict();
  };
  return compareRuns(Known, Original, Candidate, CompareText);
}

} // namespace amp
