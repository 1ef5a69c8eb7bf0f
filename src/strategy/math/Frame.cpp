#include "Frame.h"

using llvm::StringRef;

namespace amp::math {

Frame::Frame(const Program &P, Head Parts)
    : Head(std::move(Parts)), P(P), Indent(P.indentOf(Extent)),
      Tab(indentStepIn(P, Extent)) {}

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
  std::vector<Piece> Pieces = {Lead + '{'};
  auto Write = [&](unsigned Level, const Lines &Some) {
    for (const std::string &Each : Some)
      Pieces.emplace_back(shifted('\n' + Indent + Each, Level));
  };
  // What is quoted stays in its place, with its indentation.
  for (const std::vector<Piece> &Each : Starts) {
    Pieces.emplace_back('\n' + Indent + Tab);
    llvm::append_range(Pieces, Each);
  }
  Write(1, Fast.Declarations);
  if (!Fast.Survey.empty()) {
    Write(1, {fmt::format("const __typeof__({0}) amp_start = {0};", Counter),
              fmt::format("for (; {}; {}++) {{", Test, Counter)});
    Write(2, Fast.Survey);
    Write(1, {"}", Counter + " = amp_start;"});
  }
  if (llvm::any_of(Fast.Tests,
                   [](StringRef Each) { return Each.contains(LastCount); }))
    Write(1, {LastDeclared});
  Lines Tests = Fast.Tests;
  Tests.insert(Tests.begin(), HasRoom);
  std::string Condition = llvm::join(Tests, " &&\n" + Indent + "    ");
  unsigned Level = 1;
  if (Fast.Breaks) {
    if (!Fast.Tests.empty())
      Write(1,
            {fmt::format("const int amp_fast = {};",
                         std::exchange(Condition, "amp_fast && " + HasRoom))});
    Write(Level++, {fmt::format("while ({}) {{", Test)});
  }
  bool IsBare = Fast.Tests.empty() && Fast.Before.empty();
  if (!IsBare)
    Write(Level, {fmt::format("if ({}) {{", Condition)});
  Write(Level + 1, Fast.Before);
  Write(Level + !IsBare,
        {fmt::format("for (; {}; {} += AMP_LANES) {{", HasRoom, Counter)});
  Write(Level + !IsBare + 1, Fast.Block);
  Write(Level + !IsBare, {"}"});
  Write(Level + 1, Fast.After);
  if (!IsBare)
    Write(Level, {"}"});
  Write(Level, {Fast.Breaks ? "for (int amp_left = AMP_LANES; amp_left-- && "
                            : "for (; "});
  for (const Piece &Each : Resumed) {
    const auto *Text = std::get_if<std::string>(&Each);
    Pieces.push_back(Text ? shifted(*Text, Level) : Each);
  }
  Pieces.insert(Pieces.end(), {Kept, shifted(Closing, Level)});
  if (Fast.Breaks)
    Write(1, {"}"});
  Pieces.emplace_back('\n' + Indent + '}');

  std::vector<Rewrite> Made = indented(P, Kept, Level == 1 ? Tab : Tab + Tab);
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
