#include "amp/trial/Sampling.h"
#include "../../trial-rt/Protocol.h"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>

namespace amp {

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
          At = {Frame.FunctionName.substr(0, Frame.FunctionName.find('<'))};
    ++Ticks[At];
  }
  return Ticks;
}

} // namespace amp
