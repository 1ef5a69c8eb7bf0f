#include "parse/Database.h"

#include <clang/Tooling/ArgumentsAdjusters.h>
#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/Program.h>

namespace fs = std::filesystem;
namespace tooling = clang::tooling;
using llvm::StringRef;

namespace amp {
namespace {

using Words = std::vector<std::string>;

constexpr const char *DatabaseName = "compile_commands.json";
constexpr const char *FlagsName = "compile_flags.txt";

bool hasExtension(const Path &File, std::initializer_list<StringRef> Any) {
  return llvm::is_contained(Any, File.extension().string());
}

bool isCxxName(const Path &File) { return !hasExtension(File, {".c", ".h"}); }

/// The compiler to ask for its macros and headers. A database may come with a
/// stranger's tree, so only the name is taken, and looked up on PATH. Empty for
/// Clang, which is slow to start and would tell the parse nothing new.
Path compilerNamed(const Path &Named, bool IsCxx) {
  std::string Own = Named.filename();
  if (Own.starts_with("clang"))
    return {};
  for (StringRef Name : {Own.c_str(), IsCxx ? "c++" : "cc"})
    if (Name.contains("cc") || Name.contains("++") || Name.contains("cxx"))
      if (auto Found = llvm::sys::findProgramByName(Name))
        return *Found;
  return {};
}

/// What `-x` or `-std` says, if either is there.
std::optional<bool> statesCxx(const Words &Flags) {
  std::optional<bool> IsCxx;
  for (auto [Position, Flag] : llvm::enumerate(Flags))
    if (Flag.starts_with("-std=") || (Flag.starts_with("-xc")) ||
        (Position > 0 && Flags[Position - 1] == "-x"))
      IsCxx = StringRef(Flag).contains("++");
  return IsCxx;
}

Compilation compilationOf(tooling::CompileCommand Command, const Path &File) {
  Words Line = tooling::combineAdjusters(
      tooling::getClangStripOutputAdjuster(),
      tooling::getClangStripDependencyFileAdjuster())(Command.CommandLine, "");
  Line.erase(llvm::find(Line, "--"), Line.end());
  Compilation Unit{.Directory = Command.Directory, .Source = File};
  if (Line.empty())
    return Unit;
  Unit.Compiler = Line.front();
  Unit.Flags.assign(Line.begin() + 1, Line.end());
  Unit.IsCxx =
      statesCxx(Unit.Flags)
          .value_or(isCxxName(File) ||
                    StringRef(Unit.Compiler.filename().c_str()).contains("++"));
  return Unit;
}

/// The folders above a file, up to the root of its repository.
std::vector<Path> foldersAbove(const Path &File) {
  std::vector<Path> Folders;
  for (Path Next = File; Next.has_relative_path();) {
    Folders.push_back(Next = Next.parent_path());
    // A submodule has a file of that name, and is part of a larger build.
    if (fs::is_directory(Next / ".git"))
      break;
  }
  return Folders;
}

/// Where projects keep their headers.
Words guessedFlags(const Path &File) {
  Words Flags;
  for (const Path &Folder : foldersAbove(File)) {
    if (!Folder.has_relative_path() || Folder == "/usr" ||
        Folder == "/usr/local")
      break;
    for (const char *Name : {"include", "inc", "src"})
      if (fs::is_directory(Folder / Name))
        Flags.push_back((Name[0] == 'i' ? "-I" : "-iquote") +
                        (Folder / Name).string());
    Flags.push_back("-iquote" + Folder.string());
  }
  // For `#include <own.h>`, but without hiding the library's headers.
  Flags.push_back("-idirafter" + File.parent_path().string());
  return Flags;
}

/// The sources and headers in its folder, by name.
std::set<Path> filesBeside(const Path &File) {
  std::set<Path> Found;
  std::error_code Ignored;
  for (const Path &Each : fs::directory_iterator(File.parent_path(), Ignored))
    if (isUnitName(Each) || isHeaderName(Each))
      Found.insert(Each);
  return Found;
}

bool standsAmongCxx(const Path &Header) {
  std::set<Path> Units = filesBeside(Header);
  std::erase_if(Units, std::not_fn(isUnitName));
  return !Units.empty() && llvm::all_of(Units, isCxxName);
}

/// A source beside a header that names it, or another header that does; its
/// namesake first.
std::optional<Path> includerOf(const Path &Header) {
  std::vector<std::pair<Path, std::string>> Unreached;
  for (const Path &File : filesBeside(Header))
    Unreached.emplace(
        File.stem() == Header.stem() ? Unreached.begin() : Unreached.end(),
        File, llvm::expectedToOptional(readFile(File)).value_or(""));
  std::vector<Path> Reached = {Header};
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (auto &[File, Text] : Unreached)
      if (StringRef(Text).contains(Reached[Next].filename().string() + '"')) {
        if (isUnitName(File))
          return File;
        Reached.push_back(File);
        Text.clear();
      }
  return std::nullopt;
}

} // namespace

bool isUnitName(const Path &File) {
  return hasExtension(File, {".c", ".cc", ".cpp", ".cxx", ".c++", ".C"});
}

bool isHeaderName(const Path &File) {
  return hasExtension(File, {".h", ".hh", ".hpp", ".hxx", ".h++", ".H"});
}

Expected<FlagFinder::Database> FlagFinder::databaseFor(const Path &File) {
  std::vector<Path> Places;
  if (Asked.Database && !fs::is_directory(*Asked.Database))
    Places = {*Asked.Database};
  else if (Asked.Database)
    Places = {*Asked.Database / DatabaseName, *Asked.Database / FlagsName};
  else
    for (const Path &Folder : foldersAbove(File))
      Places.insert(Places.end(), {Folder / DatabaseName, Folder / FlagsName,
                                   Folder / "build" / DatabaseName});
  auto Found = llvm::find_if(Places, [](auto &At) { return fs::exists(At); });
  if (Found == Places.end()) {
    if (!Asked.Database)
      return nullptr;
    return fail("-p: {} does not exist; CMake writes {} with "
                "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and `bear -- make` does "
                "for other builds",
                Places.front().string(), DatabaseName);
  }
  Database &Known = Loaded[*Found];
  if (Known)
    return Known;
  std::string Problem;
  if (Found->filename() == FlagsName)
    Known = tooling::FixedCompilationDatabase::loadFromFile(Found->c_str(),
                                                            Problem);
  else if (auto Read = tooling::JSONCompilationDatabase::loadFromFile(
               Found->c_str(), Problem, tooling::JSONCommandLineSyntax::Gnu))
    Known = tooling::inferMissingCompileCommands(tooling::expandResponseFiles(
        std::move(Read), llvm::vfs::getRealFileSystem()));
  if (!Known)
    return fail("cannot read {}: {}", Found->string(), Problem);
  return Known;
}

Expected<std::vector<Compilation>>
FlagFinder::waysToParseAlone(const Path &File) {
  std::vector<Compilation> Ways;
  if (Database Commands = Asked.Flags ? nullptr : AMP_TRY(databaseFor(File)))
    if (auto Known = Commands->getCompileCommands(File.c_str()); !Known.empty())
      Ways.push_back(compilationOf(Known.front(), File));
  if (Ways.empty()) {
    Words Flags = Asked.Flags ? *Asked.Flags : guessedFlags(File);
    std::optional<bool> IsCxx = statesCxx(Flags);
    Compilation Unit{
        .Directory = fs::current_path(),
        .Source = File,
        .Flags = Flags,
        .IsCxx = IsCxx.value_or(isCxxName(File) ||
                                (isHeaderName(File) && standsAmongCxx(File)))};
    Ways.push_back(Unit);
    if (!IsCxx) {
      // C++ in a .h or .c file, or one newer than the compiler's default.
      if (std::exchange(Unit.IsCxx, true))
        Unit.Flags.push_back("-std=gnu++20");
      Ways.push_back(Unit);
    }
  }
  for (Compilation &Unit : Ways) {
    llvm::append_range(Unit.Flags, Asked.ExtraFlags);
    Unit.Compiler = compilerNamed(Unit.Compiler, Unit.IsCxx);
  }
  return Ways;
}

Expected<std::vector<Compilation>> FlagFinder::waysToParse(const Path &File) {
  std::vector<Compilation> Ways = AMP_TRY(waysToParseAlone(File));
  if (isUnitName(File))
    return Ways;
  // Only a user gives its templates their types, and it the headers it needs.
  std::vector<Compilation> Through;
  if (std::optional<Path> User = includerOf(File))
    Through = AMP_TRY(waysToParseAlone(fs::canonical(*User)));
  llvm::append_range(Through, Ways);
  return Through;
}

} // namespace amp
