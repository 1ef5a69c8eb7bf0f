// Spellings form a forest, in which each inherits from the typedef, macro or
// declarator that is its source. So the fewest edits are found bottom-up:
//
//   typedef double Real;        typedef float Real;
//   Real a[N], b[N];       ->   Real a[N], b[N];
//   Real sum;                   double sum;
#include "Decisions.h"

#include <array>

namespace amp::precision {

void respell(Program &P, const Table<Spelling, Format> &Required) {
  auto Other = [](Format Real) {
    return Real == Format::Float ? Format::Double : Format::Float;
  };
  // The edits needed below a spelling, by the format that it ends up with.
  Table<Spelling, std::array<unsigned, 3>> Below(P.Spellings);
  auto EditsBelow = [&](Id<Spelling> Spelled, Format Real) -> unsigned & {
    return Below[Spelled][static_cast<size_t>(Real)];
  };
  // A tie leaves the source alone, since unseen code may use that too.
  auto Best = [&](Id<Spelling> Spelled, Format Inherited) {
    if (Required[Spelled] != Format::None)
      return Required[Spelled];
    return EditsBelow(Spelled, Other(Inherited)) + 1 <
                   EditsBelow(Spelled, Inherited)
               ? Other(Inherited)
               : Inherited;
  };

  // A source always comes before its users in the table.
  for (uint32_t Index = P.Spellings.size(); Index--;) {
    Id<Spelling> Spelled{Index};
    if (Id<Spelling> Source = P.Spellings[Spelled].Source)
      for (Format Inherited : {Format::Float, Format::Double}) {
        Format Real = Best(Spelled, Inherited);
        EditsBelow(Source, Inherited) +=
            EditsBelow(Spelled, Real) + (Real != Inherited);
      }
  }
  for (Id<Spelling> Spelled : P.Spellings.ids()) {
    Spelling &S = P.Spellings[Spelled];
    Format Inherited = S.Source ? P.Spellings[S.Source].Real : S.Real;
    S.Real = Best(Spelled, Inherited);
    // A template's argument has no place: its callers choose it.
    S.IsRewritten |= S.Where && S.Real != Inherited;
  }
}

} // namespace amp::precision
