// What the model and the profile share: formats, places and sites.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace amp {

/// How a real number is held, in order of width.
enum class Format : uint8_t { None, Float, Double, Wider };

/// A place for people to read. `File` is relative to the root of the tree.
struct Location {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  std::string str() const {
    return File + ':' + std::to_string(Line) + ':' + std::to_string(Column);
  }
  auto operator<=>(const Location &) const = default;
};

/// A hash of where an operation is spelled and the macros that it came
/// through. It is the same in every unit, so inline functions keep the ODR.
using SiteId = uint64_t;

} // namespace amp
