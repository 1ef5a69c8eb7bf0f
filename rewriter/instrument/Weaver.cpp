// Tokens, sites and temporaries: what the other parts of the weaver build with.
#include "instrument/Weaver.h"
#include "amp/profile/Reads.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/TargetInfo.h>

using namespace clang;

namespace amp {
namespace {

std::string nameOf(const FunctionDecl *Function) {
  while (isLambdaCallOperator(Function))
    if (const auto *Outer = Function->getParentFunctionOrMethod())
      Function =
          dyn_cast<FunctionDecl>(cast<Decl>(Outer)->getNonClosureContext());
    else
      return "lambda";
  if (!Function)
    return "lambda";
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  return (Pattern ? Pattern : Function)->getQualifiedNameAsString();
}

} // namespace

TokenRange Weaver::range(SourceRange Spelled) {
  if (std::optional<TokenRange> Range = List.rangeOf(Spelled))
    return *Range;
  // The function's edits will be dropped, so any token of its own will do.
  IsUnspelled = true;
  if (!Scope.Function)
    return {};
  return *List.rangeOf(Scope.Function->getBody()->getBeginLoc());
}

std::string Weaver::text(const Stmt &Node) {
  return Edits.text(range(Node.getSourceRange()));
}

std::string Weaver::original(SourceRange Spelled) {
  return TokenEdits(List).text(range(Spelled));
}

bool Weaver::isUnexpanded(const Stmt &Node) const {
  std::optional<TokenRange> Range = List.rangeOf(Node.getSourceRange());
  return Range && Range->First == Range->Last &&
         List.Tokens[Range->First].Kind == FlatToken::Unexpanded;
}

void Weaver::list(const Stmt &Node, std::string_view Reason) {
  Native.insert({Map.locationOf(Node.getBeginLoc()), std::string(Reason)});
}

void Weaver::escape(const Stmt *Code) {
  if (!Code)
    return;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Code))
    Found.Escaped.insert(dyn_cast<VarDecl>(Name->getDecl()));
  if (const auto *Region = dyn_cast<CapturedStmt>(Code))
    escape(Region->getCapturedStmt());
  for (const Stmt *Child : Code->children())
    escape(Child);
}

void Weaver::leaveNative(const Stmt *Code, std::string_view Reason) {
  escape(Code);
  if (hasArithmetic(Code))
    list(*Code, Reason);
}

unsigned Weaver::indexOf(const Expr &Node, Operation Op, Format Native,
                         std::string_view Name) {
  bool Converts = Op == Operation::Convert || Op == Operation::ToInteger;
  SiteId Id = Map.siteOf(Node, Op == Operation::Load ? SiteRole::Load
                               : Converts            ? SiteRole::Conversion
                                                     : SiteRole::Operation);
  if (Name == ReadName)
    Id = rangeSiteOf(Map.siteOf(Node, SiteRole::Load));
  std::vector<SiteProfile> &Table = Op == Operation::Load ? Loads : Sites;
  auto [Known, IsNew] = Indices.try_emplace({Id, Native, Op}, Table.size());
  Scope.UsesSites = Current->HasSites = true;
  if (!IsNew)
    return Known->second;

  SiteProfile &Site =
      Table.emplace_back(SiteProfile{Id, Native, Op, nameOf(Scope.Function)});
  Site.Name = Name;
  SourceLocation Token = Node.getExprLoc();
  Site.Where = Map.locationOf(Token);
  SourceLocation Spelled = Context.getSourceManager().getSpellingLoc(Token);
  if (Token.isMacroID() && Map.inProject(Spelled) &&
      Map.locationOf(Spelled) != Site.Where)
    Site.Macro = Map.locationOf(Spelled);
  return Known->second;
}

std::string Weaver::site(const Expr &Node, Operation Op, Format Native,
                         std::string_view Name) {
  if (Options.Perturbs)
    return {};
  return fmt::format("amp_sites + {}", indexOf(Node, Op, Native, Name));
}

/// Of a site that has been made.
std::string Weaver::tag(const Expr &Node, Operation Op, Format Native) {
  return fmt::format("AMP_FIRST_TAG + {}", indexOf(Node, Op, Native, ""));
}

std::string Weaver::mark(const Expr &Node) {
  return fmt::format("AMP_MARK({})",
                     indexOf(Node, Operation::Load, Format::Double, ""));
}

std::string Weaver::switched(const std::string &Real, Format Native,
                             const Expr &Node, std::string_view By) {
  // A float needs no rounding, but a trial may want to shake it.
  if (Options.Perturbs && Native == Format::Float && By == "switch")
    return fmt::format("((float)amp_switch(*{}, (double)({})))", mark(Node),
                       Real);
  if (!Options.Perturbs || Native != Format::Double)
    return Real;
  return fmt::format("amp_{}(*{}, {})", By, mark(Node), Real);
}

/// For a choice, a cast or the target of a store, which round once they are in
/// float.
Weaver::Value Weaver::rounded(Value Given, const Expr &Node) {
  Given.Real = switched(Given.Real, Given.Native, Node, "round");
  return Given;
}

std::string Weaver::temporary(std::string_view Type, char Letter) {
  std::string Name = fmt::format("amp_{}{}", Letter, ++Temporaries);
  Current->Declarations +=
      fmt::format("{} {}{}; ", Type, Name, inConstexpr() ? " = {}" : "");
  return Name;
}

std::string Weaver::hold(Format Native, const std::string &Text) {
  std::string Name =
      temporary(fmt::format("amp_real_{}", suffixOf(Native)), 'v');
  step(Name + " = " + Text);
  return Name;
}

std::string Weaver::shadow(const std::string &Text) {
  if (Options.Perturbs)
    return {};
  std::string Name = temporary("AmpShadow", 's');
  step(Name + " = " + Text);
  return Name;
}

void Weaver::step(std::string Text) {
  Current->Steps.push_back(std::move(Text));
}

void Weaver::shadowStep(std::string Text) {
  if (!Options.Perturbs)
    step(std::move(Text));
}

bool Weaver::takesInline() {
  if (!Scope.Loop)
    return false;
  ++Scope.Loop->Cost;
  return Scope.Loop->IsInlined;
}

bool Weaver::inConstexpr() const { return Scope.Function->isConstexpr(); }

std::string Weaver::statement(const std::string &Call) const {
  if (Options.Perturbs || Call.empty())
    return {};
  return fmt::format(
      " {}{};", inConstexpr() ? "if (!__builtin_is_constant_evaluated()) " : "",
      Call);
}

std::string Weaver::companionOf(const ValueDecl *Declared) {
  const auto *Variable = dyn_cast<VarDecl>(Declared);
  bool Qualifies =
      !Options.Perturbs && Variable && Variable->hasLocalStorage() &&
      isReal(Variable->getType()) && Variable->getIdentifier() &&
      !Variable->getType().isVolatileQualified() &&
      !Variable->isInitCapture() && !Variable->isExceptionVariable() &&
      !Variable->isConstexpr() && !Variable->isImplicit() &&
      !Found.Escaped.contains(Variable);
  if (!Qualifies && !Copied.contains(Declared))
    return {};
  return fmt::format("amp_c{}", range(Declared->getLocation()).First);
}

/// The order is unspecified, but results must be those of the plain build.
bool Weaver::evaluatesArgumentsBackwards() const {
  return Options.ForGcc && Context.getTargetInfo().getTriple().isX86();
}

} // namespace amp
