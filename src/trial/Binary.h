// Binary arrays are turned into text, and then judged like any other output.
#pragma once

#include "amp/trial/Criteria.h"

namespace amp {

/// Whether the bytes are a header and a whole number of elements.
bool fitsRule(std::string_view Bytes, const BinaryRule &Rule);

/// One field, `values`. What is no element becomes a word, which must match.
std::string decodeBinary(std::string_view Bytes, const BinaryRule &Rule);

} // namespace amp
