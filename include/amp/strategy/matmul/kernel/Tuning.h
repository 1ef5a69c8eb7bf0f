// The parameters of the kernels, and the line of text that holds them.
#pragma once

#include "amp/strategy/matmul/kernel/Machine.h"

namespace amp::matmul {

/// `amp_mm_tuning` in shipped/matmul/family.h says what each is.
struct Parameters {
  int Mu = 0, Nu = 0, Ku = 0, Latency = 0, Fetch = 0;
  int Kc = 0, Nc = 0, Mc = 0, Lc = 0;

  bool operator==(const Parameters &) const = default;
  std::string str() const;
  /// For `amp_mm_tuning`, with strips of up to `Edges` rows besides `Mu`.
  std::string initialiser(int Edges) const;
};

struct RealType {
  const char *Name;
  int Bytes;
};
constexpr std::array<RealType, 2> RealTypes = {{{"double", 8}, {"float", 4}}};

struct Tuning {
  Isa Set = Isa::Sse2;
  /// As `RealTypes`.
  std::array<Parameters, 2> ByType;

  std::string str() const;
};

Expected<Tuning> parseTuning(std::string_view Line);

} // namespace amp::matmul
