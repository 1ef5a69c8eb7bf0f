// The pass. What changes in place comes first, since the copies in blocks have
// it too. A choice that no longer fits, after the passes before, is left out.
#include "Actions.h"
#include "Lanes.h"
#include "Rewrites.h"
#include "amp/emit/Shipped.h"

using llvm::StringRef;

namespace amp::math {
namespace {

StringRef earlierHeaderIn(const Program &P) {
  for (const SourceFile &File : P.Files)
    if (!File.IsReadOnly && Path(File.Name).filename() == HeaderName &&
        isGenerated(File.Text))
      return File.Text;
  return "";
}

class Applier {
public:
  explicit Applier(const Program &Before)
      : C(Before), P(Before), Library(earlierHeaderIn(Before)) {}

  Error read(const Choices &Chosen);
  Program run();

private:
  template <typename Node> bool takes(Action Taken, Id<Node> Subject) {
    return !Subjects[Taken].empty() &&
           Subjects[Taken].contains(subjectOf(C, Subject));
  }
  Expected<std::string> nameFor(const MathCall &Call);
  Expected<Change> inBlocks(Id<Stmt> Loop, llvm::ArrayRef<Rewrite> InPlace);
  /// Gives whether the change could be made.
  template <typename Node, typename Maker>
  bool make(Id<Node> One, const Span &Where, Id<Function> Owner, Maker Make);
  void changeSites();
  void changeLoops();

  const Code C;
  const Program &P;
  std::map<Action, std::set<std::string>> Subjects;
  /// By site: the tightest that is chosen.
  std::map<std::string, FunctionRequest> Requests;
  MathLibrary Library;
  std::map<std::tuple<std::string, Format, double>, FittedFunction> Known;
  Change All;
  std::vector<ChangeNote> Notes;
  /// Of the functions that the change in hand has asked for.
  std::set<std::string> Fitted;
};

Error Applier::read(const Choices &Chosen) {
  for (const auto &[Strategy, Named, Subject] : Chosen) {
    const auto *Found = llvm::find(ActionNames, Named);
    if (Found == std::end(ActionNames))
      return fail("the plan's choice `{} {}` is not one of `math`", Named,
                  Subject);
    if (auto Taken = Action(Found - ActionNames); Taken != Action::Fit) {
      Subjects[Taken].insert(Subject);
      continue;
    }
    auto [Site, Rest] = StringRef(Subject).split(' ');
    auto [Function, Bound] = Rest.split(' ');
    FunctionRequest Wanted = AMP_TRY(parseFunction(Function));
    if (!llvm::to_float(Bound, Wanted.Bound) ||
        !(Wanted.Bound > 0 && Wanted.Bound <= LoosestBound))
      return fail(
          "the plan's choice `fit {}` does not end in a bound between 0 and {}",
          Subject, LoosestBound);
    if (auto [Other, IsNew] = Requests.try_emplace(Site.str(), Wanted);
        Wanted.Bound < Other->second.Bound)
      Other->second = Wanted;
  }
  return Error::success();
}

Expected<std::string> Applier::nameFor(const MathCall &Call) {
  auto Chosen = Requests.find(subjectOf(C, Call.Node));
  if (Chosen == Requests.end())
    return fail("the plan has no fit for it");
  FunctionRequest Wanted = Chosen->second;
  Wanted.Real = P.Exprs[Call.Node].Computed;
  // Retyping decides whether a root can take its division along.
  if (Call.Name.ends_with("sqrt") && Wanted.Name.ends_with("sqrt"))
    Wanted.Name = Call.Name;
  if (Wanted.Name != Call.Name ||
      (Call.Name == "power" && Wanted.Range[0] != Call.Exponent))
    return fail("the plan fits another function there");
  auto [Entry, IsNew] =
      Known.try_emplace({Wanted.str(), Wanted.Real, Wanted.Bound});
  if (IsNew)
    Entry->second = Library.add(Wanted);
  Fitted.insert(fmt::format("`{}` within {:.2g}",
                            Call.Name == "power" ? "pow" : Call.Name,
                            Entry->second.Bound));
  return Entry->second.Name;
}

template <typename Node, typename Maker>
bool Applier::make(Id<Node> One, const Span &Where, Id<Function> Owner,
                   Maker Make) {
  Fitted.clear();
  std::optional<Change> Made = llvm::expectedToOptional(C.agreed(One, Make));
  if (!Made)
    return false;
  All.add(*Made);
  std::vector<std::string> Parts(Fitted.begin(), Fitted.end());
  if (!Made->Summary.empty())
    Parts.push_back(Made->Summary);
  ChangeNote Note{Where,
                  fmt::format("{}`{}`",
                              std::is_same_v<Node, Stmt> ? "a loop in " : "",
                              P.Functions[Owner].Name),
                  llvm::join(Parts, "; ")};
  auto Earlier = llvm::find_if(
      Notes, [&](const ChangeNote &Each) { return Each.Where == Where; });
  if (Earlier == Notes.end())
    Notes.push_back(std::move(Note));
  else if (!StringRef(Earlier->Text).contains(Note.Text))
    Earlier->Text += "; " + Note.Text;
  return true;
}

void Applier::changeSites() {
  auto Fit = [&](const MathCall &Call) { return nameFor(Call); };
  for (Id<Expr> Node : P.Exprs.ids()) {
    const Expr &E = P.Exprs[Node];
    if (!E.Site && E.Kind != ExprKind::Assign)
      continue;
    auto Make = [&](auto Maker) { make(Node, E.Whole, E.Owner, Maker); };
    if (takes(Action::Inline, Node))
      Make([&](Id<Expr> Each) { return inlined(C, Each, Fit); });
    else if (takes(Action::Reciprocal, Node))
      Make([&](Id<Expr> Each) { return multiplied(C, Each); });
    else if (E.Kind == ExprKind::Assign && takes(Action::Compensate, Node))
      Make([&](Id<Expr> Each) { return compensated(C, Each); });
    else if (takes(Action::Mend, Node))
      Make([&](Id<Expr> Each) { return mended(C, Each); });
  }
}

Expected<Change> Applier::inBlocks(Id<Stmt> Loop,
                                   llvm::ArrayRef<Rewrite> InPlace) {
  if (takes(Action::Outer, Loop))
    return sideBySide(C, Loop, InPlace);
  Summing How = takes(Action::Pairwise, Loop) ? Summing::Accurately
                : takes(Action::Split, Loop)  ? Summing::Split
                                              : Summing::InOrder;
  return inLanes(
      C, AMP_TRY(vectorLoopOf(C, Loop)), How,
      [&](const MathCall &Call) { return nameFor(Call); }, InPlace);
}

void Applier::changeLoops() {
  std::vector<Id<Stmt>> Loops;
  for (Id<Stmt> Each : P.Stmts.ids())
    if (isLoop(P, Each) && P.Stmts[Each].Whole && C.Effect.ownerOf(Each))
      Loops.push_back(Each);
  auto Make = [&](Id<Stmt> Loop, auto Maker) {
    return make(Loop, P.Stmts[Loop].Whole, C.Effect.ownerOf(Loop), Maker);
  };
  for (Id<Stmt> Loop : Loops)
    if (takes(Action::Reorder, Loop))
      Make(Loop, [&](Id<Stmt> Each) { return withShorterChains(C, Each); });

  const std::vector<Rewrite> InPlace = All.Rewrites;
  std::vector<Span> Blocked;
  // A statement is lifted after all that it holds.
  for (Id<Stmt> Loop : llvm::reverse(Loops)) {
    const Span &Whole = P.Stmts[Loop].Whole;
    if (llvm::any_of(std::array{Action::Outer, Action::Lanes, Action::Split,
                                Action::Pairwise},
                     [&](Action Each) { return takes(Each, Loop); }) &&
        llvm::none_of(Blocked,
                      [&](const Span &Each) {
                        return holds(Each, Whole) || holds(Whole, Each);
                      }) &&
        Make(Loop, [&](Id<Stmt> Each) { return inBlocks(Each, InPlace); }))
      Blocked.push_back(Whole);
  }
  for (Id<Stmt> Loop : Loops) {
    if (takes(Action::Vectorise, Loop))
      Make(Loop, [&](Id<Stmt> Each) {
        return withAttribute(C, Each, VectoriseMacro);
      });
    if (takes(Action::Avx2, Loop))
      Make(Loop,
           [&](Id<Stmt> Each) { return withAttribute(C, Each, Avx2Macro); });
  }
}

Program Applier::run() {
  changeSites();
  changeLoops();
  Program After = P;
  llvm::append_range(After.Rewrites, All.Rewrites);
  llvm::append_range(After.Notes, Notes);
  std::map<Span, std::string> Prefixes;
  for (const auto &[Start, Texts] : All.Prototypes)
    for (const std::string &Each : Texts)
      Prefixes[Start] += Each + "\n\n";
  for (auto &[Start, Macros] : All.Attributes) {
    if (Macros.contains("AMP_VECTORISE_CONDITIONS"))
      Macros.erase(VectoriseMacro);
    Prefixes[Start] +=
        llvm::join(Macros, " ") + '\n' + std::string(P.indentOf(Start));
    All.Users.insert(Start);
  }
  for (auto &[Start, Text] : Prefixes)
    After.Rewrites.push_back({Start, {std::move(Text)}});
  SupportHeader Header{Library.text()};
  // The first use in a file places its `#include`.
  for (Span Each : All.Users)
    Header.Users.insert({Each.File, Each.Begin, Each.End});
  if (!Header.Users.empty())
    After.Headers[std::string(HeaderName)] = std::move(Header);
  return After;
}

} // namespace

Expected<Program> apply(const Program &Before, const Choices &Chosen) {
  Applier Pass(Before);
  AMP_CHECK(Pass.read(Chosen));
  return Pass.run();
}

} // namespace amp::math
