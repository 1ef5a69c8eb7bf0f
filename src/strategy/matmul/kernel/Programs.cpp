#include "Programs.h"
#include "amp/trial/Process.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>

namespace amp::matmul {
namespace {

constexpr double TimeLimit = 900;

bool shapesCode(llvm::StringRef Flag) {
  return Flag != "-mllvm" &&
         llvm::any_of(
             std::array{"-O", "-m", "-std=", "-ffast-math", "-ffp-contract",
                        "-funroll"},
             [&](const char *Start) { return Flag.starts_with(Start); });
}

} // namespace

std::string partsText(std::initializer_list<std::string_view> Names,
                      const Placeholders &Values) {
  std::string Text;
  for (std::string_view Name : Names)
    Text += shippedText(fmt::format("matmul/{}.h", Name), Values);
  return Text;
}

std::string compilerLine(const Compilation &Unit) {
  std::string Line = shellWord(Unit.Compiler.string());
  for (const std::string &Flag :
       llvm::make_filter_range(Unit.Flags, shapesCode))
    Line += ' ' + shellWord(Flag);
  return Line + (Unit.IsCxx ? " -x c++" : " -x c");
}

Expected<std::string> buildAndRun(const Compilation &Unit,
                                  const std::string &Source,
                                  const std::string &Arguments) {
  llvm::SmallString<64> Name;
  if (auto Code = llvm::sys::fs::createUniqueDirectory("amp-matmul", Name))
    return fail("cannot make a temporary folder: {}", Code.message());
  auto Remove =
      llvm::make_scope_exit([&] { llvm::sys::fs::remove_directories(Name); });
  Path Folder = Name.c_str();
  AMP_CHECK(writeFile(Folder / "measure", Source));
  std::string Line =
      fmt::format("{} -D_POSIX_C_SOURCE=200112L -w measure -o run && ./run {}",
                  compilerLine(Unit), Arguments);
  Exit Ending = AMP_TRY(runCommand(
      {Line, Folder, {}, Folder / "output", Folder / "errors", TimeLimit}));
  if (!Ending.succeeded())
    return fail("cannot time the matmul kernels with {}: it {}\n{}",
                compilerLine(Unit), Ending.str(),
                tailOf(AMP_TRY(readFile(Folder / "errors"))));
  return readFile(Folder / "output");
}

} // namespace amp::matmul
