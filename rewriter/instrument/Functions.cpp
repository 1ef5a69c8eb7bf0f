// Functions, and the instances of templates.
#include "instrument/Weaver.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace amp {
namespace {

/// A constructor's initialisers of members and bases, as written.
std::optional<SourceRange> initialiserList(const FunctionDecl &Function) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function);
  if (!Constructor)
    return std::nullopt;
  std::map<int, SourceRange> Written;
  for (const CXXCtorInitializer *Next : Constructor->inits())
    if (Next->isWritten())
      Written[Next->getSourceOrder()] = Next->getSourceRange();
  if (Written.empty())
    return std::nullopt;
  return SourceRange(Written.begin()->second.getBegin(),
                     Written.rbegin()->second.getEnd());
}

std::string addressOfMember(const FieldDecl &Field) {
  return fmt::format("__builtin_addressof(this->{})", Field.getName().str());
}

/// Whether evaluating it twice does no harm.
bool isPure(const Stmt *Code) {
  const auto *Call = dyn_cast<CallExpr>(Code);
  const auto *Made = dyn_cast<CXXConstructExpr>(Code);
  const auto *Binary = dyn_cast<BinaryOperator>(Code);
  const auto *Unary = dyn_cast<UnaryOperator>(Code);
  const auto *Name = dyn_cast<DeclRefExpr>(Code);
  bool IsHarmless =
      isa<CastExpr, ParenExpr, MemberExpr, ArraySubscriptExpr, CXXThisExpr,
          FloatingLiteral, IntegerLiteral, ConditionalOperator, InitListExpr,
          SubstNonTypeTemplateParmExpr>(Code) ||
      (Call && libmFunction(*Call)) ||
      (Made && Made->getConstructor()->isTrivial()) ||
      (Binary && !Binary->isAssignmentOp()) ||
      (Unary && !Unary->isIncrementDecrementOp()) ||
      (Name && !Name->getType().isVolatileQualified());
  return IsHarmless && llvm::all_of(Code->children(), isPure);
}

/// Declares a function's labels as local, so that its body can be repeated.
std::string localLabels(const Stmt *Code) {
  std::string Text;
  if (!Code || isa<LambdaExpr>(Code))
    return Text;
  if (const auto *Label = dyn_cast<LabelStmt>(Code))
    Text = fmt::format("__label__ {}; ", Label->getName());
  for (const Stmt *Child : Code->children())
    Text += localLabels(Child);
  return Text;
}

/// One body that holds each instance's own text, if conditions can pick it.
std::optional<std::string>
joinVariants(const std::map<Signature, std::set<std::string>> &Variants,
             const std::string &Original, const std::string &Labels) {
  std::string Text = "{ ";
  for (const auto &[Values, Bodies] : Variants) {
    std::vector<std::string> Tests;
    for (const auto &[Name, Value] : Values)
      if (llvm::any_of(Variants, [&, Name = Name, Value = Value](auto &Other) {
            return !Other.first.contains(Name) || Other.first.at(Name) != Value;
          }))
        Tests.push_back(fmt::format("{} == {}", Name, Value));
    if (Bodies.size() > 1 || Tests.empty())
      return std::nullopt;
    Text += fmt::format("if constexpr ({}) {{ {}{} }} else ",
                        fmt::join(Tests, " && "), Labels, *Bodies.begin());
  }
  return Text + Original + " }";
}

} // namespace

/// For an initialiser that has to be instrumented where it stands. Gives the
/// statement that finishes the job, for the top of the body.
std::string Weaver::initialiseInPlace(const CXXCtorInitializer &Member) {
  const Expr &Initial = *Member.getInit();
  const FieldDecl *Field = Member.getAnyMember();
  // gcc crashes on a statement expression there.
  if (Options.ForGcc && inConstexpr()) {
    leaveNative(&Initial, "a constexpr constructor initialises with it");
  } else if (Field && isReal(Field->getType())) {
    root(Initial, [&](const Value &Stored) {
      storeShadow({"", Stored.Native, "", addressOfMember(*Field)}, Stored);
      return Stored.Real;
    });
  } else if (std::string Layout =
                 Field ? layout(Field->getType(), Initial) : "";
             !Layout.empty()) {
    produce(Initial);
    return statement(
        fmt::format("amp_adopt({}, {})", addressOfMember(*Field), Layout));
  } else {
    visit(&Initial, false);
  }
  return {};
}

/// Gives a statement that computes a member's value again, for its shadow.
std::string Weaver::initialiseAgain(const FieldDecl &Field,
                                    const Expr &Source) {
  std::string Address = addressOfMember(Field), Text;
  if (isReal(Field.getType())) {
    Text = compose("0", [&] {
      Value Stored = value(Source);
      storeShadow({"", Stored.Native, "", Address}, Stored);
      Current->HasSites = true;
      return "0";
    });
  } else {
    Text = fmt::format("amp_copy({0}, amp_address({1}), sizeof *{0})", Address,
                       text(Source));
  }
  Edits.take(range(Source.getSourceRange()));
  return statement("(void)" + Text);
}

/// What a member can be given its shadow from once the body has begun, or null.
/// There, the parameters have their shadows and instances can be told apart.
const Expr *Weaver::repeatable(const CXXCtorInitializer &Member) {
  const FieldDecl *Field = Member.getAnyMember();
  const Expr *Source = Member.getInit();
  if (!Field || Options.Perturbs || !isPure(Source))
    return nullptr;
  if (isReal(Field->getType())) {
    const auto *Braces = dyn_cast<InitListExpr>(Source);
    if (Braces)
      Source = Braces->getNumInits() ? Braces->getInit(0) : nullptr;
    return Source && !isa<ImplicitValueInitExpr>(Source) ? Source : nullptr;
  }
  const auto *Copy = dyn_cast<CXXConstructExpr>(Source);
  if (!Copy || Copy->getNumArgs() != 1 ||
      layout(Field->getType(), *Source).empty())
    return nullptr;
  Source = Copy->getArg(0)->IgnoreImpCasts();
  return Source->isLValue() && Context.hasSameUnqualifiedType(Source->getType(),
                                                              Field->getType())
             ? Source
             : nullptr;
}

/// Claims the arguments' shadows, the one that was evaluated last first.
std::string Weaver::receive(const FunctionDecl &Function) {
  std::vector<std::string> Statements;
  for (auto [Position, Parameter] : llvm::enumerate(Function.parameters())) {
    if (!Parameter->getIdentifier())
      continue;
    if (!isReal(Parameter->getType())) {
      std::string Layout = layout(Parameter->getType(), *Function.getBody());
      if (!Layout.empty() && Parameter->getStorageClass() != SC_Register)
        Statements.push_back(statement(
            fmt::format("amp_adopt({}, {})", addressOf(*Parameter), Layout)));
      continue;
    }
    addCompanion(*Parameter);
    Root Built;
    llvm::SaveAndRestore Inside(Current, &Built);
    Place To = placeOf(*Parameter);
    storeShadow(To, {To.Lvalue,
                     fmt::format("amp_receive({}, {}, {})", Position,
                                 codeOf(To.Native), To.Lvalue),
                     To.Native});
    Statements.push_back(statement(llvm::join(Built.Steps, ", ")));
  }
  if (!evaluatesArgumentsBackwards())
    std::reverse(Statements.begin(), Statements.end());
  return llvm::join(Statements, "");
}

void Weaver::instance(const FunctionDecl &Function) {
  const Stmt &Body = *Function.getBody();
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function);
  // A constexpr function of C++11 can hold nothing but its return.
  bool HasBlock = isa<CompoundStmt>(Body) &&
                  (!inConstexpr() || Context.getLangOpts().CPlusPlus14);
  std::string Prologue;
  std::vector<std::pair<const FieldDecl *, const Expr *>> Repeated;
  if (Constructor)
    for (const CXXCtorInitializer *Member : Constructor->inits()) {
      if (!Member->isWritten())
        continue;
      if (const Expr *Source = HasBlock ? repeatable(*Member) : nullptr)
        Repeated.emplace_back(Member->getAnyMember(), Source);
      else
        Prologue.insert(0, initialiseInPlace(*Member));
    }
  Scope.HasBlock = Scope.HasReceived = HasBlock;
  if (HasBlock)
    Prologue += receive(Function);
  else
    Found.Escaped.insert(Function.param_begin(), Function.param_end());
  for (auto [Field, Source] : Repeated)
    Prologue += initialiseAgain(*Field, *Source);
  visit(&Body);
  closeFrame(Body, Prologue);
  // A small object is made in one place, and then travels in registers.
  if (Constructor && Scope.HasBlock)
    if (std::string Layout =
            layout(Constructor->getFunctionObjectParameterType(), Body);
        !Layout.empty())
      Edits.wrap(range(Body.getEndLoc()),
                 statement("amp_send(this, " + Layout + ")"), "");
}

void Weaver::function(ArrayRef<const FunctionDecl *> Instances) {
  const FunctionDecl &First = *Instances.front();
  const Stmt *Spelled = First.getBody();
  std::optional<TokenRange> Body = List.rangeOf(Spelled->getSourceRange());
  auto GiveUp = [&](std::string_view Reason) {
    for (const FunctionDecl *Next : Instances)
      leaveNative(Next->getBody(), Reason);
  };
  if (First.isConsteval())
    return;
  if (!Body)
    return GiveUp("its header is included from outside the project");
  // gcc crashes on the statement expression.
  if (First.isConstexpr() && Options.ForGcc &&
      !Context.getLangOpts().CPlusPlus14)
    return GiveUp("it is a constexpr function of C++11");
  if (isa<CoroutineBodyStmt>(Spelled))
    return GiveUp("it is a coroutine");
  // In an instance, the elements of a pack all claim the same tokens.
  for (unsigned I = Body->First; I < Body->Last; ++I)
    if (List.Tokens[I].Text == "..." && First.isTemplateInstantiation() &&
        List.Tokens[I - 2].Text != "catch")
      return GiveUp("the function expands a parameter pack");
  std::optional<TokenRange> Head;
  if (std::optional<SourceRange> Written = initialiserList(First))
    if ((Head = List.rangeOf(*Written)) && Head->First > Body->First)
      return GiveUp("the constructor has a function-try-block");

  llvm::SaveAndRestore Unspelled(IsUnspelled, false);
  std::map<Signature, std::set<std::string>> Variants;
  std::set<std::string> Heads, Bodies;
  unsigned FirstTemporary = Temporaries;
  for (const FunctionDecl *Next : Instances) {
    llvm::SaveAndRestore Inside(Scope, {.Function = Next});
    llvm::SaveAndRestore Outer(Assigned, Assigned);
    Temporaries = FirstTemporary;
    instance(*Next);
    if (Head)
      Heads.insert(Edits.take(*Head));
    const std::string &Text = *Bodies.insert(Edits.take(*Body)).first;
    if (Instances.size() > 1)
      Variants[signatureOf(*Next, Analysis)].insert(Text);
  }
  if (IsUnspelled)
    return GiveUp("part of the function could not be rewritten");

  const FunctionDecl *Pattern = First.getTemplateInstantiationPattern();
  std::optional<std::string> Text = *Bodies.begin();
  if (Bodies.size() > 1)
    Text =
        isa<CompoundStmt>(Spelled) &&
                (!First.isConstexpr() || Context.getLangOpts().CPlusPlus14)
            ? joinVariants(Variants, Edits.text(*Body),
                           localLabels(Pattern ? Pattern->getBody() : Spelled))
            : std::nullopt;
  if (!Text)
    return GiveUp("the template's instances cannot be told apart");
  Edits.replace(*Body, *Text);
  if (Heads.size() == 1)
    Edits.replace(*Head, *Heads.begin());
  else if (Head)
    list(*Spelled, "the constructor's initialisers differ between instances");
}

} // namespace amp
