// amp-edited, and the four faults of a profile.
#include "amp/check/Saved.h"
#include "amp/analysis/Findings.h"

namespace amp::check {

std::vector<Diagnostic> faultsIn(const SourceFile &File, const Profile &Seen,
                                 const Path &Root) {
  std::string Name = pathWithin(Root, File.Name).value_or("");
  std::vector<Diagnostic> Said;
  auto Known = Seen.Sources.find(Name);
  if (Known == Seen.Sources.end() || Known->second != digestOf(File.Text))
    return Said;
  auto Absolute = [&](Location Where) {
    Where.File = Root / Where.File;
    return Where;
  };
  for (const Finding &Each : findingsOf(Seen)) {
    const Location &Where = Each.Site->Where;
    if (Where.File != Name || !Where.Line ||
        Where.Line > File.LineStarts.size())
      continue;
    Said.push_back({Absolute(Where), ruleOf(Each), Each.Text});
    for (const auto &[Place, Text] : notesOf(Each))
      Said.back().Notes.emplace_back(Absolute(Place), Text);
  }
  return Said;
}

std::vector<Diagnostic> editsSinceTuning(const SourceFile &File,
                                         const Plan &Made, const Path &Root) {
  auto Past = Made.Past.Files.find(pathWithin(Root, File.Name).value_or(""));
  if (Past == Made.Past.Files.end())
    return {};
  std::optional<unsigned> Line = firstEditedLine(Past->second, File.Text);
  if (!Line)
    return {};
  return {{{File.Name, *Line, 1},
           "amp-edited",
           "this file holds a tuned patch, and was edited after that was "
           "verified; run `amp-rewrite tune` again"}};
}

} // namespace amp::check
