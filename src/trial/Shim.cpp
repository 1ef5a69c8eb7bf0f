// A line that both compiles and links is split, so that each unit can be
// cached or instrumented by itself.

#include "amp/trial/Shim.h"
#include "Compile.h"
#include "Linking.h"
#include "Redirect.h"
#include "Tree.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Program.h>

#include <sys/auxv.h>
#include <unistd.h>

namespace fs = std::filesystem;
using llvm::StringRef;

namespace amp {
namespace {

/// The name by which this process was started, which `argv[0]` need not be.
std::string ownName() {
  return reinterpret_cast<const char *>(getauxval(AT_EXECFN));
}

/// The scratch folder and the compiler that a shim's path names; the second is
/// empty if it is no shim.
std::pair<std::string, std::string> splitShimPath(StringRef Shim) {
  auto [Scratch, Rest] =
      Shim.rsplit(fmt::format("/{}/", ScratchLayout::ShimsName));
  return {Scratch.str(), Rest.empty() ? "" : '/' + Rest.str()};
}

/// Keeps a wrapper such as ccache from finding a shim again.
void takeShimsOffPath(const ScratchLayout &Where) {
  const char *SearchPath = std::getenv("PATH");
  if (!SearchPath)
    return;
  Words Kept;
  for (StringRef Folder : llvm::split(SearchPath, ':'))
    if (!Folder.starts_with(Where.shims().native()))
      Kept.push_back(Folder.str());
  setenv("PATH", llvm::join(Kept, ":").c_str(), true);
}

/// Whether a build system is only trying out the compiler.
bool isProbe(const CompilerLine &Line) {
  std::string Here = resolved(".");
  return llvm::any_of(Line.Arguments, [&](const Argument &Each) {
    if (!Each.Option.empty() && Each.Role != Argument::Output)
      return false;
    std::string File = Path(Here) / Each.Value;
    if (Each.Value == "-" || Each.Value == "/dev/null" ||
        Path(File).stem() == "conftest")
      return true;
    for (const char *Mark : {"/CMakeScratch/", "/CMakeTmp/", "/CompilerIdC",
                             "/cmTC_", "/CMakeFiles/_CMakeLTOTest",
                             "/CMakeFiles/ShowIncludes/", "/meson-private/"})
      if (StringRef(File).contains(Mark))
        return true;
    return false;
  });
}

/// One call of a compiler in a build that is being captured.
class Shim {
public:
  Shim(ShimRequest Request, Path Compiler, CompilerLine Line,
       const Instrumenter &Instrument)
      : Request(std::move(Request)), Where(this->Request.Where),
        Compiler(std::move(Compiler)), Line(std::move(Line)),
        Instrument(Instrument), Temporary(ownFolder(Where)) {}

  Expected<int> run();
  const ShimRecord &record() const { return Record; }

private:
  Path realName(const Path &File) const;
  void redirectPaths();
  Error refuse(std::string Reason);
  Error checkOutput(const Path &Output);
  Error checkReads(const Compilation &Unit, const std::string &Depfile);
  Expected<int> produceInstrumented(const Compilation &Unit, Words Original,
                                    const Replacement &Instead,
                                    const Path &Object,
                                    CompileProducts &Products);
  Expected<int> compile(const Argument &Source, const Path &Object,
                        const Path &Target);
  Expected<int> compileOnly();
  Expected<int> compileAndLink();

  ShimRequest Request;
  const ScratchLayout &Where;
  Path Compiler;
  CompilerLine Line;
  const Instrumenter &Instrument;
  Path Temporary;
  ShimRecord Record;
};

/// The canonical name of a file, for a process without our mounts.
Path Shim::realName(const Path &File) const {
  Path Real = resolved(File);
  if (auto Rest = pathWithin(Where.outside(), Real))
    return ("/" / Path(*Rest)).lexically_normal();
  return Real;
}

/// Catches the paths that a build has put together as it ran.
void Shim::redirectPaths() {
  auto InCopy = [&](const Path &File) -> std::optional<Path> {
    if (auto Name = pathWithin(Where.Directory, realName(File)))
      return *Name == "." ? Where.root() : Where.root() / *Name;
    return std::nullopt;
  };
  std::error_code Ignored;
  if (auto Here = InCopy(".")) {
    fs::create_directories(*Here, Ignored);
    fs::current_path(*Here, Ignored);
  }
  Redirector Paths(Where);
  for (Argument &Each : Line.Arguments) {
    if (Each.Option.starts_with("-Wl,"))
      Each.Option = Paths.redirect(Each.Option);
    else if (Each.valueIsPath() && !Each.Value.empty())
      Each.Value = InCopy(Each.Value).value_or(Each.Value);
  }
}

Error Shim::refuse(std::string Reason) {
  Record.Refusal = std::move(Reason);
  return fail("{}", Record.Refusal);
}

Error Shim::checkOutput(const Path &Output) {
  Path Real = realName(Output);
  if (isWithin(Where.root(), Real) || isWithin(Where.temporary(), Real))
    return Error::success();
  // The user's tree may itself lie in the temporary folder, and its neighbours
  // with it. Those are reached from the copy, or from one of them.
  Path Neighbours = Where.Directory.parent_path();
  bool FromTree =
      isWithin(Where.Scratch, resolved(".") / Output) ||
      (Output.is_relative() && isWithin(Neighbours, realName(".")) &&
       !llvm::is_contained(Request.TemporaryFolders, Neighbours));
  if (!FromTree && llvm::any_of(Request.TemporaryFolders, [&](auto &Folder) {
        return isWithin(Folder, Real);
      }))
    return Error::success();
  if (auto Mirrored = pathWithin(Where.mirror(), Real))
    Real = "/" / Path(*Mirrored);
  return refuse(fmt::format(
      "the build would write {}, which is outside {}; name a folder that "
      "holds both as DIR, and begin the commands with `cd`",
      Real.string(), Where.Directory.string()));
}

Error Shim::checkReads(const Compilation &Unit, const std::string &Depfile) {
  for (const std::string &File : parseDepfile(Depfile))
    if (Path Real = realName(File); isWithin(Where.Directory, Real))
      return refuse(fmt::format(
          "compiling {} reads {} in your own tree and not in the scratch "
          "copy, so a change to it cannot be tried; include it by a path "
          "that is relative and stays within DIR",
          Unit.Source.filename().string(), Real.string()));
  return Error::success();
}

/// `Original` is the unit's own command, without its stage and its outputs.
Expected<int> Shim::produceInstrumented(const Compilation &Unit, Words Original,
                                        const Replacement &Instead,
                                        const Path &Object,
                                        CompileProducts &Products) {
  Original.insert(Original.end(), {"-M", "-MF", Temporary / "depfile"});
  if (int Status = AMP_TRY(produce(Where, Compiler, Original, Products)))
    return Status;

  Path Source = Temporary / "instrumented" / Unit.Source.filename();
  AMP_CHECK(writeFile(Source, Instead.Text));
  Words Command;
  for (const Argument &Each : Line.Arguments)
    if (Each.Role == Argument::Flag &&
        !(Instead.HoldsForcedIncludes &&
          (Each.Option == "-include" || Each.Option == "-imacros")))
      Each.appendTo(Command);
  llvm::append_range(Command, Request.CompileArguments);
  llvm::append_range(Command, Instead.ExtraFlags);
  Command.insert(Command.end(),
                 {"-iquote", Unit.Source.parent_path(), "-x",
                  Unit.IsCxx ? "c++" : "c", Source, "-c", "-o", Object});
  return produce(Where, Compiler, Command, Products);
}

/// `Target` is what the user's line makes of the source: the object, or the
/// executable that it goes into.
Expected<int> Shim::compile(const Argument &Source, const Path &Object,
                            const Path &Target) {
  Path Spelled = "." / Path(Source.Value);
  Compilation Unit = {Compiler, realName("."),
                      realName(Spelled.parent_path()) / Spelled.filename(),
                      Line.wordsOf(Argument::Flag),
                      isCxxSource(Compiler, Source)};
  Unit.SourceAsTyped = Source.Value;

  // We always need a depfile, and pass it on if the build asks for one.
  Words Command = Unit.Flags;
  llvm::append_range(Command, Request.CompileArguments);
  for (const Argument &Each : Line.Arguments)
    if (Each.Option == "-MT" || Each.Option == "-MQ" || Each.Option == "-MP")
      Each.appendTo(Command);
  if (!Line.has("-MT") && !Line.has("-MQ"))
    Command.insert(Command.end(), {"-MQ", Target});
  if (!Source.StatedLanguage.empty())
    Command.insert(Command.end(), {"-x", Source.StatedLanguage});
  Command.push_back(Source.Value);

  std::optional<Replacement> Instead;
  if (Request.Mode == BuildMode::Instrumented && Instrument)
    Instead = AMP_TRY(Instrument(Unit, Where.root(), Request.Settings));
  CompileProducts Products;
  int Status = AMP_TRY(
      Instead ? produceInstrumented(Unit, Command, *Instead, Object, Products)
              : compileCached(Where, Compiler, Command, Object, Products));
  llvm::errs() << Products.Diagnostics;
  if (Status != 0)
    return Status;

  AMP_CHECK(checkReads(Unit, Products.Depfile));
  if (Line.has("-MD") || Line.has("-MMD")) {
    Path Depfile = Line.has("-MF") ? Path(Line.valueOf("-MF"))
                                   : Path(Target).replace_extension(".d");
    AMP_CHECK(checkOutput(Depfile));
    AMP_CHECK(writeFile(Depfile, Products.Depfile));
  }
  Record.Units.push_back({std::move(Unit), digestOf(AMP_TRY(readFile(Object))),
                          std::move(Products.Diagnostics), std::move(Command),
                          Products.Identity});
  return 0;
}

Expected<int> Shim::compileOnly() {
  CompilerLine Rest;
  for (const Argument &Each : Line.Arguments) {
    if (Each.Role != Argument::Source) {
      Rest.Arguments.push_back(Each);
      continue;
    }
    Path Object = Line.has("-o")
                      ? Path(Line.valueOf("-o"))
                      : Path(Each.Value).filename().replace_extension(".o");
    AMP_CHECK(checkOutput(Object));
    if (int Status = AMP_TRY(compile(Each, Object, Object)))
      return Status;
  }
  // Assembly, say. With `-o`, any other input is one that the compiler ignores.
  if (Rest.makesCode() && (Record.Units.empty() || !Line.has("-o")))
    return execute(Compiler, Rest.words());
  return 0;
}

Expected<int> Shim::compileAndLink() {
  Path Output = Line.has("-o") ? Line.valueOf("-o") : "a.out";
  AMP_CHECK(checkOutput(Output));
  Words Command;
  std::vector<LinkInput> Inputs;
  for (const Argument &Each : Line.Arguments) {
    if (Each.Role == Argument::Source) {
      Path Object = Temporary / std::to_string(Command.size()) /
                    Path(Each.Value).filename().replace_extension(".o");
      AMP_CHECK(writeFile(Object, ""));
      if (int Status = AMP_TRY(compile(Each, Object, Output)))
        return Status;
      Inputs.push_back({Object});
      Command.push_back(Object);
    } else if (!Each.StatedLanguage.empty()) {
      Command.insert(Command.end(),
                     {"-x", Each.StatedLanguage, Each.Value, "-x", "none"});
    } else if (Each.Role != Argument::Language &&
               Each.Role != Argument::Dependency) {
      Each.appendTo(Command);
    }
  }
  // The link has kept the flags that were meant for the compiles.
  if (!Record.Units.empty())
    Command.push_back("-Wno-unused-command-line-argument");

  bool IsPartial = Line.has("-r") || Line.has("-Wl,-r");
  if (!IsPartial) {
    llvm::append_range(Command, Request.LinkArguments);
    if (Request.Mode != BuildMode::Plain)
      llvm::append_range(Command,
                         harnessArguments(Where.harness(), Compiler, Line));
    Record.Linked = realName(Output);
  }
  llvm::append_range(Inputs, linkInputsOf(Line));
  for (LinkInput &Input : Inputs) {
    if (Line.has("-shared") || Request.DescribesLinks)
      inspect(Input);
    if (Line.has("-shared"))
      llvm::append_range(Record.SharedObjects, Input.Digests);
    Input.File = Record.LinkInputs.emplace_back(realName(Input.File));
  }
  int Status = AMP_TRY(execute(Compiler, Command));
  if (Status == 0 && Request.DescribesLinks && isRegularFile(Output)) {
    Record.LinkedDigest = digestOf(AMP_TRY(readFile(Output)));
    Record.IsLibrary = IsPartial || Line.has("-shared");
    Record.Contents = std::move(Inputs);
    Record.LinkFlags = Line.wordsOf(Argument::Flag);
    llvm::append_range(Record.LinkFlags, Line.wordsOf(Argument::LinkOnly));
  }
  return Status;
}

Expected<int> Shim::run() {
  auto Tidy = llvm::make_scope_exit([&] { removeTree(Temporary); });
  redirectPaths();
  if (Line.has("-o") && Line.valueOf("-o") != "/dev/null")
    AMP_CHECK(checkOutput(Line.valueOf("-o")));
  if (Line.precompilesHeader()) {
    AMP_CHECK(writeFile(Where.precompiledMark(), ""));
    if (Line.has("-c") || Line.wordsOf(Argument::Source).empty())
      return execute(Compiler, Line.words());
  }
  if (!Line.makesCode() || isProbe(Line))
    return execute(Compiler, Line.words());
  return Line.has("-c") ? compileOnly() : compileAndLink();
}

Expected<int> standIn(Words Arguments, const Instrumenter &Instrument) {
  ScratchLayout Where = {splitShimPath(ownName()).first};
  takeShimsOffPath(Where);
  // A compiler that is a script may call a shim in its turn.
  bool IsNested = std::getenv(AMP_INSIDE_SHIM_VARIABLE);
  setenv(AMP_INSIDE_SHIM_VARIABLE, "1", true);
  if (Arguments.empty()) {
    ShimRequest Request = AMP_TRY(readRequest(Where.request()));
    compileAhead(Request.Where, std::move(Request.Ahead));
    return 0;
  }
  std::string Wrapped = splitShimPath(Arguments.front()).second;
  std::string Compiler = Wrapped.empty() ? Arguments.front() : Wrapped;
  if (auto Found = llvm::sys::findProgramByName(Compiler))
    Compiler = fs::absolute(*Found);
  Arguments.erase(Arguments.begin());
  if (IsNested || !isRegularFile(Where.request()))
    return execute(Compiler, Arguments);

  Shim Call(AMP_TRY(readRequest(Where.request())), Compiler,
            parseCompilerLine(Arguments), Instrument);
  Expected<int> Status = Call.run();
  if ((Status && *Status == 0) || !Call.record().Refusal.empty())
    if (Error Failure = writeRecord(Where, Call.record()))
      return llvm::joinErrors(Status.takeError(), std::move(Failure));
  return Status;
}

} // namespace

bool startedAsShim() { return ownName().ends_with("/" AMP_LAUNCHER); }

int runShim(int Argc, char **Argv, const Instrumenter &Instrument) {
  Expected<int> Status = standIn({Argv + 1, Argv + Argc}, Instrument);
  if (Status)
    return *Status;
  llvm::logAllUnhandledErrors(Status.takeError(), llvm::errs(),
                              "amp-rewrite: error: ");
  return 1;
}

} // namespace amp
