// The pass: declarations take their groups' formats, expressions follow them,
// and then the fewest type names are rewritten.
#include "Decisions.h"
#include "amp/emit/Printer.h"
#include "amp/model/Copies.h"

namespace amp::precision {
namespace {

/// A `sizeof(Real)` that measures nothing that we know of follows its typedef
/// if all memory of that type does, and otherwise keeps its value.
void requireLooseSizes(const Program &P, const Groups &Tied,
                       const Decisions &Made,
                       Table<Spelling, Format> &Required) {
  std::set<Id<Spelling>> NamesUnchangedMemory;
  for (Id<Spelling> Spelled : P.Spellings.ids())
    if (Id<Group> Of = Tied.OfSpelling[Spelled];
        Of && Made.Retyped[Of] == Format::None &&
        (!Tied.All[Of].IsScalar || Tied.All[Of].Members.empty()))
      for (; Spelled; Spelled = P.Spellings[Spelled].Source)
        NamesUnchangedMemory.insert(Spelled);
  for (Id<Spelling> Size : Tied.LooseSizes) {
    const Spelling &S = P.Spellings[Size];
    if (!Tied.OfSpelling[Size] &&
        (!S.Source || NamesUnchangedMemory.contains(S.Source)))
      Required[Size] = S.Real;
  }
}

/// In a template, a cast to what T stands for says T, and so suits the
/// instances to come as well.
void nameTemplateCasts(const Program &P, const Uses &Links, const Groups &Tied,
                       Program &After) {
  for (const Decl &Local : P.Decls)
    for (Id<Spelling> Spelled : Local.Spellings) {
      const Spelling &Name = P.Spellings[Spelled];
      if (!Local.Owner || !Name.Source || P.Spellings[Name.Source].Where)
        continue;
      for (Id<Expr> Node : Links.Nodes[Local.Owner])
        for (Id<Expr> Operand : After.Exprs[Node].Operands)
          if (Expr &Cast = After.Exprs[Operand];
              Cast.IsInserted &&
              Tied.OfExpr[Node] == Tied.OfSpelling[Name.Source] &&
              Cast.Ty.Real == After.Spellings[Name.Source].Real &&
              Name.Where.End <= P.Exprs[Node].At.Begin)
            Cast.Text = P.textOf(Name.Where);
    }
}

} // namespace

Expected<Program> apply(const Program &Before, const Choices &Chosen) {
  Program P = withCopiedHelpers(Before);
  Uses Links(P);
  Groups Tied(P, Links);
  Decisions Made = AMP_TRY(decide(P, Tied, Chosen));

  Program After = P;
  auto Casts = AMP_TRY(retypeExpressions(P, Links, Tied, Made, After));
  for (Id<Decl> Declared : P.Decls.ids())
    After.Decls[Declared].Ty.Real =
        Made.formatOf(Tied.OfDecl[Declared], P.Decls[Declared].Ty.Real);

  Table<Spelling, Format> Required(P.Spellings);
  requireLooseSizes(P, Tied, Made, Required);
  for (auto [Spelled, Real] : Casts)
    Required[Spelled] = Real;
  for (Id<Spelling> Spelled : P.Spellings.ids())
    if (Id<Group> Of = Tied.OfSpelling[Spelled])
      Required[Spelled] = Made.formatOf(Of, P.Spellings[Spelled].Real);
  respell(After, Required);
  nameTemplateCasts(P, Links, Tied, After);
  AMP_CHECK(mergeCopies(After));
  return After;
}

} // namespace amp::precision
