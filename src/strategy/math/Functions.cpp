#include "amp/strategy/math/Functions.h"
#include "Forms.h"
#include "Series.h"
#include "amp/model/Program.h"

#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

using llvm::StringRef;

namespace amp::math {
namespace {

constexpr StringRef OfLibm[] = {
    "exp",  "exp2",  "exp10", "log",  "log2", "log10", "pow",  "sin",  "cos",
    "tanh", "atan2", "erf",   "erfc", "sqrt", "cosh",  "atan", "asin", "acos"};

/// Opens the comment on each fitted function.
constexpr StringRef Opening = "/* Fitted: ";

bool takesTwo(StringRef Name) { return Name == "pow" || Name == "atan2"; }

std::string libmCallFor(const FunctionRequest &Wanted) {
  const char *Suffix = Wanted.Real == Format::Float ? "f" : "";
  if (Wanted.Name == "rsqrt")
    return fmt::format("1 / __builtin_sqrt{}(x)", Suffix);
  if (Wanted.Name == "power")
    return fmt::format("__builtin_pow{0}(x, {1:.1f}{0})", Suffix,
                       Wanted.Range[0]);
  return fmt::format("__builtin_{}{}({})", Wanted.Name, Suffix,
                     takesTwo(Wanted.Name) ? "x, y" : "x");
}

/// A function that calls others, whose errors it does not enlarge.
struct Compound {
  StringRef Name;
  std::vector<std::string> Parts;
  /// Its own error, in round-offs.
  double Roundings = 0;
  /// Empty if its parts get its argument, and so decide.
  StringRef Domain;
};

const Compound Compounds[] = {{"sincos", {"sin", "cos"}},
                              {"cosh", {"exp"}, 4},
                              {"atan", {"atan2"}, 0, "|x| < 2^125"},
                              {"asin", {"atan2", "sqrt"}, 2, "|x| <= 1"},
                              {"acos", {"atan2", "sqrt"}, 2, "|x| <= 1"}};

Form composed(const Compound &Whole, const FunctionRequest &Wanted,
              MathLibrary &Library) {
  // Each result of `sincos` comes from one part.
  bool AddsUp = Whole.Name != "sincos";
  double Own = Whole.Roundings * roundOffOf(Wanted.Real);
  FunctionRequest Part{.Real = Wanted.Real};
  if (Whole.Domain.empty() && !Wanted.Range.empty())
    // `exp` must not flush to 0.
    Part.Range = {0, std::max(-Wanted.Range[0], Wanted.Range[1])};
  Form Made{.Bound = Own, .Domain = Whole.Domain.str()};
  Placeholders Names;
  for (auto [Position, Name] : llvm::enumerate(Whole.Parts)) {
    Part.Name = Name;
    Part.Bound =
        std::max(Wanted.Bound - (AddsUp ? Made.Bound : 0), Own) /
        (AddsUp ? (Whole.Parts.size() - Position) * (1 + Wanted.Bound) : 1);
    FittedFunction Fitted = Library.add(Part);
    Names[Position ? "SECOND" : "FIRST"] = Fitted.Name;
    Made.Bound = AddsUp ? Made.Bound + Fitted.Bound * (1 + Fitted.Bound)
                        : std::max(Made.Bound, Fitted.Bound);
    Made.IsAbsolute = Fitted.IsAbsolute;
    if (Whole.Domain.empty())
      Made.Domain =
          Position ? "the x that both of its parts take" : Fitted.Domain;
  }
  Made.Code = filledIn(Whole.Name.str() + ".h", Wanted.Real, Names);
  return Made;
}

/// To two digits, but not past the limit.
double roundedUp(double Bound, double Limit) {
  double Unit = std::pow(10, std::floor(std::log10(Bound)) - 1);
  double Rounded = std::ceil(Bound / Unit) * Unit;
  return Bound <= Limit ? std::min(Rounded, Limit) : Rounded;
}

Error checkRange(const FunctionRequest &Wanted) {
  const auto &[Name, Range, Real, Bound] = Wanted;
  if (Name == "power") {
    if (Range.size() == 1 && isSimpleExponent(Range[0]))
      return Error::success();
    return fail("'{}' needs an exponent that is a negative integer or an odd "
                "half, of at most 15, such as power:-1.5",
                Wanted.str());
  }
  if (!Range.empty() && Range.size() != (takesTwo(Name) ? 4 : 2))
    return fail("'{}' needs a least and a greatest value for each argument, or "
                "none, as in exp:-8:8 or pow:0.1:10:1:3",
                Wanted.str());
  for (size_t I = 0; I < Range.size(); I += 2)
    if (Range[I] > Range[I + 1])
      return fail("'{}' has a range that ends before it starts", Wanted.str());
  if (Name == "pow" && !Range.empty() && Range[0] <= 0)
    return fail("'{}' needs a base above 0", Wanted.str());
  return Error::success();
}

} // namespace

std::string FunctionRequest::str() const {
  return Range.empty() ? Name
                       : fmt::format("{}:{}", Name, fmt::join(Range, ":"));
}

bool canFit(StringRef Name) { return llvm::is_contained(OfLibm, Name); }

bool isSimpleExponent(double Exponent) {
  return std::abs(Exponent) <= 15 && 2 * Exponent == std::floor(2 * Exponent) &&
         (Exponent < 0 || Exponent != std::floor(Exponent));
}

Expected<FunctionRequest> parseFunction(StringRef Text) {
  auto [Name, Numbers] = Text.split(':');
  if (!canFit(Name) && Name != "sincos" && Name != "rsqrt" && Name != "power")
    return fail("'{}' is unknown; use {}, rsqrt, sincos or power", Name.str(),
                llvm::join(llvm::ArrayRef(OfLibm), ", "));
  FunctionRequest Wanted{Name.str()};
  if (Text.contains(':'))
    for (StringRef Each : llvm::split(Numbers, ':'))
      if (double &Number = Wanted.Range.emplace_back();
          Each.empty() || !llvm::to_float(Each, Number) ||
          !std::isfinite(Number))
        return fail("'{}' in '{}' is not a finite number", Each.str(),
                    Text.str());
  AMP_CHECK(checkRange(Wanted));
  return Wanted;
}

MathLibrary::MathLibrary(StringRef Earlier) {
  Earlier = Earlier.substr(Earlier.find(Opening));
  Functions = Earlier.take_front(Earlier.rfind('}') + 1).str() + "\n\n";
  std::erase(Functions, '\r');
}

FittedFunction MathLibrary::add(const FunctionRequest &Wanted) {
  Form Made;
  if (const auto *Parts = llvm::find_if(
          Compounds,
          [&](const Compound &Each) { return Each.Name == Wanted.Name; });
      Parts != std::end(Compounds))
    Made = composed(*Parts, Wanted, *this);
  else
    Made = formFor(Wanted);
  if (Wanted.Name != "sincos")
    Made.Code += filledIn(takesTwo(Wanted.Name) ? "checked2.h" : "checked1.h",
                          Wanted.Real, {{"OF_LIBM", libmCallFor(Wanted)}});
  auto [Entry, IsNew] = Known.try_emplace(Made.Code);
  FittedFunction &Fitted = Entry->second;
  if (!IsNew)
    return Fitted;

  Fitted = {"", roundedUp(Made.Bound, Wanted.Bound), Made.IsAbsolute,
            Made.Domain};
  for (unsigned Number = 1;
       Fitted.Name.empty() ||
       StringRef(Functions).contains(Opening.str() + Fitted.Name + ' ');
       ++Number)
    Fitted.Name = fmt::format("amp_{}{}_{}", Wanted.Name,
                              Wanted.Real == Format::Float ? "f" : "", Number);
  Functions += fmt::format(
      "{}{} has {} error of at most {:.2g}\n   for {}. */\n{}\n", Opening.str(),
      Fitted.Name, Made.IsAbsolute ? "an absolute" : "a relative", Fitted.Bound,
      Made.Domain,
      llvm::join(llvm::split(StringRef(Made.Code).ltrim(), "NAME"),
                 Fitted.Name));
  return Fitted;
}

std::string MathLibrary::text() const {
  return shippedText("math/common.h") + shippedText("math/lanes.h") +
         filledIn("bits.h", Format::Float) +
         filledIn("bits.h", Format::Double) + Functions;
}

Expected<std::string> generate(const std::vector<FunctionRequest> &Wanted) {
  MathLibrary Library;
  Identifiers Used = {"AMP_EACH_LANE", "AMP_EACH_CHECKED_LANE"};
  for (const FunctionRequest &Each : Wanted) {
    FittedFunction Fitted = Library.add(Each);
    if (!(Fitted.Bound <= Each.Bound))
      return fail("'{}' cannot be held to {:g} in {}, whose rounding leaves "
                  "about {:.2g}; give a larger --tolerance",
                  Each.str(), Each.Bound, keywordOf(Each.Real), Fitted.Bound);
    Used.insert(Fitted.Name);
  }
  return headerText(HeaderName, onlyWhatIsUsed(Library.text(), Used));
}

} // namespace amp::math
