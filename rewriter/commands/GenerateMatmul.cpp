// Prints the matmul kernels, tuned for this machine and a compiler.
#include "amp/emit/Shipped.h"
#include "amp/strategy/matmul/Kernels.h"
#include "amp/strategy/matmul/kernel/Model.h"
#include "amp/strategy/matmul/kernel/Search.h"
#include "commands/Commands.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/StringSaver.h>

namespace amp {
namespace {

using namespace matmul;

void tell(const std::string &Line) { fmt::print(stderr, "{}\n", Line); }

Expected<Compilation> unitOf(const std::string &Line) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Line, Saver, Words);
  if (Words.empty())
    return fail("--compiler: give a command, such as 'gcc -O2'");
  auto Found = llvm::sys::findProgramByName(Words[0]);
  if (!Found)
    return fail("--compiler: cannot find '{}'", Words[0]);
  return Compilation{.Compiler = std::filesystem::absolute(*Found),
                     .Flags = {Words.begin() + 1, Words.end()},
                     .IsCxx =
                         llvm::sys::path::filename(Words[0]).contains("++")};
}

Expected<std::string> tuningOf(const Options &Given) {
  const std::string &How = Given.KernelSearch;
  if (llvm::StringRef(How).contains(' '))
    return How;
  if (How != "model" && How != "short" && How != "full")
    return fail("--search: '{}' is unknown; use model, short, full, or the "
                "line that an earlier search printed",
                How);
  if (How == "model" && !Given.ProbesMachine)
    return modelTuning();
  Compilation Unit = AMP_TRY(unitOf(Given.KernelCompiler));
  if (How == "short" && !Given.ProbesMachine)
    return tuningFor(Unit);
  Machine Measured = AMP_TRY(measuredMachine(Unit, Given.ProbesMachine));
  tell(Measured.str());
  Tuning Found = modelFor(Measured);
  for (auto [Real, Each] : llvm::zip(RealTypes, Found.ByType))
    if (Stopwatch Time = stopwatchFor(Unit, Found.Set, Real); How != "model")
      Each = AMP_TRY(How == "full" ? fullSearch(Measured, Real, Time, tell)
                                   : shortSearch(Measured, Real, Time));
  return Found.str();
}

Expected<Identifiers> namesFor(const std::vector<std::string> &Lists) {
  Identifiers Names = {"amp_apart",      "amp_doubles",     "amp_floats",
                       "amp_transposed", "amp_double_rows", "amp_float_rows",
                       "amp_lower",      "amp_upper"};
  std::string All =
      Lists.empty() ? "double,float,mixed" : llvm::join(Lists, ",");
  for (llvm::StringRef Each : llvm::split(All, ',')) {
    if (!llvm::is_contained({"double", "float", "mixed"}, Each.trim()))
      return fail("--formats: '{}' is unknown; use double, float or mixed",
                  Each.str());
    Names.insert("amp_matmul_" + Each.trim().str());
  }
  return Names;
}

} // namespace

Expected<int> runGenerateMatmul(const Options &Given) {
  Identifiers Wanted = AMP_TRY(namesFor(Given.KernelFormats));
  std::string Line = AMP_TRY(tuningOf(Given));
  std::string Library = AMP_TRY(kernelLibrary(Line));
  tell(Line);
  fmt::print("{}", headerText("amp_matmul.h", onlyWhatIsUsed(Library, Wanted)));
  return 0;
}

} // namespace amp
