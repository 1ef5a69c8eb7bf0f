// Each option is declared once. The command line and the configuration file
// both read this table, and both give their values as text.
#pragma once

#include "commands/Options.h"

#include <functional>
#include <span>

namespace amp {

/// A command such as `generate matmul` has no tree, and reads no configuration.
constexpr std::string_view GenerateCommand = "generate";
inline bool isGenerator(std::string_view Command) {
  return Command.starts_with(GenerateCommand);
}

enum class OptionKind : uint8_t { Flag, Number, Text, List, File };

struct OptionSpec {
  std::string Name;
  OptionKind Kind;
  std::string Placeholder;
  std::string Help;
  std::vector<std::string_view> Commands;
  /// Checks and stores one value. A failure reads on from the option's name.
  std::function<Error(Options &, const std::string &)> Store;
  bool Required = false;
  /// Whether the file may give an item of a list as a bare number.
  bool TakesNumbers = false;

  bool appliesTo(std::string_view Command) const;
};

std::span<const OptionSpec> optionTable();

/// What one source says about one option.
struct Setting {
  std::vector<std::string> Values;
  /// Opens a message about it: "--goal", or "amp-rewrite.toml:3: goal".
  std::string Origin;
  /// The folder from which a relative path starts.
  Path Base;
};

/// By the name of the option.
using Settings = std::map<std::string, Setting>;

/// Sets `Machine` from the options on the target.
Error chooseMachine(Options &Given);

/// Completes the command line's settings from the configuration file, and
/// checks them.
Expected<Options> resolveOptions(std::string_view Command,
                                 const Path &Directory, Settings Given);

} // namespace amp
