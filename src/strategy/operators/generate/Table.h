// What is known of each operator, but for its text.
#pragma once

#include "amp/strategy/operators/Library.h"

namespace amp::operators {

/// The operands and the result, in which `REAL` is the format's type and
/// `OTHER` that of the other format.
struct Signature {
  std::string_view Result, Parameters, Arguments;
};

struct Row {
  Op Which;
  std::string_view Name;
  Signature Shape;
  Cost InBinary32, InBinary64;
};

const Row &rowOf(Op Which);

/// Binary64 for binary32, and the reverse.
const Binary &otherThan(const Binary &Format);

} // namespace amp::operators
