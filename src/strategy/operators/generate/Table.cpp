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
  {Op::Mul2, "mul2", Unary, {4, 54, 82}, {5, 76, 94}},
  {Op::Div2, "div2", Unary, {4, 105, 82}, {5, 193, 94}},
  {Op::ScaleB, "scaleb", Scaling, {9, 36, 78}, {11, 39, 88}},
  {Op::Square, "square", Unary, {14, 110, 146}, {41, 203, 254}},
  {Op::AddNonNegative, "addnn", Dyadic, {25, 66, 288}, {50, 91, 562}},
  {Op::Fma, "fma", Triadic, {47, 182, 716}, {107, 300, 1346}},
  {Op::Fsa, "fsa", Dyadic, {32, 177, 382}, {78, 300, 738}},
  {Op::Dp2, "dp2", Tetradic, {57, 294, 662}, {128, 507, 1096}},
  {Op::Sos, "sos", Dyadic, {32, 290, 296}, {90, 505, 608}},
  {Op::AddSub, "addsub", Butterfly, {45, 152, 748}, {89, 207, 1354}},
  {Op::SinCos, "sincos", Rotation, {88, 4548, 520}, {366, 7273, 1854}},
  {Op::Add, "add", Dyadic, {29, 73, 554}, {56, 98, 1258}},
  {Op::Sub, "sub", Dyadic, {30, 75, 564}, {57, 101, 1262}},
  {Op::Mul, "mul", Dyadic, {24, 109, 252}, {45, 201, 358}},
  {Op::Div, "div", Dyadic, {43, 102, 288}, {119, 206, 590}},
  {Op::Sqrt, "sqrt", Unary, {54, 266, 266}, {103, 749, 500}},
  {Op::Sin, "sin", Unary, {63, 2231, 486}, {236, 3575, 1776}},
  {Op::Cos, "cos", Unary, {58, 2315, 456}, {228, 3694, 1746}},
  {Op::Less, "lt", Comparison, {7, 23, 64}, {11, 26, 136}},
  {Op::LessEqual, "le", Comparison, {8, 23, 70}, {11, 26, 122}},
  {Op::Greater, "gt", Comparison, {7, 23, 64}, {11, 26, 136}},
  {Op::GreaterEqual, "ge", Comparison, {8, 24, 70}, {11, 27, 122}},
  {Op::Equal, "eq", Comparison, {4, 19, 26}, {6, 20, 66}},
  {Op::NotEqual, "ne", Comparison, {5, 19, 30}, {7, 20, 74}},
  {Op::ToInt32, "to_i32", to("amp_i32"), {10, 18, 90}, {13, 20, 104}},
  {Op::ToUInt32, "to_u32", to("amp_u32"), {8, 18, 72}, {9, 21, 76}},
  {Op::ToInt64, "to_i64", to("amp_i64"), {13, 25, 142}, {15, 28, 176}},
  {Op::ToUInt64, "to_u64", to("amp_u64"), {11, 18, 112}, {11, 21, 138}},
  {Op::FromInt32, "from_i32", from("amp_i32 x"), {29, 49, 136}, {29, 48, 122}},
  {Op::FromUInt32, "from_u32", from("amp_u32 x"), {25, 41, 118}, {24, 39, 104}},
  {Op::FromInt64, "from_i64", from("amp_i64 x"), {47, 85, 208}, {53, 72, 270}},
  {Op::FromUInt64, "from_u64", from("amp_u64 x"), {41, 74, 180}, {46, 62, 238}},
  {Op::FromOther, "from_other", from("OTHER x"), {13, 40, 130}, {9, 29, 110}},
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
