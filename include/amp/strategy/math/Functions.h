// libm's functions without branches, each fitted to a range and a bound.
#pragma once

#include "amp/model/Site.h"
#include "amp/support/Error.h"

#include <map>
#include <vector>

namespace amp::math {

constexpr std::string_view HeaderName = "amp_math.h";
constexpr double LoosestBound = 0.01;

struct FunctionRequest {
  /// As libm's for doubles; or `rsqrt`, or `power` for a constant exponent.
  std::string Name;
  /// The least and greatest value of each argument, or `power`'s exponent.
  /// Empty for the widest range that the function can have.
  std::vector<double> Range;
  Format Real = Format::Double;
  double Bound = 0;

  /// `exp:-8:8`, which `parseFunction` reads.
  std::string str() const;
};

/// Gives the name and the range.
Expected<FunctionRequest> parseFunction(llvm::StringRef Text);

/// Whether libm's function of that name can be fitted.
bool canFit(llvm::StringRef Name);

/// Whether `power` takes that exponent.
bool isSimpleExponent(double Exponent);

struct FittedFunction {
  /// Of the form that calls libm outside the range. That which only notes a
  /// miss has `_lane` after it.
  std::string Name;
  /// It exceeds the request where the format's own rounding does.
  double Bound = 0;
  bool IsAbsolute = false;
  /// In words: "|x| <= 8".
  std::string Domain;
};

/// The text of a header, to which functions are added.
class MathLibrary {
public:
  /// The functions of a header that an earlier patch added keep their names.
  explicit MathLibrary(llvm::StringRef Earlier = "");

  /// Requests that come to the same code share it.
  FittedFunction add(const FunctionRequest &Wanted);
  std::string text() const;

private:
  std::string Functions;
  /// By the code, with a placeholder for the name.
  std::map<std::string, FittedFunction> Known;
};

/// The header for `generate math`. Fails if a bound cannot be met.
Expected<std::string> generate(const std::vector<FunctionRequest> &Wanted);

} // namespace amp::math
