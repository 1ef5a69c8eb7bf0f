// Weaves calls of the runtime into a function's tokens.
//
// A root is a largest expression over reals. It becomes a statement expression
// that takes the program's own steps one by one, each followed by its shadow's:
//
//   y = a[i] * x
//   ({ ...; (amp_p1 = &(a[i]), amp_v2 = *amp_p1, amp_s3 = amp_load_f(...),
//            amp_v4 = amp_v2 * x, amp_s5 = amp_mul_f(...),
//            y = amp_v4, amp_c9 = amp_s5, amp_v4); })
//
// A local whose address is never needed has its shadow in a companion variable
// (amp_c9), which the compiler can keep in registers. All else is in memory.
#pragma once

#include "amp/profile/Profile.h"
#include "instrument/Queries.h"
#include "instrument/Tokens.h"

#include <set>

namespace clang {
class CXXForRangeStmt;
class OMPExecutableDirective;
} // namespace clang

namespace amp {

/// What one pass over the unit finds, and the next one builds on.
struct Survey {
  /// Locals that are used in some way that a companion would miss.
  llvm::DenseSet<const clang::VarDecl *> Escaped;
  /// The companions whose producer can change. Those that are set in one place,
  /// from one operation, need no watching.
  std::set<std::string> Varying;
  struct Loop {
    clang::SourceLocation Function;
    unsigned Token = 0, Depth = 0;
    /// The calls of the runtime directly in it.
    unsigned Cost = 0;
    bool IsInnermost = true;
    bool IsInlined = false;
  };
  /// By their first token.
  std::map<unsigned, Loop> Loops;
};

struct WeaverOptions {
  bool ForGcc = false;
  /// Give each site a switch, and keep no shadows.
  bool Perturbs = false;
  /// The fast engine has operations of their own for exact histograms.
  bool TalliesAll = false;
  bool RecordsReads = false;
};

class Weaver {
public:
  Weaver(clang::Sema &Analysis, const clang::ASTContext &Context,
         SourceMap &Map, const TokenList &List, WeaverOptions Options,
         Survey &Found)
      : Edits(List), Analysis(Analysis), Context(Context), Map(Map), List(List),
        Options(Options), Found(Found) {}

  /// Takes all instances of one spelled function.
  void function(llvm::ArrayRef<const clang::FunctionDecl *> Instances);
  void global(const clang::VarDecl &Variable);
  /// Lists the code as native if it has any arithmetic.
  void leaveNative(const clang::Stmt *Code, std::string_view Reason);

  TokenEdits Edits;
  /// In the order of their indices.
  std::vector<SiteProfile> Sites, Loads;
  std::set<NativePlace> Native;

private:
  /// Pure expressions for a real and its shadow.
  struct Value {
    std::string Real, Shadow;
    Format Native;
    /// Its producer may differ from one instance to the next.
    bool Varies = true;
    /// The compiler can fold it, and must still be able to.
    bool IsConstant = false;
  };
  struct Place {
    std::string Lvalue;
    Format Native;
    /// At most one of these is set.
    std::string Companion, Address;
    /// Of a parameter that is read before its function's body has begun.
    std::optional<unsigned> Position;
  };
  struct Root {
    std::string Declarations;
    std::vector<std::string> Steps;
    bool HasSites = false;
  };
  /// Code that one thread runs from its start: a function or an OpenMP region.
  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    /// It has a block, at whose top declarations can go.
    bool HasBlock = false;
    /// The parameters have been given their shadows.
    bool HasReceived = false;
    bool UsesSites = false;
    std::string Declarations;
    Survey::Loop *Loop = nullptr;
  };
  /// Takes a root's value, and gives what the program goes on with.
  using Sink = std::function<std::string(const Value &)>;

  // Roots.cpp
  bool visitRoot(const clang::Expr &Node, bool IsDiscarded);
  void root(const clang::Expr &Node, const Sink &Into = {});
  std::string compose(const std::string &Original,
                      const std::function<std::string()> &Build);
  Value value(const clang::Expr &Node);
  Value read(const clang::Expr &Node);
  Value leaf(const clang::Expr &Node);
  Value constant(std::string Text, Format Native, ConstantError Error);
  Value convert(const clang::CastExpr &Cast);
  Value convert(Value From, Format To, const clang::Expr &Operand);
  Value choose(const clang::ConditionalOperator &Choice);
  Value arithmetic(const clang::Expr &Node, clang::BinaryOperatorKind Op,
                   const Value &A, const Value &B);
  std::string compare(const clang::Expr &Node, clang::BinaryOperatorKind Op,
                      const Value &A, const Value &B);
  std::pair<Value, Value> operands(const clang::BinaryOperator &Binary);
  Value update(const clang::Expr &Node, Place *Used = nullptr);

  // Weaver.cpp
  TokenRange range(clang::SourceRange Spelled);
  std::string text(const clang::Stmt &Node);
  std::string original(clang::SourceRange Spelled);
  bool isUnexpanded(const clang::Stmt &Node) const;
  void list(const clang::Stmt &Node, std::string_view Reason);
  void escape(const clang::Stmt *Code);
  unsigned indexOf(const clang::Expr &Node, Operation Op, Format Native,
                   std::string_view Name);
  std::string site(const clang::Expr &Node, Operation Op, Format Native,
                   std::string_view Name);
  std::string tag(const clang::Expr &Node, Operation Op, Format Native);
  std::string mark(const clang::Expr &Node);
  /// The real, passed through the node's switch if the build has switches.
  std::string switched(const std::string &Real, Format Native,
                       const clang::Expr &Node, std::string_view By = "switch");
  Value rounded(Value Given, const clang::Expr &Node);
  std::string temporary(std::string_view Type, char Letter);
  std::string hold(Format Native, const std::string &Text);
  std::string shadow(const std::string &Text);
  void step(std::string Text);
  void shadowStep(std::string Text);
  bool takesInline();
  bool inConstexpr() const;
  std::string statement(const std::string &Call) const;
  std::string companionOf(const clang::ValueDecl *Variable);
  bool evaluatesArgumentsBackwards() const;

  // Objects.cpp
  Place place(const clang::Expr &Node);
  Place placeOf(const clang::VarDecl &Variable);
  Value load(const Place &From, const clang::Expr &Node);
  Value marked(Value Read, const clang::Expr &Node);
  void recordRange(const Value &Read, const clang::Expr &Node);
  void storeShadow(const Place &To, const Value &Stored);
  bool visitObject(const clang::Expr &Node);
  void produce(const clang::Expr &Node);
  void send(const clang::Expr &Object);
  std::string layout(clang::QualType Type, const clang::Stmt &Use);
  std::string presets(const clang::VarDecl &Variable);
  std::string declare(const clang::VarDecl &Variable, bool CanFollow);
  std::string addressOf(const clang::VarDecl &Variable) const;
  void addCompanion(const clang::VarDecl &Variable);

  // Calls.cpp
  Value extremum(const clang::CallExpr &Call, bool IsMax);
  Value libm(const clang::CallExpr &Call, unsigned Function);
  void visitCall(const clang::CallExpr &Call);
  bool visitLibraryCall(const clang::CallExpr &Call);
  std::string algorithmCall(const clang::CallExpr &Call, llvm::StringRef Name);
  std::string containerCall(const clang::CXXMemberCallExpr &Call,
                            llvm::StringRef Name);
  void pass(llvm::ArrayRef<const clang::Expr *> Arguments,
            const clang::FunctionDecl *Callee);
  void refer(const clang::Expr &Argument);
  Sink passing(int Position);
  Sink returning();

  // Statements.cpp
  void visit(const clang::Stmt *Code, bool IsDiscarded = true);
  void visitChildren(const clang::Stmt &Code);
  void block(const clang::CompoundStmt &Block, bool GivesValue = false);
  void declarations(const clang::DeclStmt &Statement, bool CanFollow);
  void loop(const clang::Stmt &Loop, const std::function<void()> &Inside);
  void rangeLoop(const clang::CXXForRangeStmt &Loop);
  void lambda(const clang::LambdaExpr &Lambda);
  bool lambdasIn(const clang::Stmt *Code);
  void directive(const clang::OMPExecutableDirective &Directive);
  void clauses(const clang::OMPExecutableDirective &Directive);
  void region(const clang::Stmt &Body, bool MayDeclare);
  void closeFrame(const clang::Stmt &Body, const std::string &Prologue);

  // Functions.cpp
  std::string initialiseInPlace(const clang::CXXCtorInitializer &Member);
  std::string initialiseAgain(const clang::FieldDecl &Field,
                              const clang::Expr &Source);
  const clang::Expr *repeatable(const clang::CXXCtorInitializer &Member);
  std::string receive(const clang::FunctionDecl &Function);
  void instance(const clang::FunctionDecl &Function);

  clang::Sema &Analysis;
  const clang::ASTContext &Context;
  SourceMap &Map;
  const TokenList &List;
  const WeaverOptions Options;
  Survey &Found;

  std::map<std::tuple<SiteId, Format, Operation>, unsigned> Indices;
  Frame Scope;
  Root *Current = nullptr;
  /// Variables in memory, inside a lambda that holds a copy of them.
  std::set<const clang::ValueDecl *> Copied;
  /// The companions that have been set, in this instance.
  std::set<std::string> Assigned;
  unsigned Temporaries = 0;
  /// Some part of the current function has no tokens of its own.
  bool IsUnspelled = false;
};

constexpr std::string_view WiderReason =
    "long double, complex and vector types have no shadows";

std::vector<const clang::Expr *> distinctChildren(const clang::Expr &Node);

/// "f" or "d", and AmpFormat's value.
inline std::string_view suffixOf(Format Native) {
  return Native == Format::Float ? "f" : "d";
}
inline int codeOf(Format Native) { return Native == Format::Double; }

inline std::string castTo(Format Native, std::string_view Text) {
  return fmt::format("((amp_real_{})({}))", suffixOf(Native), Text);
}

inline std::string exactShadow(Format Native, std::string_view Real) {
  return fmt::format("AMP_EXACT_{}({})", suffixOf(Native), Real);
}

} // namespace amp
