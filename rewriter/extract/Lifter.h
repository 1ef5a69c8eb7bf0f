// Lifts one parsed unit into the model. Its parts are the Lift*.cpp files.
//
// A type name or a use of a variable is *claimed* when the model has a node
// for it. What stays unclaimed is pinned, so a construct that the lifter has
// never heard of keeps its meaning.
#pragma once

#include "extract/Extract.h"
#include "parse/SourceMap.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringMap.h>

namespace amp {

/// The model, and the keys by which later units find what earlier ones made.
struct ProgramIndex {
  Program P;
  Path Root;
  Patchable MayChange;
  llvm::StringMap<Id<SourceFile>> Files;
  llvm::StringMap<Id<Decl>> Decls;
  llvm::StringMap<Id<Record>> Records;
  llvm::StringMap<Id<Function>> Functions;
  std::map<Span, Id<Spelling>> Spellings;
  /// The `T` in a template's `T sum`, for each instance of the local.
  std::map<Id<Decl>, Span> TemplateLocals;
  /// Inline functions, which every unit that includes them defines again.
  std::set<std::tuple<Id<Function>, uint64_t, std::string>> Defined;
};

/// Where the format in a written type comes from; nothing, if we cannot tell.
struct Leaf {
  Id<Spelling> Spelled;
  Id<Decl> TemplateParameter;
  bool IsAuto = false;
};

class Lifter {
public:
  Lifter(ProgramIndex &Index, const Compilation &Unit,
         clang::ASTContext &Context);

  bool inProject(clang::SourceLocation Token);
  Id<SourceFile> fileOf(clang::FileID File);

  Type typeOf(clang::QualType Written);
  Leaf leafOf(clang::TypeLoc Written);
  void spellSignature(clang::FunctionTypeLoc Written);
  void spellTemplateArguments(const clang::TemplateDecl &Template,
                              llvm::ArrayRef<clang::TemplateArgumentLoc> Given);

  Id<Decl> declOf(const clang::ValueDecl &Declared);
  Id<Record> recordOf(const clang::RecordDecl &Declared);
  Id<Function> functionOf(const clang::FunctionDecl &Declared);
  /// Lifts an expression that stands in no statement, if it stores or calls.
  void liftEffectsOf(const clang::Expr *Unlifted);
  void defineFunction(const clang::FunctionDecl &Defined);
  Id<Expr> bind(Id<Decl> Target, const clang::Expr &Value,
                bool AsValue = false);

  void pinUnlessClaimed(clang::TypeLoc Name);
  void pinUnlessClaimed(clang::SourceLocation Keyword, Format Real);
  void pinUnlessClaimed(clang::SourceLocation Use, const clang::ValueDecl &Of);
  void pinPasted(clang::SourceLocation Word, Format Real);
  void pinSignature(clang::QualType Written, const char *Reason);

private:
  using Arguments = llvm::ArrayRef<const clang::Expr *>;

  Span spanInFile(clang::SourceLocation Begin, clang::SourceLocation End);
  Span placeOf(clang::SourceLocation Token);
  struct Rendering {
    Span Where;
    bool InMacroBody = false;
  };
  /// Each text that gives exactly these tokens, from the outermost macro use
  /// to the innermost definition.
  llvm::SmallVector<Rendering, 2> renderingsOf(clang::SourceRange Tokens);
  llvm::SmallVector<clang::SourceLocation>
  beginsAround(clang::SourceLocation Token);
  llvm::SmallVector<clang::SourceLocation>
  endsAround(clang::SourceLocation Token);
  /// Their text in the macro's body that spells the token, if one does.
  Span inBodyOf(clang::SourceLocation Token, clang::SourceRange Tokens);
  Span outermostSpanOf(clang::SourceRange Tokens);
  Span ownTextOf(clang::SourceLocation Token);
  /// The use of a library's macro that gives these tokens, if it is one of
  /// those that the filter takes.
  Span macroBehind(const clang::Expr &E,
                   llvm::function_ref<bool(llvm::StringRef)> Takes);

  Type shapeOf(const clang::Type *Outer);
  bool isClaimed(clang::SourceLocation Token) const;
  Id<Spelling> intern(Spelling New);
  Id<Spelling> spellingOf(clang::SourceRange Name, Format Real,
                          Id<Spelling> Source);
  Leaf leafOfAlias(clang::TypeLoc Use, const clang::TypedefNameDecl &Alias);
  Id<Decl> templateParameterOf(const clang::Decl &Owner, unsigned Position,
                               clang::QualType Argument);
  Id<Function> signatureOf(const clang::FunctionType &Called);
  void spell(Id<Decl> Declared, clang::TypeLoc Written);
  void splitDeclarators(llvm::ArrayRef<const clang::Decl *> Declarators);
  void splitDeclarationsOf(const clang::DeclContext &Scope);

  std::string keyOf(const clang::NamedDecl &Declared);
  Id<Decl> declare(Id<Decl> &Known, Decl New, clang::QualType Written);
  void declareSignature(Id<Function> Owner, clang::QualType Result,
                        llvm::ArrayRef<clang::QualType> Parameters);
  void spellDeclarator(Id<Decl> Declared, const clang::DeclaratorDecl &Written);
  void spellFunction(Id<Function> Spelled, const clang::FunctionDecl &Written);
  Declaration textOf(const clang::FunctionDecl &Written);
  void judgeOverloads(Id<Function> Judged, const clang::FunctionDecl &Written);
  Role roleOf(const clang::FunctionDecl &Declared, llvm::StringRef Name);
  void pinFunction(Id<Function> Pinned, const std::string &Reason);

  /// `AsValue` reads an lvalue that is only bound to a const reference.
  Id<Expr> lift(const clang::Expr *Given, bool AsValue = false);
  void liftParts(Expr &Node, const clang::Expr &E, bool AsValue);
  void liftChildren(Expr &Node, const clang::Stmt &Parent);
  void liftName(Expr &Node, const clang::ValueDecl &Named,
                clang::SourceLocation Use);
  void liftUnary(Expr &Node, const clang::UnaryOperator &E);
  void liftBinary(Expr &Node, const clang::BinaryOperator &E, bool AsValue);
  void liftWrittenType(Expr &Node, const clang::TypeSourceInfo *Written);
  void liftList(Expr &Node, const clang::InitListExpr &E);
  void liftCall(Expr &Node, const clang::CallExpr &E, bool AsValue);
  void liftArguments(Expr &Node, const clang::FunctionDecl *Callee,
                     Arguments Given);
  bool liftLimit(Expr &Node, const clang::Expr &E);
  Id<Expr> liftDatatype(const clang::Expr &E);
  void liftScanTargets(Expr &Node, const clang::CallExpr &E);
  Id<Expr> add(Expr Node);

  Id<Stmt> liftStmt(const clang::Stmt *S, bool InBlock = false);
  void liftDeclarations(Stmt &Node, const clang::DeclStmt &S, bool InBlock);
  Id<Stmt> liftRangeLoop(const clang::CXXForRangeStmt &S);
  Id<Stmt> evaluate(Id<Expr> Value);
  void claimUsesIn(const clang::Stmt *S);

  ProgramIndex &Index;
  Program &P;
  const Compilation &Unit;
  clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  SourceMap Map;
  /// The unit's -D and -U flags: inline functions may differ by them.
  std::string Configuration;

  Id<Function> Current;
  /// The first and last tokens of the definitions that an earlier unit has
  /// lifted, and so has answered for.
  std::map<clang::SourceLocation, clang::SourceLocation> Repeated;
  llvm::DenseSet<clang::SourceLocation> Claimed;
  llvm::DenseMap<clang::FileID, Id<SourceFile>> Files;
  llvm::DenseMap<const clang::Type *, Type> Types;
  llvm::DenseMap<const clang::Decl *, Id<Decl>> Decls;
  llvm::DenseMap<const clang::Decl *, Id<Record>> Records;
  llvm::DenseMap<const clang::Decl *, Id<Function>> Functions;
  llvm::DenseMap<const clang::Decl *, Id<Spelling>> Declarators;
  llvm::DenseSet<const clang::DeclContext *> SplitScopes;
  std::set<Id<Function>> Overloaded;
};

/// As the library's tables have it: no template arguments, no inline
/// namespaces.
std::string plainNameOf(const clang::NamedDecl &Declared);

} // namespace amp
