// Reads a command line of gcc or clang, as far as a shim must.
#pragma once

#include "amp/support/Files.h"

#include <vector>

namespace amp {

using Words = std::vector<std::string>;

/// An input, or an option with its value.
struct Argument {
  enum Kind : uint8_t {
    Source,     ///< C or C++.
    Input,      ///< Any other file.
    Output,     ///< -o
    Language,   ///< -x
    Stage,      ///< -c
    Dependency, ///< -MD and its kin.
    LinkOnly,
    Flag,
  };
  Kind Role = Flag;
  /// Empty for an input; the whole word for an option without a value.
  std::string Option;
  std::string Value;
  bool IsSeparate = false; ///< Whether the value is a word of its own.
  /// For an input, what `-x` has said of it.
  std::string StatedLanguage;

  void appendTo(Words &Line) const;
  bool valueIsPath() const;
};

struct CompilerLine {
  std::vector<Argument> Arguments;

  bool has(std::string_view Option) const;
  /// The value that the option was given last; empty if none.
  std::string valueOf(std::string_view Option) const;
  Words wordsOf(Argument::Kind Role) const;
  Words words() const;

  /// False if it only preprocesses, prints or checks.
  bool makesCode() const;
  bool precompilesHeader() const;
};

/// Also reads response files.
CompilerLine parseCompilerLine(const Words &Given);

bool isCxxDriver(const Path &Compiler);
bool isCxxSource(const Path &Compiler, const Argument &Source);

/// The files on which the first rule of a depfile depends.
Words parseDepfile(std::string_view Text);

} // namespace amp
