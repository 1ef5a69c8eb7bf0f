#include "Foresight.h"

namespace amp {

std::vector<Subset> foresee(llvm::function_ref<Error(Trial)> Explore,
                            const std::map<Subset, Attempt> &Answers,
                            size_t Most) {
  // A search that goes on at all has met failures, and meets them in rows.
  constexpr double ChanceOfPassing = 0.4;
  std::multimap<double, std::map<Subset, Attempt>, std::greater<>> Futures = {
      {1, Answers}};
  std::vector<Subset> Likely;
  for (size_t Plays = 0;
       Plays < 4 * Most && Likely.size() < Most && !Futures.empty(); ++Plays) {
    auto Future = Futures.extract(Futures.begin());
    std::map<Subset, Attempt> &Told = Future.mapped();
    std::optional<Subset> Open;
    llvm::consumeError(Explore([&](const Subset &Taken) -> Expected<Attempt> {
      if (Told.contains(Taken))
        return Told[Taken];
      Open = Taken;
      return fail("it has no answer yet");
    }));
    if (!Open)
      continue;
    if (!llvm::is_contained(Likely, *Open))
      Likely.push_back(*Open);
    Told[*Open] = {};
    Futures.emplace(Future.key() * ChanceOfPassing, Told);
    Told[*Open] = {"it is guessed to fail"};
    Futures.emplace(Future.key() * (1 - ChanceOfPassing), std::move(Told));
  }
  return Likely;
}

} // namespace amp
