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

/// One body that holds each instance's own text, if conditions can pick it.
std::optional<std::string>
joinVariants(const std::map<Signature, std::set<std::string>> &Variants,
             const std::string &Original) {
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
    Text += fmt::format("if constexpr ({}) {} else ", fmt::join(Tests, " && "),
                        *Bodies.begin());
  }
  return Text + Original + " }";
}

} // namespace

/// Gives the statements that finish the job, for the top of the body.
std::string Weaver::memberInitialisers(const CXXConstructorDecl &Constructor) {
  std::string After;
  for (const CXXCtorInitializer *Next : Constructor.inits()) {
    if (!Next->isWritten())
      continue;
    const Expr &Initial = *Next->getInit();
    const FieldDecl *Field = Next->getAnyMember();
    std::string Address =
        Field ? "__builtin_addressof(this->" + Field->getNameAsString() + ")"
              : "";
    if (Field && isReal(Field->getType())) {
      root(Initial, [&](const Value &Stored) {
        storeShadow({"", Stored.Native, "", Address}, Stored);
        return Stored.Real;
      });
    } else if (std::string Layout =
                   Field ? layout(Field->getType(), Initial) : "";
               !Layout.empty()) {
      produce(Initial);
      After.insert(
          0, statement(fmt::format("amp_adopt({}, {})", Address, Layout)));
    } else {
      visit(&Initial, false);
    }
  }
  return After;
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
  std::string Prologue = Constructor ? memberInitialisers(*Constructor) : "";
  // A constexpr function of C++11 can hold nothing but its return.
  Scope.HasBlock = Scope.HasReceived =
      isa<CompoundStmt>(Body) &&
      (!inConstexpr() || Context.getLangOpts().CPlusPlus14);
  if (Scope.HasBlock)
    Prologue += receive(Function);
  else
    Found.Escaped.insert(Function.param_begin(), Function.param_end());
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

  std::optional<std::string> Text = *Bodies.begin();
  if (Bodies.size() > 1)
    Text = isa<CompoundStmt>(Spelled) &&
                   (!First.isConstexpr() || Context.getLangOpts().CPlusPlus14)
               ? joinVariants(Variants, Edits.text(*Body))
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
