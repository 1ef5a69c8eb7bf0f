// A nest as the list of its stores of reals, each a sum of products. Variables
// that only carry a value from one statement to another are seen through.
#pragma once

#include "amp/strategy/matmul/Nests.h"

namespace amp::matmul {

struct Addend {
  Factor Scale;
  std::vector<Access> Reads;
  /// The loops over which a variable has added it up.
  LoopList SummedOver;
  Format Sums = Format::None;
  bool SumsFirst = false;
  /// The value that this variable had when the innermost loop's trip began.
  Id<Decl> Carried;
  /// Why it is none of these, if it is not.
  std::string Obstacle;
};

using Addends = std::vector<Addend>;

struct Store {
  Id<Term> Target;
  /// None for a variable.
  std::optional<Access> Element;
  /// For a variable, this is known only if the store adds to it.
  Addends Value;
  /// It adds `Value` to its target.
  bool Adds = false;
  LoopList Within;
  bool IsConditional = false;
};

/// Fills in the nest's loops and symbols.
Expected<std::vector<Store>>
readStores(const Program &P, const EffectAnalysis &Effect, Nest &Into);

} // namespace amp::matmul
