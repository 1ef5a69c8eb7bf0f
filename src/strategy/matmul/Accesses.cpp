#include "Accesses.h"

namespace amp::matmul {
namespace {

/// A counter's part in a subscript.
struct Dimension {
  size_t Level;
  Sum Step;
  size_t Loop;
};

std::vector<Dimension> dimensionsOf(const Nest &In, const Access &Of) {
  std::vector<Dimension> Found;
  for (auto [Level, Each] : llvm::enumerate(Of.Subscripts))
    for (auto [Loop, Over] : llvm::enumerate(In.Loops))
      if (Sum Step = Each.Index.coefficientOf(Over.Counter); Step != 0)
        Found.push_back({Level, Step, Loop});
  auto Key = [](const Dimension &Each) {
    return std::tuple(Each.Level, Each.Step == 1, Each.Step, Each.Loop);
  };
  llvm::sort(Found, [&](auto &A, auto &B) { return Key(A) < Key(B); });
  return Found;
}

Sum fixedPartOf(const Nest &In, Sum Index) {
  for (const NestLoop &Each : In.Loops)
    Index = Index - Index.coefficientOf(Each.Counter) * Each.Counter;
  return Index;
}

bool indexAlike(const Nest &In, const Access &A, const Access &B) {
  auto HaveOneOffset = [&](const Subscript &X, const Subscript &Y) {
    return fixedPartOf(In, X.Index) == fixedPartOf(In, Y.Index);
  };
  auto HaveOneStep = [](const Dimension &X, const Dimension &Y) {
    return X.Level == Y.Level && X.Step == Y.Step;
  };
  if (A.Subscripts.empty() || B.Subscripts.empty())
    return A.Element == B.Element;
  return A.Subscripts[0].Base == B.Subscripts[0].Base &&
         std::ranges::equal(A.Subscripts, B.Subscripts, HaveOneOffset) &&
         std::ranges::equal(dimensionsOf(In, A), dimensionsOf(In, B),
                            HaveOneStep);
}

/// How far a bound of one loop lies from another's counter, if it follows that.
std::optional<Sum> distanceOf(const Sum &Bound, const NestLoop &Outer) {
  return Bound.coefficientOf(Outer.Counter) == 1
             ? std::optional(Bound - Outer.Counter)
             : std::nullopt;
}

/// 1 if a counter is always above another's, -1 if below, and otherwise 0.
int sideOf(const NestLoop &Inner, const NestLoop &Outer) {
  std::optional<int64_t> From = (Inner.Begin - Outer.Counter).number(),
                         To = (Inner.End - Outer.Counter).number();
  return From && *From > 0 ? 1 : To && *To <= 0 ? -1 : 0;
}

View transposed(View Of) {
  std::swap(Of.Rows, Of.Columns);
  std::set<Band> Bands;
  for (const Band &Each : Of.Bands)
    Bands.insert({!Each.IsLower, Each.Offset * -1});
  Of.Bands = std::move(Bands);
  return Of;
}

/// The least rectangle that holds some accesses of one block.
Expected<View> hullOf(const Nest &In, llvm::ArrayRef<Access> Block) {
  // On a diagonal, one counter stands for two dimensions.
  const Access &Widest = *std::ranges::max_element(
      Block, {}, [&](const Access &Each) { return loopsOf(In, Each).size(); });
  LoopList Loops = loopsOf(In, Widest);
  if (Loops.size() > 2)
    return fail("it goes through an array along more than two loops");
  if (Widest.IsTable && Loops.size() < dimensionsOf(In, Widest).size())
    return fail("it goes along the diagonal of a table of rows");
  if (Widest.IsTable && fixedPartOf(In, Widest.Subscripts[0].Index) != 0 &&
      llvm::any_of(In.Loops, [&](const NestLoop &Each) {
        return varies(In.Symbols, Each.End - Each.Begin);
      }))
    return fail("a row that its triangle leaves out may not exist");
  View Hull{Widest};
  for (auto [Along, Loop] :
       llvm::zip(std::array{&Hull.Rows, &Hull.Columns}, Loops)) {
    Sum First = In.Loops[Loop].First, Limit = In.Loops[Loop].Limit;
    for (const Access &Each : Block)
      for (auto [Own, Other] :
           llvm::zip(dimensionsOf(In, Widest), dimensionsOf(In, Each))) {
        if (Own.Loop != Loop)
          continue;
        std::optional<int64_t>
            Before = (In.Loops[Other.Loop].First - First).number(),
            Past = (In.Loops[Other.Loop].Limit - Limit).number();
        First = First + std::min<int64_t>(0, *Before);
        Limit = Limit + std::max<int64_t>(0, *Past);
      }
    *Along = {Loop, First, Limit - First};
  }
  return Hull;
}

} // namespace

bool varies(const Terms &Symbols, const Sum &Value) {
  return Symbols.holds(Value, [&](Id<Term> Each) {
    return Symbols[Each].Kind == TermKind::Counter ||
           Symbols[Each].Kind == TermKind::Unknown;
  });
}

Expected<Access> accessOf(const Nest &In, Id<Term> Element) {
  const Terms &Symbols = In.Symbols;
  Access Found{Element};
  for (Id<Term> Part = Element; varies(Symbols, Part);) {
    bool IsRow = Part != Element && Symbols[Part].Ty.Kind != TypeKind::Array;
    if (Symbols[Part].Kind == TermKind::Data)
      Part = Symbols[Part].Operands[0].term();
    if (!Part || Symbols[Part].Kind != TermKind::Element)
      return fail("an element is not reached by plain indexing");
    const Sum &Address = Symbols[Part].Operands[0];
    Part = Symbols.baseOf(Address);
    if (!Part)
      return fail("an element is not reached by plain indexing");
    Found.Subscripts.insert(Found.Subscripts.begin(), {Part, Address - Part});
    Found.IsTable |= IsRow;
    if (varies(Symbols, fixedPartOf(In, Found.Subscripts[0].Index)))
      return fail("an index is not affine in the loops' counters");
  }
  std::vector<Dimension> All = dimensionsOf(In, Found);
  for (auto [Position, Each] : llvm::enumerate(All)) {
    if (varies(Symbols, Each.Step))
      return fail("an index is not affine in the loops' counters");
    if (Found.IsTable && (Found.Subscripts.size() != 2 || Each.Step != 1 ||
                          Each.Level != Position))
      return fail("a table of rows is not indexed one by one");
  }
  return Found;
}

bool dependsOn(const Nest &In, const Access &Of, size_t Loop) {
  return llvm::is_contained(loopsOf(In, Of), Loop);
}

LoopList loopsOf(const Nest &In, const Access &Of) {
  LoopList Loops;
  for (const Dimension &Each : dimensionsOf(In, Of))
    if (!llvm::is_contained(Loops, Each.Loop))
      Loops.push_back(Each.Loop);
  return Loops;
}

Axis axisOf(const Nest &In, std::optional<size_t> Loop) {
  return Loop ? Axis{Loop, In.Loops[*Loop].First,
                     In.Loops[*Loop].Limit - In.Loops[*Loop].First}
              : Axis();
}

View viewOf(const Nest &In, const Access &Of, std::optional<size_t> Rows,
            std::optional<size_t> Columns) {
  if (Rows && Columns && *Rows > *Columns)
    return transposed(viewOf(In, Of, Columns, Rows));
  View Made{Of, axisOf(In, Rows), axisOf(In, Columns)};
  if (!Rows || !Columns)
    return Made;
  const NestLoop &Outer = In.Loops[*Rows], &Inner = In.Loops[*Columns];
  Sum Shift = Outer.First - Inner.First;
  if (std::optional<Sum> From = distanceOf(Inner.Begin, Outer))
    Made.Bands.insert({false, *From + Shift});
  if (std::optional<Sum> To = distanceOf(Inner.End, Outer))
    Made.Bands.insert({true, *To - 1 + Shift});
  return Made;
}

bool coverAlike(const Nest &In, const View &A, const View &B) {
  auto Shape = [&](View Of) {
    if (LoopList Loops = loopsOf(In, Of.Of);
        !Loops.empty() && Of.Rows.Loop != Loops[0])
      Of = transposed(Of);
    return std::tuple(loopsOf(In, Of.Of).size(), Of.Rows.First, Of.Rows.Count,
                      Of.Columns.First, Of.Columns.Count, Of.Bands);
  };
  return indexAlike(In, A.Of, B.Of) && Shape(A) == Shape(B);
}

bool shareBlock(const Nest &In, const Access &A, const Access &B) {
  return indexAlike(In, A, B) &&
         llvm::all_of_zip(dimensionsOf(In, A), dimensionsOf(In, B),
                          [&](const Dimension &X, const Dimension &Y) {
                            const NestLoop &One = In.Loops[X.Loop],
                                           &Other = In.Loops[Y.Loop];
                            return (One.First - Other.First).number() &&
                                   (One.Limit - Other.Limit).number();
                          });
}

bool precedes(const Nest &In, const Access &A, const Access &B) {
  // At one element, the counters of each dimension are equal.
  std::vector<Dimension> OfA = dimensionsOf(In, A), OfB = dimensionsOf(In, B);
  for (auto [Loop, Other] : llvm::zip(A.Within, B.Within)) {
    if (Loop != Other)
      break;
    std::optional<int> Later;
    for (auto [X, Y] : llvm::zip(OfA, OfB)) {
      int Side = X.Loop == Loop   ? sideOf(In.Loops[Y.Loop], In.Loops[Loop])
                 : Y.Loop == Loop ? -sideOf(In.Loops[X.Loop], In.Loops[Loop])
                                  : 0;
      if (Side || (X.Loop == Loop && Y.Loop == Loop))
        Later = Side;
    }
    if (Later != 0)
      return Later == -1;
  }
  return A.Order < B.Order;
}

Expected<std::vector<Separation>> separationsOf(const Nest &In,
                                                llvm::ArrayRef<Access> Writes,
                                                llvm::ArrayRef<Access> Others) {
  struct Block {
    std::vector<Access> Accesses;
    bool IsWritten = false, IsOther = false;
    View Hull;
  };
  std::vector<Block> Blocks;
  auto BlockOf = [&](const Access &Each) -> Block & {
    auto Found = llvm::find_if(Blocks, [&](const Block &Known) {
      return shareBlock(In, Known.Accesses[0], Each);
    });
    Block &Own = Found == Blocks.end() ? Blocks.emplace_back() : *Found;
    Own.Accesses.push_back(Each);
    return Own;
  };
  for (const Access &Each : Writes)
    BlockOf(Each).IsWritten = true;
  for (const Access &Each : Others)
    BlockOf(Each).IsOther = true;
  for (Block &Each : Blocks)
    Each.Hull = AMP_TRY(hullOf(In, Each.Accesses));

  std::vector<Separation> Needed;
  for (const Block &Written : Blocks) {
    if (!Written.IsWritten)
      continue;
    Separation Next{Written.Hull};
    for (const Block &Other : Blocks)
      if (&Other != &Written && Other.IsOther)
        Next.Others.push_back(Other.Hull);
    if (Next.Others.empty())
      return fail("it writes the one array that it reads");
    Needed.push_back(std::move(Next));
  }
  return Needed;
}

} // namespace amp::matmul
