// A TOML file is refused, or gives options or a target that can be used.
#include "Fuzzer.h"
#include "amp/trial/Judge.h"
#include "amp/trial/Target.h"
#include "commands/ConfigFile.h"

#include <cmath>

void amp::test::fuzzConfig(std::string_view Input) try {
  Path File = saved(Input, ConfigFileName);
  llvm::consumeError(loadTarget(File).takeError());
  for (const char *Command : {"tune", "rewrite", "check"})
    if (auto Given = llvm::expectedToOptional(
            resolveOptions(Command, File.parent_path(), {}))) {
      require(std::isfinite(Given->Tolerance) && Given->Tolerance >= 0 &&
                  std::isfinite(Given->TimeoutSeconds) &&
                  Given->TimeoutSeconds > 0,
              "numbers are in their ranges");
      Results Run = {{}, {{"stdout", "energy 1.5 at 3\n"}, {"a.bin", "1234"}}};
      llvm::consumeError(
          Judge::create(Run, {Given->Tolerance, Given->Ignored, Given->Rules})
              .takeError());
    }
} catch (const std::filesystem::filesystem_error &) {
  // As for a name that is too long. The command line reports it.
  return;
}
