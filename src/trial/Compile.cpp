#include "Compile.h"
#include "Tree.h"
#include "amp/trial/Cache.h"

#include <llvm/Support/Program.h>
#include <llvm/Support/Threading.h>

#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;
using llvm::StringRef;

namespace amp {
namespace {

/// A depfile does not name what a precompiled header holds.
bool mayCache(const ScratchLayout &Where, const Words &Command) {
  return isCacheable(Command) && !isRegularFile(Where.precompiledMark());
}

Words withCompiler(Words Command, const Path &Compiler) {
  Command.push_back(Compiler);
  return Command;
}

/// Between tunes anything may have changed, so the compiler itself is asked:
/// its preprocessor shows which headers are found, and `-v` its version and
/// what `-march=native` means. Gives no identity if that does not tell all.
CompileProducts identify(const ScratchLayout &Where, const Path &Compiler,
                         Words Command) {
  Path Folder = ownFolder(Where);
  Words Parts = withCompiler(Command, Compiler);
  Command.insert(Command.end(), {"-MD", "-MF", Folder / "depfile", "-E", "-v",
                                 "-w", "-o", Folder / "preprocessed"});
  CompileProducts Seen;
  if (llvm::expectedToOptional(produce(Where, Compiler, Command, Seen)) != 0)
    return {};
  auto Text = llvm::expectedToOptional(readFile(Folder / "preprocessed"));
  if (!Text || StringRef(*Text).contains(".incbin") ||
      StringRef(*Text).contains(".include "))
    return {};
  Parts.insert(
      Parts.end(),
      {std::move(*Text), resolved("."), keyOfFile(Compiler),
       llvm::join(llvm::split(Seen.Diagnostics, Folder.native()), "")});
  // Warnings also depend on comments, on layout and on the locale.
  for (const std::string &File : parseDepfile(Seen.Depfile))
    Parts.push_back(keyOfFile(File));
  for (const char *Name : {"LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES"})
    Parts.push_back(std::getenv(Name) ? std::getenv(Name) : "");
  return {.Depfile = Seen.Depfile, .Identity = keyOf(Parts)};
}

/// Takes the object from the lasting cache, or else puts it there.
Expected<int> compileLastingly(const ScratchLayout &Where, const Path &Compiler,
                               Words Command, const Path &Object,
                               CompileProducts &Products) {
  if (mayCache(Where, Command))
    Products = identify(Where, Compiler, Command);
  const std::string &Key = Products.Identity;
  Cache Store = {Where.lastingCache()};
  if (auto Entry = Key.empty() ? std::nullopt : Store.find(Key)) {
    auto [Diagnostics, Bytes] = StringRef(*Entry).split('\0');
    Products.Diagnostics = Diagnostics;
    Products.Object = Bytes;
    AMP_CHECK(writeFile(Object, Products.Object));
    return 0;
  }
  Command.insert(Command.end(), {"-MD", "-MF", ownFolder(Where) / "depfile",
                                 "-c", "-o", Object});
  if (int Status = AMP_TRY(produce(Where, Compiler, Command, Products)))
    return Status;
  Products.Object = AMP_TRY(readFile(Object));
  if (!Key.empty() && !llvm::is_contained(Products.Diagnostics, '\0'))
    Store.keep(Key, Products.Diagnostics + '\0' + Products.Object);
  return 0;
}

/// Makes a folder of the copy, and adds the topmost that was missing to a list.
void makeFolder(const Path &Folder, std::vector<Path> &Made) {
  if (stateOf(Folder))
    return;
  Path Top = Folder;
  while (!stateOf(Top.parent_path()))
    Top = Top.parent_path();
  std::error_code Ignored;
  fs::create_directories(Folder, Ignored);
  Made.push_back(Top);
}

} // namespace

Expected<int> execute(const Path &Compiler, const Words &Arguments,
                      const Path &Errors) {
  std::vector<StringRef> Line = {Compiler.native()};
  llvm::append_range(Line, Arguments);
  std::optional<StringRef> Streams[3];
  if (!Errors.empty())
    Streams[2] = Errors.native();
  std::string Problem;
  int Status = llvm::sys::ExecuteAndWait(Compiler.native(), Line, std::nullopt,
                                         Streams, 0, 0, &Problem);
  if (Status < 0)
    return fail("{}: {}", Compiler.string(), Problem);
  return Status;
}

Path ownFolder(const ScratchLayout &Where) {
  return Where.temporary() / fmt::format("shim-{}", getpid());
}

Expected<int> produce(const ScratchLayout &Where, const Path &Compiler,
                      const Words &Arguments, CompileProducts &Products) {
  Path Errors = ownFolder(Where) / "errors";
  AMP_CHECK(writeFile(Errors, ""));
  int Status = AMP_TRY(execute(Compiler, Arguments, Errors));
  Products.Diagnostics += AMP_TRY(readFile(Errors));
  if (Status == 0)
    Products.Depfile = AMP_TRY(readFile(ownFolder(Where) / "depfile"));
  return Status;
}

Expected<int> compileCached(const ScratchLayout &Where, const Path &Compiler,
                            const Words &Command, const Path &Object,
                            CompileProducts &Products) {
  bool MayCache = mayCache(Where, Command);
  Words Key = withCompiler(Command, Compiler);
  if (auto Known = MayCache ? findInCache(Where.cache(), Key) : std::nullopt) {
    Products = std::move(*Known);
    AMP_CHECK(writeFile(Object, Products.Object));
    return 0;
  }
  int Status =
      AMP_TRY(compileLastingly(Where, Compiler, Command, Object, Products));
  if (Status == 0 && MayCache)
    AMP_CHECK(addToCache(Where.cache(), Key, Products));
  return Status;
}

unsigned compilersAtOnce() {
  // A compiler can take a gigabyte.
  constexpr unsigned Most = 8;
  return std::min(llvm::hardware_concurrency().compute_thread_count(), Most);
}

void compileAhead(const ScratchLayout &Where, std::vector<CompiledUnit> Units) {
  std::vector<Path> Made;
  std::erase_if(Units, [&](const CompiledUnit &Each) {
    const Compilation &Unit = Each.Unit;
    if (!isWithin(Where.root(), Unit.Directory))
      return true;
    makeFolder(Unit.Directory, Made);
    return !mayCache(Where, Each.Command) || chdir(Unit.Directory.c_str()) ||
           findInCache(Where.cache(),
                       withCompiler(Each.Command, Unit.Compiler));
  });
  if (Units.size() < 2)
    Units.clear();
  unsigned Free = compilersAtOnce();
  for (const CompiledUnit &Each : Units) {
    if (Free)
      --Free;
    else
      wait(nullptr);
    if (fork() != 0)
      continue;
    // Only into the lasting cache, whose keys notice a header that the build
    // has yet to generate. What fails here is left to the build.
    CompileProducts Products;
    if (chdir(Each.Unit.Directory.c_str()) == 0)
      llvm::consumeError(
          compileLastingly(Where, Each.Unit.Compiler, Each.Command,
                           ownFolder(Where) / "ahead.o", Products)
              .takeError());
    removeTree(ownFolder(Where));
    _exit(0);
  }
  while (wait(nullptr) > 0) {
  }
  llvm::for_each(Made, removeTree);
}

} // namespace amp
