#include "extract/InactiveCode.h"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace amp {
namespace {

InactiveRegion readRegion(const Program &P, const Span &Where) {
  using namespace clang;
  InactiveRegion Region{Where};
  std::string Text(P.textOf(Where));
  LangOptions Language;
  Language.CPlusPlus = Language.LineComment = true;
  Lexer Tokens({}, Language, Text.data(), Text.data(),
               Text.data() + Text.size());

  std::string Previous;
  std::vector<std::string> OpenCalls;
  bool AfterAmpersand = false, InDirective = false;
  Token Next;
  for (Tokens.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Tokens.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    std::string Name =
        Next.is(tok::raw_identifier) ? Next.getRawIdentifier().str() : "";
    // Of the directives, only a macro's body can become code.
    InDirective &= Name != "define";
    if (InDirective)
      continue;
    if (!Name.empty()) {
      Region.Names.insert(Name);
      if (AfterAmpersand)
        Region.Addressed.insert(Name);
      Region.PassedTo[Name].insert(OpenCalls.begin(), OpenCalls.end());
    } else if (Next.is(tok::l_paren)) {
      OpenCalls.push_back(Previous);
    } else if (Next.is(tok::r_paren) && !OpenCalls.empty()) {
      OpenCalls.pop_back();
    }
    // `&a.b`, `&a->b` and `&A::b` all take the address of `b`.
    AfterAmpersand =
        Next.is(tok::amp) ||
        (AfterAmpersand && Next.isOneOf(tok::raw_identifier, tok::period,
                                        tok::arrow, tok::coloncolon));
    Previous = std::move(Name);
  }
  return Region;
}

/// The names in the conditions that lead to a skipped branch, from its own back
/// to the `#if`.
std::vector<std::string> conditionsOf(const Program &P, const Span &Where) {
  static const llvm::Regex Directive(
      "^[ \t]*#[ \t]*(if|el|endif)[a-z]*([^/]*)");
  llvm::StringRef Text = P.Files[Where.File].Text;
  std::vector<std::string> Names;
  Text = Text.take_front(Text.find('\n', Where.Begin));
  for (int Depth = 0; Depth >= 0 && !Text.empty();) {
    size_t LineStart = Text.rfind('\n') + 1;
    llvm::SmallVector<llvm::StringRef> Parts, Words;
    if (Directive.match(Text.drop_front(LineStart), &Parts)) {
      if (Depth == 0)
        llvm::SplitString(Parts[2], Words, " \t\r\\()!&|<>=+-*");
      for (llvm::StringRef Word : Words)
        if (Word != "defined" && !llvm::isDigit(Word[0]))
          Names.push_back(Word.str());
      Depth += (Parts[1] == "endif") - (Parts[1] == "if");
    }
    Text = Text.take_front(LineStart ? LineStart - 1 : 0);
  }
  return Names;
}

/// The names of the files of a tree, by their last parts.
using Namesakes = std::map<Path, std::vector<Path>>;

/// The files that the `#include` lines of a file may mean. Its flags are not
/// known, so of several with one name, those count that lie nearest to it.
std::set<Path> includedBy(const Path &File, llvm::StringRef Text,
                          const Namesakes &Known) {
  auto Nearness = [&](const Path &Other) {
    return std::distance(File.begin(), std::ranges::mismatch(File, Other).in1);
  };
  std::set<Path> Found;
  for (llvm::StringRef Line : llvm::split(Text, '\n')) {
    Line = Line.ltrim();
    if (!Line.consume_front("#") ||
        !(Line = Line.ltrim()).consume_front("include"))
      continue;
    Line = Line.ltrim().drop_front(!Line.ltrim().empty());
    Path Written = Line.take_front(Line.find_first_of("\">")).str();
    auto Alike = Known.find(Written.filename());
    if (Alike == Known.end())
      continue;
    if (Path Beside = (File.parent_path() / Written).lexically_normal();
        llvm::is_contained(Alike->second, Beside)) {
      Found.insert(Beside);
      continue;
    }
    auto Nearest = Nearness(std::ranges::max(Alike->second, {}, Nearness));
    for (const Path &Each : Alike->second)
      if (Written.has_parent_path() || Nearness(Each) == Nearest)
        Found.insert(Each);
  }
  return Found;
}

} // namespace

Error addUnbuiltFiles(Program &P, const Path &Root, Patchable IsUsers) {
  std::set<std::string> Built;
  std::set<Path> Headers;
  Namesakes Known;
  for (const SourceFile &File : P.Files) {
    Built.insert(File.Name);
    Known[Path(File.Name).filename()].push_back(File.Name);
    if (!File.IsUnit)
      Headers.insert(File.Name);
  }
  SourceTexts Unbuilt;
  for (const Path &File : std::filesystem::recursive_directory_iterator(Root))
    if (std::string Name = File.lexically_relative(Root);
        llvm::is_contained({".c", ".h", ".cc", ".hh", ".cpp", ".hpp", ".cxx",
                            ".hxx", ".C", ".cu", ".cuh"},
                           File.extension().string()) &&
        !Headers.empty() && !Built.contains(Name) && IsUsers(Name)) {
      Unbuilt[Name] = AMP_TRY(readFile(File));
      Known[File.filename()].push_back(Name);
    }
  std::map<std::string, std::set<Path>> Included;
  for (const auto &[Name, Text] : Unbuilt)
    Included[Name] = includedBy(Name, Text, Known);

  // One unbuilt header may lead to another.
  while (std::erase_if(Unbuilt, [&](const auto &File) {
    if (llvm::none_of(Included[File.first],
                      [&](const Path &Each) { return Headers.contains(Each); }))
      return false;
    Headers.insert(File.first);
    Id<SourceFile> Added = P.Files.add(makeSourceFile(File.first, File.second));
    P.Files[Added].IsReadOnly = true;
    P.Inactive.push_back(
        readRegion(P, {Added, 0, static_cast<uint32_t>(File.second.size())}));
    return true;
  }))
    continue;
  return Error::success();
}

void InactiveCode::noteReading(Id<SourceFile> File,
                               const std::vector<Span> &Skipped) {
  auto [Known, IsFirst] = AlwaysSkipped.try_emplace(File, Skipped);
  if (IsFirst)
    return;
  std::vector<Span> Common;
  for (const Span &Before : Known->second)
    for (const Span &Now : Skipped)
      if (Before.Begin < Now.End && Now.Begin < Before.End)
        Common.push_back({File, std::max(Before.Begin, Now.Begin),
                          std::min(Before.End, Now.End)});
  Known->second = std::move(Common);
}

std::vector<InactiveRegion> InactiveCode::regionsOf(const Program &P) const {
  std::vector<InactiveRegion> Regions;
  for (const auto &[File, Skipped] : AlwaysSkipped)
    for (const Span &Where : Skipped)
      // No configuration compiles what is under `#if 0`.
      if (auto Conditions = conditionsOf(P, Where); !Conditions.empty()) {
        Regions.push_back(readRegion(P, Where));
        Regions.back().Conditions = std::move(Conditions);
      }
  return Regions;
}

} // namespace amp
