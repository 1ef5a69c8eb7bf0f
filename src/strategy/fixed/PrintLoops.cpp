#include "Writer.h"

namespace amp::fixed {

namespace {

const char *nameOfCounter(const Type &Ty) {
  return Ty.Bits > 32  ? Ty.IsSigned ? "int64_t" : "uint64_t"
         : Ty.IsSigned ? "int"
                       : "unsigned";
}

} // namespace

/// As the counter takes it: `-r` may be unsigned, where the counter is not.
Text Writer::startOf(const LoopShape &Loop) {
  const Type &Counter = P.Decls[Loop.Counter].Ty;
  const Expr &Start = P.Exprs[Loop.Start];
  bool IsKept = Start.Constant
                    ? *Start.Constant >= 0 && *Start.Constant <= INT32_MAX &&
                          Start.Ty.IsSigned
                : Start.Ty.Bits < 32 ? Counter.IsSigned
                                     : Start.Ty.IsSigned == Counter.IsSigned &&
                                           Start.Ty.Bits == Counter.Bits;
  return IsKept ? quoted(Loop.Start)
                : at(Prefix) << "(" << nameOfCounter(Counter) << ")"
                             << within(Prefix, quoted(Loop.Start));
}

/// The test that a loop makes at most so many trips.
Text Writer::shortness(const LoopShape &Loop, int64_t Trips) {
  Text Lower = within(Addition, startOf(Loop)),
       Holds = within(Addition, quoted(Loop.Limit));
  if (Loop.Step < 0)
    std::swap(Lower, Holds);
  Holds << (Loop.isInclusive() ? " < " : " <= ");
  const Expr &Least = P.Exprs[Loop.Step > 0 ? Loop.Start : Loop.Limit];
  const Type &Counter = P.Decls[Loop.Counter].Ty;
  if (P.textOf(Least.Whole) == "0")
    return Holds << int(Trips);
  if (Least.Constant || !Counter.IsSigned)
    return Holds << Lower << " + " << int(Trips);
  // A sum that wraps fails the test, where a signed one would be undefined.
  return Holds << "(" << nameOfCounter(Counter) << ")(("
               << nameOfCounter({.Bits = Counter.Bits}) << ")(" << Lower
               << ") + " << int(Trips) << ")";
}

void Writer::wrapLoop(const LoopShape &Loop, const LoopCode &Moved) {
  start(In.Effect.ownerOf(Loop.Whole), Loop.Extent);
  auto Known = Made.Loops.find(Loop.Whole);
  auto [Trips, Unroll, IsTiled] =
      Known == Made.Loops.end() ? LoopFact() : Known->second;
  bool HasBlock = Moved.IsBounded || !Moved.Before.empty();
  if (!HasBlock && Unroll < 2)
    return;
  std::string Outer = '\n' + std::string(P.indentOf(Loop.Extent));
  std::string Step = HasBlock ? indentStepIn(P, Loop.Extent) : "";
  std::string Line = Outer + Step;
  Text Start = within(Addition, startOf(Loop));
  Text Limit = within(Addition, quoted(Loop.Limit));
  Text Runs = Text() << Start << symbolOf(Loop.Test) << Limit;

  Text Whole;
  if (HasBlock)
    Whole << "{" << Line;
  for (const Value &Each : Moved.Before) {
    // What the loop would not have read, or checked, we must not either.
    bool IsSum = Each.Parts[1].Is == Kind::Constant;
    Whole << (IsSum ? "" : "const ") << typeOf(Each.Parts[0]) << " "
          << Each.Parts[0].Name << " = ";
    if (!IsSum)
      Whole << Runs << " ? " << within(Test, textOf(Each.Parts[1])) << " : ";
    Whole << "0;" << Line;
  }
  if (Moved.IsBounded)
    Whole << call(Region ? "amp_require_or_float" : "amp_require",
                  shortness(Loop, Trips))
          << ";" << Line;
  if (Unroll > 1)
    Whole << call("AMP_Q_UNROLL", Unroll) << Line;
  Whole << Loop.Extent;
  for (const Value &Each : Moved.After) {
    Whole << Line;
    if (P.Exprs[Each.Parts[0].Source].Kind != ExprKind::Variable)
      Whole << "if (" << Runs << ")" << Line << Step;
    Whole << textOf(Each) << ";";
  }
  if (IsOutOfReach)
    for (Id<Expr> Each : Loop.Steps)
      All.Faults[Each] = "a macro hides a part of the expression";
  std::vector<Rewrite> &Into = Result.Rewrites[Region];
  if (HasBlock) {
    Whole << Outer << "}";
    llvm::append_range(Into, indented(P, Loop.Extent, Step));
  }
  Into.push_back({Loop.Extent, std::move(Whole.Pieces)});
}

/// A last tile overlaps the one before it, and stores only what is new. Sizes
/// that suit no tile take the loops as they were.
void Writer::wrapNest(const Tile &Tiled) {
  const Span &Extent = Tiled.Root->Extent;
  start({}, Extent);
  std::string Step = indentStepIn(P, Extent);
  auto Line = [&](int Depth) {
    std::string Start = '\n' + std::string(P.indentOf(Extent));
    while (Depth--)
      Start += Step;
    return Start;
  };
  auto TypeOf = [&](const LoopShape &Loop) {
    return nameOfCounter(P.Decls[Loop.Counter].Ty);
  };
  auto Counter = [&](const LoopShape &Loop) {
    const Decl &D = P.Decls[Loop.Counter];
    return Extent.contains(D.Where) ? fmt::format("{} {}", TypeOf(Loop), D.Name)
                                    : D.Name;
  };
  auto NameOf = [&](const LoopShape *Loop) {
    return P.Decls[Loop->Counter].Name;
  };
  auto StartOf = [&](const LoopShape *Loop) {
    return within(Factor, startOf(*Loop));
  };
  auto LimitOf = [&](const LoopShape *Loop) {
    return within(Addition, quoted(Loop->Limit));
  };
  auto Beyond = [&](const LoopShape *Loop, Text Far, const char *Sign) {
    return P.textOf(P.Exprs[Loop->Start].Whole) == "0"
               ? Far
               : Far << Sign << StartOf(Loop);
  };
  auto Offset = [&](const LoopShape *Loop, Text Far) {
    return Text() << "(ptrdiff_t)(" << Beyond(Loop, std::move(Far), " - ")
                  << ")";
  };
  Text Fits, Outer, Firsts, Counters, IsNew;
  int Depth = 2;
  for (auto [Loop, Side] :
       {std::pair(Tiled.Rows, "row"), std::pair(Tiled.Columns, "column")}) {
    std::string Next = fmt::format("amp_next_{}", Side);
    Fits << LimitOf(Loop)
         << " >= " << Beyond(Loop, Text() << "AMP_Q_TILE", " + ") << " && ";
    Outer << Line(Depth++) << "for (" << TypeOf(*Loop) << " " << Next << " = "
          << StartOf(Loop) << "; " << Next << " < " << LimitOf(Loop) << "; "
          << Next << " += AMP_Q_TILE)";
    Firsts << Line(4) << "const " << TypeOf(*Loop) << " amp_first_" << Side
           << " = AMP_Q_TILE_AT(" << Next << ", " << LimitOf(Loop) << ");";
    Counters << Line(5)
             << fmt::format("{0} = amp_first_{1} + amp_{1};", NameOf(Loop),
                            Side);
    IsNew << (Loop == Tiled.Rows ? "" : " && ") << NameOf(Loop)
          << " >= " << Next;
  }

  // The user's own subscripts say where the factors' elements lie.
  const Value &Left = Tiled.Step.Parts[0];
  Id<Expr> A = Left.Is == Kind::Shift ? Left.Parts[0].Source : Left.Source;
  Text Factors = Text() << Line(2) << "amp_q_factor amp_a, amp_b;";
  for (const LoopShape *Loop : {Tiled.Rows, Tiled.Columns, Tiled.Inner})
    Factors << Line(2) << Counter(*Loop) << " = " << quoted(Loop->Start) << ";";
  for (auto [Field, Move] :
       {std::pair("first", "{0}++, {1}++;"),
        std::pair("across", "{0}--, {1}--, {2}++;"), std::pair("along", "")})
    Factors << Line(2) << "amp_a." << Field << " = &" << quoted(A) << ", amp_b."
            << Field << " = &" << quoted(Tiled.Step.Parts[1].Source) << ";"
            << (*Move ? Line(2) : "")
            << fmt::format(fmt::runtime(Move), NameOf(Tiled.Rows),
                           NameOf(Tiled.Columns), NameOf(Tiled.Inner));

  Text Whole;
  Whole << "{" << Line(1) << "if (" << Fits << LimitOf(Tiled.Inner) << " > "
        << Beyond(Tiled.Inner, Text() << 1, " + ") << " && "
        << shortness(*Tiled.Inner, Tiled.Trips) << ") {" << Factors << Outer
        << " {" << Firsts << Line(4) << typeOf(Tiled.Step)
        << " amp_tile[AMP_Q_TILE][AMP_Q_TILE];" << Line(4)
        << call("amp_q_tile", "amp_tile", "amp_a",
                Offset(Tiled.Rows, Text() << "amp_first_row"), "amp_b",
                Offset(Tiled.Columns, Text() << "amp_first_column"),
                Offset(Tiled.Inner, LimitOf(Tiled.Inner)), -Left.Amount)
        << ";" << Line(4) << "AMP_Q_OVER_TILE {" << Counters << Line(5)
        << "if (" << IsNew << ")" << Line(6) << textOf(Tiled.Store) << ";"
        << Line(4) << "}" << Line(3) << "}" << Line(1) << "} else {" << Line(2)
        << Extent << Line(1) << "}" << Line(0) << "}";
  if (IsOutOfReach)
    return;
  std::vector<Rewrite> &Into = Result.Rewrites[Region];
  llvm::append_range(Into, indented(P, Extent, Step + Step));
  Into.push_back({Extent, std::move(Whole.Pieces)});
}

} // namespace amp::fixed
