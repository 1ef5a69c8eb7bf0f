#pragma once

#include "amp/support/Error.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace amp {

using Path = std::filesystem::path;

/// Whole files as bytes, by their path relative to the root of the tree.
using SourceTexts = std::map<std::string, std::string>;

Expected<std::string> readFile(const Path &File);

/// Replaces the file in one step, creating its folders.
Error writeFile(const Path &File, std::string_view Bytes);

/// `File` relative to `Root`, if it lies there. Compares names only, so both
/// should be canonical.
std::optional<std::string> pathWithin(const Path &Root, const Path &File);

/// Names the contents of a file, to notice that it has changed.
std::string digestOf(std::string_view Bytes);

/// A library or header that is installed with the executable.
Path resourcePath(std::string_view Name);

} // namespace amp
