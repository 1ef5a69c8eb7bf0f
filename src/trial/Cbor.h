// Files by which our own processes talk. They hold CBOR, since paths and
// diagnostics need not be UTF-8.
#pragma once

#include "amp/support/Files.h"

#include <nlohmann/json.hpp>

namespace amp {

inline Error saveCbor(const Path &File, const nlohmann::json &Value) {
  std::string Bytes;
  nlohmann::json::to_cbor(Value, Bytes);
  return writeFile(File, Bytes);
}

template <typename T> Expected<T> loadCbor(const Path &File) {
  std::string Bytes = AMP_TRY(readFile(File));
  try {
    return nlohmann::json::from_cbor(Bytes).get<T>();
  } catch (const nlohmann::json::exception &Damage) {
    return fail("cannot read {}: {}", File.string(), Damage.what());
  }
}

} // namespace amp
