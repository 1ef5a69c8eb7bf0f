#include "amp/check/Diagnostic.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>

using llvm::StringRef;

namespace amp::check {
namespace {

/// `Rest` is what follows the word of a NOLINT comment.
bool names(StringRef Rest, StringRef Rule) {
  if (!Rest.consume_front("("))
    return true;
  bool IsNamed = false;
  for (StringRef Glob : llvm::split(Rest.split(')').first, ','))
    if (auto Pattern =
            llvm::expectedToOptional(llvm::GlobPattern::create(Glob.trim())))
      IsNamed |= Pattern->match(Rule);
  return IsNamed;
}

} // namespace

StringRef lineOf(const SourceFile &File, unsigned Line) {
  return StringRef(File.Text)
      .substr(File.LineStarts[Line - 1])
      .split('\n')
      .first.rtrim('\r');
}

bool isSuppressed(const SourceFile &File, unsigned Line, StringRef Rule) {
  constexpr StringRef Mark = "NOLINT";
  StringRef Text = File.Text;
  unsigned Open = 0;
  for (size_t At = 0; (At = Text.find(Mark, At)) != StringRef::npos;) {
    At += Mark.size();
    unsigned Own =
        llvm::lower_bound(File.LineStarts, At) - File.LineStarts.begin();
    if (Own > Line)
      break;
    StringRef Kind = Text.substr(At).take_while(llvm::isAlnum);
    if (!names(Text.substr(At + Kind.size()).split('\n').first, Rule))
      continue;
    if ((Kind.empty() && Own == Line) ||
        (Kind == "NEXTLINE" && Own + 1 == Line))
      return true;
    Open += Kind == "BEGIN";
    Open -= Kind == "END" && Open > 0;
  }
  return Open > 0;
}

std::vector<const Diagnostic *> fixesToMake(const CheckedFile &File,
                                            bool AllowsUnsafe) {
  std::vector<const Diagnostic *> Taken;
  for (const Diagnostic &Each : File.Found) {
    auto Overlaps = [&Parts = Each.Mend.Parts](const Diagnostic *Earlier) {
      return Parts.front().Begin <= Earlier->Mend.Parts.back().End &&
             Earlier->Mend.Parts.front().Begin <= Parts.back().End;
    };
    if (Each.Mend.isAllowed(AllowsUnsafe) && llvm::none_of(Taken, Overlaps))
      Taken.push_back(&Each);
  }
  return Taken;
}

std::string textAfterFixes(const CheckedFile &File,
                           llvm::ArrayRef<const Diagnostic *> Fixed) {
  std::set<Replacement> Parts;
  for (const Diagnostic *Each : Fixed)
    Parts.insert(Each->Mend.Parts.begin(), Each->Mend.Parts.end());
  std::string Text = File.Source.Text;
  for (const auto &[Begin, End, New] : llvm::reverse(Parts))
    Text.replace(Begin, End - Begin, New);
  return Text;
}

} // namespace amp::check
