// The integer-only operators for cores without an FPU: their names, their
// costs and their C text. docs/operator-library.md describes them.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace amp::operators {

/// The comments give the C function in binary32. Each rounds once, correctly,
/// but for sine and cosine, which are within one ulp.
enum class Op : uint8_t {
  Mul2,           ///< `amp_mul2f(x)`
  Div2,           ///< `amp_div2f(x)`
  ScaleB,         ///< `amp_scalebf(x, n)`: x * 2^n, for any `int` n.
  Square,         ///< `amp_squaref(x)`
  AddNonNegative, ///< `amp_addnnf(x, y)`: slow, but right, if one is negative.
  Fma,            ///< `amp_fmaf(x, y, z)`: x * y + z.
  Fsa,            ///< `amp_fsaf(x, z)`: x * x + z; slow if z is negative.
  Dp2,            ///< `amp_dp2f(x, y, z, t)`: x * y + z * t.
  Sos,            ///< `amp_sosf(x, y)`: x * x + y * y.
  AddSub,         ///< `amp_addsubf(x, y, &sum, &difference)`
  SinCos,         ///< `amp_sincosf(x, &sine, &cosine)`
  Add,            ///< `amp_addf(x, y)`
  Sub,            ///< `amp_subf(x, y)`
  Mul,            ///< `amp_mulf(x, y)`
  Div,            ///< `amp_divf(x, y)`
  Sqrt,           ///< `amp_sqrtf(x)`, which leaves `errno` alone.
  Sin,            ///< `amp_sinf(x)`
  Cos,            ///< `amp_cosf(x)`
  Less,           ///< `amp_ltf(x, y)`, an `int`.
  LessEqual,      ///< `amp_lef(x, y)`
  Greater,        ///< `amp_gtf(x, y)`
  GreaterEqual,   ///< `amp_gef(x, y)`
  Equal,          ///< `amp_eqf(x, y)`
  NotEqual,       ///< `amp_nef(x, y)`
  ToInt32,        ///< `amp_f32_to_i32(x)`: truncates, and saturates.
  ToUInt32,       ///< `amp_f32_to_u32(x)`
  ToInt64,        ///< `amp_f32_to_i64(x)`
  ToUInt64,       ///< `amp_f32_to_u64(x)`
  FromInt32,      ///< `amp_i32_to_f32(n)`
  FromUInt32,     ///< `amp_u32_to_f32(n)`
  FromInt64,      ///< `amp_i64_to_f32(n)`
  FromUInt64,     ///< `amp_u64_to_f32(n)`
  FromOther,      ///< `amp_f64_to_f32(x)`; in binary64, `amp_f32_to_f64(x)`.
};

llvm::ArrayRef<Op> allOps();

/// An IEEE 754 binary format.
struct Binary {
  unsigned Width = 0;
  /// With the hidden bit.
  unsigned Precision = 0;
  /// In C, and what ends the operators' names.
  std::string_view Type, Suffix;

  bool operator==(const Binary &) const = default;
};

inline constexpr Binary Binary32{32, 24, "float", "f"};
inline constexpr Binary Binary64{64, 53, "double", ""};

enum class Form : uint8_t {
  Inline, ///< `amp_mulf`: the path for normal and zero operands is inlined.
  Call,   ///< `amp_mulf_call`: one copy serves all uses in a unit.
};

/// Without a format, such as `dp2` or `to_i32`.
std::string_view shortName(Op Which);

std::string functionName(Op Which, const Binary &Format,
                         Form How = Form::Inline);

/// Rough figures, from rv32imac with normal operands.
struct Cost {
  /// Executed by the inline form, and by libgcc and libm for the same work.
  unsigned Instructions = 0, LibgccInstructions = 0;
  /// Of each use of the inline form.
  unsigned Bytes = 0;
};

/// What the `Call` form executes beyond the inline one, and the size of a use.
inline constexpr unsigned CallInstructions = 9, CallBytes = 10;

Cost costOf(Op Which, const Binary &Format);

enum class Rounding : uint8_t { Nearest, TowardZero, Down, Up };

inline constexpr std::string_view HeaderName = "amp_operators.h";

/// Every operator in binary32 and binary64, for `SupportHeader::Library`.
std::string libraryText(Rounding Mode = Rounding::Nearest);

/// The inline operators of one more format, to follow `libraryText`. For its
/// width N they need the types `amp_uN` and `amp_iN`, and the upper product
/// `amp_highN`.
std::string formatText(const Binary &Format);

} // namespace amp::operators
