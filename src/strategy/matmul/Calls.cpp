// Writes the calls for a nest.
//
//   for (i = 0; i < n; i++)   ->   if (!(n > 0 && amp_multiply_double(...)))
//     ...                            for (i = 0; i < n; i++)
//                                      ...
#include "Calls.h"
#include "Accesses.h"
#include "Views.h"
#include "amp/model/Texts.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace amp::matmul {
namespace {

/// Of totals that are not stored as a matrix anyway.
constexpr size_t MostTotals = 1 << 24;

class Writer {
public:
  Writer(const Program &P, const EffectAnalysis &Effect, Nest &In, Manner How)
      : P(P), Effect(Effect), In(In), Symbols(In.Symbols), How(How),
        Extent(extentOf(P, In.Root)),
        Spell(P, Symbols, Extent, Effect.ownerOf(In.Root)),
        Views(P, In, Spell, How.IsGeneric, indentOf(In.Root)),
        Step(indentStepIn(P, Extent)) {}

  Expected<std::vector<Rewrite>> run();

private:
  Code numberOf(const Factor &Scale, Format Real);
  Code callOf(const char *Stem, const Product &Each, const Code &Target,
              const std::string &Indent);

  std::vector<Code> conditions();
  void addSeparations(std::vector<Code> &Conditions, const std::string &Indent);
  bool needsBraces(Id<Stmt> Node) const;
  std::string indentOf(Id<Stmt> Node) const;
  void guard(Id<Stmt> Node, const std::string &Indent, const Code &Before,
             const std::string &Shift, const Code &After = {});
  Code headOfWhole(const std::string &Indent);
  void replaceWhole();
  Code addTotal(const Core::Total &Each, const std::string &Name,
                const std::string &Indent);
  void computeCores();

  const Program &P;
  const EffectAnalysis &Effect;
  Nest &In;
  Terms &Symbols;
  Manner How;
  Span Extent;
  Speller Spell;
  ViewWriter Views;
  std::string Step;
  std::vector<Rewrite> Made;
  /// What lines gain in indentation.
  std::map<Span, std::string> Shifts;
};

Code Writer::numberOf(const Factor &Scale, Format Real) {
  auto Converted = [&](const Sum &Value) {
    Id<Term> Symbol = Value.term();
    bool Fits =
        Value.number() || (Symbol && Symbols[Symbol].Ty.isReal() &&
                           !How.IsGeneric && Symbols[Symbol].Ty.Real == Real);
    bool IsAlone = Scale.Times.size() == 1 && Scale.Over.empty();
    return Fits && (IsAlone || !Value.number())
               ? Spell.operand(Value)
               : Spell.cast(How.IsGeneric ? "double" : keywordOf(Real),
                            Spell.operand(Value));
  };
  Code Number =
      Scale.Times.empty()
          ? "1"
          : matmul::join(llvm::map_to_vector(Scale.Times, Converted), " * ");
  for (const Sum &Each : Scale.Over)
    Number = Number + " / " + Converted(Each);
  return (Scale.IsNegated ? "-" : "") + Number;
}

Code Writer::callOf(const char *Stem, const Product &Each, const Code &Target,
                    const std::string &Indent) {
  std::vector<Code> Flags;
  if (!Each.Beta)
    Flags.emplace_back("AMP_OVERWRITE");
  if (How.InOrder)
    Flags.emplace_back(Each.SumsFirst ? "AMP_IN_ORDER | AMP_SUM_FIRST"
                                      : "AMP_IN_ORDER");
  if (llvm::StringRef(P.textOf(Extent)).contains("omp parallel"))
    Flags.emplace_back("AMP_THREADS");
  bool IsMixed = Each.Sums != Symbols[Each.A.Of.Element].Ty.Real;
  Code Head = fmt::format("{}_{}(", Stem,
                          How.IsGeneric ? "any"
                          : IsMixed     ? "mixed"
                                        : keywordOf(Each.Sums));
  std::string Break = ",\n" + Indent + "    ";
  return Head + numberOf(Each.Alpha, Each.Sums) + Break +
         Views.matrixOf(Each.A) + Break + Views.matrixOf(Each.B) + Break +
         (Each.Beta ? numberOf(*Each.Beta, Each.Sums) : "0") + ", " + Target +
         ", " + (Flags.empty() ? "0" : join(Flags, " | ")) + ")";
}

/// In the order of the loops, since an inner bound may be valid only where the
/// outer loop makes a trip.
std::vector<Code> Writer::conditions() {
  std::vector<Code> All;
  auto Add = [&](const Code &Test) {
    if (!llvm::is_contained(All, Test))
      All.push_back(Test);
  };
  auto IsConstant = [&](const Sum &Value) {
    return !Symbols.holds(Value, [&](Id<Term> Each) {
      return Symbols[Each].Kind != TermKind::Literal;
    });
  };
  for (const NestLoop &Each : In.Loops) {
    bool StartsAtZeroOrMore =
        Each.First.number().value_or(-1) >= 0 ||
        (Each.First.term() && !Symbols[Each.First.term()].Ty.IsSigned);
    if (Each.IsUnsigned && !StartsAtZeroOrMore)
      Add(Spell.size(Each.First) + " >= 0");
    Sum Count = Each.Limit - Each.First;
    Sum Least = Count.Parts.contains({}) ? -Count.Parts.at({}) : 0;
    bool IsImplied = llvm::any_of(In.Loops, [&](const NestLoop &Other) {
      return (Count - Other.Limit + Other.First).number() > 0;
    });
    if (Sum Rest = Count + Least; !IsConstant(Count) && !IsImplied)
      Add((Rest.term() && Least.number() >= 0 ? Spell.operand(Rest)
                                              : Spell.size(Rest)) +
          " > " + Spell.size(Least));
  }
  std::vector<Code> Lines;
  if (!All.empty())
    Lines.push_back(join(std::exchange(All, {}), " && "));
  // An unsigned index that wraps would pick other elements than a view does.
  for (const Separation &Each : In.Separations)
    for (const View &Of :
         llvm::concat<const View>(llvm::ArrayRef(Each.Written), Each.Others))
      for (auto [Level, Part] : llvm::enumerate(Of.Of.Subscripts))
        if (Symbols.MayWrap && !Part.Index.term() && !Part.Index.number()) {
          std::vector<Code> Given;
          Sum First = Part.Index;
          for (const Axis *Along : {&Of.Rows, &Of.Columns}) {
            Id<Term> Counter =
                Along->Loop ? In.Loops[*Along->Loop].Counter : Id<Term>();
            First = Symbols.substitute(First, {{Counter, Along->First}});
            Given.insert(Given.end(),
                         {Spell.size(Along->Count),
                          Spell.size(Part.Index.coefficientOf(Counter))});
          }
          Given.insert(Given.begin(), Spell.size(First));
          if (!Of.Of.Accessor)
            Add(call("amp_fits_unsigned", Given));
        }
  llvm::append_range(Lines, All);
  return Lines;
}

void Writer::addSeparations(std::vector<Code> &Conditions,
                            const std::string &Indent) {
  std::string Break = ",\n" + Indent + "          ";
  for (const auto &[Written, Others] : In.Separations)
    for (size_t Next = 0; Next < Others.size(); Next += 2)
      Conditions.push_back(
          "amp_apart(" +
          join({Views.matrixOf(Written), Views.matrixOf(Others[Next]),
                Views.matrixOf(Others[std::min(Next + 1, Others.size() - 1)])},
               Break) +
          ")");
}

/// A new `if` must not take the `else` of one around it.
bool Writer::needsBraces(Id<Stmt> Node) const {
  Id<Stmt> Parent = Effect.parentOf(Node);
  while (Parent &&
         (P.Stmts[Parent].Kind == StmtKind::Loop || isLoop(P, Parent)))
    Parent = Effect.parentOf(Parent);
  return Parent && P.Stmts[Parent].Kind == StmtKind::If;
}

/// Of its loop, as a pragma may stand further left.
std::string Writer::indentOf(Id<Stmt> Node) const {
  const Stmt &S = P.Stmts[Node];
  return S.Directive.empty() ? std::string(P.indentOf(S.Whole))
                             : indentOf(S.Children[0]);
}

/// Puts text around a statement, which moves in by some steps.
void Writer::guard(Id<Stmt> Node, const std::string &Indent, const Code &Before,
                   const std::string &Shift, const Code &After) {
  Span Where = extentOf(P, Node);
  std::string Own(P.indentOf(Where));
  bool IsPragma = P.textOf(Where).starts_with('#');
  Code Lead = IsPragma ? llvm::StringRef(Indent).substr(Own.size()).str() : "";
  Made.push_back({Where, (Lead + Before + "\n" +
                          (IsPragma ? Own : Indent + Shift) + Where + After)
                             .Pieces});
  for (const Rewrite &Each : indented(P, Where, Step))
    Shifts[Each.Where] += Shift;
}

Code Writer::headOfWhole(const std::string &Indent) {
  std::string And = " &&\n" + Indent + "    ";
  std::vector<Code> Tests = conditions();
  std::string Comment =
      "/* The loops serve matrices that are empty or overlap. */\n" + Indent;
  const Product &First = In.Products[0];
  bool IsPlain = In.Products.size() == 1 && In.Separations.size() == 1 &&
                 llvm::none_of(In.Separations[0].Others, [](const View &Each) {
                   return Each.Of.Subscripts.empty();
                 });
  if (IsPlain) {
    Tests.push_back(callOf("amp_multiply", First, Views.matrixOf(First.C),
                           Indent + "    "));
    Code Test =
        Tests.size() > 1 ? "(" + join(Tests, And + "  ") + ")" : Tests[0];
    return Comment + "if (!" + Test + ")";
  }
  addSeparations(Tests, Indent + "    ");
  Code Calls = Comment + "if (" + join(Tests, And) + ") {\n";
  for (const Product &Each : In.Products)
    Calls = Calls + Indent + Step +
            callOf("amp_matmul", Each, Views.matrixOf(Each.C), Indent + Step) +
            ";\n";
  return Calls + Indent + "} else";
}

void Writer::replaceWhole() {
  std::string Indent = indentOf(In.Root);
  if (needsBraces(In.Root))
    guard(In.Root, Indent, "{\n" + Indent + Step + headOfWhole(Indent + Step),
          Step + Step, "\n" + Indent + "}");
  else
    guard(In.Root, Indent, headOfWhole(Indent), Step);
}

/// The statement that stands for a core's work on one target.
Code Writer::addTotal(const Core::Total &Each, const std::string &Name,
                      const std::string &Indent) {
  const View &Shape = Each.Products[0].C;
  Sum Index;
  for (const Axis *Along : {&Shape.Rows, &Shape.Columns})
    if (Along->Loop)
      Index =
          Index * Along->Count + In.Loops[*Along->Loop].Counter - Along->First;
  Sum Target = Shape.Of.Accessor ? Shape.Of.Accessor : Each.Target;
  Code Head;
  if (Each.Inner) {
    const NestLoop &Inner = In.Loops[*Each.Inner];
    const Type &Ty = Symbols[Inner.Counter].Ty;
    std::string Own = "amp_" + Symbols[Inner.Counter].Text;
    Sum Counter = Symbols.counter(Own, Terms::Offset);
    Index = Symbols.substitute(Index, {{Inner.Counter, Counter}});
    Target = Symbols.substitute(
        Target,
        {{Inner.Counter,
          !Symbols.holds(Target,
                         [&](Id<Term> Part) {
                           return Symbols[Part].Callee ||
                                  Symbols[Part].Kind == TermKind::Data;
                         })
              ? Counter
              : Symbols.intern({.Kind = TermKind::Call,
                                .Operands = {Counter},
                                .Text = Ty.IsSigned
                                            ? Spell.isCxx() ? "int" : "(int)"
                                        : Spell.isCxx() ? "size_t"
                                                        : "(size_t)",
                                .Ty = Ty})}});
    Head = "for (ptrdiff_t " + Own + " = " + Spell.size(Inner.Begin) + "; " +
           Own + " < " + Spell.size(Inner.End) + "; " + Own + "++)\n" + Indent +
           Step;
  }
  Code Total = Name + "[" + Spell.size(Index) + "]";
  Format Wanted = Symbols[Each.Target].Ty.Real;
  return Head + Spell.operand(Target) + " += " +
         (Wanted == Symbols[Each.Products[0].A.Of.Element].Ty.Real
              ? Total
              : Spell.cast(keywordOf(Wanted), Total)) +
         ";";
}

void Writer::computeCores() {
  std::string Outer = indentOf(In.Root), Indent = Outer + Step;
  std::vector<Code> Tests = conditions();
  addSeparations(Tests, Indent + Step + Step);
  Code Declarations, Calls, Frees;
  std::vector<Code> Allocations;
  for (const Core &Each : llvm::reverse(In.Cores)) {
    Id<Stmt> Loop = In.Loops[Each.Loop].Whole;
    if (Id<Stmt> Parent = Effect.parentOf(Loop);
        !P.Stmts[Parent].Directive.empty())
      Loop = Parent;
    if (Span Where = extentOf(P, Loop);
        !Where || !Extent.contains(Where) || Where == Extent || How.IsGeneric) {
      Spell.Failure =
          "it does more than the product, in a macro or for several types";
      return;
    }
    std::string Within = indentOf(Loop) + Step;
    Code Adds;
    for (const Core::Total &Total : Each.Totals) {
      const View &Shape = Total.Products[0].C;
      std::string Storage = Views.storageOf(Total.Products[0].A.Of);
      std::string Name =
          Allocations.empty()
              ? "amp_sums"
              : fmt::format("amp_sums{}", Allocations.size() + 1);
      Code Rows = Spell.size(Shape.Rows.Count),
           Columns = Spell.size(Shape.Columns.Count);
      Declarations =
          Declarations + Indent + Storage + " *" + Name + " = NULL;\n";
      if (Shape.Columns.Loop && !In.StoresMatrix)
        Tests.push_back(Spell.operand(Shape.Rows.Count) +
                        fmt::format(" <= {} / ", MostTotals) +
                        Spell.operand(Shape.Columns.Count));
      Allocations.push_back("(" + Code(Name) + " = " +
                            call("amp_new_" + Storage + 's', {Rows, Columns}) +
                            ")");
      Code Target = Views.banded(
          call("amp_" + Storage + 's', {Name, Rows, Columns, Columns, "1"}),
          Shape);
      for (const Product &One : Total.Products) {
        if (Views.storageOf(One.A.Of) != Storage)
          Spell.Failure = "its matrices differ in their types";
        Calls = Calls + Indent + Step +
                callOf("amp_matmul", One, Target, Indent + Step) + ";\n";
      }
      Frees = Frees + "\n" + Indent + "amp_delete(" + Name + ");";
      Adds = Adds + Within + Step + addTotal(Total, Name, Within + Step) + "\n";
    }
    // Where the loop makes no trip, its target may not exist.
    const NestLoop &Over = In.Loops[Each.Loop];
    Code Test = varies(Symbols, Over.End - Over.Begin)
                    ? "amp_summed && " + Spell.size(Over.Begin) + " < " +
                          Spell.size(Over.End)
                    : "amp_summed";
    guard(Loop, Within, "if (" + Test + ") {\n" + Adds + Within + "} else",
          Step);
  }
  llvm::append_range(Tests, Allocations);
  Code Before = "{\n" + Indent +
                "/* Works out the inner sums first, where it can. */\n" +
                Declarations + Indent + (Spell.isCxx() ? "bool" : "int") +
                " amp_summed = " + join(Tests, " &&\n" + Indent + Step + Step) +
                ";\n" + Indent + "if (amp_summed) {\n" + Calls + Indent + "}";
  guard(In.Root, Outer, Before, Step, Frees + "\n" + Outer + "}");
}

Expected<std::vector<Rewrite>> Writer::run() {
  if (In.Cores.empty())
    replaceWhole();
  else
    computeCores();
  if (!Spell.Failure.empty())
    return fail("{}", Spell.Failure);
  for (const auto &[Where, By] : Shifts)
    Made.push_back({Where, {By}});
  return std::move(Made);
}

} // namespace

Expected<std::vector<Rewrite>> rewritesFor(const Program &P,
                                           const EffectAnalysis &Effect,
                                           Nest &Found, Manner How) {
  return Writer(P, Effect, Found, How).run();
}

} // namespace amp::matmul
