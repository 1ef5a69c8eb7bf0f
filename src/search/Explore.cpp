#include "amp/search/Explore.h"

#include <numeric>

namespace amp {
namespace {

using Ranking = std::vector<size_t>;

double workOf(llvm::ArrayRef<Offer> Open, llvm::ArrayRef<size_t> Some) {
  return std::accumulate(
      Some.begin(), Some.end(), 0.0,
      [&](double Sum, size_t Each) { return Sum + Open[Each].Work; });
}

/// Those of the offers that the filter keeps, the most work first.
Ranking rank(llvm::ArrayRef<Offer> Open, const Subset &Among,
             llvm::function_ref<bool(const Offer &)> Keeps) {
  Ranking Ranked;
  llvm::copy_if(Among, std::back_inserter(Ranked),
                [&](size_t Each) { return Keeps(Open[Each]); });
  llvm::sort(Ranked, [&](size_t A, size_t B) {
    return std::pair(-Open[A].Work, A) < std::pair(-Open[B].Work, B);
  });
  return Ranked;
}

/// Takes or drops offers for as long as the result passes: all at once if it
/// can, and otherwise by halves.
struct Bisection {
  llvm::ArrayRef<Offer> Open;
  Trial Try;
  Subset Current;
  Explored Found;

  Error toggle(llvm::ArrayRef<size_t> Some) {
    if (Some.empty())
      return Error::success();
    Subset Next = Current;
    for (size_t Each : Some)
      if (!Next.erase(Each))
        Next.insert(Each);
    auto [Veto, IsClose] = AMP_TRY(Try(Next));
    if (!Veto.empty() && Some.size() == 1 && Next.contains(Some[0]) &&
        (IsClose || Open[Some[0]].HasExactSafeguards) &&
        !Open[Some[0]].Safeguards.empty()) {
      Next.insert(Open.size() + Some[0]);
      Veto = AMP_TRY(Try(Next)).Veto;
    }
    if (Veto.empty()) {
      Current = std::move(Next);
      return Error::success();
    }
    if (Some.size() == 1) {
      Found.Vetoes[Some.front()] = Veto;
      return Error::success();
    }
    // Halving by work reaches the offers that matter in the fewest trials.
    size_t Half = 1;
    for (double Whole = workOf(Open, Some);
         Half < Some.size() / 2 &&
         2 * workOf(Open, Some.take_front(Half)) <= Whole;)
      ++Half;
    AMP_CHECK(toggle(Some.take_front(Half)));
    return toggle(Some.drop_front(Half));
  }

  void keepCurrent() {
    if (!Current.empty() && !llvm::is_contained(Found.Passing, Current))
      Found.Passing.insert(Found.Passing.begin(), Current);
  }
};

} // namespace

const std::string &strategyOf(const Offer &One) {
  return One.Chosen.begin()->Strategy;
}

bool retypes(const Offer &One) {
  return One.Chosen.empty() ||
         llvm::any_of(allStrategies(), [&](const Strategy &Each) {
           return Each.Retypes && Each.Name == strategyOf(One);
         });
}

Subset filter(llvm::ArrayRef<Offer> Open, Subset Among,
              llvm::function_ref<bool(const Offer &)> Keeps) {
  std::erase_if(Among,
                [&](size_t Each) { return !Keeps(offerAt(Open, Each)); });
  return Among;
}

Subset everyOffer(llvm::ArrayRef<Offer> Open) {
  auto All = llvm::seq<size_t>(0, Open.size());
  return {All.begin(), All.end()};
}

Subset hotOffers(llvm::ArrayRef<Offer> Open, double Spared) {
  Ranking Hot = rank(Open, everyOffer(Open), [](auto &) { return true; });
  for (double Spare = Spared * workOf(Open, Hot);
       !Hot.empty() && (Spare -= Open[Hot.back()].Work) >= 0;)
    Hot.pop_back();
  return {Hot.begin(), Hot.end()};
}

Expected<Explored> takeWhatPasses(llvm::ArrayRef<Offer> Open, Trial Try) {
  Subset Hot = hotOffers(Open);
  if (Hot.empty())
    return Explored();
  if (AMP_TRY(Try(everyOffer(Open))).Veto.empty())
    return Explored{{everyOffer(Open)}};
  if (AMP_TRY(Try(Hot)).Veto.empty())
    return Explored{{Hot}};
  Bisection Search{Open, Try};
  // The other strategies gain more for their error, so they spend it first.
  AMP_CHECK(Search.toggle(rank(Open, Hot, std::not_fn(retypes))));
  Search.keepCurrent();
  for (bool Risky : {false, true}) {
    AMP_CHECK(Search.toggle(rank(Open, Hot, [&](const Offer &Each) {
      return retypes(Each) && (Each.Risk >= HighRisk) == Risky;
    })));
    Search.keepCurrent();
  }
  return std::move(Search.Found);
}

Expected<Explored> dropWhatIsNeedless(llvm::ArrayRef<Offer> Open, Trial Try) {
  Subset All = everyOffer(Open);
  // Another strategy's offer can fail for reasons of its own, as in the build.
  if (!All.empty() && !AMP_TRY(Try(All)).Veto.empty())
    All = filter(Open, All, retypes);
  if (All.empty() || !AMP_TRY(Try(All)).Veto.empty())
    return Explored();
  Bisection Search{Open, Try, All};
  Search.keepCurrent();
  AMP_CHECK(Search.toggle(
      rank(Open, All, [](const Offer &Each) { return Each.MovesMemory; })));
  Search.keepCurrent();
  for (bool Risky : {false, true})
    AMP_CHECK(Search.toggle(rank(Open, All, [&](const Offer &Each) {
      return !Each.MovesMemory && (Each.Risk >= HighRisk) == Risky;
    })));
  Search.keepCurrent();
  return std::move(Search.Found);
}

} // namespace amp
