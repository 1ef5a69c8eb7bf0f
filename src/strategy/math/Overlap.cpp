// A linear address is extreme at the first and the last count. So two accesses
// never meet if what lies between their ends does not.
#include "Overlap.h"
#include "Helpers.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace amp::math {
namespace {

/// Beyond this many pairs, one hull stands for all elements of an array.
constexpr size_t MostPairs = 12;
/// More would cost a short loop more than it gains, and fill the patch.
constexpr size_t MostTests = 64;

enum class Relation : uint8_t { Unknown, Apart, Neighbours };

/// What the subscripts alone say of two accesses in different trips.
Relation relationOf(const Body &Loop, const Access &A, const Access &B) {
  if (A.Base != B.Base || A.Fields != B.Fields ||
      A.Subscripts.size() != B.Subscripts.size() || !A.IsLinear || !B.IsLinear)
    return Relation::Unknown;
  auto HasInnerCounter = [&](const Sum &Subscript) {
    return llvm::any_of(Loop.Inner, [&](const InnerLoop &Each) {
      return Subscript.coefficientOf(Each.Counter) != 0;
    });
  };
  Relation Found = Relation::Unknown;
  for (auto [Own, Other] : llvm::zip(A.Subscripts, B.Subscripts)) {
    std::optional<int64_t> Gap = (Own - Other).number(),
                           Stride = Own.coefficientOf(Loop.Counter).number();
    if (!Gap || !Stride || HasInnerCounter(Own))
      continue;
    if (*Stride ? *Gap == 0 || *Gap % *Stride : *Gap != 0)
      return Relation::Apart;
    if (*Stride)
      Found = Relation::Neighbours;
  }
  return Found;
}

/// The variable that it is, or is part of.
Id<Decl> variableOf(const Program &P, const Body &Loop, const Access &Of) {
  const Term &Base = Loop.Symbols[Of.Base];
  return Base.Kind == TermKind::Variable && Base.Ty.Kind != TypeKind::Pointer &&
                 !P.Decls[Base.Referenced].IsReference
             ? Base.Referenced
             : Id<Decl>();
}

class Tester {
public:
  Tester(const Code &C, const Body &Loop) : C(C), P(C.P), Loop(Loop) {}

  Expected<Guard> run();

private:
  bool isScalar(const Access &Of) const {
    return variableOf(P, Loop, Of) && Of.Subscripts.empty();
  }
  /// By a known step, so that it is an array's element.
  bool surelyMoves(const Access &Of) const {
    return relationOf(Loop, Of, Of) == Relation::Apart;
  }
  bool canSurvey(const Access &Of) const;
  bool isInUnion(const Access &Of) const;
  bool areApart(const Access &A, const Access &B) const;
  Expected<std::string> cornerOf(const Access &Of, bool AtLast,
                                 bool AtInnerLast);
  Expected<std::vector<std::string>> endsOf(const Access &Of);
  using Pair = std::pair<const Access *, const Access *>;
  Error checkHelpers() const;
  Error testPair(Pair Both);
  Error testHulls(llvm::ArrayRef<Pair> Pairs);
  void add(const std::string &Test) {
    if (!llvm::is_contained(Tests, Test))
      Tests.push_back(Test);
  }

  const Code &C;
  const Program &P;
  const Body &Loop;
  std::vector<std::string> Declarations, Tests, Survey;
};

/// An indirect read that every trip makes, at an address that follows from the
/// count and from integers in memory, which the loop leaves alone.
bool Tester::canSurvey(const Access &Of) const {
  return !Of.IsLinear && !Of.IsWritten && Loop.Inner.empty() &&
         Loop.AtEnd.Touched.contains(Of.Place) && !Loop.varies(Of.Base) &&
         llvm::none_of(Of.Subscripts, [&](const Sum &Subscript) {
           return Loop.Symbols.holds(Subscript, [&](Id<Term> Each) {
             const Term &T = Loop.Symbols[Each];
             return T.Ty.isReal() || T.Ty.Bits == 8 ||
                    T.Kind == TermKind::Call ||
                    (T.Operands.empty() && Each != Loop.Counter &&
                     Loop.varies(Each));
           });
         });
}

bool Tester::isInUnion(const Access &Of) const {
  return llvm::any_of(P.Records, [&](const Record &Each) {
    return Each.IsUnion && llvm::any_of(Of.Fields, [&](Id<Decl> Field) {
             return Each.Fields.contains(Field);
           });
  });
}

bool Tester::areApart(const Access &A, const Access &B) const {
  Id<Decl> Own = variableOf(P, Loop, A), Other = variableOf(P, Loop, B);
  if (A.IsTemporary || B.IsTemporary || (Own && Other && Own != Other) ||
      (Other && P.Decls[Other].Ty.IsConst) || (isScalar(A) && surelyMoves(B)) ||
      (isScalar(B) && surelyMoves(A)))
    return true;
  if (!A.Fields.empty() && !B.Fields.empty() && A.Fields[0] != B.Fields[0] &&
      Loop.Symbols[B.Place].Ty.isReal() && !isInUnion(A) && !isInUnion(B))
    return true;
  return relationOf(Loop, A, B) == Relation::Apart;
}

Expected<std::string> Tester::cornerOf(const Access &Of, bool AtLast,
                                       bool AtInnerLast) {
  std::map<Id<Decl>, std::string> Counts;
  if (AtLast)
    Counts[Loop.Loop.Counter] = LastCount;
  if (Of.Inner) {
    const CountedLoop &Inner = Loop.Inner[*Of.Inner].Loop;
    if (std::abs(Inner.Step) != 1 || Inner.Test == Operator::NotEqual)
      return fail("the last count of its inner loop is not plain to see");
    std::string Start = AMP_TRY(hoisted(C, Loop, Inner.Start)),
                Limit = AMP_TRY(hoisted(C, Loop, Inner.Limit));
    auto Grouped = [&](Id<Expr> Node, const std::string &Text) {
      const Expr &E = P.Exprs[Node];
      return (E.Kind == ExprKind::Binary && !isAdditive(E)) ||
                     E.Kind == ExprKind::Conditional
                 ? '(' + Text + ')'
                 : Text;
    };
    std::string Last = Grouped(Inner.Limit, Limit) +
                       (Inner.Test == Operator::Less      ? " - 1"
                        : Inner.Test == Operator::Greater ? " + 1"
                                                          : "");
    Counts[Inner.Counter] = AtInnerLast ? Last : Start;
    // Without a trip it has no ends, and a container may check the index.
    if (!isHarmless(C, Loop, Of.Mentions[0]))
      add(fmt::format(
          "{} {}{} {}", Grouped(Inner.Start, Start), Inner.Step > 0 ? '<' : '>',
          Inner.Test == Operator::Less || Inner.Test == Operator::Greater ? ""
                                                                          : "=",
          Grouped(Inner.Limit, Limit)));
  }
  // Where a macro's body names the field, the whole struct stands for it.
  Id<Expr> Place = Of.Mentions[0];
  while (!holds(P.Stmts[Loop.Loop.Whole].Whole, P.Exprs[Place].Whole) &&
         P.Exprs[Place].Kind == ExprKind::Member &&
         P.Exprs[C.operand(Place, 0)].Ty.Kind == TypeKind::Record)
    Place = C.operand(Place, 0);
  return hoisted(C, Loop, Place, Counts);
}

/// Pairs of elements, between one of which every element lies.
Expected<std::vector<std::string>> Tester::endsOf(const Access &Of) {
  const Expr &E = P.Exprs[Of.Mentions[0]];
  std::string_view Text = E.Whole ? P.textOf(E.Whole) : "an element";
  bool IsCertain =
      Of.Inner ? !Loop.HasConditions : Loop.AtEnd.Touched.contains(Of.Place);
  if (!Of.IsLinear || !(IsCertain || isHarmless(C, Loop, Of.Mentions[0])))
    return fail("no test can show that `{}` stays clear of what it writes",
                Text);
  // If both counters move it the same way, its ends are at their ends.
  std::set<int> Directions;
  if (Of.Inner && Of.movesWith(Loop.Counter) &&
      Of.movesWith(Loop.Inner[*Of.Inner].Counter))
    for (const Sum &Each : Of.Subscripts)
      for (const Sum &Stride :
           {Each.coefficientOf(Loop.Counter),
            Each.coefficientOf(Loop.Inner[*Of.Inner].Counter) *
                Loop.Inner[*Of.Inner].Loop.Step}) {
        if (std::optional<int64_t> Number = Stride.number(); !Number)
          Directions = {-1, 1};
        else if (*Number)
          Directions.insert(*Number > 0 ? 1 : -1);
      }
  std::vector<std::string> Ends;
  for (bool Crosses : {false, true})
    if (!Crosses || Directions.size() > 1) {
      std::string First = AMP_TRY(cornerOf(Of, false, Crosses));
      Ends.push_back(First + ", " + AMP_TRY(cornerOf(Of, true, !Crosses)));
    }
  return Ends;
}

Error Tester::checkHelpers() const {
  HelperFacts Facts = factsOf(C, Loop.HelperCalls);
  for (const Access &Each : Loop.Accesses) {
    Id<Decl> Variable = variableOf(P, Loop, Each);
    bool MayBeGlobal = Variable ? Facts.Globals.contains(Variable)
                                : !Facts.Globals.empty() && !surelyMoves(Each);
    if (Each.IsWritten && !Each.IsTemporary &&
        (Facts.ReadsMemory || MayBeGlobal))
      return fail("a function that it calls may read what it writes");
  }
  return Error::success();
}

Error Tester::testPair(Pair Both) {
  for (const std::string &Own : AMP_TRY(endsOf(*Both.first)))
    for (const std::string &Other : AMP_TRY(endsOf(*Both.second)))
      add(fmt::format("AMP_APART({}, {})", Own, Other));
  return Error::success();
}

/// The pairs have different bases. The hulls of those that are written come
/// first.
Error Tester::testHulls(llvm::ArrayRef<Pair> Pairs) {
  llvm::MapVector<Id<Term>, llvm::SetVector<const Access *>,
                  std::map<Id<Term>, unsigned>>
      Hulls;
  for (auto [Written, Other] : Pairs)
    for (const Access *Each : {Written, Other})
      if (Each->IsWritten)
        Hulls[Each->Base].insert(Each);
  size_t Written = Hulls.size();
  for (const Access *Each : llvm::make_second_range(Pairs))
    Hulls[Each->Base].insert(Each);
  Declarations = {fmt::format(
      "amp_bytes amp_hulls[] = {{{}}};",
      llvm::join(std::vector<std::string>(Hulls.size(), "AMP_NO_BYTES"),
                 ", "))};
  for (auto [Position, Hull] : llvm::enumerate(Hulls))
    for (const Access *Each : Hull.second)
      if (canSurvey(*Each))
        Survey.push_back(fmt::format("AMP_COVER_ONE(amp_hulls[{}], {});",
                                     Position,
                                     AMP_TRY(cornerOf(*Each, false, false))));
      else
        for (const std::string &Ends : AMP_TRY(endsOf(*Each)))
          add(fmt::format("AMP_COVER(amp_hulls[{}], {})", Position, Ends));
  add(fmt::format("amp_are_apart(amp_hulls, {}, {})", Written, Hulls.size()));
  return Error::success();
}

Expected<Guard> Tester::run() {
  if (dependsOnNeighbours(Loop))
    return fail("a trip uses an element that a nearby one writes");
  AMP_CHECK(checkHelpers());
  std::vector<Pair> Across;
  for (const Access &A : Loop.Accesses) {
    if (!A.IsWritten)
      continue;
    if (A.movesWith(Loop.Counter) && !surelyMoves(A)) {
      if (!A.IsLinear || (A.Inner && A.movesWith(Loop.Inner[*A.Inner].Counter)))
        return fail("two trips may write the same element");
      // Its stride may be 0.
      AMP_TRY(endsOf(A));
      std::string First = AMP_TRY(cornerOf(A, false, false));
      add(fmt::format("&{} != &{}", First, AMP_TRY(cornerOf(A, true, false))));
    }
    for (const Access &B : Loop.Accesses) {
      if ((B.IsWritten && &B <= &A) || areApart(A, B))
        continue;
      if (A.Base == B.Base)
        AMP_CHECK(testPair({&A, &B}));
      else
        Across.emplace_back(&A, &B);
    }
  }
  if (Across.size() > MostPairs ||
      llvm::any_of(Across, [&](Pair Each) { return canSurvey(*Each.second); }))
    AMP_CHECK(testHulls(Across));
  else
    for (Pair Each : Across)
      AMP_CHECK(testPair(Each));
  if (size_t All = Tests.size() + Survey.size(); All > MostTests)
    return fail("it would need {} tests for overlap", All);
  return Guard{Declarations, Tests, Survey};
}

} // namespace

bool dependsOnNeighbours(const Body &Loop) {
  return llvm::any_of(Loop.Accesses, [&](const Access &A) {
    return A.IsWritten && llvm::any_of(Loop.Accesses, [&](const Access &B) {
             return relationOf(Loop, A, B) == Relation::Neighbours;
           });
  });
}

Expected<Guard> overlapTests(const Code &C, const Body &Loop) {
  return Tester(C, Loop).run();
}

} // namespace amp::math
