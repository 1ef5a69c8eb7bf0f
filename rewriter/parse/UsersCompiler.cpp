#include "parse/UsersCompiler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

using llvm::SmallString;
using llvm::StringRef;

namespace amp {
namespace {

Expected<std::string> askCompiler(const Compilation &Unit,
                                  std::vector<StringRef> Question,
                                  bool WithErrors = false) {
  SmallString<128> Answer;
  if (auto Code = llvm::sys::fs::createTemporaryFile("amp", "txt", Answer))
    return fail("cannot create a temporary file: {}", Code.message());
  llvm::FileRemover Remover(Answer);
  Question.insert(Question.begin(), Unit.Compiler.c_str());
  if (llvm::sys::ExecuteAndWait(
          Unit.Compiler.c_str(), Question, std::nullopt,
          {"", Answer.str(), WithErrors ? Answer.str() : ""}))
    return fail("`{}` failed", llvm::join(Question, " "));
  return readFile(Answer.c_str());
}

/// Preprocesses nothing, with those flags that choose the machine and language.
std::vector<StringRef> questionFor(const Compilation &Unit, StringRef Option) {
  std::vector<StringRef> Question = {Option, "-E", "-x",
                                     Unit.IsCxx ? "c++" : "c", "-"};
  for (StringRef Flag : Unit.Flags)
    if ((Flag.starts_with("-m") && Flag != "-mllvm") ||
        Flag.contains("-specs=") || Flag.starts_with("-std=") ||
        Flag.starts_with("--sysroot=") || Flag.ends_with("short-enums"))
      Question.push_back(Flag);
  return Question;
}

} // namespace

Expected<std::vector<std::string>> flagsFromCompiler(const Compilation &Unit) {
  std::vector<StringRef> Question = {"-dM", "-E", "-x",
                                     Unit.IsCxx ? "c++" : "c", "-"};
  if (llvm::is_contained(Unit.Flags, "-fopenmp"))
    Question.push_back("-fopenmp");
  std::string Defines = AMP_TRY(askCompiler(Unit, Question));
  std::vector<std::string> Flags;
  for (StringRef Line : llvm::split(Defines, '\n')) {
    auto [Name, Value] = Line.split(' ').second.split(' ');
    if (llvm::is_contained(IdentityMacros, Name))
      Flags.push_back(("-D" + (UsersPrefix + Name) + "=" + Value).str());
    else if (Name == "__cplusplus")
      Flags.push_back(("-std=gnu++" + Value.substr(2, 2)).str());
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

  std::string Said =
      AMP_TRY(askCompiler(Unit, questionFor(Unit, "-v"), /*WithErrors=*/true));
  for (StringRef Line :
       llvm::split(StringRef(Said).split("#include <...>").second, '\n')) {
    Path Folder = Path(Line.trim().str()).lexically_normal();
    // Clang has its own for the headers that come with gcc.
    bool IsGccs = llvm::is_contained(Folder, "gcc") &&
                  Folder.filename().native().starts_with("include");
    if (Line.starts_with(" /") && !IsGccs)
      Flags.push_back(
          (llvm::is_contained(Folder, "c++") ? "-cxx-isystem" : "-idirafter") +
          Folder.string());
  }
  return Flags;
}

bool hasBuiltin(const Compilation &Unit, StringRef Name) {
  SmallString<128> Source;
  if (llvm::sys::fs::createTemporaryFile("amp", "txt", Source))
    return false;
  llvm::FileRemover Remover(Source);
  std::vector<StringRef> Question = questionFor(Unit, "-w");
  *llvm::find(Question, "-") = Source;
  return !llvm::errorToBool(
             writeFile(Source.c_str(),
                       fmt::format("#if !__has_builtin({})\n#error\n#endif\n",
                                   Name.str()))) &&
         !llvm::errorToBool(askCompiler(Unit, Question).takeError());
}

} // namespace amp
