// Finds where `double a, b;` can be split, so that each may have its own type.
#include "extract/Lifter.h"

#include <clang/Lex/Lexer.h>

using llvm::StringRef;

namespace amp {

void Lifter::splitDeclarators(llvm::ArrayRef<const clang::Decl *> Group) {
  std::vector<Span> Gaps; // From each comma to the declarator after it.
  for (const clang::Decl *Member : Group) {
    if (!llvm::isa<clang::VarDecl, clang::FieldDecl>(Member) ||
        Member->getLocation().isMacroID() ||
        !typeOf(llvm::cast<clang::ValueDecl>(Member)->getType()).holdsReals())
      return;
    auto After = [&](clang::SourceLocation Token) {
      return clang::Lexer::findNextToken(
          Sources.getExpansionRange(Token).getEnd(), Sources,
          Context.getLangOpts());
    };
    auto Ending = After(Member->getEndLoc());
    bool IsLast = Member == Group.back();
    if (!Ending || !Ending->is(IsLast ? clang::tok::semi : clang::tok::comma))
      return;
    if (IsLast)
      break;
    auto Next = After(Ending->getLocation());
    if (!Next || Next->is(clang::tok::hash))
      return;
    Gaps.push_back(placeOf(Ending->getLocation()));
    Gaps.back().End = placeOf(Next->getLocation()).Begin;
  }

  const auto &First = *llvm::cast<clang::DeclaratorDecl>(Group.front());
  Id<Spelling> Previous =
      leafOf(First.getTypeSourceInfo()->getTypeLoc()).Spelled;
  Span Head = placeOf(Sources.getExpansionLoc(First.getBeginLoc()));
  Head.End = placeOf(First.getLocation()).Begin;
  if (!Previous || !Head.contains(P.Spellings[Previous].Where))
    return;
  const Spelling &Name = P.Spellings[Previous];
  StringRef Text = P.Files[Head.File].Text;
  StringRef Before = Text.slice(Head.Begin, Name.Where.Begin);
  StringRef After = Text.slice(Name.Where.End, Head.End);
  After = After.take_front(After.find_first_of("*&(", After.rfind('>') + 1));
  After = After.rtrim();
  if ((Before + After).str().find_first_of("/#\n") != std::string::npos)
    return;

  size_t LineStart = Text.take_front(Head.Begin).rfind('\n') + 1;
  StringRef Indent = Text.drop_front(LineStart).take_while(
      [](char C) { return C == ' ' || C == '\t'; });
  for (auto [Member, Gap] : llvm::zip(Group.drop_front(), Gaps)) {
    std::string Comments = Text.slice(Gap.Begin + 1, Gap.End).rtrim().str();
    // The printer gives each line the file's end.
    std::erase(Comments, '\r');
    Declarators[Member] = Previous = intern(
        {SpellingKind::Declarator, Gap, Name.Real, Previous,
         (";" + Comments + "\n" + Indent + Before).str(), (After + " ").str()});
  }
}

void Lifter::splitDeclarationsOf(const clang::DeclContext &Scope) {
  if (!SplitScopes.insert(&Scope).second)
    return;
  std::vector<const clang::Decl *> Members(Scope.decls_begin(),
                                           Scope.decls_end());
  for (llvm::ArrayRef Rest = Members; !Rest.empty();) {
    auto Group = Rest.take_while([&](const clang::Decl *Member) {
      return Member->getBeginLoc() == Rest.front()->getBeginLoc();
    });
    if (Group.size() > 1 && inProject(Group.front()->getLocation()))
      splitDeclarators(Group);
    Rest = Rest.drop_front(Group.size());
  }
}

} // namespace amp
