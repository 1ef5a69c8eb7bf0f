// Programs that share their compiler runs, and the checks that each one gets.
#pragma once

#include "amp/profile/Profiler.h"

#include <set>

namespace amp::test {

/// What a program's second plan adds to retyping.
enum class Aim : uint8_t {
  Speed,
  Accuracy,
  ExactOperators,
  WithoutFpu,
  FixedPoint
};

/// How a batch is built. It follows from each seed, so a program is built in
/// the same way when it is alone.
struct Setup {
  Path Generator;
  std::set<std::string> Tags; ///< For the grammar.
  std::string Compiler, OtherCompiler;
  std::vector<std::string> Flags;
  ProfilerOptions Profiling;
  Aim Second = Aim::Speed;

  bool isCxx() const { return Tags.contains("c++"); }
  /// Round-off can take its programs anywhere.
  bool isCsmith() const { return Generator == "csmith"; }
  std::string unit() const { return isCxx() ? "main.cpp" : "main.c"; }
};

/// Seeds with the same quotient by this have the same setup.
constexpr unsigned SeedsPerSetup = 50;

/// The generator is the folder of a grammar, or `csmith`.
Setup setupOf(unsigned Seed, const Path &Generator);

/// A file for each program, and a unit that includes and runs them. Each prints
/// a line that starts with its name.
Expected<SourceTexts> sourcesOf(const Setup &How,
                                llvm::ArrayRef<unsigned> Seeds);

std::string programName(unsigned Seed);
/// The seeds of the programs that the text names.
std::set<unsigned> seedsNamedIn(llvm::StringRef Text);

/// How many programs each remark holds for.
using Tally = std::map<std::string, unsigned>;

/// Starts the failure of a program that does not end by itself, as many of
/// Csmith's do not.
constexpr std::string_view OriginalRun = "the plain run";

/// Runs all checks, with their files in the folder. A failure names the
/// programs at fault where that can be told.
Expected<Tally> checkBatch(const Setup &How, llvm::ArrayRef<unsigned> Seeds,
                           const Path &Folder);

} // namespace amp::test
