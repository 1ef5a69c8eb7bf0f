#include "parse/SourceMap.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/IgnoreExpr.h>
#include <llvm/Support/xxhash.h>

using namespace clang;

namespace amp {
namespace {

uint64_t mix(uint64_t First, uint64_t Second) {
  const uint64_t Words[] = {First, Second};
  return llvm::xxh3_64bits(
      {reinterpret_cast<const uint8_t *>(Words), sizeof Words});
}

/// A token that stays the same when a dependent expression is instantiated,
/// though its kind of node may not.
SourceLocation anchorOf(const Expr &Node) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Node))
    return Binary->getOperatorLoc();
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Node))
    if (Call->isInfixBinaryOp())
      return Call->getOperatorLoc();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Node))
    if (Unary->isIncrementDecrementOp())
      return Unary->getOperatorLoc();
  // These end where their last operand does.
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Node))
    return Choice->getQuestionLoc();
  if (const auto *Cast = dyn_cast<CStyleCastExpr>(&Node))
    return Cast->getRParenLoc();
  return Node.getEndLoc();
}

} // namespace

const std::string &SourceMap::projectFile(FileID File) {
  auto [Known, IsNew] = ProjectFiles.try_emplace(File);
  if (!IsNew)
    return Known->second;
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (Entry && !Sources.isInSystemHeader(Sources.getLocForStartOfFile(File))) {
    SmallString<256> Name = Entry->getName();
    Sources.getFileManager().makeAbsolutePath(Name);
    std::error_code Ignored;
    Path Real = std::filesystem::weakly_canonical(Name.c_str(), Ignored);
    Known->second = pathWithin(Root, Real).value_or("");
  }
  return Known->second;
}

bool SourceMap::inProject(SourceLocation Token) {
  return Token.isValid() &&
         !projectFile(Sources.getFileID(Sources.getExpansionLoc(Token)))
              .empty();
}

Location SourceMap::locationOf(SourceLocation Token) {
  if (Token.isInvalid())
    return {};
  SourceLocation Written = Sources.getFileLoc(Token);
  auto [File, Offset] = Sources.getDecomposedLoc(Written);
  const std::string &Name = projectFile(File);
  return {Name.empty() ? Sources.getFilename(Written).str() : Name,
          Sources.getLineNumber(File, Offset),
          Sources.getColumnNumber(File, Offset)};
}

uint64_t SourceMap::hashOf(SourceLocation Token) {
  if (Token.isMacroID()) {
    uint64_t Spelling = hashOf(Sources.getImmediateSpellingLoc(Token));
    SourceLocation Use = Sources.getImmediateExpansionRange(Token).getBegin();
    // A target's `assert` or `isnan` is not the host's, but its argument is.
    return Sources.isMacroArgExpansion(Token) &&
                   Sources.isInSystemHeader(Sources.getSpellingLoc(Use))
               ? Spelling
               : mix(Spelling, hashOf(Use));
  }
  auto [File, Offset] = Sources.getDecomposedLoc(Token);
  // Pasted tokens and -D macros lie in buffers whose offsets vary by unit.
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return 0;
  StringRef Name = projectFile(File);
  if (Name.empty())
    Name = llvm::sys::path::filename(Entry->getName());
  return mix(llvm::xxh3_64bits(Name), Offset);
}

SiteId SourceMap::siteOf(const Expr &Node, SiteRole Role) {
  const Expr *Written =
      IgnoreExprNodes(&Node, IgnoreImplicitSingleStep, IgnoreParensSingleStep);
  return mix(hashOf(anchorOf(*Written)), static_cast<uint64_t>(Role));
}

} // namespace amp
