// amp-double-literal and amp-double-call: floats go in and a float comes out,
// but a constant or a call takes the work between them into double.
//
//   y = 0.5 * sqrt(x);   ->   y = 0.5f * sqrtf(x);
//
// A cast to double, a variable in double or a result that stays in double shows
// that the author wants the digits, and then nothing is said.
#include "../strategy/precision/Constants.h"
#include "Rule.h"

#include <cmath>

using llvm::StringRef;

namespace amp::check {
namespace {

struct Detour {
  std::vector<Id<Expr>> Floats, Constants, Calls;
  /// Arithmetic or a call works on one of the floats.
  bool Computes = false;
};

bool isFloatValue(double Value) { return static_cast<float>(Value) == Value; }

bool isArithmetic(const Expr &E) {
  return E.Op >= Operator::Add && E.Op <= Operator::Divide;
}

llvm::ArrayRef<Id<Expr>> valuesOf(const Expr &E) {
  return llvm::ArrayRef(E.Operands).drop_front(E.Kind == ExprKind::Conditional);
}

/// Whether a cast in front of its text takes all of it, and nothing in it can
/// be edited.
bool isNamedConstant(const Context &Code, const Expr &E) {
  const MacroUse *Use = E.Constant ? Code.macroAround(E.At) : nullptr;
  return Use && E.Whole.contains(Use->Whole) &&
         (E.Kind == ExprKind::Literal ||
          (E.Whole == Use->Whole &&
           (E.IsParenthesised || E.Op == Operator::Negate)));
}

/// Fails if anything in it is meant to be a double.
bool collect(const Context &Code, Id<Expr> Node, Detour &Into) {
  const Expr &E = Code[Node];
  if (E.Ty.Kind == TypeKind::Integer)
    return !E.Constant || isFloatValue(*E.Constant);
  if (isIn(E, Format::Float)) {
    if (!E.Constant)
      Into.Floats.push_back(Node);
    return true;
  }
  if (!isIn(E, Format::Double) || precision::losesDigitsInFloat(Code.P, E))
    return false;
  if (E.Kind == ExprKind::Literal || isNamedConstant(Code, E)) {
    Into.Constants.push_back(Node);
    // 2147483647.0 is the end of an integer's range, which float would miss.
    return E.Constant && (isFloatValue(*E.Constant) ||
                          !isFloatValue(std::abs(*E.Constant) + 1));
  }
  bool IsCall = !Code.libmNameOf(E).empty();
  bool IsWork = IsCall || (E.Kind == ExprKind::Binary && isArithmetic(E));
  if (!IsWork && E.Kind != ExprKind::Unary && E.Kind != ExprKind::Conditional)
    return false;
  size_t Before = Into.Floats.size();
  if (!llvm::all_of(valuesOf(E),
                    [&](Id<Expr> Part) { return collect(Code, Part, Into); }))
    return false;
  if (IsCall)
    Into.Calls.push_back(Node);
  Into.Computes |= IsWork && Into.Floats.size() > Before;
  return true;
}

/// How a value in double relates to what the same code would give in float.
enum class Match : uint8_t {
  Equal,
  /// Double has over twice float's digits, so rounding a sum, product, quotient
  /// or root of floats first to double and then to float changes nothing.
  OnceRounded,
  Different,
};

bool isProduct(const Context &Code, const Expr &E) {
  return E.Kind == ExprKind::Unary || E.Kind == ExprKind::Cast
             ? !E.Operands.empty() && isProduct(Code, Code[E.Operands[0]])
             : E.Op == Operator::Multiply && E.Ty.isReal();
}

Match matchOf(const Context &Code, const Expr &E) {

  if (E.Constant && (E.Operands.empty() || !isIn(E, Format::Double)))
    return isFloatValue(*E.Constant) ? Match::Equal : Match::Different;
  if (E.Ty.Kind == TypeKind::Integer && !E.isComparison())
    return E.Ty.Bits <= 16 ? Match::Equal : Match::Different;
  if (isIn(E, Format::Float) && E.Computed != Format::Double)
    return Match::Equal;
  // In one format, a compiler may fuse a product with a sum: Clang within an
  // expression, and gcc also across statements. gcc has the same chance before
  // the fix only if it sees that the operation is one on plain floats.
  bool IsSum = E.Op == Operator::Add || E.Op == Operator::Subtract;
  bool MayFuse = isArithmetic(E) &&
                 (E.Op != Operator::Divide || Code[E.Operands[1]].Constant);
  for (Id<Expr> Node : valuesOf(E))
    if (const Expr &Part = Code[Node];
        matchOf(Code, Part) != Match::Equal ||
        (IsSum && isProduct(Code, Part)) ||
        (MayFuse && !Part.Constant && !isIn(Part, Format::Float)))
      return Match::Different;
  std::string Name = Code.libmNameOf(E);
  if (E.Kind == ExprKind::Unary || E.Kind == ExprKind::Conditional ||
      Name == "fabs")
    return Match::Equal;
  if (isArithmetic(E) || Name == "sqrt")
    return Match::OnceRounded;
  return E.isComparison() ||
                 llvm::is_contained({"floor", "ceil", "trunc", "round", "rint",
                                     "nearbyint", "copysign", "fmod"},
                                    Name)
             ? Match::Equal
             : Match::Different;
}

/// What makes a value a float. The later, the likelier that it is a double
/// elsewhere, where `sqrtf` and `0.1f` would do harm.
enum class Naming : uint8_t { Keyword, Alias, Deduced };

Naming namingOf(const Program &P, Id<Spelling> Spelled) {
  StringRef Name = P.textOf(P.headOf(Spelled).Where);
  return Name.contains_insensitive("float") || Name.ends_with("32")
             ? Naming::Keyword
             : Naming::Alias;
}

Naming namingOf(const Context &Code, const Expr &E) {
  const Program &P = Code.P;
  if (E.Spelled && P.headOf(E.Spelled).Where)
    return namingOf(P, E.Spelled);
  bool FollowsOperands =
      E.Kind == ExprKind::Call && P.roleOf(E) != Role::Unknown;
  if (FollowsOperands && P.roleOf(E) == Role::Math && !E.IsOverloaded)
    return Naming::Keyword;
  if (Id<Decl> Named = FollowsOperands ? Id<Decl>() : declBehind(P, E)) {
    const Decl &D = P.Decls[Named];
    return D.Spellings.empty() || !P.headOf(D.Spellings[0]).Where
               ? Naming::Deduced
               : namingOf(P, D.Spellings[0]);
  }
  Naming Worst = Naming::Keyword;
  for (Id<Expr> Part : E.Operands)
    if (Code[Part].Ty.Real == Format::Float)
      Worst = std::max(Worst, namingOf(Code, Code[Part]));
  return Worst;
}

/// Fails if a part is out of reach, as in the body of a macro.
std::optional<Fix> respell(const Context &Code, const Detour &Way) {
  const Program &P = Code.P;
  Fix Made{.IsSafe = true};
  auto Retext = [&](const Expr &E, const std::string &Text) {
    Made.Parts.push_back({E.Token.Begin, E.Token.End, Text});
    return E.Token && !Text.empty() && E.Token.File == E.At.File &&
           !P.isInMacroBody(E.Token) && !P.Frozen.contains(E.Token);
  };
  auto Suffix = [&](const Expr &E) {
    return E.Kind == ExprKind::Literal && !E.Text.empty() &&
           Retext(E, precision::textIn(E, Format::Float));
  };
  for (Id<Expr> Node : Way.Constants) {
    const Expr &E = Code[Node];
    if (!isNamedConstant(Code, E)) {
      if (!Suffix(E))
        return std::nullopt;
      continue;
    }
    Made.Parts.push_back(
        {E.Whole.Begin, E.Whole.End,
         P.Files[E.Whole.File].IsReadAsC ||
                 P.Files[E.Whole.File].Name.ends_with(".h")
             ? fmt::format("(float){}", P.textOf(E.Whole))
             : fmt::format("static_cast<float>({})", P.textOf(E.Whole))});
    // Another configuration may give the macro another value.
    Made.IsSafe = false;
  }
  for (Id<Expr> Node : Way.Calls) {
    const Expr &Call = Code[Node];
    if (!Call.IsOverloaded) {
      if (Call.Text != lastNameOf(P.Functions[Call.Callee].Name) ||
          !Retext(Call, mathNameIn(Call.Text, Format::Float)))
        return std::nullopt;
      continue;
    }
    // An integer picks the overload for double.
    for (Id<Expr> Argument : Call.Operands)
      if (!Code[Argument].Ty.isReal() && !Suffix(Code[Argument]))
        return std::nullopt;
  }
  return Made;
}

/// `Sink` takes the value of `Root`, and may be `Root` itself.
Fix fixFor(const Context &Code, const Expr &Sink, const Expr &Root,
           const Detour &Way) {
  std::optional<Fix> Made = respell(Code, Way);
  Naming Named = namingOf(Code, Sink);
  for (Id<Expr> Each : Way.Floats)
    Named = std::max(Named, namingOf(Code, Code[Each]));
  bool SuitsDouble =
      Way.Calls.empty() && llvm::all_of(Way.Constants, [&](Id<Expr> Each) {
        return precision::isExactLiteral(Code[Each]);
      });
  if (!Made || (Named == Naming::Deduced && !SuitsDouble))
    return {};
  // As an alias for double, `x * (1.0f / n)` would have a part in float.
  Made->IsSafe &=
      matchOf(Code, Root) != Match::Different &&
      (Named == Naming::Keyword ||
       (Named == Naming::Alias && SuitsDouble && Way.Floats.size() == 1 &&
        namingOf(Code, Code[Way.Floats[0]]) == Naming::Alias));
  return *Made;
}

/// The call that a float enters as it is; null if there is none.
const Expr *callOnFloats(const Context &Code, const Detour &Way) {
  for (Id<Expr> Node : Way.Calls) {
    const Expr &Call = Code[Node];
    auto Takes = [&](auto Test) { return llvm::any_of(Call.Operands, Test); };
    if (Takes([&](Id<Expr> Part) {
          return llvm::is_contained(Way.Floats, Part);
        }) &&
        !(Call.IsOverloaded && Takes([&](Id<Expr> Part) {
            return isIn(Code[Part], Format::Double);
          })))
      return &Call;
  }
  return nullptr;
}

void report(const Context &Code, const Expr &Sink, Id<Expr> Root,
            const Detour &Way, Hits &Found) {
  Hit Said{.Node = Root, .Mend = fixFor(Code, Sink, Code[Root], Way)};
  const Expr *Call = callOnFloats(Code, Way);
  if (!Call && Way.Constants.empty())
    Call = &Code[Way.Calls.front()];
  // A cast of the result may be there to say that the double is meant.
  if (Sink.Kind == ExprKind::Cast && !(Call == &Code[Root] && Said.Mend.IsSafe))
    return;
  if (Call) {
    Said.Rule = "amp-double-call";
    Said.At = Call->At;
    Said.Text = fmt::format(
        "'{}' computes in double{}, in an expression of floats",
        Code.libmNameOf(*Call),
        Call->IsOverloaded ? " because of an integer argument" : "");
  } else {
    const Expr &Constant = Code[Way.Constants.front()];
    // What a library's macro does is not for its user to mend.
    if (!Constant.Token && !Constant.Whole)
      return;
    Said.Rule = "amp-double-literal";
    Said.At = Constant.At;
    Said.Text = fmt::format(
        "'{}' is a double{}",
        Constant.Token && !isNamedConstant(Code, Constant)
            ? std::string_view(Constant.Text)
            : Code.P.textOf(Constant.At),
        Way.Computes ? ", so this expression of floats is computed in double"
                     : " that no float is equal to");
  }
  Found.push_back(std::move(Said));
}

/// `x == 0.1`, `x *= 0.5` or `2.0 * x < y`.
void judgeOperator(const Context &Code, Id<Expr> Node, Hits &Found) {
  const Expr &E = Code[Node];
  Detour Way;
  if (!llvm::all_of(E.Operands,
                    [&](Id<Expr> Part) { return collect(Code, Part, Way); }) ||
      Way.Floats.empty())
    return;
  if (E.Kind == ExprKind::Assign) {
    Way.Computes = true;
    // What is added to a float need not be an expression of floats.
    if (Way.Floats.size() > 1 || Code[E.Operands[1]].Constant)
      report(Code, E, Node, Way, Found);
    return;
  }
  // Only a double holds every int.
  if (llvm::any_of(E.Operands, [&](Id<Expr> Part) {
        return !Code[Part].Ty.isReal() && !Code[Part].Constant;
      }))
    return;
  bool IsEquality = E.Op == Operator::Equal || E.Op == Operator::NotEqual;
  auto IsFloatless = [&](Id<Expr> Part) {
    return Code[Part].Constant && !isFloatValue(*Code[Part].Constant);
  };
  bool HasWork = llvm::any_of(E.Operands, [&](Id<Expr> Part) {
    Detour Side;
    collect(Code, Part, Side);
    return Side.Computes && matchOf(Code, Code[Part]) != Match::Equal;
  });
  if (HasWork ||
      (IsEquality && !Way.Computes && llvm::any_of(E.Operands, IsFloatless)))
    report(Code, E, Node, Way, Found);
}

} // namespace

void findDoubleDetours(const Context &Code, Hits &Found) {
  for (Id<Expr> Node : Code.P.Exprs.ids()) {
    const Expr &E = Code[Node];
    if (E.Computed == Format::Double &&
        ((E.Kind == ExprKind::Binary && E.isComparison()) ||
         (E.Kind == ExprKind::Assign && isIn(E, Format::Float)))) {
      judgeOperator(Code, Node, Found);
      continue;
    }
    bool IsCast = E.Kind == ExprKind::Cast && isIn(E, Format::Float);
    for (Id<Expr> Root : IsCast ? E.Operands : narrowedBy(Code, E))
      if (Detour Way; collect(Code, Root, Way) && Way.Computes)
        report(Code, E, Root, Way, Found);
  }
}

} // namespace amp::check
