// What Print.cpp, for expressions, and PrintLoops.cpp share.
#pragma once

#include "Print.h"

namespace amp::fixed {

/// How tightly a text binds, the tightest first.
enum Level {
  Primary,
  Prefix,
  Factor,
  Addition,
  Shift,
  Test,
  Ternary,
  Assignment
};

struct Text {
  std::vector<Piece> Pieces;
  Level Binds = Primary;

  Text &operator<<(std::string_view More) {
    if (Pieces.empty() || !std::holds_alternative<std::string>(Pieces.back()))
      Pieces.emplace_back("");
    std::get<std::string>(Pieces.back()) += More;
    return *this;
  }
  Text &operator<<(int Number) { return *this << std::to_string(Number); }
  Text &operator<<(const Span &Quoted) {
    Pieces.emplace_back(Quoted);
    return *this;
  }
  Text &operator<<(const Text &More) {
    for (const Piece &Each : More.Pieces)
      std::visit([&](const auto &Part) { *this << Part; }, Each);
    return *this;
  }
  size_t size() const {
    size_t Size = 0;
    for (const Piece &Each : Pieces) {
      const Span *Quoted = std::get_if<Span>(&Each);
      Size += Quoted ? Quoted->End - Quoted->Begin
                     : std::get<std::string>(Each).size();
    }
    return Size;
  }
};

inline Text at(Level Binds) { return {{}, Binds}; }

inline Text within(Level Loosest, Text Inner) {
  return Inner.Binds <= Loosest ? Inner : Text() << "(" << Inner << ")";
}

template <typename First, typename... Rest>
Text call(std::string_view Function, const First &Given, const Rest &...More) {
  Text Whole;
  Whole << Function << "(" << Given;
  ((Whole << ", " << More), ...);
  return Whole << ")";
}

inline const char *symbolOf(Operator Op) {
  static const char *Tests[] = {" < ", " <= ", " > ", " >= ", " == ", " != "};
  static const char *Arithmetic[] = {" + ", " - ", " * ", " / "};
  return Op < Operator::Less ? Arithmetic[int(Op) - int(Operator::Add)]
                             : Tests[int(Op) - int(Operator::Less)];
}

class Writer {
public:
  Writer(const Code &In, const Allocation &Made, Lowered &All)
      : In(In), P(In.P), Made(Made), All(All) {}

  Printed run();

private:
  void start(Id<Function> Within, const Span &Where);
  Text quoted(Id<Expr> Node);
  Text guard(std::string Name, const Text &Guarded, int Limit);
  Text constantOf(const Value &V);
  Text sumOf(llvm::ArrayRef<std::pair<const Value *, bool>> Addends);
  Text callOf(const Value &V);
  Text entryOf(const Value &V);
  Text storeOf(const Value &V);
  Text givenTo(Id<Group> Held, const Value &V);
  Text scanOf(const Value &V);
  Text textOf(const Value &V);
  std::string typeOf(const Value &Temporary);
  std::optional<Rewrite> rewriteOf(Id<Expr> Node, const Value &Root);
  void wrapLoop(const LoopShape &Loop, const LoopCode &Moved);
  Text startOf(const LoopShape &Loop);
  Text shortness(const LoopShape &Loop, int64_t Trips);
  void wrapNest(const Tile &Tiled);

  const Code &In;
  const Program &P;
  const Allocation &Made;
  Lowered &All;
  Printed Result;
  // Of the text at hand.
  Span Replaced;
  Id<Function> Region;
  bool IsOutOfReach = false;
};

} // namespace amp::fixed
