// Turns the expressions that an allocation touches into fixed-point code.
#pragma once

#include "Code.h"
#include "Value.h"

namespace amp::fixed {

/// What is moved out of a loop.
struct LoopCode {
  /// Stores that declare temporaries, and those that add them to their places.
  std::vector<Value> Before, After;
  /// Its code relies on the most trips that it can make.
  bool IsBounded = false;
  /// Trips that the runs made, in all.
  double Count = 0;
};

/// Tiles take the high word of each product, which has about this many.
constexpr int MostBitsOfTiles = 20;

constexpr std::string_view TileElement = "amp_tile[amp_row][amp_column]";

/// A matrix product, to be worked out in squares.
struct Tile {
  const LoopShape *Root, *Rows, *Columns, *Inner;
  /// The most products that a sum can hold.
  int64_t Trips = 0;
  /// One product, and what puts `TileElement`, their sum, in its place.
  Value Step, Store;
};

struct Lowered {
  /// By the node whose text each replaces.
  std::map<Id<Expr>, Value> Roots;
  std::map<Id<Stmt>, LoopCode> Loops;
  std::vector<Tile> Tiles;
  /// For each region, the stores that take its parameters in.
  std::map<Id<Function>, std::vector<Value>> Entries;
  /// The nodes whose own operation is no longer done in float.
  std::set<Id<Expr>> Converted;
  /// Roots that have no code, with the reason.
  std::map<Id<Expr>, std::string> Faults;
};

/// The whole expressions that an allocation may change.
std::set<Id<Expr>> topsOf(const Code &In, const Allocation &Made);

Lowered lower(const Code &In, const Allocation &Made,
              const std::set<Id<Expr>> &Tops);

/// How often the runs evaluated it.
double countOf(const Program &P, const Allocation &Made, Id<Expr> Root);

/// Through the casts that an earlier pass has put around it.
Id<Expr> writtenNodeOf(const Program &P, Id<Expr> Node);

} // namespace amp::fixed
