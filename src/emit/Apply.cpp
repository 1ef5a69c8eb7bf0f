// All that can run out of space or rights happens before the first source
// changes. After that there are only renames, forward or back. A helper process
// does it all, so that not even a kill leaves half a patch.
#include "amp/emit/Patch.h"
#include "amp/support/Detached.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace amp {
namespace {

struct Change {
  std::optional<std::string_view> Old;
  std::string_view New;
};

/// By the real file, which several names may lead to.
using Changes = std::map<Path, Change>;

Expected<Changes> findChanges(const Path &Root, const SourceTexts &Before,
                              const SourceTexts &After) {
  Changes Result;
  for (const auto &[Name, Text] : After) {
    Change Wanted{.New = Text};
    if (auto Old = Before.find(Name); Old != Before.end())
      Wanted.Old = Old->second;
    if (Wanted.Old == Wanted.New)
      continue;
    Path File = Root / Name;
    if (Wanted.Old && AMP_TRY(readFile(File)) != *Wanted.Old)
      return fail("{} has changed since it was read; run again", Name);
    if (!Wanted.Old && fs::exists(fs::symlink_status(File)))
      return fail("{} is to be created, but exists; move it away", Name);
    auto Known = Result.try_emplace(fs::weakly_canonical(File), Wanted).first;
    if (Known->second.New != Text)
      return fail("{} has two names, which need different changes",
                  Known->first.string());
  }
  return Result;
}

/// Files that wait beside those which they will replace. Whatever is not used
/// goes in the end, with the folders that were made for it.
class Stage {
public:
  Stage() = default;
  Stage(const Stage &) = delete;
  Stage &operator=(const Stage &) = delete;
  ~Stage() {
    // Fails, as it should, for a folder that now holds a source.
    std::error_code Ignored;
    for (const Path &Each : llvm::reverse(Created))
      fs::remove(Each, Ignored);
  }

  Expected<Path> add(const Path &Target, std::string_view Text) {
    noteMissing(Target.parent_path());
    llvm::SmallString<32> Name;
    llvm::sys::fs::createUniquePath(".amp-staged-%%%%%%%%%%%%", Name, false);
    Path File = Created.emplace_back(Target.parent_path() / Name.c_str());
    if (Error Failure = writeFile(File, Text))
      return fail("no source was changed, as {} cannot be: {}", Target.string(),
                  toString(std::move(Failure)));
    if (struct stat Original; stat(Target.c_str(), &Original) == 0) {
      // Only root may give a file away; for others this is as far as it goes.
      std::ignore = chown(File.c_str(), Original.st_uid, Original.st_gid);
      fs::permissions(File, fs::perms(Original.st_mode));
    }
    return File;
  }

private:
  void noteMissing(const Path &Folder) {
    if (fs::exists(fs::symlink_status(Folder)))
      return;
    noteMissing(Folder.parent_path());
    Created.push_back(Folder);
  }

  std::vector<Path> Created;
};

/// Or a power cut could leave the source empty. A network disk may also say
/// only now that it is full.
Error flushToDisk(const Path &File) {
  int Descriptor = open(File.c_str(), O_RDONLY);
  std::string Fault =
      fsync(Descriptor) && errno != EINVAL ? llvm::sys::StrError() : "";
  close(Descriptor);
  return Fault.empty() ? Error::success()
                       : fail("cannot write {}: {}", File.string(), Fault);
}

struct Swap {
  Path Target;
  Path New;
  std::optional<Path> Old;
};

Error move(const Path &From, const Path &To, std::string_view Purpose) {
  std::error_code Code;
  fs::rename(From, To, Code);
  if (Code)
    return fail("cannot {} {}: {}", Purpose, To.string(), Code.message());
  return Error::success();
}

Error commit(llvm::ArrayRef<Swap> Swaps) {
  for (size_t Done = 0; Done < Swaps.size(); ++Done) {
    Error Failure = move(Swaps[Done].New, Swaps[Done].Target, "write");
    if (!Failure)
      continue;
    for (const Swap &Each : Swaps.take_front(Done))
      Failure = llvm::joinErrors(
          std::move(Failure), Each.Old ? move(*Each.Old, Each.Target, "restore")
                                       : move(Each.Target, Each.New, "remove"));
    return Failure;
  }
  return Error::success();
}

Error stageAndCommit(const Changes &Wanted) {
  Stage Waiting;
  std::vector<Swap> Swaps;
  for (const auto &[Target, Texts] : Wanted) {
    Path New = AMP_TRY(Waiting.add(Target, Texts.New));
    AMP_CHECK(flushToDisk(New));
    Swaps.push_back({Target, New});
    if (Texts.Old)
      Swaps.back().Old = AMP_TRY(Waiting.add(Target, *Texts.Old));
  }
  return commit(Swaps);
}

} // namespace

Error applyChanges(const Path &Root, const SourceTexts &Before,
                   const SourceTexts &After) {
  const Changes Wanted =
      AMP_TRY(findChanges(fs::absolute(Root), Before, After));
  if (Wanted.empty())
    return Error::success();
  return runToTheEnd([&] { return stageAndCommit(Wanted); });
}

} // namespace amp
