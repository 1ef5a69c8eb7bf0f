// The pass: expressions get their code, declarations their types, and the model
// forgets all that later passes must no longer take for float.
#include "Settle.h"
#include "amp/emit/Shipped.h"

#include <cmath>

namespace amp::fixed {
namespace {

constexpr std::string_view HeaderName = "amp_fixed.h";

/// Names a type where the name before it would not do.
void respell(const Code &In, const Allocation &Made, Printed &Texts) {
  const Program &P = In.P;
  auto TypeOf = [&](Id<Spelling> Spelled) {
    auto Known = Made.Stored.find(In.Tied.OfSpelling[Spelled]);
    return Known == Made.Stored.end() ? "" : Known->second.name();
  };
  for (Id<Spelling> Spelled : P.Spellings.ids()) {
    const Spelling &S = P.Spellings[Spelled];
    bool IsListed = S.Kind == SpellingKind::Declarator;
    std::string Type = TypeOf(Spelled);
    if ((!IsListed && S.Kind != SpellingKind::TypeName) ||
        (Type == (IsListed ? TypeOf(S.Source) : "") &&
         (Type.empty() || !S.IsRewritten)))
      continue;
    if (const Spelling &Head = P.headOf(Spelled); Type.empty())
      Type = Head.IsRewritten || Head.Real != S.Real
                 ? keywordOf(S.Real)
                 : std::string(P.textOf(Head.Where));
    Id<Function> Region;
    for (auto [Each, Tolerance] : Made.Regions)
      if (P.Functions[Each].Definitions[0].Extent.contains(S.Where))
        Region = Each;
    // A region's parameters stay as they are, and the printer ends the lines.
    std::string Text = S.Prefix + Type + S.Suffix;
    std::erase(Text, '\r');
    if (Made.Regions.empty() ||
        (Region &&
         P.Functions[Region].Definitions[0].OpeningBrace.End <= S.Where.Begin))
      Texts.Rewrites[Region].push_back({S.Where, {Text}});
  }
}

/// The body is written twice: first in fixed point, in a block from which any
/// guard can go to the original.
void addRegion(Program &P, Id<Function> Owner, std::vector<Rewrite> Edits,
               llvm::ArrayRef<std::string> Entries) {
  const Function &F = P.Functions[Owner];
  auto [Body, Extent, Brace] = F.Definitions[0];
  llvm::StringRef Text = P.Files[Brace.File].Text;
  Span Inner{Brace.File, Brace.End,
             uint32_t(Text.take_front(Extent.End - 1).rtrim().size())};
  std::string Step = indentStepIn(P, Extent);
  std::string Outer = '\n' + std::string(P.indentOf(Extent));
  std::string Line = Outer + Step;
  llvm::append_range(Edits, indented(P, Inner, Step));

  // Edits under a number that no copied function has reach only our quote.
  Inner.Copy = P.Functions.size() + Owner.Index;
  std::map<Span, std::string> Insertions;
  for (Rewrite &Each : Edits) {
    Each.Where.Copy = Inner.Copy;
    for (Piece &Part : Each.Pieces)
      if (Span *Quoted = std::get_if<Span>(&Part))
        Quoted->Copy = Inner.Copy;
    if (Each.Where.Begin == Each.Where.End)
      Insertions[Each.Where] += std::get<std::string>(Each.Pieces[0]);
    else
      P.Rewrites.push_back(std::move(Each));
  }
  for (auto &[Where, Spaces] : Insertions)
    P.Rewrites.push_back({Where, {std::move(Spaces)}});

  std::string Opening =
      Line +
      "{ /* In fixed point, unless a value is too large or too small. */";
  for (const std::string &Each : Entries)
    Opening += Line + Step + Each;
  const Type &Result = P.Decls[F.Result].Ty;
  bool IsVoid = Result.IsVoid && Result.Indirections == 0;
  P.Rewrites.push_back({{Brace.File, Brace.End, Brace.End},
                        {Opening, Inner,
                         (IsVoid ? Line + Step + "return;" : "") + Line + "}" +
                             Outer + "amp_in_float:;"}});
  P.Notes.push_back({P.Decls[F.Result].Where, '`' + F.Name + '`',
                     "runs in fixed point, and in float when a value is too "
                     "large or too small for that"});
}

void makeInteger(Type &Ty) {
  if (Ty.isReal())
    Ty = {.Kind = TypeKind::Integer, .Bits = 32, .IsSigned = true};
  Ty.Real = Format::None;
}

/// Converted nodes become opaque: their integers are not the model's numbers.
void forget(const Code &In, const Allocation &Made, const Lowered &All,
            Program &After) {
  for (Id<Decl> Declared : In.P.Decls.ids())
    if (Made.Stored.contains(In.Tied.OfDecl[Declared]))
      makeInteger(After.Decls[Declared].Ty);
  for (Id<Expr> Node : In.P.Exprs.ids()) {
    Expr &E = After.Exprs[Node];
    auto Root = All.Roots.find(Node);
    bool IsConverted = All.Converted.contains(Node);
    if ((IsConverted || Made.Stored.contains(In.Tied.OfExpr[Node])) &&
        (Root == All.Roots.end() || Root->second.Is != Kind::Leave))
      makeInteger(E.Ty);
    if (!IsConverted)
      continue;
    // A call of the project's must still show what it reaches.
    if (E.Kind != ExprKind::Call || E.Computed != Format::None)
      E.Kind = ExprKind::Opaque;
    E.Op = Operator::None;
    E.Computed = Format::None;
    E.Constant.reset();
    E.IsInserted = false;
    E.Token = E.Kind == ExprKind::Call ? E.Token : Span();
  }
}

void addNotes(const Code &In, const Allocation &Made, const Printed &Texts,
              Program &After) {
  for (auto [Each, Q] : Made.Stored) {
    Id<Decl> Leader = In.Tied.All[Each].Members[0];
    After.Notes.push_back(
        {In.P.Decls[Leader].Where, In.P.describe(Leader),
         fmt::format("in {}: below {:g}, in steps of {:.2g}", Q.name(),
                     std::ldexp(1, Q.Bits - Q.Frac), std::ldexp(1, -Q.Frac))});
  }
  std::map<Id<SourceFile>, std::set<unsigned>> Lines;
  for (const Span &Where : Texts.Guards)
    Lines[Where.File].insert(In.P.locate(Where).Line);
  for (const auto &[File, Numbers] : Lines)
    After.Notes.push_back(
        {*Texts.Guards.lower_bound({File}), "fixed point",
         fmt::format("a value out of range calls the handler, which stops the "
                     "program, at line{} {} of the original",
                     Numbers.size() > 1 ? "s" : "", fmt::join(Numbers, ", ")),
         /*NeedsReview=*/true});
}

std::string libraryFor(const Program &P, std::set<QFormat> Types) {
  // An earlier patch may have its own.
  for (const SourceFile &File : P.Files)
    if (File.Name.ends_with(HeaderName) && isGenerated(File.Text))
      for (const std::string &Word : identifiersIn(File.Text))
        if (std::optional<QFormat> Q = QFormat::named(Word))
          Types.insert(*Q);
  std::string Library = shippedText("fixed/fixed.h") +
                        shippedText("fixed/functions.h") +
                        shippedText("fixed/tiles.h");
  std::string Names;
  for (const QFormat &Q : Types)
    Names +=
        fmt::format("typedef int{}_t {}; /* in steps of 2^{} = {:.2g} */\n",
                    Q.Word, Q.name(), -Q.Frac, std::ldexp(1, -Q.Frac));
  constexpr std::string_view Include = "#include <stdint.h>\n\n";
  return Library.insert(Library.find(Include) + Include.size(), Names + '\n');
}

} // namespace

Expected<Program> apply(const Program &Before, const Choices &Chosen) {
  Code In(Before);
  Allocation Made = AMP_TRY(allocationOf(Before, In.Tied, Chosen));
  bool FallsBack = !Made.Regions.empty();
  std::map<Id<Group>, Pin> Dropped;
  auto [All, Texts] = settle(In, Made, Dropped);
  if (FallsBack && Made.Regions.empty())
    return Before;
  respell(In, Made, Texts);

  Program After = Before;
  SupportHeader &Header = After.Headers[std::string(HeaderName)];
  for (auto &[Region, Edits] : Texts.Rewrites) {
    if (Region) {
      Header.Users.insert(Before.Functions[Region].Definitions[0].Extent);
      addRegion(After, Region, std::move(Edits), Texts.Entries[Region]);
      continue;
    }
    for (Rewrite &Each : Edits) {
      Header.Users.insert({Each.Where.File, Each.Where.Begin, Each.Where.End});
      After.Rewrites.push_back(std::move(Each));
    }
  }
  for (auto [Each, Q] : Made.Stored)
    Texts.Types.insert({Q.Word, Q.Frac});
  Header.Library = libraryFor(Before, std::move(Texts.Types));
  if (!FallsBack) {
    forget(In, Made, All, After);
    addNotes(In, Made, Texts, After);
  }
  return After;
}

} // namespace amp::fixed
