#include "amp/strategy/matmul/kernel/Model.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <bit>

namespace amp::matmul {
namespace {

constexpr int LargestBlock = 1 << 13;
/// Every recent core's second TLB has at least this many entries to spare.
constexpr int Pages = 1024;
/// The instructions that a loop buffer holds. It has taken the place of the
/// instruction cache as the limit to unrolling.
constexpr int LoopBuffer = 128;
/// The third cache serves many cores; one can count on no more than this.
constexpr int64_t OwnShare = 16 << 20;

bool fits(CacheModel Kind, int64_t Capacity, int64_t Line, Footprint Used) {
  auto Lines = [&](int64_t Count) {
    return llvm::divideCeilSigned(Count, Line);
  };
  switch (Kind) {
  case CacheModel::WholeSet:
    return 3 * Used.Resident <= Capacity;
  case CacheModel::Optimal:
    return Used.Resident + Used.Passing + 1 <= Capacity;
  case CacheModel::Lines:
    return Lines(Used.Resident) + Lines(Used.Passing) + 1 <= Capacity / Line;
  case CacheModel::Lru:
    break;
  }
  return Lines(Used.Resident) + (1 + Used.Lingers) * Lines(Used.Passing) +
             Lines(Used.Result) + 1 <=
         Capacity / Line;
}

int wholeUnits(int Size, int Unit) { return std::max(Size / Unit, 1) * Unit; }

} // namespace

int largestBlock(CacheModel Kind, int64_t Capacity, int64_t Line,
                 llvm::function_ref<Footprint(int64_t)> Of) {
  int Size = 1;
  while (Size < LargestBlock && fits(Kind, Capacity, Line, Of(Size + 1)))
    ++Size;
  return Size;
}

std::vector<std::pair<int, int>> registerTiles(const Machine &Given) {
  // On x86 the schedule is ours: one element of a is live at a time, and each
  // row and vector takes one of ten address registers. Elsewhere the compiler
  // loads a whole column ahead. A product waits in a register if it is unfused.
  bool IsScheduled = Given.Set != Isa::Neon;
  std::vector<std::pair<int, int>> Tiles;
  for (int Mu = 1; Mu <= 14; ++Mu)
    for (int Nu = 2; Nu <= 4; ++Nu)
      if (Mu * Nu + Nu + (IsScheduled ? 1 : Mu) + !Given.HasFma <=
              Given.Registers &&
          (!IsScheduled || Mu + Nu <= 10))
        Tiles.emplace_back(Mu, Nu);
  // The loads for each multiply-add, or for each slot that the latency leaves
  // idle. A vector of b comes from the second cache, and counts threefold.
  std::ranges::sort(Tiles, {}, [&](std::pair<int, int> Tile) {
    auto [Mu, Nu] = Tile;
    double Work = Mu * Nu;
    return std::pair((Mu + 3 * Nu) / Work * std::max(1.0, Given.Latency / Work),
                     Tile);
  });
  return Tiles;
}

Parameters withBlocks(Parameters Tile, const Machine &Given, RealType Real,
                      CacheModel Kind) {
  int Line = std::max(Given.Line / Real.Bytes, 1), Mu = Tile.Mu;
  int Nr = Tile.Nu * Given.VectorBytes / Real.Bytes;
  auto Largest = [&](int64_t Bytes, int Unit, auto Of) {
    return wholeUnits(largestBlock(Kind, Bytes / Real.Bytes, Line, Of), Unit);
  };
  Tile.Kc = Largest(Given.Caches[0], Line, [&](int64_t Kc) {
    return Footprint{Mu * Kc, Kc * Nr, int64_t(Mu) * Nr, /*Lingers=*/false};
  });
  int64_t Kc = Tile.Kc;
  // The outer caches are shared, and pages land in their sets at random, so
  // only half of each can be counted on.
  Tile.Nc = Largest(Given.Caches[1] / 2, Nr, [&](int64_t Nc) {
    return Footprint{Kc * Nc, Mu * Kc, Mu * Nc};
  });
  // A row of a and a row of c take a page each.
  Tile.Mc = wholeUnits(Pages / 2, Mu);
  Tile.Lc =
      Largest(std::min(Given.Caches[2] / 2, OwnShare), Nr, [&](int64_t Lc) {
        return Footprint{Kc * Lc, Tile.Mc * Kc, Tile.Mc * Lc};
      });
  return Tile;
}

Parameters modelParameters(const Machine &Given, RealType Real) {
  auto [Mu, Nu] = registerTiles(Given).front();
  unsigned Step = Mu * Nu * (Given.HasFma ? 1 : 3) + Mu + Nu + 2;
  int Ku = std::max(1U, std::bit_floor(LoopBuffer / Step));
  return withBlocks({Mu, Nu, Ku, Given.Latency, /*Fetch=*/3}, Given, Real);
}

Tuning modelFor(const Machine &Given) {
  return {Given.Set,
          {modelParameters(Given, RealTypes[0]),
           modelParameters(Given, RealTypes[1])}};
}

} // namespace amp::matmul
