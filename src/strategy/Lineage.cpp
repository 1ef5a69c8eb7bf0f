#include "amp/strategy/Lineage.h"
#include "amp/emit/Lines.h"

#include <llvm/ADT/SetOperations.h>

namespace amp {
namespace {

using Lines = std::set<std::string>;

/// Without white space, so that a new layout does not hide a patch.
std::string digestOfLine(llvm::StringRef Line) {
  std::string Bare = Line.str();
  std::erase_if(Bare, llvm::isSpace);
  return digestOf(Bare);
}

/// Neither a comment nor white space moves it.
std::string digestOfCode(const LogicalLine &Line) {
  return digestOf(digestOfLine(Line.Code) + Line.Literals);
}

std::string digestOfCode(std::string_view Text) {
  std::string Digests;
  for (const LogicalLine &Line : logicalLinesOf(Text))
    if (!Line.Code.empty() || !Line.Literals.empty())
      Digests += digestOfCode(Line);
  return digestOf(Digests);
}

/// Of the lines that hold code.
Lines codeOf(std::string_view Text) {
  Lines Found;
  for (const LogicalLine &Line : logicalLinesOf(Text))
    if (!Line.Code.empty())
      Found.insert(digestOfCode(Line));
  return Found;
}

/// Older plans know lines as they were typed, with their comments.
bool isAmong(const Lines &Known, const LogicalLine &Line,
             std::string_view Text) {
  return Known.contains(digestOfCode(Line)) ||
         llvm::any_of(
             llvm::split(Text.substr(Line.Begin, Line.End - Line.Begin), '\n'),
             [&](llvm::StringRef Typed) {
               return !Typed.empty() && Known.contains(digestOfLine(Typed));
             });
}

/// Older plans know the whole text.
bool isVersion(const FileHistory &Past, std::string_view Text) {
  return Past.Versions.contains(digestOf(Text)) ||
         Past.Versions.contains(digestOfCode(Text));
}

/// Empty for a file that is gone.
std::string textAt(const Path &File) {
  return llvm::expectedToOptional(readFile(File)).value_or("");
}

bool holdsAny(std::string_view Text, const Lines &Added) {
  return llvm::any_of(logicalLinesOf(Text), [&](const LogicalLine &Line) {
    return !Line.Code.empty() && isAmong(Added, Line, Text);
  });
}

} // namespace

Expected<Ancestry> traceAncestry(Lineage Earlier, const Digests &Sources,
                                 const Path &Root) {
  Ancestry Found = {std::move(Earlier)};
  auto &[Files, Lost] = Found.Known;
  std::vector<std::string> Edited;
  for (const auto &[Name, Past] : Files) {
    std::string Text = textAt(Root / Name);
    if (digestOfCode(Text) == digestOfCode(Past.FirstText))
      continue;
    if (isVersion(Past, Text))
      Found.FirstOriginal[Name] = Past.FirstText;
    else
      Edited.push_back(Name);
  }

  // A patch is undone in all its files or in none.
  if (!Edited.empty()) {
    Found.FirstOriginal.clear();
    for (auto &[Name, Past] : Files)
      Lost[Name].merge(Past.AddedLines);
    Files.clear();
    Found.Notes.push_back(fmt::format(
        "Edited since the last patch was made: {}. So this tune is judged "
        "against the sources as they are.",
        llvm::join(Edited, ", ")));
  }
  std::erase_if(Lost, [&](const auto &Entry) {
    return !holdsAny(textAt(Root / Entry.first), Entry.second);
  });
  if (!Lost.empty())
    Found.Notes.push_back(fmt::format(
        "An earlier patch in {} cannot be undone, and its error comes on top "
        "of this tune's. Take it out first, or give a smaller tolerance.",
        llvm::join(llvm::make_first_range(Lost), ", ")));

  std::vector<std::string> Others = AMP_TRY(changedFiles(Sources, Root));
  std::erase_if(Others, [&](auto &Name) { return Files.contains(Name); });
  if (!Found.FirstOriginal.empty() && !Others.empty())
    Found.Notes.push_back(
        fmt::format("The first original was built with your later edits to {}.",
                    llvm::join(Others, ", ")));
  return Found;
}

std::optional<unsigned> firstEditedLine(const FileHistory &Past,
                                        std::string_view Text) {
  if (isVersion(Past, Text) || !holdsAny(Text, Past.AddedLines))
    return std::nullopt;
  Lines Known = codeOf(Past.FirstText);
  llvm::set_union(Known, Past.AddedLines);
  for (const LogicalLine &Line : logicalLinesOf(Text))
    if (!Line.Code.empty() && !isAmong(Known, Line, Text))
      return 1 + llvm::count(Text.substr(0, Line.Begin), '\n');
  return 1;
}

void recordPatch(Lineage &Into, const SourceTexts &Before,
                 const SourceTexts &After) {
  for (const auto &[Name, Text] : After) {
    // A file that a patch adds does nothing once the others are put back.
    auto Old = Before.find(Name);
    if (Old == Before.end() || Old->second == Text)
      continue;
    FileHistory &Past =
        Into.Files.try_emplace(Name, FileHistory{Old->second}).first->second;
    Past.Versions.insert(digestOfCode(Text));
    Past.AddedLines.merge(
        llvm::set_difference(codeOf(Text), codeOf(Past.FirstText)));
  }
}

} // namespace amp
