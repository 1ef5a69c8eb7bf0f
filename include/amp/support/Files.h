#pragma once

#include "amp/support/Error.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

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

/// The digest of each file, by its name from the root.
using Digests = std::map<std::string, std::string>;
Digests digestsOf(const SourceTexts &Files);

/// The files that have other contents now. Absent ones do not count: the build
/// may make them.
Expected<std::vector<std::string>> changedFiles(const Digests &Known,
                                                const Path &Root);

/// A library or header that is installed with the executable.
Path resourcePath(std::string_view Name);

} // namespace amp
