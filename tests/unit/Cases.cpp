#include "Cases.h"
#include "amp/analysis/Audit.h"
#include "extract/Extract.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

namespace amp::test {

Program extract(const Folder &Tree, const std::vector<std::string> &Flags) {
  std::set<Path> Files(std::filesystem::directory_iterator(Tree.path()), {});
  std::vector<Compilation> Units;
  for (const Path &File : Files)
    if (File.extension() == ".c" || File.extension() == ".cpp")
      Units.push_back({*llvm::sys::findProgramByName("gcc"), Tree.path(), File,
                       Flags, File.extension() == ".cpp",
                       llvm::is_contained(Flags, "-fPIC")});
  return must(extractProgram(Units, Tree.path(),
                             [](const std::string &) { return true; }));
}

SourceTexts rewrite(const Program &P, const Choices &Chosen,
                    const std::vector<std::string> &Flags) {
  Program Planned = must(applyChoices(P, Chosen));
  std::vector<Edit> Edits = must(editsFor(Planned));
  SourceTexts Files = must(applyEdits(P, Edits));
  Files.merge(textsOf(P));
  std::string Shown;
  for (const auto &[Name, Text] : Files)
    Shown += Name + ":\n" + Text;
  INFO(Shown);
  must(audit(Planned, Edits, extract(Folder(Files), Flags)));
  return Files;
}

std::vector<double> numbersPrintedBy(const SourceTexts &Files,
                                     const std::string &Compiler,
                                     const std::string &Flags) {
  Folder Tree(Files);
  bool IsCxx = llvm::any_of(
      Files, [](const auto &File) { return File.first.ends_with(".cpp"); });
  std::string Line = fmt::format("cd {} && {} -Wall -Wextra -Werror "
                                 "-ffp-contract=off {} {} -lm -o program "
                                 ">log 2>&1 && ./program >log 2>&1",
                                 Tree.path().string(), Compiler, Flags,
                                 IsCxx ? "*.cpp -lstdc++" : "*.c");
  int Status = std::system(Line.c_str());
  std::string Log = Tree.read("log");
  INFO(Line << '\n' << Log);
  REQUIRE(Status == 0);

  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Log, Words);
  std::vector<double> Numbers;
  for (llvm::StringRef Word : Words)
    if (double Number = 0; llvm::to_float(Word, Number))
      Numbers.push_back(Number);
  return Numbers;
}

} // namespace amp::test
