// Pins the type names and uses for which the model has no node.
#include "extract/Lifter.h"

#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Lexer.h>

using clang::QualType;
using clang::TypeLoc;
using llvm::dyn_cast;

namespace amp {
namespace {

constexpr const char *UnknownUse = "it is used in a way that we cannot follow";

/// Whether the token is a copy of an argument, which a macro of Clang's
/// <tgmath.h> makes only to learn its type.
bool isTypeProbe(clang::SourceLocation Token,
                 const clang::ASTContext &Context) {
  const clang::SourceManager &Sources = Context.getSourceManager();
  for (; Sources.isMacroArgExpansion(Token);
       Token = Sources.getImmediateSpellingLoc(Token))
    if (clang::Lexer::getImmediateMacroName(
            Sources.getImmediateExpansionRange(Token).getBegin(), Sources,
            Context.getLangOpts())
            .starts_with("__tg_promote"))
      return true;
  return false;
}

} // namespace

bool Lifter::isClaimed(clang::SourceLocation Token) const {
  clang::SourceLocation Written = Sources.getExpansionLoc(Token);
  auto Next = Repeated.upper_bound(Written);
  return Claimed.contains(Token) || isTypeProbe(Token, Context) ||
         (Next != Repeated.begin() && !(std::prev(Next)->second < Written));
}

void Lifter::pinUnlessClaimed(TypeLoc Name) {
  if (isClaimed(Name.getEndLoc()) || !typeOf(Name.getType()).holdsReals())
    return;
  Leaf Found = leafOf(Name);
  if (Found.Spelled)
    P.Spellings[Found.Spelled].Pin = UnknownUse;
}

void Lifter::pinUnlessClaimed(clang::SourceLocation Keyword, Format Real) {
  if (!isClaimed(Keyword))
    if (Id<Spelling> Spelled = spellingOf(Keyword, Real, {}))
      P.Spellings[Spelled].Pin = UnknownUse;
}

void Lifter::pinUnlessClaimed(clang::SourceLocation Use,
                              const clang::ValueDecl &Of) {
  if (isClaimed(Use) || !inProject(Of.getLocation()) || Of.isImplicit() ||
      Of.isTemplated())
    return;
  if (const auto *Called = dyn_cast<clang::FunctionDecl>(&Of))
    pinFunction(functionOf(*Called), UnknownUse);
  else if (typeOf(Of.getType()).holdsReals())
    P.Decls[declOf(Of)].Pin = UnknownUse;
}

void Lifter::pinPasted(clang::SourceLocation Word, Format Real) {
  Id<Spelling> Spelled;
  if (Real != Format::None)
    Spelled = spellingOf(Word, Real, {});
  else if (auto Known = Index.Spellings.find(outermostSpanOf(Word));
           Known != Index.Spellings.end())
    Spelled = Known->second;
  for (; Spelled; Spelled = P.Spellings[Spelled].Source)
    P.Spellings[Spelled].Pin =
        "a macro pastes its type's name into another word";
}

void Lifter::pinSignature(QualType Written, const char *Reason) {
  pinFunction(typeOf(Written).Signature, Reason);
}

} // namespace amp
