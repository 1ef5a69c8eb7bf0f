// A tuned program is judged against its first original, or each tune would
// spend the tolerance again. The plan keeps the first text of each patched
// file, which unlike saved results also serves new inputs.
#pragma once

#include "amp/support/Files.h"

#include <set>

namespace amp {

struct FileHistory {
  std::string FirstText;
  /// The digests of all the code that patches have made of it. Comments and
  /// layout do not count.
  std::set<std::string> Versions;
  /// The digests of the lines that they added, by which an edited file is seen
  /// to hold a patch.
  std::set<std::string> AddedLines;
};

struct Lineage {
  std::map<std::string, FileHistory> Files;
  /// The added lines of patches that edits have made impossible to undo.
  std::map<std::string, std::set<std::string>> Lost;
};

/// What an earlier plan says about the sources as they are now.
struct Ancestry {
  /// The part of its lineage that still holds.
  Lineage Known;
  /// What turns the sources into the first original; empty if they are that.
  SourceTexts FirstOriginal;
  /// What the user has to know.
  std::vector<std::string> Notes;
};

/// `Sources` are those for which the earlier plan was made.
Expected<Ancestry> traceAncestry(Lineage Earlier, const Digests &Sources,
                                 const Path &Root);

/// For a text that holds a patch but is none that a patch made: its first new
/// line, or 1 if lines only went or moved.
std::optional<unsigned> firstEditedLine(const FileHistory &Past,
                                        std::string_view Text);

void recordPatch(Lineage &Into, const SourceTexts &Before,
                 const SourceTexts &After);

} // namespace amp
