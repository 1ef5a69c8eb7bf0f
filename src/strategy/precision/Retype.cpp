// Settles expressions top-down: operators, casts and stores.
#include "Constants.h"
#include "Retyper.h"
#include "amp/model/MixedMath.h"

namespace amp::precision {

namespace {

/// An operator or a store that gives one of C's complex numbers.
bool isComplexOperation(const Expr &E) {
  return E.Ty.Kind == TypeKind::Container &&
         llvm::is_contained({ExprKind::Binary, ExprKind::Conditional,
                             ExprKind::Assign, ExprKind::Bind},
                            E.Kind);
}

/// `Real{x}`, in which C++ forbids a conversion that narrows.
bool isBraced(const Program &P, const Expr &Cast) {
  Span Name = Cast.Spelled ? P.Spellings[Cast.Spelled].Where : Cast.At;
  return Name && llvm::StringRef(P.Files[Name.File].Text)
                     .drop_front(Name.End)
                     .ltrim()
                     .starts_with('{');
}

} // namespace

Format Retyper::widest(Id<Expr> Node) const {
  const Expr &E = Before.Exprs[Node];
  Format Widest = Format::None;
  for (size_t Position : llvm::seq(firstTermOf(E), E.Operands.size()))
    Widest = std::max(Widest, actual(Node, Position));
  return Widest;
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
      Real == Format::Float && !isBraced(Before, Was)) {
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
  // `float x = 0.0` may stay, but `double x = 0.f` would look like a slip.
  if (!IsExact && isExactLiteral(Value) && !Before.WarnsOnWidening &&
      !(Value.Ty.isReal() && Target.IsNew && Value.Ty.Real < Target.Real))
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
  Format Given =
      settle(E.Operands[0], IsFolded ? Lean() : Lean{Now, Now != Was});
  if (Given > Now && !IsFolded && isBraced(Before, E) && !convert(Node, 0, Now))
    Unreachable = E.Operands[0];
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
  else if (IsPromoted && E.Computed == Format::Double) {
    // It only stays in double, so what was in float below it does too.
    if (settle(E.Operands[1]) == Format::Float)
      convert(Node, 1, Format::Double);
  } else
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
    } else if (isComplexOperation(E) && Position >= firstTermOf(E)) {
      // In `x * I`, the real alone decides the format.
      store(Node, Position, storageOf(Node, E.Ty.Real),
            E.Kind == ExprKind::Conditional || E.Op != Operator::None);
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
  } else if (isMixedMath(Before, E)) {
    settleMixedCall(Node);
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
