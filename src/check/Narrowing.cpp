// amp-narrowing: a value loses digits or range, and no cast says that this is
// meant. Only the author knows whether the type or the cast is missing, so
// there is no fix.
#include "Rule.h"

#include <cfloat>
#include <cmath>

using llvm::StringRef;

namespace amp::check {
namespace {

/// Whether the value holds data that came in double. A local array, or a local
/// that only works on floats, integers and constants, is a wide temporary.
bool holdsDoubleData(const Context &Code, Id<Expr> Node,
                     std::set<Id<Decl>> &Visited) {
  const Expr &E = Code[Node];
  if (!isIn(E, Format::Double) || E.Constant || E.IsLimit)
    return false;
  auto Holds = [&](Id<Expr> Part) {
    return Part && holdsDoubleData(Code, Part, Visited);
  };
  if (E.Kind == ExprKind::Variable) {
    const Decl &D = Code.P.Decls[E.Referenced];
    if (D.Kind == DeclKind::Parameter ||
        (D.Kind == DeclKind::Global && !D.Ty.IsConst))
      return true;
    return Visited.insert(E.Referenced).second &&
           llvm::any_of(Code.Links.Stores[E.Referenced], [&](Id<Expr> Store) {
             return Holds(valueStoredBy(Code[Store]));
           });
  }
  if (E.Kind == ExprKind::Index)
    if (const Expr &Base = Code[E.Operands[0]];
        Base.Kind == ExprKind::Variable && Base.Ty.Kind == TypeKind::Array &&
        Code.P.Decls[Base.Referenced].Kind == DeclKind::Local)
      return false;
  if (E.Kind == ExprKind::Member || E.Kind == ExprKind::Index ||
      E.Kind == ExprKind::Dereference || Code.P.roleOf(E) == Role::Container)
    return true;
  // A function such as `atof` gives a double only for want of a choice.
  return llvm::any_of(E.Operands, Holds);
}

/// What becomes of a constant that is out of float's range; else empty.
StringRef fateOf(const Expr &Value) {
  if (Value.IsLimit) {
    StringRef Name = Value.Text;
    return Name.ends_with_insensitive("max") || Name == "lowest" ? "infinity"
           : Name.ends_with_insensitive("min")                   ? "zero"
                                                                 : "";
  }
  if (!Value.Constant || *Value.Constant == 0 || std::isinf(*Value.Constant))
    return "";
  double Size = std::abs(*Value.Constant);
  // FLT_MAX is often written with its last digit rounded up.
  return Size >= 0x1.ffffffp127       ? "infinity"
         : Size <= FLT_TRUE_MIN / 2.0 ? "zero"
                                      : "";
}

/// Empty for an element or a field: keeping data in float is a choice.
std::string describeTarget(const Context &Code, const Expr &Store) {
  if (std::string Name = Code.libmNameOf(Store); !Name.empty())
    return fmt::format("for '{}f'", Name);
  const Expr &Target =
      Store.Kind == ExprKind::Assign ? Code[Store.Operands[0]] : Store;
  if (!Target.Referenced)
    return "";
  const Decl &D = Code.P.Decls[Target.Referenced];
  if (D.Kind == DeclKind::Result)
    return "as the result";
  return D.Kind == DeclKind::Field || D.Name.empty()
             ? ""
             : fmt::format("in '{}'", D.Name);
}

/// `abs(x)` in C, or `std::accumulate(first, last, 0)`.
std::string whyCallNarrows(const Context &Code, const Expr &Call) {
  const Function &Called = Code.P.Functions[Call.Callee];
  if (Called.Name == "abs" && Called.Definitions.empty() &&
      Call.Operands.size() == 1 &&
      Code[Call.Operands[0]].Kind == ExprKind::Bind) {
    const Expr &Given = Code[Code[Call.Operands[0]].Operands[0]];
    if (Given.Kind == ExprKind::Cast && !Given.Whole &&
        Code[Given.Operands[0]].Ty.isReal())
      return "'abs' takes an int, and drops the fraction; use 'fabs'";
  }
  // With an operation of its own, a fold may well count or test.
  size_t Plain = Called.Name == "std::inner_product" ? 4 : 3;
  if (Called.Does != Role::Reduce || Call.Operands.size() != Plain ||
      Call.Ty.Real >= Code[Call.Operands[0]].Ty.Real ||
      (!Call.Ty.isReal() && Call.Ty.Kind != TypeKind::Integer))
    return "";
  return fmt::format("'{}' adds up in the type of its initial value, which is "
                     "narrower than the elements",
                     Called.Name);
}

} // namespace

llvm::SmallVector<Id<Expr>, 2> narrowedBy(const Context &Code, const Expr &E) {
  bool Stores = E.Kind == ExprKind::Bind || E.Kind == ExprKind::Assign ||
                !Code.libmNameOf(E).empty();
  llvm::SmallVector<Id<Expr>, 2> Narrowed;
  if ((Stores && isIn(E, Format::Float)) ||
      (E.Kind == ExprKind::List && E.Ty.Kind == TypeKind::Array &&
       E.Ty.Real == Format::Float))
    for (Id<Expr> Operand : E.Operands)
      if (isIn(Code[Operand], Format::Double))
        Narrowed.push_back(Operand);
  return Narrowed;
}

void findNarrowings(const Context &Code, Hits &Found) {
  auto Say = [&](Id<Expr> Node, std::string Text) {
    Found.push_back({"amp-narrowing", Node, Code[Node].At, std::move(Text)});
  };
  for (Id<Expr> Node : Code.P.Exprs.ids()) {
    const Expr &E = Code[Node];
    if (E.Kind == ExprKind::Call)
      if (std::string Why = whyCallNarrows(Code, E); !Why.empty())
        Say(Node, Why);
    for (Id<Expr> Value : narrowedBy(Code, E)) {
      std::set<Id<Decl>> Visited;
      std::string Target = describeTarget(Code, E);
      // The tail of a table may well underflow, and `x *= c` narrows no `c`.
      if (StringRef Fate = fateOf(Code[Value]);
          !Fate.empty() && E.Op == Operator::None &&
          (E.Kind != ExprKind::List || Fate != "zero"))
        Say(Value,
            fmt::format("this constant becomes {} in float", Fate.str()));
      else if (!Target.empty() && holdsDoubleData(Code, Value, Visited))
        Say(Value, "a double is silently narrowed to float " + Target);
    }
  }
}

} // namespace amp::check
