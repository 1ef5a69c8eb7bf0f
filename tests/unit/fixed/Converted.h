// Converts a small program as for a core without an FPU, and runs it on the
// host under UBSan, beside its original.
#pragma once

#include "Cases.h"
#include "Tool.h"
#include "amp/strategy/fixed/Fixed.h"
#include "amp/trial/Target.h"
#include "profile/Profiled.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace amp::test {

struct Conversion {
  std::string Main = "main.c";
  std::string Arguments;
  std::string Machine = "rv32imac";
  double Tolerance = 1e-4;
  bool IsNamed = true;
  bool IsCareful = false;
};

class Converted {
public:
  explicit Converted(const std::string &Source, Conversion Asked = {})
      : How(std::move(Asked)),
        Original({{How.Main, Source}}, buildOf("original", ""),
                 {.RecordsReads = true}),
        P(extract(Original.Tree)), Machine(must(loadTarget(How.Machine))) {
    Original.output("./original " + How.Arguments);
    Offered = fixed::propose(evidence(), Direction::Faster);
    Choices Chosen;
    for (Offer Each : Offered.Open) {
      Chosen.merge(Each.Chosen);
      if (How.IsCareful)
        Chosen.merge(Each.Safeguards);
    }
    SourceTexts Files = rewrite(P, Chosen);
    Text = Files[How.Main];
    for (const auto &[Name, Contents] : Files)
      must(writeFile(Tree.path() / Name, Contents));
    REQUIRE(
        runIn(Original.Tree, buildOf(Tree.path() / "original", "")).Status ==
        0);
    rebuild();
  }

  Evidence evidence() const {
    return {.P = P,
            .Seen = Original.profile(),
            .Tolerance = How.Tolerance,
            .IsNamed = How.IsNamed,
            .Machine = &Machine};
  }

  void rebuild(const std::string &Flags = "") {
    INFO(Text);
    REQUIRE(runIn(Tree, buildOf("fixed", "-Wall -Wextra -Wshadow -Werror "
                                         "-fsanitize=undefined "
                                         "-fno-sanitize-recover " +
                                             Flags))
                .Status == 0);
  }

  Ran run(const std::string &Arguments) const {
    return runIn(Tree, "./fixed " + Arguments);
  }
  bool stops(const std::string &Arguments) const {
    Ran Done = run(Arguments);
    return Done.Status != 0 && contains(Done.Said, How.Main + ':') &&
           contains(Done.Said, "out of its fixed-point range");
  }

  /// The largest difference from the original, over its largest number.
  double error(const std::string &Arguments = "") const {
    INFO(Text);
    Ran Done = run(Arguments);
    REQUIRE(Done.Status == 0);
    std::vector<double> Got = numbersIn(Done.Said);
    std::vector<double> Meant =
        numbersIn(runIn(Tree, "./original " + Arguments).Said);
    REQUIRE(!Meant.empty());
    REQUIRE(Got.size() == Meant.size());
    double Off = 0, Most = 0;
    for (auto [A, B] : llvm::zip(Got, Meant)) {
      REQUIRE(std::isnan(A) == std::isnan(B));
      Off = std::max(Off, std::abs(A - B));
      Most = std::max(Most, std::abs(B));
    }
    return Off > 0 ? Off / Most : 0;
  }

  std::string reasons() const {
    std::string All;
    for (const Refusal &Each : Offered.Refused)
      All += Each.Label + ": " + Each.Reason + '\n';
    return All;
  }

  Conversion How;
  Profiled Original;
  Program P;
  Target Machine;
  Offers Offered;
  Folder Tree;
  std::string Text;

private:
  std::string buildOf(const std::string &Out, const std::string &Flags) const {
    return fmt::format("{} {} {} -lm -o {}",
                       How.Main.ends_with(".c") ? "gcc" : "g++", How.Main,
                       Flags, Out);
  }
  static std::vector<double> numbersIn(const std::string &Said) {
    llvm::SmallVector<llvm::StringRef> Words;
    llvm::SplitString(Said, Words);
    std::vector<double> Numbers;
    for (llvm::StringRef Word : Words)
      if (double Number = 0; llvm::to_float(Word, Number))
        Numbers.push_back(Number);
    return Numbers;
  }
};

inline std::string withHeaders(std::string_view Code) {
  return "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n" +
         std::string(Code);
}

inline std::string sourceOf(const std::string &Name) {
  return must(readFile(Path(AMP_SOURCE_DIR) / Name));
}

} // namespace amp::test
