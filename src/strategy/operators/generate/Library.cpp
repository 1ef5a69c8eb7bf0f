// Fills in the files of shipped/operators for each format.
#include "Constants.h"
#include "Table.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace amp::operators {
namespace {

/// Without the comment that opens the file, which no operator needs.
std::string part(std::string_view Name, const Placeholders &Values = {}) {
  std::string Text = shippedText(fmt::format("operators/{}.h", Name), Values);
  return llvm::StringRef(Text).split("*/\n").second.str();
}

Placeholders valuesOf(const Binary &Format) {
  return {{"_NN", std::to_string(Format.Width)},
          {"_SFX", std::string(Format.Suffix)},
          {"REAL", std::string(Format.Type)},
          {"WORD_BITS", std::to_string(Format.Width)},
          {"SIGNIFICAND_BITS", std::to_string(Format.Precision)}};
}

/// It needs the words of its own width and of the integers'.
std::string operatorsOf(const Binary &Format) {
  Placeholders Values = valuesOf(Format);
  Values.merge(sincosConstants(Format));
  std::string Text;
  for (const char *Name : {"format", "scale", "add", "multiply", "exact",
                           "fused", "divide", "compare", "sincos"})
    Text += part(Name, Values);
  for (const char *Bits : {"32", "64"}) {
    Values["_II"] = Values["INTEGER_BITS"] = Bits;
    Text += part("integer", Values);
  }
  return Text;
}

std::string callFormOf(Op Which, const Binary &Format) {
  const Signature &Shape = rowOf(Which).Shape;
  auto Typed = [&](std::string_view Text) {
    std::string Result(Text);
    for (auto [Name, Type] : {std::pair{"REAL", Format.Type},
                              std::pair{"OTHER", otherThan(Format).Type}})
      Result = llvm::join(llvm::split(Result, Name), Type);
    return Result;
  };
  std::string Name = functionName(Which, Format);
  return part("call",
              {{"RESULT", Typed(Shape.Result)},
               {"OPERATOR", Name},
               {"PARAMETERS", Typed(Shape.Parameters)},
               {"STATEMENT",
                fmt::format("{}{}({})", Shape.Result == "void" ? "" : "return ",
                            Name, Shape.Arguments)}});
}

std::string standardFormats() {
  std::string Text = part("estimates") + part("word", valuesOf(Binary32)) +
                     part("word", valuesOf(Binary64)) + operatorsOf(Binary32) +
                     operatorsOf(Binary64) + part("between");
  for (const Binary &Format : {Binary32, Binary64})
    for (Op Which : allOps())
      Text += callFormOf(Which, Format);
  return Text;
}

} // namespace

std::string libraryText(Rounding Mode) {
  constexpr const char *Macros[] = {"AMP_OP_NEAREST", "AMP_OP_TOWARD_ZERO",
                                    "AMP_OP_DOWN", "AMP_OP_UP"};
  // Every candidate asks for it, and the polynomials take a while to fit.
  static const std::string Formats = standardFormats();
  return part("base", {{"ROUNDING_MODE", Macros[static_cast<int>(Mode)]}}) +
         Formats;
}

std::string formatText(const Binary &Format) {
  return part("word", valuesOf(Format)) + operatorsOf(Format);
}

} // namespace amp::operators
