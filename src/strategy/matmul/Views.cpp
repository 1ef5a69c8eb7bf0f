#include "Views.h"

namespace amp::matmul {
namespace {

/// In columns, for its arguments on one line.
constexpr size_t WidestView = 64;

} // namespace

/// The element as something that has an address.
Id<Term> ViewWriter::placeOf(const Access &Of) {
  if (!Of.Accessor || Of.IsTable)
    return Of.Element;
  Term Call = Symbols[Of.Accessor];
  if (Call.Kind != TermKind::Call ||
      P.Decls[P.Functions[Call.Callee].Result].IsReference)
    return Of.Accessor;
  // A `const` accessor gives a value, but its twin may give the element.
  for (Id<Function> Twin : P.Functions.ids()) {
    const Function &F = P.Functions[Twin], &Own = P.Functions[Call.Callee];
    if (F.Name != Own.Name || F.Class != Own.Class ||
        !P.Decls[F.Result].IsReference)
      continue;
    auto Entered = Symbols.enter(Twin, Call.Operands);
    if (Entered && P.Stmts[Entered->second].Kind == StmtKind::Return &&
        Symbols.valueOf(P.Stmts[Entered->second].Value, Entered->first) ==
            Of.Element) {
      Call.Callee = Twin;
      Call.Operands[0] = Symbols.intern({.Kind = TermKind::Call,
                                         .Operands = {Call.Operands[0]},
                                         .Text = "amp_mutable"});
      return Symbols.intern(Call);
    }
  }
  return Of.Element;
}

/// The counters at the view's first element, or at the next one along an axis.
std::map<Id<Term>, Sum> ViewWriter::firstsOf(const View &Of,
                                             const Axis *Next) const {
  std::map<Id<Term>, Sum> Firsts;
  for (const Axis *Each : {&Of.Rows, &Of.Columns})
    if (Each->Loop)
      Firsts[In.Loops[*Each->Loop].Counter] = Each->First + (Each == Next);
  return Firsts;
}

Id<Term> ViewWriter::at(const View &Of, Id<Term> Place, const Axis *Next) {
  return Symbols.substitute(Place, firstsOf(Of, Next)).term();
}

Sum ViewWriter::stepAlong(const Access &Of, std::optional<size_t> Loop) {
  std::map<Id<Term>, Sum> Firsts;
  for (const NestLoop &Each : In.Loops)
    Firsts[Each.Counter] = 0;
  Sum Total;
  for (auto [Level, Each] : llvm::enumerate(Of.Subscripts)) {
    if (Level)
      Total = Total * Symbols.intern(
                          {.Kind = TermKind::Call,
                           .Operands = {Symbols.substitute(Each.Base, Firsts)},
                           .Text = "AMP_LENGTH",
                           .Ty = Terms::Offset});
    if (Loop)
      Total = Total + Each.Index.coefficientOf(In.Loops[*Loop].Counter);
  }
  return Total;
}

Code ViewWriter::tableOf(const View &Of) {
  const auto &[Table, Row] = Of.Of.Subscripts[0];
  bool IsTransposed =
      !Of.Rows.Loop || Row.coefficientOf(In.Loops[*Of.Rows.Loop].Counter) == 0;
  std::map<Id<Term>, Sum> Firsts = firstsOf(Of);
  Sum Holder =
      Symbols[Table].Text == "data" ? Symbols[Table].Operands[0] : Table;
  // `m[i][j]` on a class of the user's serves as it is.
  if (Id<Term> Through = Of.Of.Accessor;
      Through && Symbols[Through].Kind == TermKind::Element) {
    Id<Term> Base = Symbols.baseOf(Symbols[Through].Operands[0]);
    Id<Term> Call = Symbols[Base].Kind == TermKind::Data
                        ? Symbols[Base].Operands[0].term()
                        : Base;
    if (const Term &T = Symbols[Call];
        T.Callee && P.Functions[T.Callee].Name.ends_with("operator[]") &&
        T.Operands[1] == Row &&
        Symbols[Through].Operands[0] - Base == Of.Of.Subscripts[1].Index)
      Holder = T.Operands[0];
  }
  Code Rows =
      call(IsGeneric ? "amp_view_rows" : "amp_" + storageOf(Of.Of) + "_rows",
           {Spell.operand(Holder), Spell.size(Symbols.substitute(Row, Firsts)),
            Spell.size(Symbols.substitute(Of.Of.Subscripts[1].Index, Firsts)),
            Spell.size((IsTransposed ? Of.Columns : Of.Rows).Count),
            Spell.size((IsTransposed ? Of.Rows : Of.Columns).Count)});
  return IsTransposed ? call("amp_transposed", Rows) : Rows;
}

Code ViewWriter::stridedOf(const View &Of) {
  Id<Term> Place = placeOf(Of.Of);
  Code First = Spell.addressOf(at(Of, Place));
  std::vector<Code> Given = {First, Spell.size(Of.Rows.Count),
                             Spell.size(Of.Columns.Count)};
  for (const Axis *Each : {&Of.Rows, &Of.Columns}) {
    Sum Known = stepAlong(Of.Of, Each->Loop);
    if (Place == Of.Of.Element || Known.number())
      Given.push_back(Spell.size(Known));
    else
      Given.push_back(Spell.operand(Each->Count) + " > 1 ? " +
                      Spell.addressOf(at(Of, Place, Each)) + " - " +
                      (Symbols[Place].Kind == TermKind::Element
                           ? "(" + First + ")"
                           : First) +
                      " : 0");
  }
  std::string Name = IsGeneric ? "amp_view(" : "amp_" + storageOf(Of.Of) + "s(";
  if (Spell.widthOf(join(Given, ", ")) <= WidestView)
    return Name + join(Given, ", ") + ")";
  std::string Break = ",\n" + Indent + std::string(16, ' ');
  return Name +
         join(
             {Given[0], Given[1] + ", " + Given[2], Given[3] + ", " + Given[4]},
             Break) +
         ")";
}

Code ViewWriter::banded(Code Matrix, const View &Of) {
  for (const Band &Each : Of.Bands)
    Matrix = call(Each.IsLower ? "amp_lower" : "amp_upper",
                  {Matrix, Spell.size(Each.Offset)});
  return Matrix;
}

} // namespace amp::matmul
