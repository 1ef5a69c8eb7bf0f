// The command lines for a target: its compiler's, and its emulator's.
#pragma once

#include "CompilerLine.h"
#include "amp/trial/Cache.h"
#include "amp/trial/Cross.h"

#include <set>

namespace amp {

/// A program is linked twice, so that what is counted holds no harness.
enum class Image : uint8_t { AsIs, Widened };

class Toolchain {
public:
  /// Compiles our runtime in the folder. Fails, with the name of the package,
  /// if a part is not installed.
  static Expected<Toolchain> open(const Target &Machine, const Path &Folder,
                                  std::optional<Cache> Store, bool Widens);

  /// As `open`, for what C++ needs besides.
  Error addCxx();

  /// The compiler, and the target's flags.
  Words driver(bool IsCxx) const;
  /// Those of a host's flags that mean the same here.
  Words portable(const Words &HostFlags) const;
  /// What follows the inputs of a link.
  Words linkArguments(Image Which, bool IsCxx) const;
  /// The commands of a script that runs an image, given as a shell word.
  std::string runLines(const std::string &ImageWord) const;

private:
  Toolchain(const Target &Machine, Path Folder, std::optional<Cache> Store,
            bool Widens)
      : Machine(&Machine), Folder(std::move(Folder)), Store(std::move(Store)),
        Widens(Widens) {}

  Error missing(const std::string &Part, const std::string &What) const;
  Expected<Path> find(const std::string &Program,
                      const std::string &Part) const;
  Expected<std::string> ask(const Words &Line) const;
  Error checkLibrary(bool IsCxx) const;
  Expected<Words> compileRuntime(const std::vector<Path> &Sources) const;

  const Target *Machine;
  Path Folder;
  std::optional<Cache> Store;
  bool Widens;
  Path Compiler, CxxCompiler, Emulator;
  /// The options that the compiler knows; one with a value ends in `=`.
  std::set<std::string, std::less<>> Known;
  Words Runtime, Widening, CxxWidening;
};

std::string shellLine(const Words &Line);

/// A script that runs the commands, as many at once as there are cores.
std::string inParallel(const Words &Commands);

Error writeScript(const Path &File, std::string_view Commands);

} // namespace amp
