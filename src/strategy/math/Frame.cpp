#include "Frame.h"
#include "Overlap.h"

using llvm::StringRef;

namespace amp::math {
namespace {

Span trimmed(const Program &P, Span Where) {
  StringRef Text = P.textOf(Where);
  return between(Where, Where.End - Text.ltrim().size(),
                 std::max<uint32_t>(Where.End - Text.ltrim().size(),
                                    Where.Begin + Text.rtrim().size()));
}

std::string nameOf(const Type &Integer) {
  if (Integer.Bits == 32)
    return Integer.IsSigned ? "int" : "unsigned";
  return Integer.IsSigned ? "long" : "unsigned long";
}

} // namespace

Expected<Span> tailOf(const Code &C, const CountedLoop &Loop) {
  const Program &P = C.P;
  Span Extent = extentOf(P, Loop.Whole),
       Step = P.Exprs[P.Stmts[P.Stmts[Loop.Whole].Children.back()].Step].Whole;
  if (!Extent || P.isInMacroBody(Extent) || !holds(Extent, Step))
    return fail("a macro spells the loop");
  StringRef Head = P.textOf(P.Stmts[Loop.Whole].Whole),
            Rest = P.textOf(between(Extent, Step.End, Extent.End));
  if (!Head.consume_front("for") || !Head.ltrim().starts_with("(") ||
      !Rest.ltrim().starts_with(")"))
    return fail("a macro spells the loop's head");
  return between(Extent, Step.End + Rest.find(')') + 1, Extent.End);
}

Error checkUnbound(const Code &C, Id<Stmt> Loop) {
  const Program &P = C.P;
  for (Id<Stmt> Each = Loop; Each; Each = C.Effect.parentOf(Each)) {
    Span Around = isLoop(P, Each) ? extentOf(P, Each) : Span();
    StringRef Pragmas =
        Around
            ? P.textOf(between(Around, Around.Begin, P.Stmts[Each].Whole.Begin))
            : "";
    if (Each == Loop ? !Pragmas.empty()
                     : Pragmas.contains("collapse") ||
                           Pragmas.contains("simd") || Pragmas.contains("tile"))
      return fail("a pragma needs the loop to keep its form");
    if (Id<Stmt> Parent = C.Effect.parentOf(Each); Parent) {
      StringRef Directive = P.Stmts[Parent].Directive;
      if ((Each == Loop && !Directive.empty()) || Directive.contains("target"))
        return fail("an OpenMP directive needs the loop to keep its form");
    }
  }
  // A pragma may also stand in an `#if`, or come from a macro.
  Span Own = P.Stmts[Loop].Whole;
  for (StringRef Before =
           StringRef(P.Files[Own.File].Text).take_front(Own.Begin).rtrim();
       !Before.empty(); Before = Before.rtrim()) {
    size_t Start = Before.rfind('\n') + 1;
    StringRef Line = Before.substr(Start).ltrim();
    bool IsBareMacro = P.Macros.contains(Line.split('(').first.str()) &&
                       !Line.ends_with(";") && !Line.ends_with("{");
    if (IsBareMacro || Line.starts_with("_Pragma") ||
        (Line.starts_with("#") && Line.contains("omp ") &&
         Line.contains(" for")))
      return fail("a pragma or a macro stands before the loop");
    if (!Line.starts_with("#"))
      break;
    Before = Before.take_front(Start);
  }
  return Error::success();
}

Expected<Frame> Frame::of(const Code &C, const CountedLoop &Loop) {
  const Program &P = C.P;
  const Decl &Counter = P.Decls[Loop.Counter];
  if (Loop.Step != 1 || Counter.Ty.Bits > 64)
    return fail("it does not count up by one");
  AMP_CHECK(checkUnbound(C, Loop.Whole));
  Frame Made(P);
  const Stmt &Head = P.Stmts[P.Stmts[Loop.Whole].Children.back()];
  Made.Tail = AMP_TRY(tailOf(C, Loop));
  Made.Extent = extentOf(P, Loop.Whole);
  Made.Test = AMP_TRY(C.spanOf(Head.Value, Made.Extent));
  Made.Step = P.Exprs[Head.Step].Whole;
  StringRef First =
      P.textOf(between(Made.Extent, Made.Extent.Begin, Made.Test.Begin));
  if (!First.rtrim().ends_with(";") || First.contains("//"))
    return fail("a macro or a comment stands in the loop's head");
  Made.Start =
      trimmed(P, between(Made.Extent, Made.Extent.Begin + First.find('(') + 1,
                         Made.Extent.Begin + First.rfind(';')));
  Made.Counter = Counter.Name;
  Made.Indent = P.indentOf(Made.Extent);
  Made.Tab = indentStepIn(P, Made.Extent);

  const Expr &Limit = P.Exprs[Loop.Limit];
  std::string Bound =
      AMP_TRY(C.Excerpt.textOf(AMP_TRY(C.spanOf(Loop.Limit, Made.Test))));
  if (!Limit.IsParenthesised && Limit.Kind == ExprKind::Binary &&
      (Limit.Op == Operator::ShiftLeft || Limit.Op == Operator::ShiftRight))
    Bound = '(' + Bound + ')';
  bool IncludesLimit = Loop.Test == Operator::LessEqual;
  Made.HasRoom = fmt::format("{} - {} >= AMP_LANES{}", Bound, Counter.Name,
                             IncludesLimit ? " - 1" : "");
  if (!Counter.Ty.IsSigned || !Limit.Ty.IsSigned)
    Made.HasRoom = AMP_TRY(C.Excerpt.textOf(Made.Test)) + " && " + Made.HasRoom;
  Made.LastDeclared =
      fmt::format("const {} {} = {}{};", nameOf(Counter.Ty), LastCount, Bound,
                  IncludesLimit ? "" : " - 1");
  return Made;
}

std::string Frame::shifted(const std::string &Text, unsigned Levels) const {
  std::string Moved;
  for (auto [Position, Letter] : llvm::enumerate(Text)) {
    Moved += Letter;
    if (Letter == '\n' && Position + 1 < Text.size() &&
        Text[Position + 1] != '\n' && Text[Position + 1] != '#')
      for (unsigned Level = 0; Level < Levels; ++Level)
        Moved += Tab;
  }
  return Moved;
}

std::vector<Rewrite> Frame::around(const Blocks &Fast) const {
  std::vector<Piece> Pieces = {"{"};
  auto Write = [&](unsigned Level, const Lines &Some) {
    for (const std::string &Each : Some)
      Pieces.emplace_back(shifted('\n' + Indent + Each, Level));
  };
  // What is quoted stays in its place, with its indentation.
  Pieces.insert(Pieces.end(), {'\n' + Indent + Tab, Start, ";"});
  if (llvm::any_of(Fast.Tests,
                   [](StringRef Each) { return Each.contains(LastCount); }))
    Write(1, {LastDeclared});
  Lines Tests = Fast.Tests;
  Tests.insert(Tests.begin(), HasRoom);
  std::string Guard = llvm::join(Tests, " &&\n" + Indent + "    ");
  auto WriteBlocks = [&](unsigned Level, const std::string &Condition) {
    Write(Level,
          {fmt::format("for (; {}; {} += AMP_LANES) {{", Condition, Counter)});
    Write(Level + 1, Fast.Block);
    Write(Level, {"}"});
  };

  unsigned Level = 1;
  if (Fast.Breaks) {
    if (!Fast.Tests.empty())
      Write(1, {fmt::format("const int amp_fast = {};", Guard)});
    Pieces.emplace_back('\n' + Indent + Tab +
                        fmt::format("while ({}) {{", P.textOf(Test)));
    WriteBlocks(++Level, (Fast.Tests.empty() ? "" : "amp_fast && ") + HasRoom);
    Write(Level, {"for (int amp_left = AMP_LANES; amp_left-- && "});
  } else {
    Write(1, {fmt::format("if ({}) {{", Guard)});
    Write(2, Fast.Before);
    WriteBlocks(2, HasRoom);
    Write(2, Fast.After);
    Write(1, {"}", "for (; "});
  }
  Pieces.emplace_back(between(Extent, Test.Begin, Extent.End));
  if (Fast.Breaks)
    Write(1, {"}"});
  Pieces.emplace_back('\n' + Indent + '}');

  std::vector<Rewrite> Made = indented(
      P, between(Extent, Test.Begin, Extent.End), Level == 1 ? Tab : Tab + Tab);
  Made.push_back({Extent, std::move(Pieces)});
  return Made;
}

std::string nameAfter(const Program &P, Id<Expr> Mention, std::string_view Role,
                      std::set<std::string> &Taken) {
  while (!P.Exprs[Mention].Referenced && !P.Exprs[Mention].Operands.empty())
    Mention = P.Exprs[Mention].Operands[0];
  Id<Decl> Named = P.Exprs[Mention].Referenced;
  std::string Stem = fmt::format(
      "amp_{}_{}",
      Named ? StringRef(lastNameOf(P.Decls[Named].Name)).trim('_').str()
            : "value",
      Role);
  std::string Name = Stem;
  for (unsigned Number = 2; !Taken.insert(Name).second; ++Number)
    Name = Stem + std::to_string(Number);
  return Name;
}

} // namespace amp::math
