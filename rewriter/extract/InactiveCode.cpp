#include "extract/InactiveCode.h"

#include <clang/Lex/Lexer.h>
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

} // namespace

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
  llvm::Regex NeverCompiled("^#[ \t]*if[ \t]+0[ \t\r]*(\n|/)");
  std::vector<InactiveRegion> Regions;
  for (const auto &[File, Skipped] : AlwaysSkipped)
    for (const Span &Where : Skipped)
      if (!NeverCompiled.match(P.textOf(Where)))
        Regions.push_back(readRegion(P, Where));
  return Regions;
}

} // namespace amp
