// Where reals are handled as bytes. Memory may change its format only if every
// size given for it is a multiple of a sizeof that changes with it, and nothing
// reads it as another type.
#include "Constraints.h"

#include <fmt/format.h>

namespace amp {
namespace {

constexpr const char *ThroughCastFunction =
    "a cast of a function pointer passes it as another type";

/// An array is passed as a pointer to its first element.
Type decayed(Type Ty) {
  Ty.Indirections += Ty.Kind == TypeKind::Array;
  return Ty;
}

/// The call that the node is an argument of, or null.
const Expr *callAround(const Program &P, const Uses &Links, Id<Expr> Node) {
  Id<Expr> Parent = Links.Parent[Node];
  if (Parent && P.Exprs[Parent].Kind == ExprKind::Bind)
    Parent = Links.Parent[Parent];
  return Parent && P.Exprs[Parent].Kind == ExprKind::Call ? &P.Exprs[Parent]
                                                          : nullptr;
}

bool isByteCall(const Program &P, const Expr &E, const ByteHelpers &Helpers) {
  return E.Kind == ExprKind::Call &&
         (Helpers.contains(E.Callee) ||
          llvm::is_contained(
              {Role::Release, Role::Bytes, Role::Sort, Role::Thread},
              P.roleOf(E)));
}

/// Whether a node of a helper leaves the type of untyped memory unknown.
bool staysUntyped(const Program &P, Id<Expr> Node, const ByteHelpers &Helpers) {
  const Expr &E = P.Exprs[Node];
  auto IsUntyped = [&](Id<Expr> Operand) {
    return P.Exprs[Operand].Ty.isVoidPointer();
  };
  if (!IsUntyped(Node) && llvm::none_of(E.Operands, IsUntyped))
    return true;
  switch (E.Kind) {
  case ExprKind::Call:
    return Helpers.contains(E.Callee) ||
           llvm::is_contained({Role::Release, Role::Bytes, Role::AnyFormat},
                              P.roleOf(E));
  case ExprKind::Cast:
    return IsUntyped(Node) && IsUntyped(E.Operands[0]);
  case ExprKind::Binary:
  case ExprKind::Assign:
    return E.Op != Operator::Add && E.Op != Operator::Subtract;
  case ExprKind::Variable:
  case ExprKind::Bind:
    return P.Decls[E.Referenced].Kind != DeclKind::Global &&
           P.Decls[E.Referenced].Kind != DeclKind::Field;
  default:
    return E.Kind != ExprKind::Opaque && E.Kind != ExprKind::Member;
  }
}

bool leadToTheSame(const Type &A, const Type &B) {
  return A.Real == B.Real && A.IsVoid == B.IsVoid && A.Struct == B.Struct &&
         A.Signature == B.Signature && A.Indirections == B.Indirections;
}

const char *reasonAgainst(const Type &From, const Type &To) {
  if (From.Signature && To.Signature)
    return ThroughCastFunction;
  if (To.Kind == TypeKind::Integer)
    return "its address is cast to an integer, which we cannot follow";
  return From.holdsReals() || From.Struct
             ? "its memory is also used as another type"
             : "a cast makes it from memory of another type, such as bytes";
}

class ByteRules {
public:
  ByteRules(Constraints &Graph, const Uses &Links, const ByteHelpers &Helpers)
      : Graph(Graph), P(Graph.P), Links(Links), Helpers(Helpers) {}

  void constrainCast(Id<Expr> Node);
  void constrainCall(Id<Expr> Node);
  std::vector<Id<Spelling>> constrainOtherSizes();

private:
  bool findSizes(Id<Expr> Bytes, std::set<Id<Expr>> &Sizes,
                 std::set<Id<Decl>> &Through);
  void constrainSizes(Id<Expr> Call, llvm::ArrayRef<Id<Expr>> Arguments,
                      unsigned Indirections);
  bool isOnlyShown(Id<Expr> Node) const;
  void constrainCallsThrough(const Expr &Cast, Id<Function> From);

  Constraints &Graph;
  const Program &P;
  const Uses &Links;
  const ByteHelpers &Helpers;
  /// The sizeofs and variables whose value goes into the size of some memory.
  std::set<Id<Expr>> Accounted;
  std::map<Id<Decl>, std::set<Id<Expr>>> SizeVariables;
};

/// A cast of a function pointer changes the types of only some arguments.
void ByteRules::constrainCallsThrough(const Expr &Cast, Id<Function> From) {
  Pin Why{ThroughCastFunction, Cast.At};
  auto Meet = [&](Id<Decl> One, Id<Decl> Other) {
    if (leadToTheSame(P.Decls[One].Ty, P.Decls[Other].Ty) &&
        P.Decls[One].IsReference == P.Decls[Other].IsReference)
      return Graph.link(One, Other);
    for (Id<Decl> Each : {One, Other}) {
      const Type &Ty = P.Decls[Each].Ty;
      Graph.pin(Each, Why);
      Graph.pin(Ty.Struct, Why);
      if (Ty.Signature)
        Graph.pinInterface(Ty.Signature, Why, true);
    }
  };
  const Function &Was = P.Functions[From],
                 &Now = P.Functions[Cast.Ty.Signature];
  Meet(Was.Result, Now.Result);
  for (auto [One, Other] : llvm::zip(Was.Parameters, Now.Parameters))
    Meet(One, Other);
}

void ByteRules::constrainCast(Id<Expr> Node) {
  const Expr &Cast = P.Exprs[Node];
  Id<Expr> Operand = Cast.Operands[0];
  const Expr &Source = P.Exprs[Operand];
  const Type To = decayed(Cast.Ty), From = decayed(Source.Ty);
  bool IsNumeric = !isShared(Cast) && !isShared(Source) && !To.Struct &&
                   !From.Struct && !To.Signature && !From.Signature;
  bool IsNull = Source.Kind == ExprKind::Literal && !From.Struct &&
                (From.Kind != TypeKind::Array);
  if (IsNumeric || IsNull)
    return;
  if (leadToTheSame(To, From))
    return Graph.link(Node, Operand);
  if (To.Signature && From.Signature && To.Indirections == 1 &&
      From.Indirections <= 1 &&
      P.Functions[To.Signature].Parameters.size() ==
          P.Functions[From.Signature].Parameters.size())
    return constrainCallsThrough(Cast, From.Signature);
  // A cast down a class hierarchy keeps the object's type.
  if (To.Struct && From.Struct && To.Indirections == From.Indirections &&
      P.Records[To.Struct].Parts.contains(From.Struct))
    return;

  Pin Why{reasonAgainst(From, To), Cast.At};
  if (To.isVoidPointer() == From.isVoidPointer()) {
    Graph.pinBehind(Node, Why);
    return Graph.pinBehind(Operand, Why);
  }
  const Type &Typed = To.isVoidPointer() ? From : To;
  const Expr *Partner =
      To.isVoidPointer() ? callAround(P, Links, Node) : &Source;
  bool IsSized = Partner && isByteCall(P, *Partner, Helpers);
  Graph.link(Node, Operand);
  // A byte call checks how deep its pointers go; a `void *` variable forgets.
  if (!IsSized && Typed.Indirections != (To.IsVoid ? To : From).Indirections)
    Graph.pin(Node, Why);
  if (Typed.Struct && (!IsSized || Typed.Indirections == 1))
    Graph.link(Node, Typed.Struct);
  else if (Typed.Signature)
    Graph.pinInterface(Typed.Signature, Why, true);
  else if (!Typed.holdsReals() && !Typed.Struct)
    Graph.pin(Node, Why);
}

bool ByteRules::findSizes(Id<Expr> Bytes, std::set<Id<Expr>> &Sizes,
                          std::set<Id<Decl>> &Through) {
  const Expr &E = P.Exprs[Bytes];
  auto Find = [&](Id<Expr> Part) {
    return Part && findSizes(Part, Sizes, Through);
  };
  if (E.Kind == ExprKind::SizeOf) {
    Sizes.insert(Bytes);
    Accounted.insert(Bytes);
    return true;
  }
  if (E.Kind == ExprKind::Cast)
    return Find(E.Operands[0]);
  if (E.Kind == ExprKind::Conditional)
    return Find(E.Operands[1]) && Find(E.Operands[2]);
  if (E.Kind == ExprKind::Binary && E.Op == Operator::Multiply)
    return Find(E.Operands[0]) != Find(E.Operands[1]);
  if (E.Kind == ExprKind::Binary)
    return (E.Op == Operator::Add || E.Op == Operator::Subtract) &&
           Find(E.Operands[0]) && Find(E.Operands[1]);

  if (!E.Referenced || E.Ty.Kind != TypeKind::Integer ||
      Through.contains(E.Referenced))
    return false;
  std::set<Id<Expr>> Held;
  Through.insert(E.Referenced);
  const auto &Stores = Links.Stores[E.Referenced];
  bool IsSize = !Stores.empty() && llvm::all_of(Stores, [&](Id<Expr> Node) {
    const Expr &Stored = P.Exprs[Node];
    Id<Expr> Value = valueStoredBy(Stored);
    return Value &&
           (Stored.Op == Operator::Multiply ||
            ((Stored.Op == Operator::None || Stored.Op == Operator::Add) &&
             findSizes(Value, Held, Through)));
  });
  Through.erase(E.Referenced);
  if (!IsSize || Held.empty())
    return false;
  Accounted.insert(Bytes);
  Sizes.insert(Held.begin(), Held.end());
  SizeVariables[E.Referenced].merge(Held);
  return true;
}

void ByteRules::constrainSizes(Id<Expr> Call,
                               llvm::ArrayRef<Id<Expr>> Arguments,
                               unsigned Indirections) {
  const Expr &E = P.Exprs[Call];
  const std::string &Name = P.Functions[E.Callee].Name;
  bool IsSized = false;
  std::set<Id<Expr>> Sizes;
  for (Id<Expr> Argument : Arguments) {
    std::set<Id<Decl>> Through;
    IsSized |= findSizes(Argument, Sizes, Through);
  }
  for (Id<Expr> Size : Sizes) {
    const Expr &Measure = P.Exprs[Size];
    const Type &Measured = Measure.Measured;
    if (Measured.holdsReals()) {
      Graph.link(Call, Measure.Spelled);
      Graph.link(Call, Measure.Referenced);
      for (Id<Expr> Operand : Measure.Operands)
        Graph.link(Call, Operand);
    } else if (!Measured.Indirections) {
      // Bytes of another type, unless the memory is of this very record.
      Graph.link(Call, Measured.Struct);
      IsSized &= static_cast<bool>(Measured.Struct);
    }
    IsSized &= (Measured.Indirections > 0) == (Indirections > 1);
  }
  auto IsRecord = [&](Id<Expr> Size) {
    return static_cast<bool>(P.Exprs[Size].Measured.Struct);
  };
  if (!IsSized ||
      (llvm::any_of(Sizes, IsRecord) && !llvm::all_of(Sizes, IsRecord)))
    Graph.pin(Call, {fmt::format("the size given to `{}` is not a multiple of "
                                 "its own sizeof",
                                 Name),
                     E.At});
}

void ByteRules::constrainCall(Id<Expr> Node) {
  const Expr &Call = P.Exprs[Node];
  const Function &F = P.Functions[Call.Callee];
  // How many pointers deep the memory's own type is: 1 for `double *`.
  std::set<unsigned> Depths;
  auto NoteDepth = [&](const Type &Typed, const Type &Untyped) {
    if (!Typed.IsVoid)
      Depths.insert(decayed(Typed).Indirections + 1 - Untyped.Indirections);
  };
  if (Id<Expr> Parent = Links.Parent[Node];
      Parent && P.Exprs[Parent].Kind == ExprKind::Cast && Call.Ty.IsVoid)
    NoteDepth(P.Exprs[Parent].Ty, Call.Ty);

  std::vector<Id<Expr>> Numbers;
  bool HasCallback = false;
  for (Id<Expr> Operand : Call.Operands) {
    if (P.Exprs[Operand].Kind == ExprKind::Bind)
      Operand = P.Exprs[Operand].Operands[0];
    const Expr &Argument = P.Exprs[Operand];
    if (Argument.Ty.isVoidPointer()) {
      Graph.link(Node, Operand);
      if (Argument.Kind == ExprKind::Cast)
        NoteDepth(P.Exprs[Argument.Operands[0]].Ty, Argument.Ty);
    } else if (Argument.Kind == ExprKind::FunctionName) {
      HasCallback = !P.Functions[Argument.Callee].Definitions.empty();
      for (Id<Decl> Parameter : P.Functions[Argument.Callee].Parameters)
        Graph.link(Node, Parameter);
    } else if (Argument.Ty.Kind == TypeKind::Integer) {
      Numbers.push_back(Operand);
    }
  }
  if (!HasCallback && (F.Does == Role::Sort || F.Does == Role::Thread))
    Graph.pin(Node, {"it goes to a function that we cannot name", Call.At});
  if (F.Name.ends_with("memset") && F.Does == Role::Bytes &&
      Numbers.size() == 2 && P.Exprs[Numbers[0]].Constant != 0.0)
    Graph.pin(Node, {"memset fills it with a pattern of bytes", Call.At});
  if (Depths.size() > 1)
    Graph.pin(Node, {"its memory is also used as another type", Call.At});
  auto Helper = Helpers.find(Call.Callee);
  if (Helper != Helpers.end() ? Helper->second
                              : F.Does == Role::Bytes || F.Does == Role::Sort)
    constrainSizes(Node, Numbers, Depths.empty() ? 1 : *Depths.begin());
}

/// Whether the number is only printed, tested, or made a figure such as MB.
bool ByteRules::isOnlyShown(Id<Expr> Node) const {
  Id<Expr> Parent = Links.Parent[Node];
  if (!Parent)
    return true;
  const Expr &User = P.Exprs[Parent];
  if (User.Ty.isReal())
    return true;
  return User.Kind == ExprKind::Cast || User.Op == Operator::Multiply
             ? User.Kind != ExprKind::Assign && isOnlyShown(Parent)
             : User.isComparison() || User.Op == Operator::Not ||
                   (User.Kind == ExprKind::Unary && User.Ty.IsVoid) ||
                   P.roleOf(User) == Role::AnyFormat;
}

std::vector<Id<Spelling>> ByteRules::constrainOtherSizes() {
  const char *Reason = "its size is used for something else as well";
  for (const auto &[Variable, Sizes] : SizeVariables)
    for (Id<Expr> Mention : Links.Mentions[Variable]) {
      const Expr &Use = P.Exprs[Mention];
      if (Use.IsWritten || Accounted.contains(Mention) || isOnlyShown(Mention))
        continue;
      for (Id<Expr> Size : Sizes) {
        Graph.pin(P.Exprs[Size].Spelled, {Reason, Use.At});
        for (Id<Expr> Operand : P.Exprs[Size].Operands)
          Graph.pinBehind(Operand, {Reason, Use.At});
      }
    }

  auto IsMeasure = [&](Id<Expr> Node) {
    return P.Exprs[Node].Kind == ExprKind::SizeOf &&
           P.Exprs[Node].Measured.holdsReals();
  };
  // A size that we cannot follow may measure memory that we cannot follow
  // either, under whatever name that has for its type.
  std::set<Format> OutOfSight;
  for (uint32_t Pinned : llvm::make_first_range(Graph.Pins))
    if (Id<Expr> Node{Pinned - Graph.nodeOf(Id<Expr>{0})};
        Node.Index < P.Exprs.size() && isShared(P.Exprs[Node]))
      OutOfSight.insert(P.Exprs[Node].Ty.Real);
  std::vector<Id<Spelling>> Loose;
  for (Id<Expr> Node : P.Exprs.ids()) {
    if (!IsMeasure(Node) || Accounted.contains(Node))
      continue;
    const Expr &Size = P.Exprs[Node];
    Id<Expr> Parent = Links.Parent[Node];
    // `sizeof a / sizeof(double)` counts elements.
    bool IsCount = Parent && P.Exprs[Parent].Op == Operator::Divide &&
                   llvm::all_of(P.Exprs[Parent].Operands, IsMeasure);
    if (IsCount) {
      Graph.link(Parent, Size.Spelled);
      Graph.link(Parent, Size.Referenced);
    } else if (Size.Spelled && !isOnlyShown(Node) &&
               OutOfSight.contains(Size.Measured.Real)) {
      Graph.pin(Size.Spelled, {Reason, Size.At});
      Graph.Bound.insert(Size.Spelled);
    } else if (Size.Spelled) {
      Loose.push_back(Size.Spelled);
    } else if (!isOnlyShown(Node)) {
      Graph.pin(Size.Referenced, {Reason, Size.At});
    }
    for (Id<Expr> Operand : Size.Operands)
      if (IsCount)
        Graph.link(Parent, Operand);
      else if (!isOnlyShown(Node) && !Size.Measured.Indirections)
        Graph.pin(Operand, {Reason, Size.At});
  }
  return Loose;
}

} // namespace

ByteHelpers findByteHelpers(const Program &P, const Uses &Links) {
  ByteHelpers Helpers;
  auto IsUntyped = [&](Id<Decl> Part) {
    return P.Decls[Part].Ty.isVoidPointer();
  };
  for (Id<Function> Each : P.Functions.ids())
    if (const Function &F = P.Functions[Each];
        !F.Definitions.empty() && F.Overriders.empty() &&
        (IsUntyped(F.Result) || llvm::any_of(F.Parameters, IsUntyped)))
      Helpers[Each] = false;
  while (std::erase_if(Helpers, [&, Assumed = Helpers](const auto &Helper) {
    return !llvm::all_of(Links.Nodes[Helper.first], [&](Id<Expr> Node) {
      return staysUntyped(P, Node, Assumed);
    });
  }))
    continue;
  for (auto &[Helper, TakesSize] : Helpers)
    TakesSize = llvm::any_of(reachableFrom(P, Links, {Helper}),
                             [&](Id<Function> Reached) {
                               return P.Functions[Reached].Does == Role::Bytes;
                             });
  return Helpers;
}

std::vector<Id<Spelling>> constrainBytes(Constraints &Graph, const Uses &Links,
                                         const ByteHelpers &Helpers) {
  const Program &P = Graph.P;
  ByteRules Rules(Graph, Links, Helpers);
  for (Id<Expr> Node : P.Exprs.ids()) {
    const Expr &E = P.Exprs[Node];
    if (E.Kind == ExprKind::Cast) {
      Rules.constrainCast(Node);
    } else if (isByteCall(P, E, Helpers)) {
      // A helper's sizes are checked where it is called, unless it can also be
      // reached through a pointer.
      if (Helpers.contains(E.Owner))
        Graph.pin(Node, {"it comes from an allocator through a pointer", E.At});
      else
        Rules.constrainCall(Node);
    }
  }
  return Rules.constrainOtherSizes();
}

} // namespace amp
