// Vectors fall into ever fewer classes: by their bins, by their change sets, by
// their patches, and by what the programs print.
#include "amp/search/Sweep.h"
#include "Trials.h"
#include "amp/analysis/ThresholdGrid.h"
#include "amp/strategy/precision/Cascade.h"
#include "amp/strategy/precision/Precision.h"

namespace amp {
namespace {

using Clock = std::chrono::steady_clock;
constexpr uint32_t NoClass = UINT32_MAX;
/// After this long, the rarer programs are left unbuilt.
constexpr std::chrono::minutes BuildingTime(10);

/// The vectors that give one change set.
struct Share {
  size_t Vectors = 0;
  uint32_t Example = 0;
  uint32_t Result = NoClass, Patch = NoClass;
};

Verdict worstOf(llvm::ArrayRef<Verdict> Verdicts, const std::string &Veto) {
  Verdict Worst{HUGE_VAL};
  if (!Verdicts.empty())
    Worst = *llvm::max_element(
        Verdicts, [](auto &A, auto &B) { return A.Error < B.Error; });
  Worst.Veto = Veto;
  return Worst;
}

class Sweeper {
public:
  explicit Sweeper(Trials &Lab) : Lab(Lab), Method(Lab.Original, Lab.Seen) {}

  Error sortVectors();
  Error timeResults(const std::vector<std::string> &Runs);

  SweepReport Found;

private:
  SweptPatch summarise(const Candidate &Tried, uint32_t Example) const;
  Error place(const precision::ChangeSet &Changes, Share &Of);

  Trials &Lab;
  precision::Cascade Method;
  std::map<const Candidate *, Share> Patches;
  std::map<std::string, uint32_t> ByOutput;
  /// The most common patch of each result.
  std::vector<Candidate *> Representatives;
  Clock::duration Building{};
};

SweptPatch Sweeper::summarise(const Candidate &Tried, uint32_t Example) const {
  SweptPatch Summary{.Edits = Tried.Edits.size(),
                     .Example = thresholdsAt(Example)};
  std::set<SiteId> InDouble;
  if (auto After =
          llvm::expectedToOptional(applyChoices(Lab.Original, Tried.Chosen)))
    for (const Expr &E : After->Exprs)
      if (E.Computed == Format::Double)
        InDouble.insert(E.Site);
  double Executed = 0;
  for (const SiteProfile *Site : Method.sites())
    Executed += Site->Count;
  for (const SiteProfile *Site : Method.sites())
    if (InDouble.contains(Site->Id)) {
      Summary.SitesInDouble += 1.0 / Method.sites().size();
      Summary.ExecutedInDouble += Site->Count / Executed;
    }
  return Summary;
}

/// Finds the patch and the result of a change set, building it if it is new.
Error Sweeper::place(const precision::ChangeSet &Changes, Share &Of) {
  Candidate &Tried = Lab.candidateFor(Method.choicesOf(Changes));
  auto [Patch, IsNewPatch] = Patches.try_emplace(&Tried);
  if (IsNewPatch) {
    Clock::time_point Start = Clock::now();
    AMP_CHECK(Lab.steer(Tried));
    auto [Result, IsNewResult] = ByOutput.try_emplace(
        AMP_TRY(Lab.fingerprintOf(Tried)), Found.Results.size());
    if (IsNewResult) {
      Found.Results.push_back({{"", worstOf(Tried.Verdicts, Tried.Veto)}});
      Representatives.push_back(&Tried);
    }
    Building += Clock::now() - Start;
    std::vector<SweptPatch> &Siblings = Found.Results[Result->second].Patches;
    Patch->second.Result = Result->second;
    Patch->second.Patch = Siblings.size();
    Siblings.push_back(summarise(Tried, Of.Example));
  }
  Of.Result = Patch->second.Result;
  Of.Patch = Patch->second.Patch;
  Found.Results[Of.Result].Patches[Of.Patch].Vectors += Of.Vectors;
  return Error::success();
}

Error Sweeper::sortVectors() {
  Clock::time_point Start = Clock::now();
  Binnings Binned = binningsOf(Method.sites());
  std::map<precision::ChangeSet, Share> ChangeSets;
  std::vector<Share *> OfBinning;
  for (const std::vector<Bin> &Bins : Binned.Distinct)
    OfBinning.push_back(&ChangeSets[Method.changeSetOf(Bins)]);
  for (auto [Vector, Binning] : llvm::enumerate(Binned.OfVector))
    if (!OfBinning[Binning]->Vectors++)
      OfBinning[Binning]->Example = Vector;
  Found.ChangeSets = ChangeSets.size();

  std::multimap<size_t, decltype(ChangeSets)::pointer, std::greater<>> Common;
  for (auto &Entry : ChangeSets)
    Common.emplace(Entry.second.Vectors, &Entry);
  for (auto [Vectors, Entry] : Common)
    if (Found.Results.size() < MostClasses && Building < BuildingTime)
      AMP_CHECK(place(Entry->first, Entry->second));
    else
      Found.Unbuilt += Vectors;

  std::vector<uint32_t> ResultOfVector;
  for (uint32_t Binning : Binned.OfVector)
    ResultOfVector.push_back(OfBinning[Binning]->Result);
  for (auto [Result, Primes] : llvm::zip(
           Found.Results, primeVectorsOf(ResultOfVector, Found.Results.size())))
    for (uint32_t Vector : Primes) {
      Result.PrimeVectors.push_back(thresholdsAt(Vector));
      ++Result.Patches[OfBinning[Binned.OfVector[Vector]]->Patch].PrimeVectors;
    }
  Found.AnalysisSeconds =
      std::chrono::duration<double>(Clock::now() - Start - Building).count();
  return Error::success();
}

Error Sweeper::timeResults(const std::vector<std::string> &Runs) {
  bool IsFloat = llvm::any_of(Method.sites(), [](const SiteProfile *Site) {
    return Site->Native == Format::Float;
  });
  Choices Everything;
  for (Offer &Each :
       precision::propose({Lab.Original, Lab.Seen},
                          IsFloat ? Direction::MoreAccurate : Direction::Faster)
           .Open)
    Everything.merge(Each.Chosen);
  Candidate &Uniform = Lab.candidateFor(std::move(Everything));
  AMP_CHECK(Lab.steer(Uniform));
  Representatives.push_back(&Uniform);

  auto Speeds = AMP_TRY(Lab.time(Representatives, Runs));
  for (auto [Result, Speed] : llvm::zip(Found.Results, Speeds))
    Result.Measured.Speed = Speed;
  Found.Extremes = {{"original", worstOf(Lab.OriginalVerdicts, "")},
                    {IsFloat ? "all double" : "all float",
                     worstOf(Uniform.Verdicts, Uniform.Veto), Speeds.back()}};
  return Error::success();
}

} // namespace

Expected<std::pair<SweepReport, Profile>>
sweep(Workspace &Space, const std::vector<std::string> &Runs,
      const std::vector<std::string> &Ignored, const Extractor &Extract,
      Progress &Display) {
  // Errors are measured here, not judged.
  TuneRequest Request{.Runs = Runs,
                      .Wanted = {HUGE_VAL, Ignored},
                      .Aim = Goal::Accuracy,
                      .ExactHistograms = true};
  Trials Lab = AMP_TRY(Trials::start(Space, Request, Extract, Display));

  Display.step("sorting the threshold vectors");
  Sweeper All(Lab);
  AMP_CHECK(All.sortVectors());
  AMP_CHECK(All.timeResults(Runs));
  SweepReport &Found = All.Found;
  llvm::sort(Found.Results, [](const SweptResult &A, const SweptResult &B) {
    return std::pair(A.Measured.Judged.Error, A.vectors()) >
           std::pair(B.Measured.Judged.Error, B.vectors());
  });
  for (auto [Position, Result] : llvm::enumerate(Found.Results))
    Result.Measured.Version = fmt::format("result {}", Position + 1);
  return std::pair(std::move(Found), Lab.Seen);
}

} // namespace amp
