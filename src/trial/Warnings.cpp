#include "amp/trial/Warnings.h"

#include <llvm/Support/Regex.h>

namespace amp {
namespace {

std::string withoutMatches(const llvm::Regex &Pattern, std::string Text) {
  while (Pattern.match(Text))
    Text = Pattern.sub("", Text);
  return Text;
}

/// What stays of a warning when lines move and types change.
std::string kindOf(const Warning &Each) {
  static const llvm::Regex Variable("'[^']*'|‘[^‘’]*’|[0-9]+|[({]aka[)}]| ");
  return Each.Where.File + ':' + withoutMatches(Variable, Each.Text);
}

} // namespace

std::vector<Warning> parseWarnings(std::string_view Diagnostics) {
  static const llvm::Regex Colour("\x1b\\[[0-9;]*[mK]|\x1b]8;;[^\a\x1b]*\a");
  static const llvm::Regex Form(
      "^([^ :][^:]*):([0-9]+):(([0-9]+):)? warning: (.*)$");
  std::vector<Warning> Warnings;
  for (llvm::StringRef Raw : llvm::split(Diagnostics, '\n')) {
    if (!Raw.contains("warning"))
      continue;
    std::string Line = withoutMatches(Colour, Raw.rtrim().str());
    llvm::SmallVector<llvm::StringRef> Parts;
    if (!Form.match(Line, &Parts))
      continue;
    Warning &Found = Warnings.emplace_back();
    Found.Where.File = Parts[1];
    Found.Text = Parts[5];
    llvm::to_integer(Parts[2], Found.Where.Line, 10);
    llvm::to_integer(Parts[4], Found.Where.Column, 10);
  }
  return Warnings;
}

std::vector<Warning> newWarnings(const std::vector<Warning> &Before,
                                 const std::vector<Warning> &After) {
  std::map<std::string, std::vector<Warning>> Old;
  for (const Warning &Each : Before)
    Old[kindOf(Each)].push_back(Each);

  // Pair off those that kept their line first, so that the right one is named.
  std::vector<Warning> New = After;
  for (bool SameLine : {true, false})
    std::erase_if(New, [&](const Warning &Each) {
      std::vector<Warning> &Alike = Old[kindOf(Each)];
      auto Match = llvm::find_if(Alike, [&](const Warning &Other) {
        return !SameLine || Other.Where.Line == Each.Where.Line;
      });
      if (Match == Alike.end())
        return false;
      Alike.erase(Match);
      return true;
    });
  return New;
}

} // namespace amp
