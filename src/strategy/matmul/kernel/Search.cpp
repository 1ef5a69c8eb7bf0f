#include "amp/strategy/matmul/kernel/Search.h"
#include "Programs.h"
#include "amp/strategy/matmul/kernel/Model.h"
#include "amp/trial/Cache.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Host.h>

#include <sstream>

namespace amp::matmul {
namespace {

using Candidates = std::vector<Parameters>;

/// Both outgrow the second cache. The short one has little to say of mc and
/// lc, but the best of many short runs is what a busy machine disturbs least.
constexpr Shape Short = {288, 384, 704}, Large = {1500, 1500, 1500};
/// Less than this is taken for noise.
constexpr double Worthwhile = 1.03;

Candidates varying(Parameters Base, int Parameters::*Member,
                   const std::vector<int> &Values) {
  Candidates All;
  for (int Value : Values) {
    Base.*Member = Value;
    All.push_back(Base);
  }
  return All;
}

Parameters withTile(Parameters Base, std::pair<int, int> Tile) {
  std::tie(Base.Mu, Base.Nu) = Tile;
  return Base;
}

size_t fastest(const std::vector<double> &Rates) {
  return std::ranges::max_element(Rates) - Rates.begin();
}

std::string timerText(const Candidates &Built, Isa Set, RealType Real) {
  std::string List = "#define CANDIDATES(X)";
  for (auto [Index, Each] : llvm::enumerate(Built))
    List += fmt::format(" X({}, {})", Index, Each.initialiser(/*Edges=*/1));
  return List + '\n' +
         partsText(
             {"views", "arrange", "machine", "tile", "family", "turns", "job",
              "ragged", "copies", "pieces", "blocked", "stopwatch", "timer"},
             {{"FORMAT", Real.Name},
              {"ITEM_T", Real.Name},
              {"SUM_T", Real.Name},
              {"WIDTH", std::to_string(typicalMachine(Set).VectorBytes)}});
}

} // namespace

Stopwatch stopwatchFor(const Compilation &Unit, Isa Set, RealType Real) {
  return [=](const Candidates &All, Shape Size,
             int Rounds) -> Expected<std::vector<double>> {
    // The blocks are given at run time, so many candidates share their code.
    Candidates Built;
    std::string Arguments =
        fmt::format("{} {} {} {}", Size.M, Size.N, Size.K, Rounds);
    for (const Parameters &Each : All) {
      Parameters Code{Each.Mu, Each.Nu, Each.Ku, Each.Latency, Each.Fetch};
      if (!llvm::is_contained(Built, Code))
        Built.push_back(Code);
      Arguments += fmt::format(" {} {} {} {} {}",
                               llvm::find(Built, Code) - Built.begin(), Each.Kc,
                               Each.Nc, Each.Mc, Each.Lc);
    }
    std::istringstream Lines(
        AMP_TRY(buildAndRun(Unit, timerText(Built, Set, Real), Arguments)));
    std::vector<double> Rates(std::istream_iterator<double>(Lines), {});
    if (Rates.size() != All.size())
      return fail("the timer built by {} printed {} times for {} kernels",
                  compilerLine(Unit), Rates.size(), All.size());
    return Rates;
  };
}

Expected<Parameters> shortSearch(const Machine &Given, RealType Real,
                                 const Stopwatch &Time) {
  const Parameters Model = modelParameters(Given, Real);
  Candidates All = {
      Model, withBlocks(withTile(Model, registerTiles(Given)[1]), Given, Real),
      withBlocks(Model, Given, Real, CacheModel::WholeSet)};
  llvm::append_range(All, varying(Model, &Parameters::Ku, {1}));
  llvm::append_range(All, varying(Model, &Parameters::Kc, {Model.Kc * 3 / 2}));
  llvm::append_range(All, varying(Model, &Parameters::Nc, {Model.Nc * 2}));
  std::vector<double> Rates = AMP_TRY(Time(All, Short, 12));
  size_t Best = fastest(Rates);
  if (Rates[Best] < Worthwhile * Rates[0])
    return Model;
  Rates = AMP_TRY(Time({Model, All[Best]}, Short, 50));
  return Rates[1] < Worthwhile * Rates[0] ? Model : All[Best];
}

Expected<Parameters>
fullSearch(const Machine &Given, RealType Real, const Stopwatch &Time,
           const std::function<void(const std::string &)> &Tell) {
  // The reference values owe nothing to the models.
  Parameters Best{4, 2, 1, 0, 3, 128, 128, 256, 2048};
  auto Settle = [&](std::string_view Name, const Candidates &All, auto Label,
                    Shape Size, int Rounds) -> Error {
    std::vector<double> Rates = AMP_TRY(Time(All, Size, Rounds));
    std::string Line = fmt::format("{} {}:", Real.Name, Name);
    for (auto [Each, Rate] : llvm::zip(All, Rates))
      Line += fmt::format(" {}={:.1f}", std::invoke(Label, Each), Rate);
    Tell(Line);
    Best = All[fastest(Rates)];
    return Error::success();
  };
  auto Range = [&](std::string_view Name, int Parameters::*Member,
                   const std::vector<int> &Values, Shape Size, int Rounds) {
    return Settle(Name, varying(Best, Member, Values), Member, Size, Rounds);
  };
  const Shape Wide = {1000, 1000, 1024};
  const int Lanes = Given.VectorBytes / Real.Bytes;
  AMP_CHECK(Range("kc", &Parameters::Kc, {16, 32, 64, 128, 256, 384, 512, 1024},
                  Wide, 3));
  AMP_CHECK(Range("nc", &Parameters::Nc, {32, 64, 96, 128, 192, 256, 512, 1024},
                  Wide, 3));
  Candidates Tiles;
  for (std::pair<int, int> Tile : registerTiles(Given))
    Tiles.push_back(withTile(Best, Tile));
  auto TileName = [](const Parameters &Each) {
    return fmt::format("{}x{}", Each.Mu, Each.Nu);
  };
  AMP_CHECK(Settle("mu x nu", Tiles, TileName, Short, 12));
  AMP_CHECK(Range("ku", &Parameters::Ku, {1, 2, 4, 8, 16}, Short, 20));
  AMP_CHECK(Range("fetch", &Parameters::Fetch, {0, 1, 2, 3}, Large, 2));
  AMP_CHECK(Range("mc", &Parameters::Mc, {48, 128, 256, 512, 2048}, Large, 2));
  AMP_CHECK(Range("lc", &Parameters::Lc, {128, 512, 2048}, Large, 2));
  // Only a tile with few sums waits for them.
  AMP_CHECK(
      Range("latency", &Parameters::Latency, {0, 2, 4, 8}, {1, Lanes, 512}, 9));

  const Parameters Found = Best, Model = modelParameters(Given, Real);
  auto Source = [&](const Parameters &Each) {
    return Each == Model ? "model" : "search";
  };
  AMP_CHECK(Settle("in all", {Model, Found}, Source, Large, 4));
  return Found;
}

Expected<Tuning> cachedSearch(const Compilation &Unit) {
  llvm::SmallString<128> Folder;
  bool HasCache = llvm::sys::path::cache_directory(Folder);
  Cache Kept{Path(Folder.c_str()) / "amp-rewrite" / "matmul"};
  Machine Host = describedMachine();
  std::string Key = keyOf({llvm::sys::getHostCPUName().str(), Host.str(),
                           keyOfFile(Unit.Compiler), compilerLine(Unit),
                           timerText({modelParameters(Host, RealTypes[0])},
                                     Host.Set, RealTypes[0])});
  if (std::optional<std::string> Line = Kept.find(Key); HasCache && Line)
    return parseTuning(*Line);

  // Times of unoptimised code say nothing, and take long.
  auto Level = llvm::find_if(llvm::reverse(Unit.Flags),
                             [](auto &Flag) { return Flag.starts_with("-O"); });
  if (Level == Unit.Flags.rend() || *Level == "-O0" || *Level == "-Og")
    return modelFor(Host);
  Machine Given = AMP_TRY(measuredMachine(Unit, /*Everything=*/false));
  Tuning Found{Given.Set};
  for (auto [Real, Each] : llvm::zip(RealTypes, Found.ByType))
    Each =
        AMP_TRY(shortSearch(Given, Real, stopwatchFor(Unit, Given.Set, Real)));
  if (HasCache)
    Kept.keep(Key, Found.str());
  return Found;
}

} // namespace amp::matmul
