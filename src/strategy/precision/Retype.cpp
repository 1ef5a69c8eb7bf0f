// Carries changed formats through expressions.
//
//   double y = 0.5 * sqrt(x);   ->   float y = 0.5f * sqrtf(x);
//
// Each expression is read bottom-up for the format that its variables lean to,
// and then settled top-down. Settling returns the format that the compiler
// will really give it, so the model stays true where an edit is not possible.
// Text that several nodes share, as a macro's body is, gets an edit only if
// all of them want it; otherwise it is frozen and the pass starts again.
#include "Constants.h"
#include "Decisions.h"

namespace amp::precision {

bool isArithmetic(const Expr &E) {
  if (E.Kind == ExprKind::Binary || E.Kind == ExprKind::Call)
    if (E.Computed != Format::None)
      return true;
  return E.Ty.isReal() && !E.IsPlace &&
         (E.Kind == ExprKind::Unary || E.Kind == ExprKind::Conditional ||
          (E.Kind == ExprKind::Binary && E.Op == Operator::Comma));
}

namespace {

/// A format, and whether the decisions are the reason for it. Constants and
/// integers lean to none: they take that of what is around them.
struct Lean {
  Format Real = Format::None;
  bool IsNew = false;
};

Format formatBefore(const Expr &E) {
  return E.Computed != Format::None ? E.Computed : E.Ty.Real;
}

/// The first operand that is a term of the result, as a condition is not.
size_t firstTermOf(const Expr &E) {
  return E.Kind == ExprKind::Conditional || E.Op == Operator::Comma;
}

class Retyper {
public:
  Retyper(const Program &Before, const Uses &Links, const Groups &Tied,
          const Decisions &Made, const std::set<Span> &Frozen, Program &After)
      : Before(Before), Links(Links), Tied(Tied), Made(Made), Frozen(Frozen),
        After(After), Leans(Before.Exprs), Wraps(Before.Exprs) {}

  void run();
  /// The shared texts for which two nodes want different edits.
  std::set<Span> conflicts() const;

  std::map<Id<Spelling>, Format> Casts;
  /// An argument that no cast can reach, though it picks an overload or a type.
  Id<Expr> Unreachable;

private:
  bool isFreeCast(const Expr &E) const;
  bool isEditable(const Span &Text) const {
    return Text && !Frozen.contains(Text);
  }
  Lean leanOf(Id<Expr> Node);
  Lean findLean(Id<Expr> Node);
  Lean leanOfTerms(const Expr &E);

  bool isPromoted(Id<Expr> Node, Lean Around);
  Format settle(Id<Expr> Node, Lean Around = {});
  Format settleArithmetic(Id<Expr> Node, Lean Around);
  Format settleMathCall(Id<Expr> Node, Lean Target);
  Format settleCast(Id<Expr> Node, Lean Around);
  bool isFloatFold(const Expr &E) const {
    return Before.roleOf(E) == Role::Reduce && E.Ty.isReal() &&
           E.Ty.Real == Format::Float;
  }
  Format settleFold(Id<Expr> Node, Lean Around);
  void settleCompound(Id<Expr> Node);
  void settleOthers(Id<Expr> Node);
  void store(Id<Expr> Node, size_t Position, Lean Target, bool IsExact);
  bool rewriteLiteral(Id<Expr> Node, Format Real);
  bool convert(Id<Expr> Node, size_t Position, Format Real);
  Format actual(Id<Expr> Node, size_t Position) const {
    const Type &Ty = After.Exprs[After.Exprs[Node].Operands[Position]].Ty;
    return Ty.isReal() ? Ty.Real : Format::None;
  }
  Format widest(Id<Expr> Node) const;
  Lean storageOf(Id<Expr> Node, Format Was) const;

  const Program &Before;
  const Uses &Links;
  const Groups &Tied;
  const Decisions &Made;
  const std::set<Span> &Frozen;
  Program &After;
  Table<Expr, std::optional<Lean>> Leans;
  Table<Expr, Format> Wraps;
};

Format Retyper::widest(Id<Expr> Node) const {
  const Expr &E = Before.Exprs[Node];
  Format Widest = Format::None;
  for (size_t Position : llvm::seq(firstTermOf(E), E.Operands.size()))
    Widest = std::max(Widest, actual(Node, Position));
  return Widest;
}

Lean Retyper::storageOf(Id<Expr> Node, Format Was) const {
  Format Now = Made.formatOf(Tied.OfExpr[Node], Was);
  return {Now,
          Now != Was || (Now == Format::Float &&
                         Made.KeptInFloat.contains(Before.Exprs[Node].Owner))};
}

bool Retyper::isFreeCast(const Expr &E) const {
  return E.Kind == ExprKind::Cast && E.Ty.isReal() && E.Spelled &&
         !Tied.OfSpelling[E.Spelled];
}

Lean Retyper::leanOfTerms(const Expr &E) {
  Lean Widest;
  for (Id<Expr> Term : llvm::drop_begin(E.Operands, firstTermOf(E))) {
    Lean Each = leanOf(Term);
    if (Each.Real > Widest.Real)
      Widest = Each;
    else if (Each.Real == Widest.Real)
      Widest.IsNew |= Each.IsNew;
  }
  return Widest;
}

Lean Retyper::leanOf(Id<Expr> Node) {
  if (!Leans[Node])
    Leans[Node] = findLean(Node);
  return *Leans[Node];
}

Lean Retyper::findLean(Id<Expr> Node) {
  const Expr &E = Before.Exprs[Node];
  Format Was = formatBefore(E);
  if (!E.Ty.isReal() && !isArithmetic(E))
    return {};
  if (Was == Format::Wider || losesDigitsInFloat(Before, E))
    return {Was};
  if (E.Kind == ExprKind::Literal && (E.Constant || E.IsLimit))
    return {};
  if (isFloatFold(E))
    for (Id<Expr> Operand : E.Operands)
      if (Made.formatOf(Tied.OfExpr[Operand], Format::None) == Format::Double)
        return {Format::Double, true};
  if (!isArithmetic(E) && !isFreeCast(E)) {
    if (E.Kind == ExprKind::Cast && E.Spelled) {
      Format Now = Made.formatOf(Tied.OfSpelling[E.Spelled], Was);
      return {Now, Now != Was};
    }
    return storageOf(Node, Was);
  }

  Lean Terms = leanOfTerms(E);
  if (E.Kind == ExprKind::Cast) {
    // `(Real)x` asks for whatever Real is; `(double)x` for a double.
    bool IsAlias = static_cast<bool>(Before.Spellings[E.Spelled].Source);
    if (Terms.IsNew && Terms.Real < Was)
      return Terms;
    return Terms.Real == Format::None || IsAlias || Terms.Real != Was ||
                   Terms.IsNew
               ? Lean()
               : Terms;
  }
  if (Terms.Real == Format::None || (Terms.IsNew && Terms.Real != Was))
    return Terms;
  // Floats that only a constant drags into double can go either way.
  if (Terms.Real < Was)
    return {};
  return {Was, Terms.IsNew};
}

/// One operation on floats, rounded straight back to float, gives the same
/// bits in double, so such a promotion is left out.
bool Retyper::isPromoted(Id<Expr> Node, Lean Around) {
  const Expr &E = Before.Exprs[Node];
  if (E.Computed == Format::None)
    return isArithmetic(E) && Around.Real == Format::Double &&
           llvm::any_of(E.Operands, [&](Id<Expr> Operand) {
             return isPromoted(Operand, Around);
           });
  if (E.Computed == Format::Wider || !Made.Promoted.contains(E.Site))
    return false;
  if (Around.Real == Format::Double ||
      (E.Kind == ExprKind::Call && !isCorrectlyRounded(E.Text)))
    return true;
  return llvm::any_of(E.Operands, [&](Id<Expr> Operand) {
    const Expr &Term = Before.Exprs[Operand];
    return isPromoted(Operand, {Format::Double, true}) ||
           (Term.Kind == ExprKind::Literal && Term.Ty.isReal() &&
            !isExactLiteral(Term));
  });
}

bool Retyper::rewriteLiteral(Id<Expr> Node, Format Real) {
  const Expr &Was = Before.Exprs[Node];
  if (Was.Kind != ExprKind::Literal || !isEditable(Was.Token) ||
      losesDigitsInFloat(Before, Was))
    return false;
  std::string Text = textIn(Was, Real);
  if (Text.empty())
    return false;
  Expr &E = After.Exprs[Node];
  E.Text = Text;
  E.Ty = {.Kind = TypeKind::Real, .Real = Real};
  return true;
}

/// Makes an operand have the format, by the smallest edit that can.
bool Retyper::convert(Id<Expr> Node, size_t Position, Format Real) {
  Id<Expr> Operand = Before.Exprs[Node].Operands[Position];
  const Expr &Was = Before.Exprs[Operand];
  if (actual(Node, Position) == Real || rewriteLiteral(Operand, Real))
    return true;
  if (isFreeCast(Was) && isEditable(Before.Spellings[Was.Spelled].Where) &&
      Real == Format::Float) {
    After.Exprs[Operand].Ty.Real = Real;
    return true;
  }
  if (!isEditable(Was.Whole) || Was.IsPlace ||
      Before.Unwrappable.contains(Was.Whole))
    return false;
  Wraps[Operand] = Real;
  After.Exprs[Node].Operands[Position] =
      After.Exprs.add({.Kind = ExprKind::Cast,
                       .Ty = {.Kind = TypeKind::Real, .Real = Real},
                       .Operands = {Operand},
                       .Owner = Was.Owner,
                       .IsInserted = true});
  return true;
}

/// Settles a value that is converted to a format, and writes the conversion
/// where it narrows, or where the format must be exactly that.
void Retyper::store(Id<Expr> Node, size_t Position, Lean Target, bool IsExact) {
  Id<Expr> Operand = Before.Exprs[Node].Operands[Position];
  const Expr &Value = Before.Exprs[Operand];
  if (!IsExact && isExactLiteral(Value) && !Before.WarnsOnWidening)
    return;
  Format Now = settle(Operand, Target);
  bool IsTouched = Target.IsNew || (Value.Ty.isReal() && Now != Value.Ty.Real);
  if (!IsTouched || Value.IsPlace || Now == Target.Real ||
      Target.Real == Format::Wider)
    return;
  bool IsWanted = Now == Format::None
                      ? Before.WarnsOnIntegerToFloat && !Value.Constant &&
                            Value.Ty.Kind == TypeKind::Integer &&
                            Target.Real == Format::Float
                      : IsExact || Now > Target.Real || Before.WarnsOnWidening;
  if (IsWanted && !convert(Node, Position, Target.Real) && IsExact &&
      Before.Exprs[Node].Kind != ExprKind::Assign)
    Unreachable = Operand;
}

Format Retyper::settleMathCall(Id<Expr> Node, Lean Target) {
  const Expr &Call = Before.Exprs[Node];
  auto Positions = llvm::seq<size_t>(0, Call.Operands.size());
  if (!Call.IsOverloaded) {
    if (Target.IsNew && isEditable(Call.Token) &&
        Before.Functions[Call.Callee].Name == Call.Text)
      After.Exprs[Node].Text = mathNameIn(Call.Text, Target.Real);
    else
      Target = {Call.Computed};
    for (size_t Position : Positions)
      store(Node, Position, Target, false);
    return Target.Real;
  }

  bool IsTouched = Target.IsNew;
  for (Id<Expr> Operand : Call.Operands)
    IsTouched |= settle(Operand, Target) != Before.Exprs[Operand].Ty.Real;
  if (!IsTouched)
    return Target.Real;
  // libm's overloads take any mix, in double unless all are floats. Others need
  // their arguments to agree.
  bool TakesMix = isLibm(Before.Functions[Call.Callee].Name) &&
                  Before.Functions[Call.Callee].Definitions.empty();
  Format Now = Format::Float;
  for (size_t Position : Positions) {
    bool IsSettled = TakesMix && Target.Real == Format::Double &&
                     (widest(Node) == Format::Double ||
                      actual(Node, Position) == Format::None);
    if (!IsSettled && !convert(Node, Position, Target.Real) && !TakesMix)
      Unreachable = Call.Operands[Position];
    if (actual(Node, Position) != Format::Float)
      Now = std::max(Format::Double, Target.Real);
  }
  return Now;
}

Format Retyper::settleArithmetic(Id<Expr> Node, Lean Around) {
  const Expr &E = Before.Exprs[Node];
  Format Was = formatBefore(E), Wanted = leanOf(Node).Real;
  if (Was != Format::Wider && isPromoted(Node, Around))
    Wanted = Format::Double;
  else if (Wanted == Format::None)
    Wanted = Around.IsNew ? Around.Real : Was;
  Lean Target{Wanted, Wanted != Was};
  if (E.Kind == ExprKind::Call)
    return settleMathCall(Node, Target);

  auto Terms = llvm::seq<size_t>(firstTermOf(E), E.Operands.size());
  if (firstTermOf(E))
    settle(E.Operands[0]);
  for (size_t Position : Terms)
    if (settle(E.Operands[Position], Target) > Wanted)
      convert(Node, Position, Wanted);
  // One operand in double is enough, but a macro's argument may be both.
  Span Widened;
  for (size_t Position : Terms)
    if (const Span &Text = Before.Exprs[E.Operands[Position]].Whole;
        (widest(Node) < Wanted || (Widened && Text == Widened)) &&
        actual(Node, Position) != Format::None &&
        convert(Node, Position, Wanted))
      Widened = Text;

  Format Now = widest(Node);
  for (size_t Position : Terms) {
    const Expr &Term = Before.Exprs[E.Operands[Position]];
    Format Own = actual(Node, Position);
    bool IsWarned = Own == Format::None
                        ? Before.WarnsOnIntegerToFloat && !Term.Constant &&
                              Now == Format::Float
                        : Before.WarnsOnWidening && Own < Now;
    if (IsWarned && (Now != Was || Own != Term.Ty.Real))
      convert(Node, Position, Now);
  }
  return Now;
}

Format Retyper::settleCast(Id<Expr> Node, Lean Around) {
  const Expr &E = Before.Exprs[Node];
  Format Was = E.Ty.Real, Now = leanOf(Node).Real;
  // A plain `(double)x` that nothing around it minds needs no edit.
  if (isFreeCast(E) && (!isEditable(Before.Spellings[E.Spelled].Where) ||
                        !(Around.IsNew || Before.Spellings[E.Spelled].Source)))
    Now = Was;
  else if (Now == Format::None ||
           (isFreeCast(E) && Around.IsNew && Around.Real > Was))
    Now = Around.IsNew ? Around.Real : Was;
  // `(Real)0.1` needs no suffix.
  bool IsFolded = Before.Exprs[E.Operands[0]].Constant && Now == Format::Float;
  settle(E.Operands[0], IsFolded ? Lean() : Lean{Now, Now != Was});
  return Now;
}

/// `std::accumulate(first, last, 0.0f)` sums in the format of its initial
/// value, which must widen with the range or with what takes the sum.
Format Retyper::settleFold(Id<Expr> Node, Lean Around) {
  const Expr &E = Before.Exprs[Node];
  bool Widens = (Around.IsNew && Around.Real == Format::Double) ||
                leanOf(Node).Real == Format::Double;
  Format Now = Format::Float;
  for (auto [Position, Operand] : llvm::enumerate(E.Operands))
    if (Before.Exprs[Operand].Ty.isReal()) {
      Now = Widens ? Format::Double : Format::Float;
      store(Node, Position, {Now, Widens}, true);
    } else {
      settle(Operand);
    }
  return Now;
}

/// `x += y` computes in the wider of the two.
void Retyper::settleCompound(Id<Expr> Node) {
  const Expr &E = Before.Exprs[Node], &Value = Before.Exprs[E.Operands[1]];
  Lean Stored = E.Ty.isReal() ? storageOf(Node, E.Ty.Real) : Lean();
  bool IsPromoted = Stored.Real != Format::Double && isPromoted(Node, Stored);
  // Unlike in a plain store, even an exact literal decides the format here.
  bool IsLowered = Stored.IsNew && Stored.Real == Format::Float &&
                   Value.Ty.isReal() && isExactLiteral(Value);
  if (Stored.Real == Format::None && !IsPromoted)
    settle(E.Operands[1]);
  else
    store(Node, 1, IsPromoted ? Lean{Format::Double, true} : Stored,
          IsPromoted || IsLowered);
}

void Retyper::settleOthers(Id<Expr> Node) {
  const Expr &E = Before.Exprs[Node];
  Role Does = Before.roleOf(E);
  Id<Group> Own = Tied.OfExpr[Node];
  bool Stores = E.Kind == ExprKind::List || Does == Role::Container ||
                (E.Ty.isReal() &&
                 (E.Kind == ExprKind::Bind || E.Kind == ExprKind::Assign));
  for (auto [Position, Operand] : llvm::enumerate(E.Operands)) {
    const Expr &Value = Before.Exprs[Operand];
    bool IsNumber =
        !Value.IsPlace && Value.Kind != ExprKind::Bind &&
        (Value.Ty.isReal() || (Value.Ty.Kind == TypeKind::Integer &&
                               Does != Role::Container && E.Ty.holdsReals()));
    if (!IsNumber) {
      settle(Operand);
      continue;
    }
    if (E.Kind == ExprKind::Assign && E.Computed != Format::None) {
      settleCompound(Node);
    } else if (Stores && Own) {
      Id<Expr> Parent = Links.Parent[Node];
      // In `2.0 * z`, both operands decide the template's argument.
      bool IsExact =
          E.Kind == ExprKind::Bind
              ? Before.Decls[E.Referenced].IsDeduced ||
                    (Parent && Before.Exprs[Parent].IsOverloaded)
              : Does == Role::Container && !Before.Functions[E.Callee].Class;
      store(Node, Position,
            storageOf(Node, E.Ty.holdsReals() ? E.Ty.Real : Tied.All[Own].Real),
            IsExact);
    } else if (Value.Ty.isReal() &&
               (E.Kind == ExprKind::Opaque || Does == Role::Reduce ||
                Does == Role::Container ||
                (E.Kind == ExprKind::Call && E.IsOverloaded &&
                 Does == Role::Unknown))) {
      store(Node, Position, {Value.Ty.Real}, true);
    } else if (E.Kind == ExprKind::Call && Value.Ty.isReal()) {
      // What `...` takes becomes a double in any case.
      store(Node, Position, {Format::Double}, false);
    } else {
      settle(Operand);
    }
  }
  if (E.Computed != Format::None)
    After.Exprs[Node].Computed = widest(Node);
}

Format Retyper::settle(Id<Expr> Node, Lean Around) {
  const Expr &E = Before.Exprs[Node];
  Expr &Now = After.Exprs[Node];
  if (isArithmetic(E)) {
    Format Real = settleArithmetic(Node, Around);
    if (E.Computed != Format::None)
      Now.Computed = Real;
    if (E.Ty.isReal())
      Now.Ty.Real = Real;
  } else if (isFloatFold(E)) {
    Now.Ty.Real = settleFold(Node, Around);
  } else if (E.Kind == ExprKind::Cast && E.Ty.isReal()) {
    Now.Ty.Real = settleCast(Node, Around);
  } else if (E.Kind == ExprKind::Literal && E.Ty.isReal() &&
             (E.Constant || E.IsLimit)) {
    if (Around.IsNew && Around.Real != E.Ty.Real && E.Ty.Real != Format::Wider)
      rewriteLiteral(Node, Around.Real);
  } else {
    if (E.Ty.holdsReals())
      Now.Ty.Real = Made.formatOf(Tied.OfExpr[Node], E.Ty.Real);
    settleOthers(Node);
  }
  return Now.Ty.isReal() ? Now.Ty.Real : Format::None;
}

void Retyper::run() {
  for (Id<Expr> Node : Before.Exprs.ids())
    if (!Links.Parent[Node])
      settle(Node);
  for (Id<Expr> Node : Before.Exprs.ids())
    if (isFreeCast(Before.Exprs[Node]))
      Casts[Before.Exprs[Node].Spelled] = After.Exprs[Node].Ty.Real;
}

std::set<Span> Retyper::conflicts() const {
  std::map<Span, std::string_view> Texts;
  std::map<Span, Format> Wrapped;
  std::set<Span> Found;
  auto Agree = [&](auto &Wishes, const Span &Text, auto Wish) {
    if (Text && Wishes.try_emplace(Text, Wish).first->second != Wish)
      Found.insert(Text);
  };
  for (Id<Expr> Node : Before.Exprs.ids()) {
    const Expr &E = After.Exprs[Node];
    Agree(Texts, E.Token, std::string_view(E.Text));
    Agree(Wrapped, E.Whole, Wraps[Node]);
    if (isFreeCast(E) && Casts.at(E.Spelled) != E.Ty.Real)
      Found.insert(Before.Spellings[E.Spelled].Where);
  }
  return Found;
}

} // namespace

Expected<std::map<Id<Spelling>, Format>>
retypeExpressions(const Program &Before, const Uses &Links, const Groups &Tied,
                  const Decisions &Made, Program &After) {
  for (std::set<Span> Frozen = Before.Frozen;; After.Exprs = Before.Exprs) {
    Retyper Pass(Before, Links, Tied, Made, Frozen, After);
    Pass.run();
    size_t Known = Frozen.size();
    Frozen.merge(Pass.conflicts());
    if (Frozen.size() > Known)
      continue;
    if (Pass.Unreachable)
      return fail("{}: an argument needs a cast, but a macro or a template "
                  "shares its text with other uses",
                  Before.locate(Before.Exprs[Pass.Unreachable].At).str());
    return std::move(Pass.Casts);
  }
}

} // namespace amp::precision
