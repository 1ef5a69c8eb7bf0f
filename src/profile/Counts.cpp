#include "Counts.h"

#include "RunFile.h"
#include "amp/profile/Reads.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cfloat>
#include <fstream>
#include <numeric>

namespace amp {
namespace {

/// A manifest's sites, and its loads.
std::pair<std::span<const SiteProfile>, std::span<const SiteProfile>>
split(const Profile &Unit) {
  auto Middle = llvm::partition_point(Unit.Sites, [](const SiteProfile &Site) {
    return Site.Op != Operation::Load;
  });
  return {{Unit.Sites.begin(), Middle}, {Middle, Unit.Sites.end()}};
}

/// The bins from `First` up to `End`, without the empty ones at the end.
Histogram binsOf(const AmpHistogram &Seen, size_t First = 0,
                 size_t End = AmpBins) {
  Histogram Counts;
  for (size_t Bin = First + 1; Bin <= End; ++Bin)
    Counts.push_back(Seen.Counts[Bin] + (Seen.Waiting == Bin));
  while (!Counts.empty() && !Counts.back())
    Counts.pop_back();
  return Counts;
}

/// Site ids by the tags that the run gave out.
using Tags = llvm::DenseMap<uint64_t, SiteId>;

std::optional<Instance> instanceOf(const AmpInstance &Kept, const Tags &Ids) {
  if (!Kept.Count || Kept.Count > std::size(Kept.Operands))
    return std::nullopt;
  return Instance{{Kept.Operands, Kept.Operands + Kept.Count},
                  Kept.Result,
                  Kept.Shadow,
                  Ids.lookup(Kept.Origin)};
}

void fill(SiteProfile &Site, const AmpFacts &Facts, const Tags &Ids) {
  Site.Inexact = Facts.Inexact;
  Site.MinMagnitude = Facts.Min;
  Site.MaxMagnitude = Facts.Max;
  unsigned Arguments =
      std::min<unsigned>(Facts.Arguments, std::size(Facts.Least));
  Site.LeastArguments.assign(Facts.Least, Facts.Least + Arguments);
  Site.GreatestArguments.assign(Facts.Greatest, Facts.Greatest + Arguments);
  Site.HasFractions = Facts.HasFractions;
  Site.HoldsLargeIntegers =
      !Facts.HasFractions && Facts.Inexact && Facts.Max > 0x1p24;
  Site.MaxCancelledBits = Facts.MaxCancelled;
  Site.MaxError = Facts.MaxError;
  // Those further below the result stand for no round-off at all.
  Site.RoundOff =
      binsOf(Facts.Tallies.RoundOff, FLT_MANT_DIG, FLT_MANT_DIG + 64);
  Site.ExponentGap = binsOf(Facts.Tallies.Gap);
  Site.Cancelled = binsOf(Facts.Tallies.Cancelled);
  Site.NaNs = Facts.NaNs;
  Site.Infinities = Facts.Infinities;
  Site.Subnormals = Facts.Subnormals;
  Site.Underflows = Facts.Underflows;
  Site.Flips = Facts.Flips;
  Site.Worst = instanceOf(Facts.Worst, Ids);
  Site.MostCancelled = instanceOf(Facts.MostCancelled, Ids);
}

struct Block {
  const AmpSite *Counters;
  unsigned FirstTag;
  std::span<const SiteProfile> Sites, Loads;
};

/// A process that is killed may leave a block that it never started.
std::vector<Block> blocksOf(llvm::StringRef Bytes, uint64_t Offset,
                            const Manifests &Units) {
  std::vector<Block> Blocks;
  while (Offset + sizeof(AmpBlock) <= Bytes.size()) {
    const auto *Head =
        reinterpret_cast<const AmpBlock *>(Bytes.data() + Offset);
    auto Unit = Units.find(Head->Unit);
    if (Unit == Units.end()) {
      Offset += AmpAlignment;
      continue;
    }
    auto [Sites, Loads] = split(Unit->second);
    const char *Counters =
        Bytes.data() + Offset + amp_sites_offset(Loads.size());
    Offset += amp_block_size(Sites.size(), Loads.size());
    if (Offset <= Bytes.size())
      Blocks.push_back({reinterpret_cast<const AmpSite *>(Counters), Head->Unit,
                        Sites, Loads});
  }
  return Blocks;
}

Expected<std::vector<SiteProfile>> readProcess(const Path &File,
                                               const Manifests &Units) {
  auto Buffer = llvm::MemoryBuffer::getFile(File.string(), false, false);
  if (!Buffer)
    return fail("cannot read the run's counts in {}: {}", File.string(),
                Buffer.getError().message());
  // The process was killed as it started.
  if ((*Buffer)->getBufferSize() < sizeof(AmpRun))
    return std::vector<SiteProfile>();
  llvm::StringRef Bytes = (*Buffer)->getBuffer();
  const auto &Run = *reinterpret_cast<const AmpRun *>(Bytes.data());
  if (Run.Head.Trouble == AmpNoSpace)
    return fail("the run could not add its counts to {}; is the disk full, or "
                "did the program change its user or root?",
                File.string());
  if (Run.Head.Trouble == AmpTooManyEdges)
    return fail("the run's data-flow graph has more edges than can be kept");

  std::vector<Block> Blocks =
      blocksOf(Bytes, amp_first_block(Run.Head.ChosenLoads), Units);
  Tags Ids;
  for (const Block &Next : Blocks)
    for (auto [Index, Site] : llvm::enumerate(Next.Sites))
      Ids[Next.FirstTag + Index] = Site.Id;
  llvm::DenseMap<uint64_t, std::vector<SiteId>> Producers;
  for (uint64_t Edge : Run.Edges)
    if (SiteId Producer = Edge ? Ids.lookup(Edge & UINT32_MAX) : 0)
      Producers[Edge >> 32].push_back(Producer);

  std::vector<SiteProfile> Seen;
  for (const Block &Next : Blocks) {
    const auto *Facts =
        reinterpret_cast<const AmpFacts *>(Next.Counters + Next.Sites.size());
    for (auto [Index, Site] : llvm::enumerate(Next.Sites)) {
      Histogram Tally = binsOf(Facts[Index].Tallies.RoundOff);
      uint64_t Sampled = std::reduce(Tally.begin(), Tally.end());
      uint64_t Count = Facts[Index].Granted - Next.Counters[Index].Left;
      if (!Count && !Sampled)
        continue;
      SiteProfile &Ran = Seen.emplace_back(Site);
      Ran.Count = Count ? Count : Sampled;
      Ran.Sampled = Sampled;
      Ran.Producers = Producers.lookup(Next.FirstTag + Index);
      fill(Ran, Facts[Index], Ids);
      if (Ran.Name == ReadName)
        Ran.Op = Operation::Load;
    }
    const auto *Marks = reinterpret_cast<const AmpMark *>(Next.Counters);
    for (const SiteProfile &Load : Next.Loads)
      if (AmpMark Mark = *--Marks) {
        Seen.push_back(Load);
        Seen.back().Count = 1;
        Seen.back().Inexact = Mark % AmpRan != 0;
      }
  }
  return Seen;
}

} // namespace

Error startCounts(const Path &File, const RunSettings &Settings,
                  const Manifests &Units) {
  static_assert(int(Switch::Round) == AmpRounds &&
                int(Switch::Disturb) == AmpDisturbs &&
                int(Switch::Shake) == AmpShakes);
  std::vector<AmpChosenLoad> Chosen;
  for (const auto &[Key, Unit] : Units)
    for (auto [Index, Load] : llvm::enumerate(split(Unit).second))
      if (auto Set = Settings.Switched.find(Load.Id);
          Set != Settings.Switched.end())
        Chosen.push_back({Key, static_cast<uint32_t>(Index),
                          static_cast<uint32_t>(Set->second)});

  AmpRunHead Head = {Settings.Reference, Settings.ExactHistograms,
                     Settings.Precision, static_cast<uint32_t>(Chosen.size())};
  Head.End = amp_first_block(Chosen.size());
  std::error_code Code;
  std::filesystem::create_directory(copiesOf(File), Code);
  std::ofstream Out(File, std::ios::binary);
  Out.write(reinterpret_cast<const char *>(&Head), sizeof Head);
  Out.seekp(sizeof(AmpRun));
  Out.write(reinterpret_cast<const char *>(Chosen.data()),
            Chosen.size() * sizeof(AmpChosenLoad));
  Out.close();
  std::filesystem::resize_file(File, Head.End, Code);
  if (!Out || Code)
    return fail("cannot write {}; is its disk full?", File.string());
  return Error::success();
}

Path copiesOf(const Path &File) { return File.native() + AMP_RUN_COPIES; }

Error addCounts(Profile &Into, const Path &File, const Manifests &Units) {
  std::error_code Code;
  std::filesystem::directory_iterator Copies(copiesOf(File), Code);
  if (Code)
    return fail("the run removed {}, which held its counts",
                copiesOf(File).string());
  for (const Path &Copy : Copies)
    mergeSites(Into, AMP_TRY(readProcess(Copy, Units)));
  return Error::success();
}

} // namespace amp
