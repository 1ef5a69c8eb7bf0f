// Runs each program of tests/cases/retype. Its comments say what to do and what
// must come of it; tests/cases/README.md has the notation.
#include "Cases.h"
#include "amp/analysis/Groups.h"
#include "amp/strategy/precision/Precision.h"
#include "profile/Profiled.h"

#include <llvm/ADT/StringExtras.h>

using llvm::StringRef;

namespace amp::test {
namespace {

struct RetypeCase {
  SourceTexts Files, Expected;
  Direction Wanted = Direction::Faster;
  bool TakesSafeguards = false;
  std::vector<std::string> Left, Flags;
  std::vector<std::pair<std::string, std::string>> Pinned;
};

RetypeCase readCase(const Path &File) {
  RetypeCase Read;
  std::string Name = File.filename(), Text = must(readFile(File));
  const char *LineEnd = "\n";
  for (StringRef Line : llvm::split(StringRef(Text).rtrim(), '\n')) {
    if (Line.consume_front("//--- ")) {
      Name = Line;
    } else if (Line == "//! promote") {
      Read.Wanted = Direction::MoreAccurate;
    } else if (Line == "//! crlf") {
      LineEnd = "\r\n";
    } else if (Line == "//! safeguard") {
      Read.TakesSafeguards = true;
    } else if (Line.consume_front("//! leave ")) {
      llvm::append_range(
          Read.Left, llvm::to_vector_of<std::string>(llvm::split(Line, ' ')));
    } else if (Line.consume_front("//! flag ")) {
      Read.Flags.push_back(Line.str());
    } else if (Line.consume_front("//! pinned ")) {
      Read.Pinned.emplace_back(Line.split(": "));
    } else {
      auto [Code, Becomes] = Line.split(" //> ");
      Code = Code.rtrim();
      StringRef Indent = Code.take_while(llvm::isSpace);
      Read.Files[Name] += (Code + LineEnd).str();
      for (StringRef Part :
           llvm::split(Becomes.empty() ? Code.ltrim() : Becomes, " //> "))
        Read.Expected[Name] += (Indent + Part.rtrim() + LineEnd).str();
    }
  }
  return Read;
}

/// Every group that is offered, but for those that the case leaves.
Choices choose(const RetypeCase &Read, const Offers &Offered) {
  Choices Chosen;
  for (const Offer &Each : Offered.Open) {
    Chosen.insert(Each.Chosen.begin(), Each.Chosen.end());
    if (Read.TakesSafeguards)
      Chosen.insert(Each.Safeguards.begin(), Each.Safeguards.end());
  }
  for (const std::string &Name : Read.Left) {
    INFO("leaving " << Name);
    CHECK(std::erase_if(Chosen, [&](const Choice &One) {
            return One.Subject.ends_with(' ' + Name);
          }) > 0);
  }
  return Chosen;
}

void check(const Path &File) {
  RetypeCase Read = readCase(File);
  Program P = extract(Folder(Read.Files), Read.Flags);
  // Safeguards are offered for the operations that ran.
  Profile Seen;
  if (Read.TakesSafeguards) {
    Profiled Original(Read.Files, "gcc *.c -lm");
    Original.output();
    Seen = Original.profile();
  }
  Offers Offered = precision::propose({P, Seen}, Read.Wanted);

  std::string Refusals;
  for (const Refusal &Each : Offered.Refused)
    Refusals += Each.Label + ": " + Each.Reason + '\n';
  INFO("refused:\n" << Refusals);
  for (const auto &[Name, Reason] : Read.Pinned) {
    INFO("pinned " << Name << ": " << Reason);
    CHECK(llvm::any_of(Offered.Refused, [&](const Refusal &Each) {
      return contains(Each.Label, '`' + Name + '`') &&
             contains(Each.Reason, Reason);
    }));
  }

  SourceTexts Patched = rewrite(P, choose(Read, Offered), Read.Flags);
  for (const auto &[Name, Text] : Patched)
    for (StringRef Got = Text, Wanted = Read.Expected.at(Name);
         !Got.empty() || !Wanted.empty();
         Got = Got.split('\n').second, Wanted = Wanted.split('\n').second)
      CHECK(Got.split('\n').first.str() == Wanted.split('\n').first.str());

  // A wrong size or pointer type shows under the sanitizers.
  std::string Flags = llvm::join(Read.Flags, " ");
  std::vector<double> Original = numbersPrintedBy(Read.Files, "gcc", Flags);
  REQUIRE(!Original.empty());
  for (const char *Compiler :
       {"gcc -fsanitize=address,undefined -fno-sanitize-recover", "clang-19"}) {
    std::vector<double> Numbers = numbersPrintedBy(Patched, Compiler, Flags);
    REQUIRE(Numbers.size() == Original.size());
    for (auto [Got, Wanted] : llvm::zip(Numbers, Original))
      CHECK(std::abs(Got - Wanted) <= 1e-5 * std::abs(Wanted));
  }
}

} // namespace

TEST_CASE("each retyping case gives its patch, which builds and runs") {
  std::set<Path> Files(
      std::filesystem::directory_iterator(AMP_SOURCE_DIR "/tests/cases/retype"),
      {});
  REQUIRE(!Files.empty());
  for (const Path &File : Files)
    DYNAMIC_SECTION(File.filename().string()) { check(File); }
}

} // namespace amp::test
