// Finds the outermost statement of each nest that is a product, offers it, and
// rewrites those that are chosen.
#include "amp/strategy/matmul/Matmul.h"
#include "Calls.h"
#include "amp/emit/Shipped.h"
#include "amp/model/Texts.h"
#include "amp/strategy/matmul/Kernels.h"
#include "amp/trial/Target.h"

using llvm::StringRef;

namespace amp::matmul {
namespace {

constexpr std::string_view Replace = "replace", InOrder = "in-order",
                           Tuning = "tuning";

/// A nest that does fewer operations does not pay for tuning the kernels.
constexpr double WorthTuning = 1e8;

/// What the patch would do with one statement.
struct Replacement {
  std::vector<Rewrite> Rewrites;
  std::string Summary;
};

/// The loops around the deepest store that adds a product, or 0 for none.
unsigned depthOfProductIn(const Program &P, Id<Stmt> Node) {
  const Stmt &S = P.Stmts[Node];
  if (S.Kind == StmtKind::Expression) {
    bool Adds = false, Multiplies = false;
    forEachExpr(P, Node, [&](Id<Expr> Part) {
      const Expr &E = P.Exprs[Part];
      Adds |= E.Computed != Format::None &&
              (E.Op == Operator::Add || E.Op == Operator::Subtract);
      Multiplies |= E.Computed != Format::None && E.Op == Operator::Multiply;
    });
    return Adds || Multiplies;
  }
  unsigned Deepest = 0;
  for (Id<Stmt> Child : S.Children)
    Deepest = std::max(Deepest, depthOfProductIn(P, Child));
  return Deepest + (Deepest && S.Kind == StmtKind::Loop);
}

/// Whether some statement adds, to itself, a product of two indexed values.
bool looksLikeProduct(const Program &P, Id<Stmt> Node) {
  bool Found = false;
  forEachExpr(P, Node, [&](Id<Expr> Part) {
    const Expr &E = P.Exprs[Part];
    if (E.Kind != ExprKind::Assign || !E.Ty.isReal() || E.Operands.size() != 2)
      return;
    const Expr &Target = P.Exprs[E.Operands[0]],
               &Value = P.Exprs[E.Operands[1]];
    bool Adds = E.Op == Operator::Add || E.Op == Operator::Subtract;
    unsigned Elements = 0;
    walk(P, E.Operands[1], [&](Id<Expr> Term) {
      const Expr &T = P.Exprs[Term];
      bool IsOwn = T.Whole && Target.Whole &&
                   P.textOf(T.Whole) == P.textOf(Target.Whole);
      bool IsElement = T.Kind == ExprKind::Index ||
                       T.Kind == ExprKind::Dereference ||
                       (T.Kind == ExprKind::Call && T.Computed == Format::None);
      Adds |= IsOwn && Value.Op == Operator::Add;
      Elements += IsElement && !IsOwn;
      return !IsElement;
    });
    Found |= Adds && Elements >= 2 &&
             (E.Op == Operator::None || Value.Op == Operator::Multiply);
  });
  return Found;
}

class Finder {
public:
  explicit Finder(const Program &P)
      : P(P), Links(P), Effect(P, Links), Shared(P) {}

  bool isRoot(Id<Stmt> Node) const;
  Expected<Replacement> replacementFor(Id<Stmt> Root, bool KeepsOrder) const;
  std::string subjectOf(Id<Stmt> Root) const {
    return P.locate(P.Stmts[Root].Whole).str();
  }
  std::string labelOf(Id<Stmt> Root) const {
    return fmt::format("the loop nest in `{}`",
                       P.Functions[Effect.ownerOf(Root)].Name);
  }

private:
  Error checkPlace(Id<Stmt> Root) const;

  const Program &P;
  Uses Links;
  EffectAnalysis Effect;
  Texts Shared;
};

bool Finder::isRoot(Id<Stmt> Node) const {
  const Stmt &S = P.Stmts[Node];
  Id<Stmt> Parent = Effect.parentOf(Node);
  if (!S.Whole || !Parent || !P.Stmts[Parent].Directive.empty() ||
      P.Stmts[Parent].Whole == S.Whole)
    return false;
  StringRef Word = StringRef(P.textOf(S.Whole)).take_while([](char C) {
    return llvm::isAlnum(C) || C == '_';
  });
  return isLoop(P, Node) || !S.Directive.empty() ||
         ((S.Kind == StmtKind::Block || S.Kind == StmtKind::DoLoop) &&
          P.Macros.contains(Word.str()));
}

/// The model has only the configuration that was built; the text has them all.
Error Finder::checkPlace(Id<Stmt> Root) const {
  if (std::string Reason = Shared.whyNotEditable(Root, Effect.ownerOf(Root));
      !Reason.empty())
    return fail("{}", Reason);
  Span Extent = extentOf(P, Root);
  for (const Rewrite &Each : P.Rewrites)
    if (holds(Each.Where, Extent) || holds(Extent, Each.Where))
      return fail("another strategy has rewritten it");
  for (StringRef Rest = P.textOf(Extent);
       !(Rest = Rest.split("omp ").second.ltrim()).empty();)
    if (Rest.starts_with("for") || Rest.starts_with("target") ||
        Rest.starts_with("teams") || Rest.starts_with("task"))
      return fail("threads that it does not start share its work");
  for (Id<Stmt> Outer = Effect.parentOf(Root); Outer;
       Outer = Effect.parentOf(Outer))
    if (Span Around = isLoop(P, Outer) ? extentOf(P, Outer) : Span();
        Around && StringRef(P.textOf({Around.File, Around.Begin,
                                      P.Stmts[Outer].Whole.Begin}))
                      .contains("collapse"))
      return fail("it is part of a collapsed OpenMP loop");

  std::string Macro;
  forEachExpr(P, Root, [&](Id<Expr> Node) {
    const Expr &E = P.Exprs[Node];
    if (E.At && !E.Constant &&
        (E.Kind == ExprKind::Binary || E.Kind == ExprKind::Index) &&
        P.Macros.contains(std::string(P.textOf(E.At))))
      for (const InactiveRegion &Region : P.Inactive)
        if (Region.Names.contains("define") &&
            Region.Names.contains(std::string(P.textOf(E.At))))
          Macro = P.textOf(E.At);
  });
  if (!Macro.empty())
    return fail("an `#if` can give `{}` another meaning", Macro);
  return Error::success();
}

Expected<Replacement> Finder::replacementFor(Id<Stmt> Root,
                                             bool KeepsOrder) const {
  std::vector<Nest> Instances;
  bool IsGeneric = false;
  auto FormatOf = [](const Nest &Each) {
    return Each
        .Symbols[(Each.Cores.empty() ? Each.Products[0]
                                     : Each.Cores[0].Totals[0].Products[0])
                     .A.Of.Element]
        .Ty.Real;
  };
  for (Id<Stmt> Each : Shared.instancesOf(Root)) {
    if (!Effect.ownerOf(Each))
      return fail("it stands in a statement expression");
    // An instance for integers finds that it has no view, and runs the loops.
    if (Each != Root && !depthOfProductIn(P, Each) &&
        !P.Files[P.Stmts[Root].Whole.File].IsReadAsC) {
      IsGeneric = true;
      continue;
    }
    Instances.push_back(AMP_TRY(recognise(P, Effect, Each)));
    AMP_CHECK(checkPlace(Each));
    IsGeneric |= FormatOf(Instances.back()) != FormatOf(Instances.front());
  }
  if (IsGeneric && P.Files[P.Stmts[Root].Whole.File].IsReadAsC)
    return fail("its text serves matrices of several types");
  Replacement Made;
  for (Nest &Each : Instances) {
    std::vector<Rewrite> Own =
        AMP_TRY(rewritesFor(P, Effect, Each, {KeepsOrder, IsGeneric}));
    if (!Made.Rewrites.empty() && Own != Made.Rewrites)
      return fail("the uses of its text would need different calls");
    Made.Rewrites = std::move(Own);
  }
  const Nest &First = Instances.front();
  Made.Summary = fmt::format(
      "{} a kernel{}{}", First.Cores.empty() ? "calls" : "takes its sums from",
      IsGeneric ? "" : fmt::format(" in {}", keywordOf(FormatOf(First))),
      KeepsOrder ? ", in the loops' order" : "");
  return Made;
}

class Proposer {
public:
  explicit Proposer(const Evidence &Known)
      : Known(Known), P(Known.P), Nests(P) {}

  /// Gives whether it has found a product in there.
  bool search(Id<Stmt> Node);

  Offers Found;

private:
  double workOf(Id<Stmt> Node) const;

  const Evidence &Known;
  const Program &P;
  Finder Nests;
  std::set<std::string> Seen;
};

double Proposer::workOf(Id<Stmt> Node) const {
  double Work = 0;
  forEachExpr(P, Node, [&](Id<Expr> Part) {
    const Expr &E = P.Exprs[Part];
    if (const SiteProfile *Site =
            E.Site ? Known.Seen.find(E.Site, E.Computed) : nullptr)
      Work += Site->Count;
  });
  return Work;
}

bool Proposer::search(Id<Stmt> Node) {
  unsigned Depth = depthOfProductIn(P, Node);
  if (Depth < 3)
    return false;
  std::string Reason;
  if (Nests.isRoot(Node)) {
    std::string Subject = Nests.subjectOf(Node);
    Expected<Replacement> Made = Nests.replacementFor(Node, false);
    if (!Made) {
      Reason = llvm::toString(Made.takeError());
    } else {
      Offer One{.Chosen = {{std::string(Name), std::string(Replace), Subject}},
                .Label = Nests.labelOf(Node),
                .Where = P.locate(P.Stmts[Node].Whole),
                .Work = workOf(Node)};
      (Known.Tolerance > 0 ? One.Safeguards : One.Chosen)
          .insert({std::string(Name), std::string(InOrder), Subject});
      One.HasExactSafeguards = true;
      One.Ran = One.Work > 0;
      if (Seen.insert(Subject).second)
        Found.Open.push_back(std::move(One));
      return true;
    }
  }
  size_t Refused = Found.Refused.size();
  bool HasProduct = false;
  for (Id<Stmt> Child : P.Stmts[Node].Children)
    HasProduct |= search(Child);
  // The three innermost loops are those that a product would have.
  if (!HasProduct && !Reason.empty() &&
      (Depth <= 4 || Found.Refused.size() == Refused) &&
      looksLikeProduct(P, Node)) {
    Found.Refused.resize(Refused);
    Found.Refused.push_back({Nests.labelOf(Node), P.locate(P.Stmts[Node].Whole),
                             "it is no product for a kernel: " + Reason,
                             workOf(Node)});
  }
  return HasProduct;
}

std::string tuningOf(const Evidence &Known, const Offer &Busiest) {
  auto Unit = llvm::find_if(Known.Units, [&](const Compilation &Each) {
    return Each.Source.string().ends_with(Busiest.Where.File);
  });
  if (Known.Units.empty() || Busiest.Work < WorthTuning)
    return modelTuning();
  // The trial judges the kernels anyway, and the model's are nearly as fast.
  return llvm::expectedToOptional(
             tuningFor(Unit == Known.Units.end() ? Known.Units.front() : *Unit))
      .value_or(modelTuning());
}

} // namespace

Offers propose(const Evidence &Known, Direction Wanted) {
  // Without an FPU, the arithmetic is all that costs.
  if (Known.Machine && Known.IsNamed)
    return {.Refused = {{"matrix kernels",
                         {},
                         "they pay only on the host, not on a --target"}}};
  if (Wanted != Direction::Faster || Known.Machine)
    return {};
  Proposer Searching(Known);
  for (Id<Function> Each : Known.P.Functions.ids())
    if (Known.Timed.empty() || Known.Timed.contains(Each))
      for (const Definition &Body : Known.P.Functions[Each].Definitions)
        if (!Body.Extent || !isGenerated(Known.P.Files[Body.Extent.File].Text))
          Searching.search(Body.Body);
  std::vector<Offer> &Open = Searching.Found.Open;
  if (!Open.empty()) {
    Choice Tuned{
        std::string(Name), std::string(Tuning),
        tuningOf(Known, *std::ranges::max_element(Open, {}, &Offer::Work))};
    for (Offer &Each : Open)
      Each.Chosen.insert(Tuned);
  }
  return std::move(Searching.Found);
}

Expected<Program> apply(const Program &Before, const Choices &Chosen) {
  std::map<std::string, std::set<std::string>, std::less<>> Subjects;
  for (const auto &[Strategy, Action, Subject] : Chosen) {
    if (!llvm::is_contained({Replace, InOrder, Tuning}, Action))
      return fail("the plan's choice `{} {}` is not one of `matmul`", Action,
                  Subject);
    Subjects[Action].insert(Subject);
  }
  const std::set<std::string> &Lines = Subjects[std::string(Tuning)];
  if (Lines.size() != 1)
    return fail("the plan needs just one `tuning` choice for `matmul`");

  Program After = Before;
  Finder Nests(Before);
  std::set<Span> Done;
  for (Id<Stmt> Node : Before.Stmts.ids()) {
    if (!Nests.isRoot(Node) ||
        !Subjects[std::string(Replace)].contains(Nests.subjectOf(Node)) ||
        Done.contains(Before.Stmts[Node].Whole))
      continue;
    // Retyping can have left its matrices in different formats.
    std::optional<Replacement> Made = llvm::expectedToOptional(
        Nests.replacementFor(Node, Subjects[std::string(InOrder)].contains(
                                       Nests.subjectOf(Node))));
    if (!Made)
      continue;
    Done.insert(Before.Stmts[Node].Whole);
    llvm::append_range(After.Rewrites, Made->Rewrites);
    After.Headers["amp_matmul.h"].Users.insert(extentOf(Before, Node));
    After.Notes.push_back(
        {Before.Stmts[Node].Whole, Nests.labelOf(Node), Made->Summary});
  }
  if (!Done.empty())
    After.Headers["amp_matmul.h"].Library =
        AMP_TRY(kernelLibrary(*Lines.begin())) + shippedText("nests/calls.h");
  return After;
}

} // namespace amp::matmul
