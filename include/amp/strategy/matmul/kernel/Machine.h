// What the models need to know of a processor.
#pragma once

#include "amp/trial/Compilation.h"

#include <array>

namespace amp::matmul {

/// By width. `Sse2` stands for any 16-byte vectors but Arm's.
enum class Isa : uint8_t { Sse2, Neon, Avx2, Avx512 };
constexpr std::array<std::string_view, 4> IsaNames = {"sse2", "neon", "avx2",
                                                      "avx512"};

struct Machine {
  Isa Set = Isa::Sse2;
  int VectorBytes = 16;
  int Registers = 16;
  bool HasFma = false;
  /// The multiply-adds that must be in flight: cycles times pipes.
  int Latency = 8;
  /// In bytes.
  int Line = 64;
  std::array<int64_t, 3> Caches = {32 << 10, 256 << 10, 8 << 20};

  std::string str() const;
};

/// A processor of the kind that has this instruction set.
Machine typicalMachine(Isa Set);

/// What the system says of this one. The rest is typical.
Machine describedMachine();

/// Adds the micro-benchmarks, built as the unit is: for what the system does
/// not say, or for everything.
Expected<Machine> measuredMachine(const Compilation &Unit, bool Everything);

/// Nanoseconds for a load, by the bytes that the loads go round.
using LoadTimes = std::map<int64_t, double>;

/// The sizes after which a load takes much longer; at most three.
std::vector<int64_t> cacheSizesFrom(const LoadTimes &Times);

} // namespace amp::matmul
