#include "amp/strategy/Lineage.h"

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

Lines linesOf(std::string_view Text) {
  Lines Found;
  for (llvm::StringRef Line : llvm::split(Text, '\n'))
    Found.insert(digestOfLine(Line));
  return Found;
}

/// Empty for a file that is gone.
std::string textAt(const Path &File) {
  return llvm::expectedToOptional(readFile(File)).value_or("");
}

bool holdsAny(const Path &File, const Lines &Added) {
  return !llvm::set_intersection(linesOf(textAt(File)), Added).empty();
}

} // namespace

Expected<Ancestry> traceAncestry(Lineage Earlier, const Digests &Sources,
                                 const Path &Root) {
  Ancestry Found = {std::move(Earlier)};
  auto &[Files, Lost] = Found.Known;
  std::vector<std::string> Edited;
  for (const auto &[Name, Past] : Files) {
    std::string Text = textAt(Root / Name);
    if (Text == Past.FirstText)
      continue;
    if (Past.Versions.contains(digestOf(Text)))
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
    return !holdsAny(Root / Entry.first, Entry.second);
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
  if (Past.Versions.contains(digestOf(Text)) ||
      llvm::set_intersection(linesOf(Text), Past.AddedLines).empty())
    return std::nullopt;
  Lines Known = linesOf(Past.FirstText);
  llvm::set_union(Known, Past.AddedLines);
  unsigned Number = 0;
  for (llvm::StringRef Line : llvm::split(Text, '\n'))
    if (++Number, !Known.contains(digestOfLine(Line)))
      return Number;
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
    Past.Versions.insert(digestOf(Text));
    Past.AddedLines.merge(
        llvm::set_difference(linesOf(Text), linesOf(Past.FirstText)));
  }
}

} // namespace amp
