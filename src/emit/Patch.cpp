#include "amp/emit/Patch.h"
#include "amp/support/SignalBlock.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <unistd.h>

using llvm::StringRef;

namespace amp {
namespace {

/// Ours, without all that leads git to a configuration, to attributes or to a
/// repository.
std::vector<StringRef> neutralEnvironment() {
  std::vector<StringRef> Result = {"GIT_CONFIG_NOSYSTEM=1",
                                   "GIT_ATTR_NOSYSTEM=1", "GIT_DIR=none"};
  for (char **Entry = environ; *Entry; ++Entry)
    if (StringRef Text = *Entry; !Text.starts_with("GIT_") &&
                                 !Text.starts_with("HOME=") &&
                                 !Text.starts_with("XDG_CONFIG_HOME="))
      Result.push_back(Text);
  return Result;
}

/// Compares the folders `a` and `b` in `Scratch`.
Expected<std::string> gitDiff(const Path &Scratch) {
  llvm::ErrorOr<std::string> Git = llvm::sys::findProgramByName("git");
  if (!Git)
    return fail("git is needed to write a patch, and is not on PATH");
  std::string Output = Scratch / "output", Messages = Scratch / "messages";
  int Status = llvm::sys::ExecuteAndWait(
      *Git,
      {"git", "-C", Scratch.native(), "-c", "core.quotePath=false", "diff",
       "--no-index", "--no-prefix", "--text", "a", "b"},
      neutralEnvironment(), {StringRef(), Output, Messages});
  // The status for "they differ".
  if (Status != 1)
    return fail("git diff failed with status {}: {}", Status,
                AMP_TRY(readFile(Messages)));
  return readFile(Output);
}

/// Under git's own headers, `git apply` takes paths from the root of the
/// repository, and in a subfolder skips them without a word.
std::string withoutGitHeaders(StringRef Diff) {
  std::string Result;
  for (StringRef Line : llvm::split(Diff, '\n'))
    if (Line.find_first_of(" +-@\\") == 0)
      Result.append(Line).push_back('\n');
  return Result;
}

} // namespace

Expected<std::string> makePatch(const SourceTexts &Before,
                                const SourceTexts &After) {
  if (std::ranges::includes(Before, After))
    return "";

  SignalBlock UntilCleanedUp;
  llvm::SmallString<128> Created;
  if (auto Code = llvm::sys::fs::createUniqueDirectory("amp-patch", Created))
    return fail("cannot create a temporary folder: {}; check TMPDIR",
                Code.message());
  const Path Scratch = Created.c_str();
  auto CleanUp = llvm::make_scope_exit(
      [&] { (void)llvm::sys::fs::remove_directories(Created); });

  std::filesystem::create_directory(Scratch / "a");
  for (const auto &[Name, Text] : After) {
    if (auto Old = Before.find(Name); Old != Before.end())
      AMP_CHECK(writeFile(Scratch / "a" / Name, Old->second));
    else if (Text.empty())
      return fail("a patch cannot create the empty file {}", Name);
    AMP_CHECK(writeFile(Scratch / "b" / Name, Text));
  }
  return withoutGitHeaders(AMP_TRY(gitDiff(Scratch)));
}

} // namespace amp
