#include "Table.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <functional>

namespace amp::operators {
namespace {

constexpr Signature Unary{"REAL", "REAL x", "x"};
constexpr Signature Dyadic{"REAL", "REAL x, REAL y", "x, y"};
constexpr Signature Comparison{"int", "REAL x, REAL y", "x, y"};
constexpr Signature Scaling{"REAL", "REAL x, int n", "x, n"};
constexpr Signature Triadic{"REAL", "REAL x, REAL y, REAL z", "x, y, z"};
constexpr Signature Tetradic{"REAL", "REAL x, REAL y, REAL z, REAL t",
                             "x, y, z, t"};
constexpr Signature Butterfly{"void", "REAL x, REAL y, REAL *a, REAL *b",
                              "x, y, a, b"};
constexpr Signature Rotation{"void", "REAL x, REAL *a, REAL *b", "x, a, b"};

constexpr Signature to(std::string_view Type) { return {Type, "REAL x", "x"}; }
constexpr Signature from(std::string_view Parameter) {
  return {"REAL", Parameter, "x"};
}

// In the order of `Op`. The costs are those of tests/bench/operators.sh.
// clang-format off
constexpr Row Rows[] = {
  {Op::Mul2, "mul2", Unary, {4, 54, 30}, {4, 80, 40}},
  {Op::Div2, "div2", Unary, {4, 109, 30}, {4, 190, 40}},
  {Op::ScaleB, "scaleb", Scaling, {8, 40, 40}, {8, 40, 50}},
  {Op::Square, "square", Unary, {16, 110, 90}, {40, 190, 200}},
  {Op::AddNonNegative, "addnn", Dyadic, {22, 60, 170}, {40, 90, 350}},
  {Op::Fma, "fma", Triadic, {42, 179, 480}, {90, 300, 900}},
  {Op::Fsa, "fsa", Dyadic, {28, 170, 280}, {70, 290, 600}},
  {Op::Dp2, "dp2", Tetradic, {52, 290, 440}, {120, 480, 900}},
  {Op::Sos, "sos", Dyadic, {30, 290, 200}, {90, 470, 500}},
  {Op::AddSub, "addsub", Butterfly, {42, 149, 420}, {80, 210, 800}},
  {Op::SinCos, "sincos", Rotation, {85, 4329, 420}, {400, 9000, 1600}},
  {Op::Add, "add", Dyadic, {28, 71, 360}, {50, 100, 700}},
  {Op::Sub, "sub", Dyadic, {28, 74, 360}, {50, 100, 700}},
  {Op::Mul, "mul", Dyadic, {24, 109, 140}, {50, 190, 260}},
  {Op::Div, "div", Dyadic, {42, 102, 180}, {90, 220, 360}},
  {Op::Sqrt, "sqrt", Unary, {50, 265, 200}, {90, 1000, 340}},
  {Op::Sin, "sin", Unary, {60, 2100, 380}, {220, 4500, 1600}},
  {Op::Cos, "cos", Unary, {60, 2100, 380}, {220, 4500, 1600}},
  {Op::Less, "lt", Comparison, {6, 28, 50}, {8, 34, 90}},
  {Op::LessEqual, "le", Comparison, {6, 28, 50}, {8, 34, 90}},
  {Op::Greater, "gt", Comparison, {6, 28, 50}, {8, 34, 90}},
  {Op::GreaterEqual, "ge", Comparison, {6, 28, 50}, {8, 34, 90}},
  {Op::Equal, "eq", Comparison, {4, 22, 24}, {6, 26, 50}},
  {Op::NotEqual, "ne", Comparison, {4, 22, 24}, {6, 26, 50}},
  {Op::ToInt32, "to_i32", to("amp_i32"), {11, 22, 60}, {13, 24, 80}},
  {Op::ToUInt32, "to_u32", to("amp_u32"), {8, 22, 50}, {10, 24, 70}},
  {Op::ToInt64, "to_i64", to("amp_i64"), {16, 30, 100}, {20, 34, 130}},
  {Op::ToUInt64, "to_u64", to("amp_u64"), {12, 30, 80}, {16, 34, 110}},
  {Op::FromInt32, "from_i32", from("amp_i32 x"), {26, 50, 120}, {24, 50, 110}},
  {Op::FromUInt32, "from_u32", from("amp_u32 x"), {22, 46, 110}, {20, 46, 100}},
  {Op::FromInt64, "from_i64", from("amp_i64 x"), {40, 300, 220}, {44, 300, 240}},
  {Op::FromUInt64, "from_u64", from("amp_u64 x"), {36, 300, 200}, {40, 300, 220}},
  {Op::FromOther, "from_other", from("OTHER x"), {14, 46, 70}, {8, 26, 50}},
};
// clang-format on

} // namespace

const Row &rowOf(Op Which) { return Rows[static_cast<size_t>(Which)]; }

const Binary &otherThan(const Binary &Format) {
  return Format == Binary32 ? Binary64 : Binary32;
}

llvm::ArrayRef<Op> allOps() {
  static const auto All =
      llvm::to_vector(llvm::map_range(Rows, std::mem_fn(&Row::Which)));
  return All;
}

std::string_view shortName(Op Which) { return rowOf(Which).Name; }

std::string functionName(Op Which, const Binary &Format, Form How) {
  llvm::StringRef Name = shortName(Which);
  std::string Inline;
  if (Which == Op::FromOther)
    Inline = fmt::format("f{}_to_f{}", otherThan(Format).Width, Format.Width);
  else if (Name.consume_front("from_"))
    Inline = fmt::format("{}_to_f{}", Name.str(), Format.Width);
  else if (Name.starts_with("to_"))
    Inline = fmt::format("f{}_{}", Format.Width, Name.str());
  else
    Inline = fmt::format("{}{}", Name.str(), Format.Suffix);
  return fmt::format("amp_{}{}", Inline, How == Form::Call ? "_call" : "");
}

Cost costOf(Op Which, const Binary &Format) {
  return Format == Binary64 ? rowOf(Which).InBinary64 : rowOf(Which).InBinary32;
}

} // namespace amp::operators
