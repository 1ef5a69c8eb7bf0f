#include "ObjectCache.h"
#include "Tree.h"

namespace amp {
namespace {

/// The folder that holds the entries for a command.
Path shelfOf(const Path &Cache, const Words &Command) {
  Words Key = Command;
  Key.push_back(resolved("."));
  for (const char *Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Key.push_back(std::getenv(Name) ? std::getenv(Name) : "");
  return Cache / digestOf(llvm::join(Key, llvm::StringRef("\0", 1)));
}

std::string readOrEmpty(const Path &File) {
  return llvm::expectedToOptional(readFile(File)).value_or("");
}

/// An entry is named after the contents of the files that its depfile lists.
class EntryNamer {
public:
  std::string nameFor(const std::string &Depfile) {
    std::string All;
    for (const std::string &File : parseDepfile(Depfile)) {
      auto [Known, IsNew] = Digests.try_emplace(File);
      if (IsNew)
        Known->second = digestOf(readOrEmpty(File));
      All += File + Known->second;
    }
    return digestOf(All);
  }

private:
  std::map<std::string, std::string> Digests;
};

} // namespace

bool isCacheable(const Words &Flags) {
  return llvm::none_of(Flags, [](llvm::StringRef Flag) {
    // The compiler's own specs show in what it says under `-v`.
    if (Flag.starts_with("--specs=") && !Flag.contains('/') &&
        !isRegularFile(Flag.split('=').second.str()))
      return false;
    for (const char *Part :
         {"profile", "coverage", "save-temps", "split-dwarf", "-fstack-usage",
          "-fdump", "-fopt-info", "-fmodule", "-include-pch", "-MJ", "-fplugin",
          "-specs", "-fsanitize-ignorelist", "-fsanitize-blacklist"})
      if (Flag.contains(Part) && !Flag.starts_with("-I"))
        return true;
    return false;
  });
}

std::optional<CompileProducts> findInCache(const Path &Cache,
                                           const Words &Command) {
  EntryNamer Namer;
  for (const Path &Entry : entriesOf(shelfOf(Cache, Command))) {
    std::string Depfile = readOrEmpty(Entry / "depfile");
    if (!Depfile.empty() && Entry.filename() == Namer.nameFor(Depfile))
      return CompileProducts{readOrEmpty(Entry / "object"), Depfile,
                             readOrEmpty(Entry / "diagnostics"),
                             readOrEmpty(Entry / "identity")};
  }
  return std::nullopt;
}

Error addToCache(const Path &Cache, const Words &Command,
                 const CompileProducts &Products) {
  // A list that we cannot follow would let a changed file go unnoticed.
  Words Read = parseDepfile(Products.Depfile);
  if (Read.empty() || !llvm::all_of(Read, isRegularFile))
    return Error::success();
  Path Entry = shelfOf(Cache, Command) / EntryNamer().nameFor(Products.Depfile);
  AMP_CHECK(writeFile(Entry / "object", Products.Object));
  AMP_CHECK(writeFile(Entry / "diagnostics", Products.Diagnostics));
  AMP_CHECK(writeFile(Entry / "identity", Products.Identity));
  // Last, as it marks the entry complete.
  return writeFile(Entry / "depfile", Products.Depfile);
}

} // namespace amp
