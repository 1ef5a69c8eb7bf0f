#include "Redirect.h"
#include "Tree.h"

#include <llvm/Support/Regex.h>

#include <unistd.h>

using llvm::StringRef;

namespace amp {
namespace {

bool isNameByte(char Byte) {
  return llvm::isAlnum(Byte) || !llvm::isASCII(Byte) ||
         StringRef("._-+").contains(Byte);
}

bool isPathByte(char Byte) { return Byte == '/' || isNameByte(Byte); }

/// Whether a path can begin after this text: not after `a`, `.` or `$(TOP)`,
/// but after an option such as `-I`.
bool mayPrecedePath(StringRef Before) {
  if (Before.empty() || !isPathByte(Before.back()))
    return Before.empty() || !StringRef(")}*").contains(Before.back());
  while (!Before.empty() && llvm::isAlpha(Before.back()))
    Before = Before.drop_back();
  return Before.consume_back("-") &&
         (Before.empty() || !isPathByte(Before.back()));
}

/// How much of the text spells the name, with the quotes and escapes of the
/// shell, Make or Ninja; 0 if it does not.
size_t spelledLength(StringRef Text, StringRef Name) {
  size_t At = 0;
  for (char Wanted : Name) {
    while (At < Text.size() && Text[At] != Wanted &&
           StringRef("\\\"'$").contains(Text[At]))
      ++At;
    if (At == Text.size() || Text[At++] != Wanted)
      return 0;
  }
  return At < Text.size() && isNameByte(Text[At]) ? 0 : At;
}

/// The quote that a spelling opens or closes, which its replacement must too.
std::string unpairedQuotes(StringRef Spelling, StringRef Name) {
  std::string Quotes;
  for (char Quote : {'"', '\''})
    if ((Spelling.count(Quote) - Name.count(Quote)) % 2)
      Quotes += Quote;
  return Quotes;
}

size_t homePrefixLength(StringRef Text) {
  for (StringRef Home : {"~/", "$HOME/", "${HOME}/", "$(HOME)/"})
    if (Text.starts_with(Home))
      return Home.size() - 1;
  return 0;
}

} // namespace

bool isCompilerName(std::string_view Name) {
  static const llvm::Regex Form(AMP_COMPILER_NAMES);
  StringRef Text = Name;
  return (Text.contains("cc") || Text.contains("++") ||
          Text.contains("clang")) &&
         Form.match(Name);
}

Redirector::Redirector(ScratchLayout Where, Path Alias)
    : Where(std::move(Where)), Alias(std::move(Alias)) {
  PlainRoot = this->Where.root();
  if (!llvm::all_of(PlainRoot, isPathByte))
    PlainRoot = this->Where.alias();
}

std::optional<Redirector::Edit>
Redirector::followLinks(std::string_view Word, const std::string &Base) {
  // What these lead to depends on the process that asks.
  if (Word.starts_with("/proc/") || Word.starts_with("/dev/"))
    return std::nullopt;
  for (size_t End = 0; End < Word.size();) {
    End = std::min(Word.find('/', End + 1), Word.size());
    auto [Known, IsNew] =
        Resolved.try_emplace(Base + std::string(Word.substr(0, End)));
    std::error_code Missing;
    if (IsNew)
      Known->second = std::filesystem::canonical(Known->first, Missing);
    if (Known->second.empty())
      break;
    if (auto Inside = pathWithin(Where.Directory, Known->second))
      return Edit{End, *Inside == "." ? PlainRoot : PlainRoot + '/' + *Inside};
  }
  return std::nullopt;
}

/// The text starts with a slash, and continues the path `Base`.
std::optional<Redirector::Edit> Redirector::editAt(std::string_view Text,
                                                   const std::string &Base) {
  // Known names may hold spaces, which end any other.
  for (const Path *Tree : {&Where.Directory, &Alias}) {
    StringRef Name = Tree->native();
    size_t Length = Name.consume_front(Base) ? spelledLength(Text, Name) : 0;
    if (!Length)
      continue;
    std::string Spelling(Text.substr(0, Length));
    // The root's name ends in the tree's, so a prefix keeps any quoting.
    if (Tree == &Where.Directory && Base.empty())
      return Edit{Length, Where.mirror().string() + Spelling};
    return Edit{Length, PlainRoot + unpairedQuotes(Spelling, Name)};
  }

  StringRef Word = StringRef(Text).take_while(isPathByte);
  if (auto Through = followLinks(Word, Base))
    return Through;
  if (!isCompilerName(Word.rsplit('/').second))
    return std::nullopt;
  Path Program = Path(Base + Word.str()).lexically_normal();
  if (!isRegularFile(Program) || access(Program.c_str(), X_OK) != 0)
    return std::nullopt;
  Compilers.insert(Program);
  return Edit{Word.size(), Where.shims().string() + Program.string()};
}

std::string Redirector::redirect(std::string_view Text) {
  const char *Home = std::getenv("HOME");
  std::string Result;
  size_t Copied = 0;
  for (size_t At = 0; (At = Text.find_first_of("/~$", At)) != Text.npos;) {
    size_t Prefix = Home ? homePrefixLength(Text.substr(At)) : 0;
    std::optional<Edit> Change;
    if (Text[At + Prefix] == '/' && mayPrecedePath(Text.substr(0, At)))
      Change = editAt(Text.substr(At + Prefix), Prefix ? Home : "");
    if (!Change) {
      ++At;
      continue;
    }
    Result.append(Text, Copied, At - Copied).append(Change->Text);
    Copied = At += Prefix + Change->Length;
  }
  return Result.append(Text, Copied);
}

} // namespace amp
