#include "amp/strategy/matmul/kernel/Machine.h"
#include "Programs.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include <cmath>
#include <sstream>
#include <unistd.h>

namespace amp::matmul {
namespace {

/// In bytes; not positive if the system does not say.
std::array<int64_t, 3> describedCaches() {
  return {sysconf(_SC_LEVEL1_DCACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE),
          sysconf(_SC_LEVEL3_CACHE_SIZE)};
}

Isa narrowIsa() {
  return llvm::Triple(llvm::sys::getProcessTriple()).isAArch64() ? Isa::Neon
                                                                 : Isa::Sse2;
}

Machine described(Isa Set) {
  Machine Found = typicalMachine(Set);
  for (auto [Size, Said] : llvm::zip(Found.Caches, describedCaches()))
    Size = Said > 0 ? Said : Size;
  if (long Line = sysconf(_SC_LEVEL1_DCACHE_LINESIZE); Line > 0)
    Found.Line = static_cast<int>(Line);
  return Found;
}

/// The first distance at which a second load misses too.
int lineSizeFrom(const LoadTimes &Hops, int Otherwise) {
  for (auto [Hop, Time] : Hops)
    if (Time > 1.2 * Hops.begin()->second)
      return static_cast<int>(Hop);
  return Otherwise;
}

} // namespace

std::string Machine::str() const {
  return fmt::format("{}: {} registers of {} bytes, {} FMA, {} in flight; "
                     "caches of {}, {} and {} KiB, in lines of {} bytes",
                     IsaNames[size_t(Set)], Registers, VectorBytes,
                     HasFma ? "with" : "no", Latency, Caches[0] >> 10,
                     Caches[1] >> 10, Caches[2] >> 10, Line);
}

Machine typicalMachine(Isa Set) {
  bool IsRoomy = Set == Isa::Neon || Set == Isa::Avx512;
  return {.Set = Set,
          .VectorBytes = Set == Isa::Avx512 ? 64
                         : Set == Isa::Avx2 ? 32
                                            : 16,
          .Registers = IsRoomy ? 32 : 16,
          .HasFma = Set != Isa::Sse2,
          .Caches = {32 << 10, IsRoomy ? 1 << 20 : 256 << 10, 8 << 20}};
}

Machine describedMachine() {
  llvm::StringMap<bool> Has = llvm::sys::getHostCPUFeatures();
  return described(Has["avx512f"]              ? Isa::Avx512
                   : Has["avx2"] && Has["fma"] ? Isa::Avx2
                                               : narrowIsa());
}

std::vector<int64_t> cacheSizesFrom(const LoadTimes &Times) {
  // A level ends where the time has risen by half, and the next one starts
  // where it has settled again.
  std::vector<int64_t> Sizes;
  std::pair<int64_t, double> Last = *Times.begin();
  double Level = Last.second;
  bool IsRising = false;
  for (auto [Size, Time] : Times) {
    if (IsRising) {
      IsRising = Time > 1.2 * Last.second;
      Level = Time;
    } else if (Time > 1.5 * Level && Time > 1.2 * Last.second &&
               Sizes.size() < 3) {
      Sizes.push_back(Last.first);
      IsRising = true;
    }
    Last = {Size, Time};
  }
  return Sizes;
}

Expected<Machine> measuredMachine(const Compilation &Unit, bool Everything) {
  std::array<int64_t, 3> Said = describedCaches();
  bool NeedsCaches = Everything || Said[0] <= 0 || Said[1] <= 0;
  std::istringstream Lines(AMP_TRY(
      buildAndRun(Unit, partsText({"views", "machine", "stopwatch", "probe"}),
                  NeedsCaches ? "caches" : "")));
  std::map<std::string, LoadTimes> Times;
  std::string Name;
  for (int64_t Size = 0; Lines >> Name >> Size;)
    Lines >> Times[Name][Size];
  LoadTimes &Chains = Times["chains"];
  if (Times["bytes"].empty() || !(Chains[14] > 0) ||
      (NeedsCaches && Times["load"].empty()))
    return fail("the micro-benchmarks built by {} printed no times",
                compilerLine(Unit));

  Machine Found = described(Times["bytes"].contains(64)   ? Isa::Avx512
                            : Times["bytes"].contains(32) ? Isa::Avx2
                                                          : narrowIsa());
  double Quickest = std::min(Chains[14], Chains[30]);
  // A busy core reads too low, and too high a value does no harm.
  Found.Latency = std::clamp<int>(std::lround(Chains[1] / Quickest),
                                  Everything ? 2 : Found.Latency, 32);
  if (Everything) {
    Found.Registers = Chains[30] > 1.25 * Chains[14] ? 16 : 32;
    Found.HasFma = Chains[1] < 0.85 * Times["split"][1];
  }
  if (NeedsCaches) {
    for (auto [Size, Seen] :
         llvm::zip(Found.Caches, cacheSizesFrom(Times["load"])))
      Size = Seen;
    Found.Line = lineSizeFrom(Times["hop"], Found.Line);
  }
  return Found;
}

} // namespace amp::matmul
