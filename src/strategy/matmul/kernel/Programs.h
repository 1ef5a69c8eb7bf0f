// The texts of shipped/matmul, and how its measuring programs are run.
#pragma once

#include "amp/emit/Shipped.h"
#include "amp/trial/Compilation.h"

namespace amp::matmul {

/// Files of shipped/matmul, one after another, by their names without `.h`.
std::string partsText(std::initializer_list<std::string_view> Names,
                      const Placeholders &Values = {});

/// The compiler, with those of its flags that bear on the kernels' code.
std::string compilerLine(const Compilation &Unit);

/// Builds a program with that line, runs it, and gives what it printed.
Expected<std::string> buildAndRun(const Compilation &Unit,
                                  const std::string &Source,
                                  const std::string &Arguments);

} // namespace amp::matmul
