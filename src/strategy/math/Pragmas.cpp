#include "Pragmas.h"

#include <llvm/Support/Regex.h>

using llvm::StringRef;

namespace amp::math {
namespace {

/// Takes the last line off the text, and joins it with those that it continues.
std::string takeLastLine(StringRef &Text) {
  std::string Line;
  do {
    size_t Start = Text.rfind('\n') + 1;
    Line.insert(0, Text.substr(Start).rtrim('\\').str() + ' ');
    Text = Text.take_front(Start).rtrim();
  } while (Text.ends_with("\\"));
  return StringRef(Line).trim().str();
}

/// Also those in an `#if`, and macros that may stand for one.
std::vector<std::string> pragmasBefore(const Program &P, Id<Stmt> Loop) {
  std::vector<std::string> Found;
  const Span &Own = P.Stmts[Loop].Whole;
  StringRef Before =
      Own ? StringRef(P.Files[Own.File].Text).take_front(Own.Begin) : "";
  while (!(Before = Before.rtrim()).empty()) {
    if (Before.ends_with("*/")) {
      Before = Before.take_front(Before.rfind("/*"));
      continue;
    }
    std::string Whole = takeLastLine(Before);
    StringRef Line = StringRef(Whole).split("//").first.rtrim();
    bool IsBareMacro = P.Macros.contains(Line.split('(').first.str()) &&
                       !Line.ends_with(";") && !Line.ends_with("{");
    if (IsBareMacro || Line.starts_with("_Pragma") || bindsToLoop(Line))
      Found.push_back(Line.str());
    else if (!Line.empty() && !Line.starts_with("#"))
      break;
  }
  return Found;
}

/// How many loops of a nest it binds.
unsigned reachOf(StringRef Pragma) {
  static const llvm::Regex All("simd|tile|ordered *\\(");
  unsigned Loops = 1;
  bool IsUnclear = All.match(Pragma) || (Pragma.contains("collapse") &&
                                         Pragma.split("collapse")
                                             .second.split(')')
                                             .first.trim(" \t(")
                                             .getAsInteger(10, Loops));
  return IsUnclear ? UINT_MAX : Loops;
}

/// No clause may count trips, or need to know of new variables.
bool allowsChunks(StringRef Pragma) {
  static const llvm::Regex Plain(
      R"(^# ?pragma omp (parallel )?for(,? ?()"
      R"((reduction|private|firstprivate|shared|num_threads|if) ?\([^()]*\)|)"
      R"(default ?\( ?shared ?\)|schedule ?\( ?(static|dynamic|guided) ?\)))*$)");
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Pragma, Words);
  return Plain.match(llvm::join(Words, " "));
}

} // namespace

Expected<bool> isSharedOut(const Code &C, Id<Stmt> Loop) {
  const Program &P = C.P;
  unsigned Depth = 1;
  for (Id<Stmt> Each = Loop; (Each = C.Effect.parentOf(Each));) {
    Depth += isLoop(P, Each);
    if (StringRef(P.Stmts[Each].Directive).contains("target") ||
        (isLoop(P, Each) &&
         llvm::any_of(pragmasBefore(P, Each),
                      [&](StringRef Line) { return reachOf(Line) >= Depth; })))
      return fail("a pragma needs the loop to keep its form");
  }
  std::vector<std::string> Own = pragmasBefore(P, Loop);
  if (Own.empty() && P.Stmts[C.Effect.parentOf(Loop)].Directive.empty())
    return false;
  // After a `nowait`, two loops may rely on giving a thread the same trips.
  const Span &Whole = P.Stmts[Loop].Whole;
  if (Own.empty() || !llvm::all_of(Own, allowsChunks) ||
      (!StringRef(Own[0]).contains("parallel") &&
       StringRef(P.Files[Whole.File].Text).contains("nowait")))
    return fail("a pragma needs the loop to keep its form");
  return true;
}

Error checkUnbound(const Code &C, Id<Stmt> Loop) {
  return AMP_TRY(isSharedOut(C, Loop)) ? fail("OpenMP shares its trips out")
                                       : Error::success();
}

} // namespace amp::math
