#include "Heads.h"
#include "Hoisting.h"
#include "Pragmas.h"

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

/// Without the pragmas before it.
Expected<Span> textOfLoop(const Program &P, Id<Stmt> Loop) {
  Span Extent = extentOf(P, Loop);
  if (!Extent || P.isInMacroBody(Extent))
    return fail("a macro spells the loop");
  Extent.Begin = P.Stmts[Loop].Whole.Begin;
  if (StringRef Text = P.textOf(Extent);
      !Text.consume_front("for") || !Text.ltrim().starts_with("("))
    return fail("a macro spells the loop's head");
  return Extent;
}

/// What follows the head that ends with that node.
Expected<Span> tailAfter(const Code &C, Id<Stmt> Loop, Id<Expr> Last) {
  Span Extent = AMP_TRY(textOfLoop(C.P, Loop));
  uint32_t End = AMP_TRY(C.spanOf(Last, Extent)).End;
  StringRef Rest = C.P.textOf(between(Extent, End, Extent.End));
  if (!Rest.ltrim().starts_with(")"))
    return fail("a macro spells the loop's head");
  return between(Extent, End + Rest.find(')') + 1, Extent.End);
}

/// From the head's parenthesis up to the separator that stands before `Next`.
Expected<Span> firstPartOf(const Program &P, Span Extent, Span Next,
                           char Separator) {
  StringRef Text = P.textOf(between(Extent, Extent.Begin, Next.Begin)),
            First = Text.rtrim();
  if (First.back() != Separator || First.contains("//"))
    return fail("a macro or a comment stands in the loop's head");
  return trimmed(P, between(Extent, Extent.Begin + First.find('(') + 1,
                            Extent.Begin + First.size() - 1));
}

Expected<Head> rangeHeadOf(const Code &C, const Body &Trip) {
  const Program &P = C.P;
  AMP_CHECK(checkUnbound(C, Trip.Loop.Whole));
  Id<Expr> Range = C.operand(Trip.Element, 0);
  Head Made{.Extent = AMP_TRY(textOfLoop(P, Trip.Loop.Whole)),
            .Counter = std::string(RangeCounter),
            .Tail = AMP_TRY(tailAfter(C, Trip.Loop.Whole, Range))};
  const Span &Ranged = P.Exprs[Range].Whole;
  Span Declared = AMP_TRY(firstPartOf(P, Made.Extent, Ranged, ':'));
  std::string Count =
      fmt::format(fmt::runtime(P.Exprs[Range].Ty.Kind == TypeKind::Array
                                   ? "sizeof {0} / sizeof {0}[0]"
                                   : "{0}.size()"),
                  RangeName);
  Made.Starts = {{fmt::format("auto &&{} = ", RangeName), Ranged, ";"},
                 {fmt::format("const __SIZE_TYPE__ amp_count = {};", Count)},
                 {fmt::format("__SIZE_TYPE__ {} = 0;", RangeCounter)}};
  Made.Test = Made.Counter + " < amp_count";
  Made.HasRoom = fmt::format("amp_count - {} >= AMP_LANES", RangeCounter);
  Made.LastDeclared =
      fmt::format("const __SIZE_TYPE__ {} = amp_count - 1;", LastCount);

  std::string Indent(P.indentOf(Made.Extent));
  if (StringRef Text = P.textOf(Made.Tail); Text.ltrim().starts_with("{"))
    Made.Tail.Begin += Text.find('{') + 1;
  else
    Made.Closing = '\n' + Indent + '}';
  std::string Tab = indentStepIn(P, Made.Extent), Brace = " {\n" + Indent + Tab,
              Value = fmt::format(" = {}[{}];", RangeName, RangeCounter);
  Made.Opening = Brace + AMP_TRY(C.Excerpt.textOf(Declared)) + Value;
  Made.Resumed = {fmt::format("{}; {}++){}", Made.Test, RangeCounter, Brace),
                  Declared, Value};
  Made.Kept = Made.Tail;
  return Made;
}

/// Has the head count chunks, and the rest run to `amp_limit`.
Error splitIntoChunks(const Code &C, const CountedLoop &Loop, Span Start,
                      const std::string &Bound, std::string_view Chunk,
                      Head &Made) {
  const Program &P = C.P;
  const Type &Ty = P.Decls[Loop.Counter].Ty, &Limit = P.Exprs[Loop.Limit].Ty;
  Span From = AMP_TRY(C.spanOf(Loop.Start, Start));
  StringRef Named = P.textOf(between(Start, Start.Begin, From.Begin));
  bool IsOwn = Start.contains(P.Decls[Loop.Counter].Where);
  if (Loop.Test == Operator::NotEqual || !Named.rtrim().ends_with("=") ||
      !(IsOwn || C.Effect.isDeadAfter(Loop.Counter, Loop.Whole)))
    return fail("its trips cannot be shared out in chunks");
  bool IncludesLimit = Loop.Test == Operator::LessEqual;
  const char *Less = IncludesLimit ? "<=" : "<";
  std::string Cast = '(' + nameOf(Ty) + ')';
  Made.Lead = fmt::format(
      "for ({}long amp_first = {}; amp_first {} {}; amp_first += {}) ",
      Ty.IsSigned ? "" : "unsigned ", AMP_TRY(C.Excerpt.textOf(From)), Less,
      Bound, Chunk);
  // The pragma no longer makes a counter from outside private.
  Made.Starts = {
      {IsOwn ? "" : fmt::format("__typeof__({}) ", Made.Counter),
       between(Start, Start.Begin, From.Begin),
       (Ty.Bits == 32 ? Cast : "") + "amp_first;"},
      {fmt::format(
          "const {0} amp_limit = {1} - {2} >= {3} ? {2} + {3}{4} : {5};",
          nameOf(Ty), Bound, Made.Counter, Chunk, IncludesLimit ? " - 1" : "",
          nameOf(Ty) == nameOf(Limit) ? Bound : Cast + '(' + Bound + ')')}};
  Made.Test = fmt::format("{} {} amp_limit", Made.Counter, Less);
  Made.Resumed = {Made.Test + "; "};
  Made.Kept.Begin =
      P.Exprs[P.Stmts[P.Stmts[Loop.Whole].Children.back()].Step].Whole.Begin;
  return Error::success();
}

} // namespace

Expected<Span> tailOf(const Code &C, const CountedLoop &Loop) {
  return tailAfter(C, Loop.Whole,
                   C.P.Stmts[C.P.Stmts[Loop.Whole].Children.back()].Step);
}

Expected<Head> headOf(const Code &C, const Body &Trip, std::string_view Chunk) {
  if (Trip.Element)
    return rangeHeadOf(C, Trip);
  const Program &P = C.P;
  const CountedLoop &Loop = Trip.Loop;
  const Decl &Counter = P.Decls[Loop.Counter];
  if (Loop.Step != 1 || Counter.Ty.Bits > 64)
    return fail("it does not count up by one");
  if (Chunk.empty())
    AMP_CHECK(checkUnbound(C, Loop.Whole));
  bool InChunks = AMP_TRY(isSharedOut(C, Loop.Whole));
  Head Made{.Extent = AMP_TRY(textOfLoop(P, Loop.Whole)),
            .Counter = Counter.Name,
            .Tail = AMP_TRY(tailOf(C, Loop))};
  Span Test = AMP_TRY(C.spanOf(
      P.Stmts[P.Stmts[Loop.Whole].Children.back()].Value, Made.Extent));
  Span Start = AMP_TRY(firstPartOf(P, Made.Extent, Test, ';'));
  Made.Starts = {{Start, ";"}};
  Made.Test = AMP_TRY(C.Excerpt.textOf(Test));
  Made.Kept = between(Made.Extent, Test.Begin, Made.Extent.End);

  const Expr &Limit = P.Exprs[Loop.Limit];
  std::string Bound =
      AMP_TRY(C.Excerpt.textOf(AMP_TRY(C.spanOf(Loop.Limit, Test))));
  if (!Limit.IsParenthesised && Limit.Kind == ExprKind::Binary &&
      (Limit.Op == Operator::ShiftLeft || Limit.Op == Operator::ShiftRight))
    Bound = '(' + Bound + ')';
  if (InChunks) {
    AMP_CHECK(splitIntoChunks(C, Loop, Start, Bound, Chunk, Made));
    Bound = "amp_limit";
  }
  bool IncludesLimit = Loop.Test == Operator::LessEqual;
  Made.HasRoom = fmt::format("{} - {} >= AMP_LANES{}", Bound, Counter.Name,
                             IncludesLimit ? " - 1" : "");
  if (!Counter.Ty.IsSigned || !Limit.Ty.IsSigned)
    Made.HasRoom = Made.Test + " && " + Made.HasRoom;
  Made.LastDeclared =
      fmt::format("const {} {} = {}{};", nameOf(Counter.Ty), LastCount, Bound,
                  IncludesLimit ? "" : " - 1");
  return Made;
}

} // namespace amp::math
