#include "CompilerLine.h"

#include <llvm/Support/CommandLine.h>

using llvm::StringRef;

namespace amp {
namespace {

struct ValueOption {
  StringRef Name;
  Argument::Kind Role;
  bool MayBeJoined = false;
  bool IsPath = false;
};

/// The options whose value may be the next word. Where one name begins with
/// another that may be joined, the longer comes first.
constexpr ValueOption ValueOptions[] = {
    {"-o", Argument::Output, true, true},
    {"-x", Argument::Language, true},
    {"-MF", Argument::Dependency, true, true},
    {"-MT", Argument::Dependency, true},
    {"-MQ", Argument::Dependency, true},
    {"-L", Argument::LinkOnly, true, true},
    {"-l", Argument::LinkOnly, true},
    {"-T", Argument::LinkOnly, true, true},
    {"-Xlinker", Argument::LinkOnly},
    {"-rpath", Argument::LinkOnly, false, true},
    {"-e", Argument::LinkOnly},
    {"-u", Argument::LinkOnly},
    {"-z", Argument::LinkOnly},
    {"-I", Argument::Flag, true, true},
    {"-B", Argument::Flag, true, true},
    {"-include-pch", Argument::Flag, false, true},
    {"-include", Argument::Flag, true, true},
    {"-imacros", Argument::Flag, true, true},
    {"-isystem", Argument::Flag, true, true},
    {"-iquote", Argument::Flag, true, true},
    {"-idirafter", Argument::Flag, true, true},
    {"-isysroot", Argument::Flag, true, true},
    {"--sysroot", Argument::Flag, false, true},
    {"-D", Argument::Flag, true},
    {"-U", Argument::Flag, true},
    {"-iprefix", Argument::Flag},
    {"-iwithprefix", Argument::Flag},
    {"-iwithprefixbefore", Argument::Flag},
    {"-specs", Argument::Flag},
    {"-target", Argument::Flag},
    {"-arch", Argument::Flag},
    {"-mllvm", Argument::Flag},
    {"-MJ", Argument::Flag},
    {"-dumpbase", Argument::Flag},
    {"-dumpdir", Argument::Flag},
    {"--param", Argument::Flag},
    {"-Xassembler", Argument::Flag},
    {"-Xclang", Argument::Flag},
    {"-Xpreprocessor", Argument::Flag},
};

bool isAnyOf(StringRef Word, std::initializer_list<StringRef> Choices) {
  return llvm::is_contained(Choices, Word);
}

bool startsWithAny(StringRef Word, std::initializer_list<StringRef> Starts) {
  return llvm::any_of(Starts,
                      [&](StringRef Each) { return Word.starts_with(Each); });
}

Argument::Kind roleOfOption(StringRef Word) {
  if (Word == "-c")
    return Argument::Stage;
  if (isAnyOf(Word, {"-MD", "-MMD", "-MP"}))
    return Argument::Dependency;
  if (isAnyOf(Word, {"-s", "-r", "-pie", "-no-pie", "-rdynamic", "-nostdlib",
                     "-nostartfiles", "-nodefaultlibs"}) ||
      startsWithAny(Word, {"-Wl,", "-shared", "-static",
                           "-fuse-ld=", "--ld-path=", "-rtlib=", "--rtlib="}))
    return Argument::LinkOnly;
  return Argument::Flag;
}

bool hasCxxExtension(const Path &File) {
  return isAnyOf(File.extension().c_str(),
                 {".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP"});
}

Argument inputArgument(const std::string &Word, const std::string &Language) {
  bool IsSource = Language.empty()
                      ? Word.ends_with(".c") || hasCxxExtension(Word)
                      : isAnyOf(Language, {"c", "c++"});
  return {.Role = IsSource ? Argument::Source : Argument::Input,
          .Value = Word,
          .StatedLanguage = Language};
}

/// Also turns `-Wp,-MD,FILE` into the options that it stands for.
Words expand(const Words &Given) {
  llvm::SmallVector<const char *> Line;
  for (const std::string &Word : Given)
    Line.push_back(Word.c_str());
  llvm::BumpPtrAllocator Storage;
  // The compiler will say what is wrong with a response file.
  llvm::consumeError(
      llvm::cl::ExpansionContext(Storage, llvm::cl::TokenizeGNUCommandLine)
          .expandResponseFiles(Line));
  Words Expanded;
  for (StringRef Word : Line)
    if (Word.consume_front("-Wp,-MD,") || Word.consume_front("-Wp,-MMD,"))
      Expanded.insert(Expanded.end(), {"-MD", "-MF", Word.str()});
    else
      Expanded.push_back(Word.str());
  return Expanded;
}

} // namespace

void Argument::appendTo(Words &Line) const {
  if (IsSeparate)
    Line.insert(Line.end(), {Option, Value});
  else
    Line.push_back(Option + Value);
}

bool Argument::valueIsPath() const {
  return Option.empty() ||
         llvm::any_of(ValueOptions, [&](const ValueOption &Known) {
           return Known.IsPath && Known.Name == Option;
         });
}

bool CompilerLine::has(std::string_view Option) const {
  return llvm::any_of(
      Arguments, [&](const Argument &Each) { return Each.Option == Option; });
}

std::string CompilerLine::valueOf(std::string_view Option) const {
  for (const Argument &Each : llvm::reverse(Arguments))
    if (Each.Option == Option)
      return Each.Value;
  return "";
}

Words CompilerLine::wordsOf(Argument::Kind Role) const {
  Words Line;
  for (const Argument &Each : Arguments)
    if (Each.Role == Role)
      Each.appendTo(Line);
  return Line;
}

Words CompilerLine::words() const {
  Words Line;
  for (const Argument &Each : Arguments)
    Each.appendTo(Line);
  return Line;
}

bool CompilerLine::makesCode() const {
  bool HasInput = false;
  for (const Argument &Each : Arguments) {
    if (isAnyOf(Each.Option, {"-E", "-S", "-M", "-MM", "-fsyntax-only", "-###",
                              "--version", "--help", "--analyze", "-cc1"}) ||
        startsWithAny(Each.Option, {"-print-", "--print-"}))
      return false;
    HasInput |= Each.Option.empty();
  }
  return HasInput;
}

bool CompilerLine::precompilesHeader() const {
  return llvm::any_of(Arguments, [](const Argument &Each) {
    if (Each.Role != Argument::Input)
      return false;
    if (!Each.StatedLanguage.empty())
      return Each.StatedLanguage.ends_with("-header");
    return isAnyOf(Path(Each.Value).extension().c_str(),
                   {".h", ".hh", ".hpp", ".hxx"});
  });
}

CompilerLine parseCompilerLine(const Words &Given) {
  Words Line = expand(Given);
  CompilerLine Parsed;
  std::string Language;
  for (size_t At = 0; At < Line.size(); ++At) {
    const std::string &Word = Line[At];
    if (Word.size() < 2 || Word[0] != '-') {
      Parsed.Arguments.push_back(inputArgument(Word, Language));
      continue;
    }
    const auto *Known = llvm::find_if(ValueOptions, [&](const auto &Each) {
      return Word == Each.Name ||
             (Each.MayBeJoined && Word.starts_with(Each.Name));
    });
    Argument Next{roleOfOption(Word), Word};
    if (Known != std::end(ValueOptions)) {
      bool IsSeparate = Word == Known->Name && At + 1 < Line.size();
      Next = {Known->Role, Known->Name.str(),
              IsSeparate ? Line[++At] : Word.substr(Known->Name.size()),
              IsSeparate};
    }
    if (Next.Role == Argument::Language)
      Language = Next.Value == "none" ? "" : Next.Value;
    Parsed.Arguments.push_back(std::move(Next));
  }
  return Parsed;
}

bool isCxxDriver(const Path &Compiler) {
  return StringRef(Compiler.filename().c_str()).contains("++");
}

bool isCxxSource(const Path &Compiler, const Argument &Source) {
  if (!Source.StatedLanguage.empty())
    return Source.StatedLanguage == "c++";
  return isCxxDriver(Compiler) || hasCxxExtension(Source.Value);
}

Words parseDepfile(std::string_view Text) {
  Words Files;
  std::string Word;
  bool PastTargets = false;
  for (size_t At = 0; At <= Text.size(); ++At) {
    StringRef Rest = Text.substr(At);
    if (startsWithAny(Rest, {"\\ ", "\\#", "$$"})) {
      Word += Text[++At];
    } else if (Rest.empty() || llvm::isSpace(Rest[0]) ||
               Rest.starts_with("\\\n")) {
      if (PastTargets && !Word.empty())
        Files.push_back(Word);
      PastTargets |= Word.ends_with(':');
      Word.clear();
      if (Rest.starts_with("\n"))
        break;
      At += Rest.starts_with("\\");
    } else {
      Word += Rest[0];
    }
  }
  return Files;
}

} // namespace amp
