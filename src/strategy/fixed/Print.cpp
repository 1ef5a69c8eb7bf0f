
#include "Writer.h"

#include <cmath>

namespace amp::fixed {
namespace {

void flatten(const Value &V, bool IsNegated,
             std::vector<std::pair<const Value *, bool>> &Into) {
  if (V.Is != Kind::Sum)
    return Into.emplace_back(&V, IsNegated), void();
  for (const Value &Part : V.Parts)
    flatten(Part, IsNegated != Part.IsNegated, Into);
}

} // namespace

void Writer::start(Id<Function> Within, const Span &Where) {
  Region = Made.Regions.contains(Within) ? Within : Id<Function>();
  Replaced = Where;
  IsOutOfReach = false;
}

Text Writer::quoted(Id<Expr> Node) {
  const Expr &E = P.Exprs[writtenNodeOf(P, Node)];
  IsOutOfReach |= !E.Whole || !Replaced.contains(E.Whole);
  bool IsInfix = llvm::is_contained({ExprKind::Binary, ExprKind::Assign,
                                     ExprKind::Conditional, ExprKind::Opaque},
                                    E.Kind) ||
                 (E.Kind == ExprKind::Call && E.Op != Operator::None);
  bool IsPrefix = llvm::is_contained(
      {ExprKind::Unary, ExprKind::Cast, ExprKind::Dereference}, E.Kind);
  bool IsSum = E.Kind == ExprKind::Binary &&
               (E.Op == Operator::Add || E.Op == Operator::Subtract);
  return at(E.IsParenthesised  ? Primary
            : IsSum            ? Addition
            : E.isComparison() ? Test
            : IsInfix          ? Ternary
            : IsPrefix         ? Prefix
                               : Primary)
         << E.Whole;
}

Text Writer::guard(std::string Name, const Text &Guarded, int Limit) {
  if (Region)
    Name += "_or_float";
  else
    Result.Guards.insert(Replaced);
  return call(Name, Guarded, Limit);
}

Text Writer::constantOf(const Value &V) {
  if (V.Number == 0 && !V.IsNamed)
    return Text() << "0";
  if (V.OwnFrac == 0 && !V.IsNamed && V.Seen == std::floor(V.Seen) &&
      V.Seen < 0x1p31)
    return at(V.Number < 0 ? Prefix : Primary) << int(V.Number);
  Text Written = Text() << fmt::format("{}", V.Number);
  if (V.Source && P.Exprs[V.Source].Whole &&
      Replaced.contains(P.Exprs[V.Source].Whole))
    Written = V.IsReciprocal ? Text() << "1.0 / (double)"
                                      << within(Prefix, quoted(V.Source))
                             : quoted(V.Source);
  else
    IsOutOfReach |= V.IsNamed;
  Text Scaled = call("AMP_Q", Written, V.OwnFrac);
  return V.IsNamed && bitsOf(V.Most) <= 30
             ? guard(V.IsInitialiser ? "amp_fit_constant" : "amp_fit", Scaled,
                     bitsOf(V.Most))
             : Scaled;
}

Text Writer::sumOf(llvm::ArrayRef<std::pair<const Value *, bool>> Addends) {
  constexpr size_t LongestLine = 64;
  Text Whole = at(Addends.size() > 1 ? Addition : Prefix);
  size_t Line = 0;
  for (auto [Position, Each] : llvm::enumerate(Addends)) {
    auto [Part, IsNegated] = Each;
    Text Next =
        within(Position || !IsNegated ? Factor : Primary, textOf(*Part));
    if (Position == 0) {
      Whole << (IsNegated ? "-" : "");
      Whole.Binds = std::max(Whole.Binds, Next.Binds);
    } else if (Line + Next.size() > LongestLine) {
      Whole << (IsNegated ? " -\n" : " +\n") << P.indentOf(Replaced) << "    ";
      Line = 0;
    } else {
      Whole << (IsNegated ? " - " : " + ");
    }
    Line += Next.size() + 3;
    Whole << Next;
  }
  return Whole;
}

Text Writer::callOf(const Value &V) {
  std::string Function =
      "amp_q" + V.Name.substr(V.Name.starts_with('f') ? 1 : 0);
  const Value &X = V.Parts[0];
  if (V.Name == "fabs")
    return call(Function, textOf(X));
  if (V.Parts.size() == 2)
    return call(Function, textOf(X), textOf(V.Parts[1]));
  if (V.Name == "exp" || V.Name == "log")
    return call(Function, textOf(X), X.Frac, V.OwnFrac);
  return call(Function, textOf(X), V.Name == "sqrt" ? V.Amount : X.Frac);
}

Text Writer::entryOf(const Value &V) {
  Format From = V.Source ? P.Exprs[V.Source].Ty.Real : In.Tied.All[V.Held].Real;
  Text Given = Text() << V.Name;
  if (!V.Parts.empty()) {
    const Expr &Update = P.Exprs[V.Source];
    From = Update.Computed;
    Given << textOf(V.Parts[0]) << symbolOf(Update.Op)
          << (Update.Operands.size() > 1
                  ? within(Prefix, quoted(Update.Operands[1]))
                  : Text() << 1);
  } else if (V.Source) {
    Given = quoted(V.Source);
  }
  return call(From == Format::Float ? "amp_from_float" : "amp_from_double",
              Given, V.OwnFrac);
}

Text Writer::givenTo(Id<Group> Held, const Value &V) {
  auto Q = Made.Stored.find(Held);
  bool IsHalf = Q != Made.Stored.end() && Q->second.Word == 16 &&
                V.Is != Kind::Read && V.Is != Kind::Store && V.Most > 0;
  return IsHalf ? at(Prefix) << "(" << Q->second.name() << ")"
                             << within(Prefix, textOf(V))
                : textOf(V);
}

Text Writer::storeOf(const Value &V) {
  const Value &Place = V.Parts[0];
  Text Whole = at(Assignment) << textOf(Place);
  std::vector<std::pair<const Value *, bool>> Addends;
  flatten(V.Parts[1], false, Addends);
  if (Place.Is != Kind::Temporary || Addends[0].first->Held != Place.Held)
    return Whole << " = " << givenTo(Place.Held, V.Parts[1]);
  bool Subtracts = Addends[1].second;
  if (const Value &Step = *Addends[1].first;
      Addends.size() == 2 && Step.Is == Kind::WideProduct)
    return Whole << " = "
                 << call(Subtracts ? "amp_sub_mul64" : "amp_add_mul64",
                         Place.Name, textOf(Step.Parts[0]),
                         textOf(Step.Parts[1]));
  for (auto &[Part, IsNegated] : Addends)
    IsNegated ^= Subtracts;
  return Whole << (Subtracts ? " -= " : " += ")
               << sumOf(llvm::ArrayRef(Addends).drop_front());
}

/// scanf fills a float, which goes into its place if scanf got that far.
Text Writer::scanOf(const Value &V) {
  Text Before, Call, After;
  std::string Line = '\n' + std::string(P.indentOf(Replaced)) + "  ";
  Span Rest = Replaced;
  for (auto [Position, Part] : llvm::enumerate(V.Parts)) {
    int Number = Position + 1;
    Span Given = P.Exprs[Part.Source].Whole;
    Before << Line << Made.Stored.at(Part.Held).name() << " *amp_place"
           << Number << " = " << quoted(Part.Source) << ";" << Line
           << keywordOf(In.Tied.All[Part.Held].Real) << " amp_read" << Number
           << " = 0;";
    Call << Span{Rest.File, Rest.Begin, Given.Begin, Rest.Copy} << "&amp_read"
         << Number;
    Rest.Begin = Given.End;
    After << Line << "if (amp_count > " << Part.Amount << ")" << Line
          << "  *amp_place" << Number << " = " << textOf(Part) << ";";
  }
  return at(Prefix) << "__extension__({" << Before << Line
                    << "int amp_count = " << Call << Rest << ";" << After
                    << Line << "amp_count;\n"
                    << P.indentOf(Replaced) << "})";
}

Text Writer::textOf(const Value &V) {
  auto Part = [&](size_t Position) { return textOf(V.Parts[Position]); };
  switch (V.Is) {
  case Kind::Read:
    if (const Expr &E = P.Exprs[V.Source];
        Region &&
        P.Decls[In.Tied.All[V.Held].Members[0]].Kind == DeclKind::Parameter)
      return Text() << P.Decls[E.Referenced].Name << "_fixed";
    return quoted(V.Source);
  case Kind::Temporary:
    return Text() << V.Name;
  case Kind::Constant:
    return constantOf(V);
  case Kind::Integer: {
    const Type &Ty = P.Exprs[V.Source].Ty;
    return !Ty.IsSigned && Ty.Bits >= 32
               ? call("amp_from_unsigned", quoted(V.Source))
               : quoted(V.Source);
  }
  case Kind::Enter:
    return entryOf(V);
  case Kind::Native:
    return quoted(V.Source);
  case Kind::Shift: {
    int By = std::min(std::abs(V.Amount), V.Amount > 0 ? 30
                                          : V.IsWide   ? 63
                                                       : 31);
    if (V.Amount > 0 || V.Rounds)
      return call(V.Rounds ? "amp_shr_nearest" : "amp_shl", Part(0), By);
    return at(Shift) << within(Prefix, Part(0)) << " >> " << By;
  }
  case Kind::Narrow:
    return at(Prefix) << "(int32_t)" << within(Prefix, Part(0));
  case Kind::Sum: {
    std::vector<std::pair<const Value *, bool>> Addends;
    flatten(V, false, Addends);
    return sumOf(Addends);
  }
  case Kind::Product:
    return at(Factor) << within(Factor, Part(0)) << " * "
                      << within(Prefix, Part(1));
  case Kind::HighProduct:
    return call("amp_mulh", Part(0), Part(1));
  case Kind::WideProduct:
    return call("amp_mul64", Part(0), Part(1));
  case Kind::Quotient:
    return V.Number > 0 ? call("amp_qdiv_near", Part(0), Part(1), V.Amount,
                               int(V.Number))
                        : call("amp_qdiv", Part(0), Part(1), V.Amount);
  case Kind::Call:
    return callOf(V);
  case Kind::Select:
    return at(Ternary) << within(Test, Part(0)) << " ? "
                       << within(Test, Part(1)) << " : "
                       << within(Ternary, Part(2));
  case Kind::Fit:
    return guard(V.Parts[0].IsWide ? "amp_fit64" : "amp_fit", Part(0),
                 V.Amount);
  case Kind::Clear:
    return V.Number > 0 ? guard("amp_clear", Part(0), V.Number) : Part(0);
  case Kind::Store:
    return storeOf(V);
  case Kind::Give:
    return givenTo(V.Held, V.Parts[0]);
  case Kind::Scan:
    return scanOf(V);
  case Kind::Compare:
    return at(Test) << within(Addition, Part(0))
                    << symbolOf(P.Exprs[V.Source].Op)
                    << within(Addition, Part(1));
  case Kind::Leave: {
    Format To = P.Exprs[V.Source].Ty.Real;
    Text Left = call(To == Format::Float ? "amp_to_float" : "amp_to_double",
                     Part(0), V.Parts[0].Frac);
    return To == Format::Wider ? at(Prefix) << "(long double)" << Left : Left;
  }
  case Kind::Truncate:
    return call("amp_qtrunc", Part(0), V.Parts[0].Frac);
  }
  llvm_unreachable("each kind has a case");
}

std::string Writer::typeOf(const Value &Temporary) {
  QFormat Q{Temporary.IsWide ? 64 : 32, Temporary.Frac};
  Result.Types.insert(Q);
  return Q.name();
}

/// Nothing if its text can stay.
std::optional<Rewrite> Writer::rewriteOf(Id<Expr> Node, const Value &Root) {
  Id<Expr> Written = writtenNodeOf(P, Node);
  const Expr &E = P.Exprs[Written];
  start(E.Owner, E.Whole);
  Text New = textOf(Root);
  // Parentheses may be a macro's, which keep it from its surroundings.
  if (E.IsParenthesised || Root.Is == Kind::Give)
    New = within(E.IsParenthesised ? Prefix : Ternary, std::move(New));
  std::string Plain;
  for (const Piece &Each : New.Pieces)
    if (const Span *Quoted = std::get_if<Span>(&Each); !Quoted)
      Plain += std::get<std::string>(Each);
    else if (*Quoted)
      Plain += P.textOf(*Quoted);
  if (E.Whole && !IsOutOfReach && Plain == P.textOf(E.Whole))
    return std::nullopt;

  std::string Why = In.Shared.whyNotEditable(Written);
  if (Why.empty() && IsOutOfReach)
    Why = "a macro hides a part of the expression";
  if (Why.empty() && P.textOf(E.Whole).find('#') != std::string_view::npos)
    Why = "a directive stands within the expression";
  if (!Why.empty()) {
    All.Faults[Node] = Why;
    return std::nullopt;
  }
  return Rewrite{E.Whole, std::move(New.Pieces)};
}

Printed Writer::run() {
  std::map<Id<Expr>, std::optional<Rewrite>> ByNode;
  for (const auto &[Node, Root] : All.Roots)
    ByNode[writtenNodeOf(P, Node)] = rewriteOf(Node, Root);
  for (const auto &[Node, Edit] : ByNode) {
    if (!Edit)
      continue;
    Id<Function> Owner = P.Exprs[Node].Owner;
    Result.Rewrites[Made.Regions.contains(Owner) ? Owner : Id<Function>()]
        .push_back(*Edit);
    for (Id<Expr> Other : In.Shared.instancesOf(Node))
      if (auto Own = ByNode.find(Other);
          Own == ByNode.end() || Own->second != Edit)
        All.Faults[Node] = "its text also stands for code of other types";
  }
  for (const auto &[Whole, Moved] : All.Loops)
    if (const LoopShape *Loop = In.shapeOf(Whole))
      wrapLoop(*Loop, Moved);
  for (const Tile &Each : All.Tiles)
    wrapNest(Each);
  for (const auto &[Owner, Stores] : All.Entries)
    for (const Value &Each : Stores) {
      start(Owner, {});
      Text Line = Text() << Made.Stored.at(Each.Parts[0].Held).name() << " "
                         << textOf(Each) << ";";
      Result.Entries[Owner].push_back(std::get<std::string>(Line.Pieces[0]));
    }
  return std::move(Result);
}

Printed print(const Code &In, const Allocation &Made, Lowered &All) {
  return Writer(In, Made, All).run();
}

} // namespace amp::fixed
