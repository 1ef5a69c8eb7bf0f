// What a judge learns from runs of the original. Compare.cpp puts it to use.

#include "Binary.h"
#include "JudgeState.h"

#include <llvm/Support/Regex.h>

namespace amp {
namespace {

using State = Judge::State;

constexpr size_t MaxSamples = 8;

const std::string *findStream(const Results &Run, const std::string &Name) {
  auto Found = Run.Streams.find(Name);
  return Found == Run.Streams.end() ? nullptr : &Found->second;
}

void addValue(const OutputToken &Number, ResultField &Into) {
  if (Into.Count++ < MaxSamples)
    Into.Samples.push_back(Number.Text);
  if (!Number.isNumber() || !std::isfinite(Number.Value) ||
      (Number.Type != OutputToken::Real && Into.HoldsReals))
    return;
  double Size = std::abs(Number.Value);
  Into.SumOfSquares += static_cast<long double>(Size) * Size;
  Into.Largest = std::max(Into.Largest, Size);
  // The best of its values counts, as `%g` drops the zeros at the end.
  if (Into.Resolution > 0)
    Into.Resolution =
        Number.isWide() || !Into.HoldsReals
            ? 0
            : std::min(Into.Resolution, Number.lastPlace() / 2 / Size);
}

/// The stream's fields with the values of a text; nothing if it has another
/// shape.
std::optional<std::vector<ResultField>>
measure(const State &Known, const StreamShape &Shape, const std::string *Text) {
  if (!Text)
    return std::nullopt;
  std::vector<ResultField> Fields;
  for (const ResultField &Each : Shape.Fields)
    Fields.push_back({FieldTerms(Each)});
  TokenReader Reader(
      Known.linesOf(Shape.IsBinary ? std::string_view() : *Text));
  for (size_t Index = 0; Index < Shape.FieldOf.size(); ++Index) {
    const OutputToken *Next = Reader.next();
    if (!Next)
      return std::nullopt;
    uint32_t Id = Shape.FieldOf[Index];
    if (Id == NoField)
      continue;
    if (Shape.FollowsClock[Index])
      ++Fields[Id].ClockCount;
    else
      addValue(*Next, Fields[Id]);
  }
  return Reader.next() ? std::nullopt : std::optional(std::move(Fields));
}

void measureTarget(State &Known) {
  for (auto &[Name, Each] : Known.Streams)
    if (auto Fields = measure(Known, Each, findStream(*Known.Target, Name)))
      Each.Fields = std::move(*Fields);
}

FieldTerms termsFor(const RuleBook &Rules, const std::string &Stream,
                    const FieldName &Field) {
  const auto &[Label, Part, HoldsReals] = Field;
  std::string Prefix = Stream == "stdout" ? "" : Stream + ": ";
  FieldTerms Terms = {.Name = Prefix + Label + Part, .HoldsReals = HoldsReals};
  Terms.Forms = {Label, Label + Part, Prefix + Label, Terms.Name, Stream};
  const ResultRules &Given = Rules.Wanted.Rules;
  if (const auto *Rule =
          Rules.ruleFor(Given.Relative, Terms.Forms, HoldsReals)) {
    Terms.Tolerance = Rule->Limit;
    Terms.IsNamed = true;
  }
  bool IsTolerant = HoldsReals || Rules.binaryRuleFor(Stream);
  if (const auto *Rule =
          Rules.ruleFor(Given.Absolute, Terms.Forms, HoldsReals)) {
    Terms.Absolute = Rule->Limit;
    Terms.IsNamed |= !Rule->Glob.empty();
    // Integers get no more room than is asked for.
    if (!HoldsReals)
      Terms.Tolerance = Terms.Tolerance.value_or(0);
  }
  if (llvm::any_of(Terms.Forms,
                   [&](auto &Form) { return Rules.ignores(Form); }))
    Terms.Treatment = FieldSummary::Ignored;
  else if (!IsTolerant && !Terms.IsNamed)
    Terms.Treatment = FieldSummary::Exact;
  return Terms;
}

Expected<StreamShape> analyse(const State &Known, const std::string &Name,
                              std::string_view Text) {
  if (isBinary(Text))
    return StreamShape{.IsBinary = true};
  std::optional<FieldMap> Map = findFields(Known.linesOf(Text));
  if (!Map)
    return fail(
        "{} has more labels or columns than the limit of {}; print "
        "less, leave lines out with --ignore, or give a --judge command",
        Name, MaxFields);
  StreamShape Shape = {.FieldOf = std::move(Map->FieldOf)};
  Shape.FollowsClock.resize(Shape.FieldOf.size());
  for (const FieldName &Each : Map->Fields)
    Shape.Fields.push_back({termsFor(*Known.Rules, Name, Each)});
  return Shape;
}

bool differ(const OutputToken &One, const OutputToken &Other, double Least) {
  if (One.Type != OutputToken::Real || Other.Type != OutputToken::Real)
    return One.Text != Other.Text;
  return One.Text != Other.Text &&
         !(std::abs(One.Value - Other.Value) < Least * std::abs(One.Value));
}

size_t countLines(LineReader Lines) {
  size_t Count = 0;
  while (Lines.next())
    ++Count;
  return Count;
}

bool haveSameWords(const std::vector<OutputToken> &One,
                   const std::vector<OutputToken> &Other) {
  return std::ranges::equal(
      One, Other, [](const OutputToken &A, const OutputToken &B) {
        return A.isNumber() ? B.isNumber() : A.Text == B.Text;
      });
}

/// Under another clock, a file with the time in its name has other digits.
const std::string *findDatedStream(const Results &Run,
                                   const std::string &Name) {
  if (const std::string *Same = findStream(Run, Name))
    return Same;
  for (const auto &[Other, Text] : Run.Streams)
    if (llvm::all_of_zip(Name, Other, [](char A, char B) {
          return A == B || (llvm::isDigit(A) && llvm::isDigit(B));
        }))
      return &Text;
  return nullptr;
}

void markClock(LineReader First, LineReader Other, LineReader Later,
               StreamShape &Shape) {
  // Less may come from the order of a parallel sum, or from rounding a time.
  constexpr double Noise = 1e-3, Rounding = 1e-9;
  // Where lines come with the time, as those of a progress display do, pass
  // over the ones that have no partner.
  size_t FirstLines = countLines(First), OtherLines = countLines(Other);
  while (First.next() && Other.next() && Later.next()) {
    while (FirstLines != OtherLines &&
           !haveSameWords(First.tokens(), Other.tokens())) {
      bool OtherIsLonger = OtherLines > FirstLines;
      --(OtherIsLonger ? OtherLines : FirstLines);
      if (!(OtherIsLonger ? Other.next() : First.next() && Later.next()))
        return;
    }
    const std::vector<OutputToken> &Line = First.tokens();
    if (Line.size() != Later.tokens().size())
      continue;
    for (size_t I = 0; I < Line.size(); ++I) {
      size_t Index = First.firstIndex() + I;
      Shape.FollowsClock[Index] =
          !differ(Line[I], Later.tokens()[I], Rounding) &&
          (Line.size() != Other.tokens().size() ||
           differ(Line[I], Other.tokens()[I], Noise));
      if (Line[I].isNumber() && differ(Line[I], Later.tokens()[I], Noise))
        Shape.Seeded.insert(Shape.FieldOf[Index]);
    }
  }
}

bool isResult(const ResultField &Each) {
  return Each.Treatment == FieldSummary::Compared && Each.Count > 0 &&
         (Each.Resolution < HUGE_VAL ||
          llvm::any_of(
              Each.Samples,
              [](llvm::StringRef Text) {
                return !Text.contains_insensitive('n');
              }));
}

/// A C++ string stream prints six digits and drops the zeros at their end, so a
/// round count such as 4.768e+06 is finer than it looks. That is believed only
/// in a stream that has some number with all six.
double resolutionOf(const ResultField &Each, const StreamShape &In) {
  static const llvm::Regex RoundCount("^[1-9](\\.[0-9]{0,3}[1-9])?e\\+[0-9]+$");
  auto HasSixDigits = [](const ResultField &Other) {
    return Other.Resolution > 5e-7 && Other.Resolution <= 5e-6;
  };
  if (Each.Largest >= 1e6 && RoundCount.match(Each.Samples.front()) &&
      llvm::any_of(In.Fields, HasSixDigits))
    return std::min(Each.Resolution, 5e-6);
  return Each.Resolution;
}

} // namespace

LineReader Judge::State::linesOf(std::string_view Text) const {
  if (Rules->Wanted.Ignored.empty())
    return {Text};
  return {Text, [&](std::string_view Line) { return Rules->ignores(Line); }};
}

std::string FieldSummary::str() const {
  if (Treatment == Clock)
    return Name + " (follows the clock)";
  if (Treatment == Ignored)
    return Name + " (as asked)";
  if (Treatment == RoundOff)
    return Name + " (pure round-off)";
  if (Treatment == Exact)
    return Name + " (must match exactly)";
  if (Treatment == Judged)
    return Name + " (by the --judge command)";
  std::vector<std::string> Notes;
  if (Count != 1 || !BinaryType.empty())
    Notes.push_back(fmt::format("{} {}{}values", Count, BinaryType,
                                BinaryType.empty() ? "" : " "));
  if (Tolerance)
    Notes.push_back(fmt::format("tolerance {:g}", *Tolerance));
  if (Absolute)
    Notes.push_back(fmt::format("absolute {:g}", *Absolute));
  return Notes.empty() ? Name
                       : fmt::format("{} ({})", Name, llvm::join(Notes, ", "));
}

Expected<Judge> Judge::create(Results Original, const Criteria &Wanted) {
  auto Rules = AMP_TRY(RuleBook::create(Wanted));
  for (const auto &[Name, Bytes] : Original.Streams)
    if (const BinaryRule *Rule = Rules->binaryRuleFor(Name);
        Rule && Rules->compares(Name) && !fitsRule(Bytes, *Rule))
      return fail("--binary: {} has {} bytes, which is not a header of {} and "
                  "a whole number of {} values; state the header's size, as in "
                  "'{}={}+16'",
                  Name, Bytes.size(), Rule->HeaderSize, Rule->Type, Rule->Glob,
                  Rule->Type);
  auto Undecoded = std::make_shared<const Results>(std::move(Original));
  auto Run = Wanted.Rules.Binaries.empty()
                 ? Undecoded
                 : std::make_shared<const Results>(Rules->decoded(*Undecoded));
  State Known = {Wanted.Tolerance, Rules, Undecoded, Run, Run};
  for (const auto &[Name, Text] : Run->Streams)
    if (Rules->compares(Name) && !Wanted.Rules.JudgeCommand)
      Known.Streams[Name] = AMP_TRY(analyse(Known, Name, Text));
  measureTarget(Known);
  return Judge(std::make_shared<State>(std::move(Known)));
}

void Judge::learnClock(const Results &OtherClockRun, const Results &LaterRun) {
  Results OtherClock = Shared->Rules->decoded(OtherClockRun);
  Results Later = Shared->Rules->decoded(LaterRun);
  auto Known = std::make_shared<State>(*Shared);
  for (auto &[Name, Each] : Known->Streams) {
    const std::string &First = Known->Original->Streams.at(Name);
    const std::string *Other = findDatedStream(OtherClock, Name);
    const std::string *Again = findDatedStream(Later, Name);
    if (!Each.IsBinary && Other && Again && *Other != First)
      markClock(Known->linesOf(First), Known->linesOf(*Other),
                Known->linesOf(*Again), Each);
    // A value may come out the same from two seeds by chance.
    for (auto [Index, Field] : llvm::enumerate(Each.FieldOf))
      if (Each.Seeded.contains(Field))
        Each.FollowsClock[Index] = false;
  }
  measureTarget(*Known);
  Shared = std::move(Known);
}

void Judge::learnRoundOff(const Results &ReferenceRun) {
  Results Reference = Shared->Rules->decoded(ReferenceRun);
  // "Small" is relative to the results proper, and to 1 for ratios.
  double Scale = 1;
  std::vector<ResultField *> Vanishing;
  auto Known = std::make_shared<State>(*Shared);
  for (auto &[Name, Each] : Known->Streams) {
    auto True = measure(*Known, Each, findStream(Reference, Name));
    for (const auto &[Id, Printed] : llvm::enumerate(Each.Fields)) {
      if (Printed.Treatment != FieldSummary::Compared || !Printed.HoldsReals)
        continue;
      if (True && !Printed.IsNamed &&
          (*True)[Id].SumOfSquares < 1e-6 * Printed.SumOfSquares)
        Vanishing.push_back(&Printed);
      else
        Scale = std::max(Scale, Printed.Largest);
    }
  }
  // Round-off is erratic: it moves fourfold between -O2 and -O3.
  constexpr double Slack = 16, DoubleToFloat = 0x1p29, Small = 1e-3;
  for (ResultField *Each : Vanishing)
    if (Each->Largest <= Small * Scale) {
      Each->Treatment = FieldSummary::RoundOff;
      Each->Allowance =
          std::min(Slack * DoubleToFloat * Each->Largest, Small * Scale);
    }
  Shared = std::move(Known);
}

Error Judge::aimAt(const Results &Reference) {
  if (!criteria().Rules.Binaries.empty())
    return fail("--binary does not go with --goal accuracy, as the reference "
                "run has its shadow values only in what it prints");
  learnRoundOff(Reference);
  auto Known = std::make_shared<State>(*Shared);
  Known->Target = std::make_shared<const Results>(Reference);
  for (const auto &[Name, Each] : Known->Streams)
    if (!measure(*Known, Each, findStream(Reference, Name)))
      return fail("the reference run prints other words than the original to "
                  "{}; use --ignore for the lines that differ",
                  Name);
  measureTarget(*Known);
  Shared = std::move(Known);
  return Error::success();
}

Error Judge::checkObservable(
    const std::function<bool(std::string_view)> &IsLiteral) const {
  double Tolerance = Shared->Tolerance;
  if (Tolerance > 0 && Tolerance < 1e-16)
    return fail("a tolerance of {:g} is finer than can be observed, since a "
                "double has 16 digits; give 1e-16 or more",
                Tolerance);

  if (Shared->Streams.empty() && !criteria().Rules.Outputs.empty())
    return fail("--output leaves nothing to compare of a run that writes {}",
                llvm::join(llvm::make_first_range(original().Streams), ", "));

  bool HasResults = false, HasTimes = false;
  size_t Integers = 0;
  for (const auto &[Name, Each] : Shared->Streams) {
    HasResults |= Each.IsBinary;
    for (const ResultField &Next : Each.Fields) {
      HasTimes |= Next.ClockCount > 0;
      if (Next.Treatment == FieldSummary::Exact)
        Integers += Next.Count;
      if (!isResult(Next) ||
          (Next.Resolution > 0 && llvm::all_of(Next.Samples, IsLiteral)))
        continue;
      HasResults = true;
      double Limit = Next.Tolerance.value_or(Tolerance);
      if (resolutionOf(Next, Each) <=
          std::max(Limit, Next.Absolute.value_or(0) / Next.Largest))
        continue;
      return fail(
          "a tolerance of {:g} is finer than can be observed: `{}` is printed "
          "as {}, by way of a string or another program, so its digits cannot "
          "be widened; print it with printf or with more digits, {}or leave "
          "it out with --ignore '{}'",
          Limit, Next.Name, Next.Samples.front(),
          Next.Resolution < 1 ? fmt::format("give a tolerance of {:.1g}, ",
                                            1.5 * Next.Resolution)
                              : "",
          Next.Name);
    }
  }
  // Many integers are pixels or counts; a few are sizes and step numbers.
  constexpr size_t MinIntegers = 32;
  if (HasResults || Integers >= MinIntegers)
    return Error::success();
  return fail("the run prints no results{}, so no change could be judged; give "
              "a run command that prints the computed numbers, or writes them "
              "to a file under DIR",
              HasTimes ? ", only values that follow the clock" : "");
}

std::vector<FieldSummary> Judge::fields() const {
  std::vector<FieldSummary> All;
  std::map<std::pair<std::string, FieldSummary::Kind>, size_t> Places;
  auto Add = [&](FieldSummary Next) {
    size_t Count = std::exchange(Next.Count, 0);
    if (Count == 0)
      return;
    auto [Place, IsNew] =
        Places.try_emplace({Next.Name, Next.Treatment}, All.size());
    if (IsNew)
      All.push_back(std::move(Next));
    All[Place->second].Count += Count;
  };
  const RuleBook &Rules = *Shared->Rules;
  for (const auto &[Name, Text] : original().Streams) {
    auto Found = Shared->Streams.find(Name);
    if (Found == Shared->Streams.end()) {
      Add({Name, compares(Name) ? FieldSummary::Judged : FieldSummary::Ignored,
           Text.size()});
      continue;
    }
    if (Found->second.IsBinary) {
      Add({"binary " + Name, FieldSummary::Exact, Text.size()});
      continue;
    }
    const BinaryRule *Stated = Rules.binaryRuleFor(Name);
    for (const ResultField &Each : Found->second.Fields) {
      Add({Each.Treatment == FieldSummary::Exact ? "integers in " + Name
                                                 : Each.Name,
           Each.Treatment, Each.Count, Each.Tolerance, Each.Absolute,
           Stated ? Stated->Type : ""});
      Add({Each.Name, FieldSummary::Clock, Each.ClockCount});
    }
    for (const std::string &Glob : Rules.Wanted.Ignored)
      for (llvm::StringRef Line : llvm::split(Text, '\n'))
        if (Rules.matches(Glob, Line.trim()))
          Add({"lines like " + Glob, FieldSummary::Ignored, 1});
  }
  return All;
}

const Results &Judge::original() const { return *Shared->Undecoded; }

const Results &Judge::standard() const {
  return Shared->Target == Shared->Original ? original() : *Shared->Target;
}

const Criteria &Judge::criteria() const { return Shared->Rules->Wanted; }

bool Judge::compares(const std::string &Stream) const {
  return Shared->Rules->compares(Stream);
}

bool Judge::knows(const std::string &Glob, bool AsField) const {
  const RuleBook &Rules = *Shared->Rules;
  if (!AsField)
    return llvm::any_of(original().Streams, [&](const auto &Stream) {
      return Rules.matches(Glob, Stream.first);
    });
  for (const auto &[Name, Shape] : Shared->Streams)
    for (const ResultField &Each : Shape.Fields)
      if (Rules.matchesAny(Glob, Each.Forms))
        return true;
  return false;
}

} // namespace amp
