#include "Toolchain.h"
#include "../../trial-rt/Protocol.h"
#include "Compile.h"
#include "Linking.h"
#include "Tree.h"
#include "amp/trial/Process.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

using llvm::StringRef;

namespace amp {
namespace {

/// trial-rt/target has a `__wrap_` function for each.
constexpr const char *AlwaysWrapped[] = {
    "main",
    "sbrk",
    "fdopen",
    "fflush",
    "fclose",
    "_ZNSt12__basic_fileIcE6xsputnEPKci",
    "_ZNSt12__basic_fileIcE8xsputn_2EPKciS2_i",
    "_ZNSt12__basic_fileIcE7seekoffExSt12_Ios_Seekdir"};

Path runtimeFile(const Path &Name) { return resourcePath("trial-rt") / Name; }

StringRef withoutValue(StringRef Option) {
  return Option.take_front(Option.split('=').first.size() + 1);
}

/// They choose the host's processor or system, or need its libraries. Warnings
/// do not stop a cross-build, as the project has not met this target's.
bool isForHost(const Argument &Flag) {
  static const llvm::Regex Pattern(
      "^(-m|-g|-X|-B|--?specs|--?target|-arch$|-i?-?sysroot|--gcc-|-stdlib=|"
      "-pthread$|-pg?$|--coverage|-Werror|-pedantic-errors|-W[ap],|"
      "-f(no-)?(PI[CE]|pi[ce]|plt|openmp$|sanitize|stack-|cf-prot|profile|"
      "test-coverage|instrument|split-stack|tls-model|use-ld|plugin|lto)|"
      "-D_FORTIFY_SOURCE|-(I|isystem|idirafter)/usr/(local/)?include/?$)");
  return Pattern.match(Flag.Option + Flag.Value);
}

} // namespace

std::string shellLine(const Words &Line) {
  return llvm::join(llvm::map_range(Line, shellWord), " ");
}

std::string inParallel(const Words &Commands) {
  Words Lanes(compilersAtOnce());
  for (auto [Position, Each] : llvm::enumerate(Commands))
    Lanes[Position % Lanes.size()] += "(" + Each + ")\n";
  std::string Script;
  for (const std::string &Lane : Lanes)
    if (!Lane.empty())
      Script += "{\n" + Lane + "} &\n";
  return Script + "wait\n";
}

Error writeScript(const Path &File, std::string_view Commands) {
  AMP_CHECK(writeFile(File, fmt::format("#!/bin/sh\n{}", Commands)));
  return llvm::errorCodeToError(
      llvm::sys::fs::setPermissions(File.native(), llvm::sys::fs::perms(0755)));
}

Error Toolchain::missing(const std::string &Part,
                         const std::string &What) const {
  const std::string &Package = Machine->Packages.at(Part);
  return fail("the target {} needs {}{}", Machine->Name, What,
              Package.empty() ? ""
                              : "; on Debian, install the package " + Package);
}

Expected<Path> Toolchain::find(const std::string &Program,
                               const std::string &Part) const {
  auto Found = llvm::sys::findProgramByName(Program);
  if (!Found || !llvm::sys::fs::can_execute(*Found))
    return missing(Part, fmt::format("`{}`, which is not found", Program));
  return std::filesystem::absolute(*Found);
}

/// What a command prints. That is also the message if it fails.
Expected<std::string> Toolchain::ask(const Words &Line) const {
  Path Log = Folder / "answer";
  AMP_CHECK(writeFile(Log, ""));
  Exit Ending = AMP_TRY(runCommand({shellLine(Line), Folder, {}, Log, Log}));
  std::string Answer = AMP_TRY(readFile(Log));
  if (!Ending.succeeded())
    return fail("{}", tailOf(Answer));
  return Answer;
}

/// Debian's compilers come without their libraries.
Error Toolchain::checkLibrary(bool IsCxx) const {
  Words Line = driver(IsCxx);
  llvm::append_range(Line, Machine->LinkFlags);
  Line.insert(Line.end(), {"-x", IsCxx ? "c++" : "c", "-include",
                           IsCxx ? "cstddef" : "semihost.h", "/dev/null", "-o",
                           "probe", "-Wl,--unresolved-symbols=ignore-all"});
  if (Error Failure = ask(Line).takeError())
    return llvm::joinErrors(IsCxx ? missing("libstdc++", "a C++ library")
                                  : missing("libc", "picolibc"),
                            std::move(Failure));
  return Error::success();
}

Expected<Words>
Toolchain::compileRuntime(const std::vector<Path> &Sources) const {
  Words Context = {keyOfFile(Compiler)};
  for (const auto &[Name, State] : takeSnapshot(runtimeFile("")))
    Context.push_back(keyOfFile(runtimeFile(Name)));

  Words Objects, Commands;
  std::map<std::string, std::string> Fresh;
  for (const Path &Source : Sources) {
    Words Line = driver(Source.extension() != ".c");
    // The cores that we know have one thread, and some have no atomics.
    Line.insert(Line.end(), {"-O2", "-ffunction-sections", "-fdata-sections",
                             "-D_GNU_SOURCE", "-D_Atomic=", "-I",
                             runtimeFile("target"), "-c", Source});
    std::string Key = keyOf({keyOf(Context), keyOf(Line), keyOfFile(Source)});
    const std::string &Object = Objects.emplace_back(Folder / (Key + ".o"));
    if (auto Bytes = Store ? Store->find(Key) : std::nullopt) {
      AMP_CHECK(writeFile(Object, *Bytes));
      continue;
    }
    Commands.push_back(shellLine(Line) + " -o " + shellWord(Object));
    Fresh[Key] = Object;
  }
  std::string Log = AMP_TRY(ask({"sh", "-c", inParallel(Commands)}));
  for (const auto &[Key, Object] : Fresh) {
    if (!isRegularFile(Object))
      return fail("the runtime for {} does not compile:\n{}", Machine->Name,
                  tailOf(Log));
    if (Store)
      Store->keep(Key, AMP_TRY(readFile(Object)));
  }
  return Objects;
}

Expected<Toolchain> Toolchain::open(const Target &Machine, const Path &Folder,
                                    std::optional<Cache> Store, bool Widens) {
  if (Machine.Compiler.empty() || Machine.Board.empty() ||
      Machine.Emulator.empty())
    return fail("the description of {} needs the keys 'cc', 'board' and "
                "'emulator', unless you give --target-build and --target-run",
                Machine.Name);
  AMP_TRY(readFile(Machine.Board));
  Toolchain Tools(Machine, Folder, std::move(Store), Widens);
  Tools.Compiler = AMP_TRY(Tools.find(Machine.Compiler, "compiler"));
  Tools.Emulator = AMP_TRY(Tools.find(Machine.Emulator.front(), "emulator"));
  AMP_CHECK(Tools.checkLibrary(/*IsCxx=*/false));

  std::vector<Path> Sources = {Machine.Board};
  for (const char *Name :
       {"Start.c", "Files.c", "Clock.c", "Count.c", "Filebuf.c"})
    Sources.push_back(runtimeFile("target") / Name);
  Tools.Runtime = AMP_TRY(Tools.compileRuntime(Sources));
  if (!Widens)
    return Tools;
  Tools.Widening = AMP_TRY(Tools.compileRuntime(
      {runtimeFile("target/Printf.c"), runtimeFile("Seeds.c")}));
  std::string Options = AMP_TRY(Tools.ask({Tools.Compiler, "--completion=-"}));
  for (StringRef Each : llvm::split(Options, '\n'))
    Tools.Known.emplace(withoutValue(Each));
  return Tools;
}

Error Toolchain::addCxx() {
  if (!CxxCompiler.empty())
    return Error::success();
  if (Machine->CxxCompiler.empty())
    return fail("the target {} has no C++ library; tune C++ for cortex-m3 or "
                "cortex-m0, or with your own toolchain by --target-build and "
                "--target-run",
                Machine->Name);
  CxxCompiler = AMP_TRY(find(Machine->CxxCompiler, "compiler"));
  auto Forget = llvm::make_scope_exit([&] { CxxCompiler.clear(); });
  AMP_CHECK(checkLibrary(/*IsCxx=*/true));
  if (Widens)
    CxxWidening = AMP_TRY(compileRuntime({runtimeFile("Streams.cpp")}));
  Forget.release();
  return Error::success();
}

Words Toolchain::driver(bool IsCxx) const {
  Words Line = {IsCxx ? CxxCompiler : Compiler};
  llvm::append_range(Line, Machine->Flags);
  llvm::append_range(Line, IsCxx ? Machine->CxxFlags : Machine->CFlags);
  // Our runtime has `clock_gettime`, which picolibc declares only then.
  Line.insert(Line.end(), {"-D_POSIX_TIMERS", "-D_POSIX_MONOTONIC_CLOCK",
                           "-D_POSIX_CPUTIME"});
  return Line;
}

Words Toolchain::portable(const Words &HostFlags) const {
  Words Kept;
  for (const Argument &Each : parseCompilerLine(HostFlags).Arguments) {
    StringRef Name = Each.Option;
    // Fat objects have the symbols by which an archive finds its members.
    if (Name == "-flto" || Name.starts_with("-flto="))
      Kept.insert(Kept.end(), {"-flto", "-ffat-lto-objects"});
    bool MayBeClangs = Name.starts_with("-f") || Name.starts_with("-W") ||
                       Name.starts_with("-Q") || Name.starts_with("-R");
    if (Each.Role == Argument::Flag && !isForHost(Each) &&
        (!MayBeClangs || Known.contains(withoutValue(Name))))
      Each.appendTo(Kept);
  }
  return Kept;
}

Words Toolchain::linkArguments(Image Which, bool IsCxx) const {
  Words Line = Runtime;
  llvm::append_range(Line, Machine->LinkFlags);
  std::vector<const char *> Wrapped(std::begin(AlwaysWrapped),
                                    std::end(AlwaysWrapped));
  if (Which == Image::Widened) {
    llvm::append_range(Line, Widening);
    Wrapped.push_back("vfprintf");
    llvm::append_range(Wrapped, WrappedSeeds);
    if (IsCxx) {
      llvm::append_range(Line, CxxWidening);
      llvm::append_range(Wrapped, WrappedStreams);
    }
  }
  for (const char *Symbol : Wrapped)
    Line.push_back(fmt::format("-Wl,--wrap={}", Symbol));
  Line.push_back("-lm");
  return Line;
}

std::string Toolchain::runLines(const std::string &ImageWord) const {
  Words Line = Machine->Emulator;
  Line.front() = Emulator;
  return fmt::format("amp_index=0\n"
                     "for amp_word in \"$0\" \"$@\"; do\n"
                     "  export \"{}$amp_index=$amp_word\"\n"
                     "  amp_index=$((amp_index + 1))\n"
                     "done\n"
                     "exec {} {}\n",
                     AMP_ARGUMENT_VARIABLE, shellLine(Line), ImageWord);
}

Expected<std::string> crossBuild(const Target &Machine, const Words &Arguments,
                                 const Path &Folder, const Path &Program) {
  llvm::SmallString<64> Name;
  if (auto Code = llvm::sys::fs::createUniqueDirectory("amp-cross", Name))
    return fail("cannot create a temporary folder: {}", Code.message());
  Path Temporary = Name.c_str();
  auto Tidy = llvm::make_scope_exit([&] { removeTree(Temporary); });
  Toolchain Tools = AMP_TRY(
      Toolchain::open(Machine, Temporary, std::nullopt, /*Widens=*/false));
  bool IsCxx = llvm::any_of(
      parseCompilerLine(Arguments).Arguments, [](const Argument &Each) {
        return Each.Role == Argument::Source && isCxxSource("cc", Each);
      });
  if (IsCxx)
    AMP_CHECK(Tools.addCxx());

  std::string Elf = (Folder / Program).native() + ".elf";
  Words Line = Tools.driver(IsCxx);
  Line.insert(Line.end(), {"-idirafter", runtimeFile("target")});
  llvm::append_range(Line, Arguments);
  Line.insert(Line.end(), {"-x", "none", "-o", resolved(Elf)});
  llvm::append_range(Line, Tools.linkArguments(Image::AsIs, IsCxx));
  Path Log = Temporary / "log";
  Exit Ending = AMP_TRY(runCommand({shellLine(Line), Folder, {}, Log, Log}));
  std::string Said = AMP_TRY(readFile(Log));
  if (!Ending.succeeded())
    return fail("the compiler for {} {}:\n{}", Machine.Name, Ending.str(),
                Said);
  AMP_CHECK(writeScript(Folder / Program,
                        Tools.runLines(shellWord(resolved(Elf).native()))));
  return Said;
}

uint64_t codeSizeOf(const Path &Image) {
  using namespace llvm::object;
  auto File =
      llvm::expectedToOptional(ObjectFile::createObjectFile(Image.native()));
  uint64_t Size = 0;
  if (File && File->getBinary()->isELF())
    for (const SectionRef &Each : File->getBinary()->sections())
      Size += Each.isBerkeleyText() ? Each.getSize() : 0;
  return Size;
}

} // namespace amp
