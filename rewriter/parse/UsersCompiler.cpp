#include "parse/UsersCompiler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include <mutex>

using llvm::SmallString;
using llvm::StringRef;

namespace amp {
namespace {

Expected<std::string> runCompiler(llvm::ArrayRef<StringRef> Command,
                                  StringRef Input, bool WithErrors) {
  SmallString<128> Source, Answer;
  llvm::FileRemover Removers[2];
  for (auto [Name, Remover] :
       llvm::zip(std::array{&Source, &Answer}, Removers)) {
    if (auto Code = llvm::sys::fs::createTemporaryFile("amp", "txt", *Name))
      return fail("cannot create a temporary file: {}", Code.message());
    Remover.setFile(*Name);
  }
  AMP_CHECK(writeFile(Source.c_str(), Input));
  if (llvm::sys::ExecuteAndWait(
          Command.front(), Command, std::nullopt,
          {Source.str(), Answer.str(), WithErrors ? Answer.str() : ""}))
    return fail("`{}` failed", llvm::join(Command, " "));
  return readFile(Answer.c_str());
}

/// Asks only once, as most units of a tree have the same questions.
Expected<std::string> askCompiler(const Compilation &Unit,
                                  std::vector<StringRef> Question,
                                  StringRef Input = "") {
  static std::mutex Mutex;
  static std::map<std::string, std::string> Answers;
  Question.insert(Question.begin(), Unit.Compiler.c_str());
  std::string Key = llvm::join(Question, "\n") + Input.str();
  std::lock_guard Lock(Mutex);
  if (!Answers.contains(Key))
    Answers.emplace(Key,
                    AMP_TRY(runCompiler(Question, Input,
                                        llvm::is_contained(Question, "-v"))));
  return Answers.at(Key);
}

/// Preprocesses nothing, with those flags that choose the machine and language.
std::vector<StringRef> questionFor(const Compilation &Unit, StringRef Option) {
  std::vector<StringRef> Question = {Option, "-E", "-x",
                                     Unit.IsCxx ? "c++" : "c", "-"};
  for (StringRef Flag : Unit.Flags)
    if ((Flag.starts_with("-m") && Flag != "-mllvm") ||
        Flag.contains("-specs=") || Flag.starts_with("-std=") ||
        Flag.starts_with("--sysroot=") || Flag.starts_with("-stdlib=") ||
        Flag.starts_with("--gcc-") || Flag.starts_with("-nostdinc") ||
        Flag.ends_with("short-enums"))
      Question.push_back(Flag);
  return Question;
}

/// Clang's name for the standard that a compiler keeps to unless told another.
std::string standardFlag(StringRef Macro, StringRef Date) {
  if (Macro == "__STDC_VERSION__")
    return Date > "201710L" ? "-std=gnu23" : "-std=gnu17";
  // A draft has a date of its own, before that of its standard.
  for (StringRef Known :
       {"199711L", "201103L", "201402L", "201703L", "202002L", "202302L"})
    if (Date <= Known)
      return "-std=gnu++" + (Known < "2" ? "98" : Known.substr(2, 2).str());
  return "-std=gnu++26";
}

/// Its C++ library takes the place of the one that Clang would find, which may
/// be older. Its other headers come last.
Expected<std::vector<std::string>> flagsForHeaders(const Compilation &Unit) {
  std::vector<std::string> Flags;
  static const llvm::Regex GccsOwn(
      "/gcc(-cross)?/[^/]+/[0-9][^/]*/include(-fixed)?$");
  std::string Said = AMP_TRY(askCompiler(Unit, questionFor(Unit, "-v")));
  StringRef List = StringRef(Said).split("<...>").second;
  for (StringRef Line : llvm::split(List, '\n')) {
    if (!Line.starts_with(" /"))
      continue;
    std::error_code Absent;
    Path Folder = std::filesystem::canonical(Line.trim().str(), Absent);
    if (llvm::is_contained(Folder, "c++"))
      Flags.insert(Flags.end(),
                   {"-nostdinc++", "-cxx-isystem" + Folder.string()});
    // Those that come with gcc have to follow all the others.
    else if (!Absent && !GccsOwn.match(Folder.native()))
      Flags.push_back("-idirafter" + Folder.string());
  }
  return Flags;
}

} // namespace

Expected<std::vector<std::string>> flagsFromCompiler(const Compilation &Unit) {
  std::vector<StringRef> Question = {"-dM", "-E", "-x",
                                     Unit.IsCxx ? "c++" : "c", "-"};
  if (llvm::is_contained(Unit.Flags, "-fopenmp"))
    Question.push_back("-fopenmp");
  std::string Defines = AMP_TRY(askCompiler(Unit, Question));
  std::vector<std::string> Flags = AMP_TRY(flagsForHeaders(Unit));
  for (StringRef Line : llvm::split(Defines, '\n')) {
    auto [Name, Value] = Line.split(' ').second.split(' ');
    if (llvm::is_contained(IdentityMacros, Name))
      Flags.push_back(("-D" + (UsersPrefix + Name) + "=" + Value).str());
    else if (Name == (Unit.IsCxx ? "__cplusplus" : "__STDC_VERSION__"))
      Flags.push_back(standardFlag(Name, Value));
  }
  std::string Headers =
      AMP_TRY(askCompiler(Unit, {"-print-file-name=include"}));
  Flags.push_back(("-idirafter" + StringRef(Headers).trim()).str());
  // gcc's omp.h names deallocators in a form that Clang 19 rejects.
  Flags.push_back("-D__malloc__(...)=__malloc__");
  Flags.push_back(
      fmt::format("-D{}__has_builtin(x)={}##x", UsersPrefix, AnswerPrefix));
  return Flags;
}

Expected<std::vector<std::string>> flagsForMachine(const Compilation &Unit) {
  std::string Name = AMP_TRY(askCompiler(Unit, {"-dumpmachine"}));
  llvm::Triple Machine(llvm::Triple::normalize(StringRef(Name).trim()));
  llvm::Triple Host(llvm::sys::getProcessTriple());
  std::vector<std::string> Flags;
  if (Machine.getArch() == Host.getArch() && Machine.getOS() == Host.getOS())
    return Flags;
  Flags = {"--target=" + Machine.str(), "-nostdlibinc"};

  // An `int32_t` is a `long` to gcc on bare metal, and an `int` to Clang.
  static const llvm::Regex NamesType(
      "^__(U?INT|WINT|SIG_ATOMIC)[A-Z0-9_]*_TYPE__$");
  std::string Defines = AMP_TRY(askCompiler(Unit, questionFor(Unit, "-dM")));
  for (StringRef Line : llvm::split(Defines, '\n')) {
    auto [Macro, Value] = Line.split(' ').second.split(' ');
    if (NamesType.match(Macro))
      Flags.insert(Flags.end(),
                   {("-U" + Macro).str(), ("-D" + Macro + "=" + Value).str()});
    else if (Macro == "__ARM_SIZEOF_MINIMAL_ENUM" && Value == "1")
      Flags.push_back("-fshort-enums");
  }

  return Flags;
}

bool hasBuiltin(const Compilation &Unit, StringRef Name) {
  auto Said = llvm::expectedToOptional(askCompiler(
      Unit, questionFor(Unit, "-P"),
      fmt::format("#if __has_builtin({})\nyes\n#endif\n", Name.str())));
  return Said && StringRef(*Said).contains("yes");
}

} // namespace amp
