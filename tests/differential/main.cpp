// amp-differential FOLDER GRAMMAR|csmith SEED|FIRST-LAST...
//
// Checks the programs of those seeds, in batches. The files of a program that
// fails stay in the folder. docs/testing.md describes the checks.
#include "Batch.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

#include <sys/wait.h>
#include <unistd.h>

using namespace amp;
using namespace amp::test;

namespace {

/// In a process of its own, so that a crash is a failure like any other.
Expected<Tally> checkApart(const Setup &How, llvm::ArrayRef<unsigned> Seeds,
                           const Path &Folder) {
  Path Report = Folder / "report";
  pid_t Child = fork();
  if (Child == 0) {
    Expected<Tally> Counts = checkBatch(How, Seeds, Folder);
    bool Passed = static_cast<bool>(Counts);
    llvm::cantFail(writeFile(Report, Passed ? nlohmann::json(*Counts).dump()
                                            : toString(Counts.takeError())));
    std::exit(!Passed);
  }
  int Status = 0;
  if (waitpid(Child, &Status, 0) != Child || !WIFEXITED(Status))
    return fail("the tool crashed with signal {}", WTERMSIG(Status));
  std::string Said = AMP_TRY(readFile(Report));
  if (Status != 0)
    return fail("{}", Said);
  return nlohmann::json::parse(Said).get<Tally>();
}

class Campaign {
public:
  Campaign(Path Kept, Path Generator)
      : Kept(std::move(Kept)), Generator(std::move(Generator)) {}

  /// Takes seeds of one setup.
  void check(const std::vector<unsigned> &Seeds);

  Tally Counts;

private:
  Path Kept, Generator;
};

void Campaign::check(const std::vector<unsigned> &Seeds) {
  if (Seeds.empty())
    return;
  Path Folder = Kept / fmt::format("{}-{}", Seeds.front(), Seeds.back());
  std::filesystem::remove_all(Folder);
  std::filesystem::create_directories(Folder);
  Expected<Tally> More =
      checkApart(setupOf(Seeds.front(), Generator), Seeds, Folder);
  if (More) {
    for (const auto &[Remark, Count] : *More)
      Counts[Remark] += Count;
    std::filesystem::remove_all(Folder);
    return;
  }
  std::string Failure = toString(More.takeError());
  std::set<unsigned> Named = seedsNamedIn(Failure);
  std::vector<unsigned> Blamed, Others;
  for (unsigned Seed : Seeds)
    (Named.contains(Seed) || Seeds.size() == 1 ? Blamed : Others)
        .push_back(Seed);
  if (Generator == "csmith" && Failure.starts_with(OriginalRun) &&
      !Blamed.empty()) {
    Counts["skipped as endless"] += Blamed.size();
    std::filesystem::remove_all(Folder);
    return check(Others);
  }
  unsigned Before = Counts["failed"];
  if (Blamed.empty()) {
    auto Middle = Seeds.begin() + Seeds.size() / 2;
    check({Seeds.begin(), Middle});
    check({Middle, Seeds.end()});
    if (Counts["failed"] > Before) {
      std::filesystem::remove_all(Folder);
      return;
    }
    // They fail only together.
    std::swap(Blamed, Others);
  }
  Counts["failed"] += Blamed.size();
  Path Evidence = Kept / programName(Blamed.front());
  std::filesystem::remove_all(Evidence);
  std::filesystem::rename(Folder, Evidence);
  fmt::print("FAILED: seed {}, kept in {}\n{}\n\n", fmt::join(Blamed, " and "),
             Evidence.string(), Failure);
  std::fflush(stdout);
  check(Others);
}

} // namespace

int main(int Count, char **Given) {
  std::vector<llvm::StringRef> Arguments(Given, Given + Count);
  std::map<unsigned, std::vector<unsigned>> Batches;
  bool IsValid = Count > 3 && (Arguments[2] == "csmith" ||
                               std::filesystem::is_directory(Given[2]));
  for (int Position = 3; Position < Count; ++Position) {
    auto [From, To] = Arguments[Position].split('-');
    int First = 0, Last = 0;
    IsValid &= llvm::to_integer(From, First, 10) &&
               llvm::to_integer(To.empty() ? From : To, Last, 10) &&
               First <= Last;
    for (int64_t Seed = First; IsValid && Seed <= Last; ++Seed)
      Batches[Seed / SeedsPerSetup].push_back(Seed);
  }
  if (!IsValid) {
    fmt::print(stderr, "usage: amp-differential FOLDER GRAMMAR|csmith "
                       "SEED|FIRST-LAST...\n");
    return 2;
  }

  Campaign All(std::filesystem::weakly_canonical(
                   std::filesystem::absolute(Arguments[1].str())),
               Given[2]);
  for (const auto &[Number, Seeds] : Batches) {
    All.check(Seeds);
    fmt::print("up to seed {}: {} passed, {} failed\n", Seeds.back(),
               All.Counts["passed"], All.Counts["failed"]);
    std::fflush(stdout);
  }
  for (const auto &[Remark, Programs] : All.Counts)
    fmt::print("{:8} {}\n", Programs, Remark);
  return All.Counts["failed"] > 0;
}
