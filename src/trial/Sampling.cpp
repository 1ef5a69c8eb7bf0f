#include "amp/trial/Sampling.h"
#include "../../trial-rt/Protocol.h"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>
#include <llvm/Demangle/Demangle.h>

namespace amp {
namespace {

/// `f` for `f<int>`, and for the parts that compilers split off: `f._omp_fn.0`.
std::string sourceNameOf(const std::string &Compiled) {
  std::string Name = Compiled.substr(0, Compiled.find_first_of("<."));
  llvm::ItaniumPartialDemangler Parts;
  if (!Name.starts_with("_Z") || Parts.partialDemangle(Name.c_str()))
    return Name;
  std::unique_ptr<char, decltype(&std::free)> Base(
      Parts.getFunctionBaseName(nullptr, nullptr), std::free);
  return Base ? Base.get() : Name;
}

} // namespace

Expected<std::map<Whereabouts, size_t>> sampleRun(Workspace &Space,
                                                  const Build &Which,
                                                  RunOptions Options,
                                                  bool OnlyWhileTimed) {
  Path File = Space.spareFolder() / "samples";
  AMP_CHECK(writeFile(File, ""));
  Options.Variables[AMP_SAMPLES_VARIABLE] = File;
  if (OnlyWhileTimed)
    Options.Variables[AMP_SAMPLES_TIMED_VARIABLE] = "1";
  std::map<Whereabouts, size_t> Ticks;
  if (!AMP_TRY(Space.run(Which, Options)).Ending.succeeded())
    return Ticks;

  llvm::symbolize::LLVMSymbolizer Names(
      {.PrintFunctions = llvm::DINameKind::ShortName, .UseSymbolTable = false});
  std::string Lines = AMP_TRY(readFile(File));
  for (llvm::StringRef Line : llvm::split(Lines, '\n')) {
    uint64_t Address = 0;
    if (Line.consumeInteger(10, Address))
      continue;
    std::string Module = Line.drop_front().str();
    Whereabouts At{.Library = Path(Module).filename()};
    if (auto Frames = pathWithin(Space.root(), Module)
                          ? llvm::expectedToOptional(
                                Names.symbolizeInlinedCode(Module, {Address}))
                          : std::nullopt)
      for (uint32_t Depth = Frames->getNumberOfFrames(); Depth-- > 0;)
        if (const llvm::DILineInfo &Frame = Frames->getFrame(Depth);
            Frame && !Frame.FileName.starts_with("/usr/"))
          At = {sourceNameOf(Frame.FunctionName)};
    ++Ticks[At];
  }
  return Ticks;
}

} // namespace amp
