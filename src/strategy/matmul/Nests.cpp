// A nest becomes calls alone if each of its stores is a scaling or a sum of
// products, and they can run one after the other. Otherwise its loops stay, and
// only the sums of their cores are worked out beforehand.
#include "Accesses.h"
#include "Stores.h"

namespace amp::matmul {
namespace {

Factor operator*(Factor A, const Factor &B) {
  A.IsNegated ^= B.IsNegated;
  llvm::append_range(A.Times, B.Times);
  llvm::append_range(A.Over, B.Over);
  return A;
}

std::optional<size_t> firstOf(const LoopList &Loops) {
  return Loops.empty() ? std::nullopt : std::optional(Loops[0]);
}

/// A store to an array that calls can make.
struct Step {
  View Target;
  /// Of what was there; none if that is overwritten.
  std::optional<Factor> Keeps;
  std::vector<Product> Products;
  /// Each read of its target's own element, and of its operands.
  std::vector<Access> Own, Operands;
};

class Recogniser {
public:
  Recogniser(const Program &P, const EffectAnalysis &Effect, Nest &In,
             std::vector<Store> Stores)
      : P(P), Effect(Effect), In(In), Stores(std::move(Stores)) {}

  Error replaceWhole();
  Error findCores();

private:
  Format formatOf(Id<Term> Of) const { return In.Symbols[Of].Ty.Real; }
  Error requireDead(Id<Stmt> Node) const;
  Expected<Product> productOf(const Addend &Part, const Store &Into) const;
  std::optional<Product> diagonalProductOf(const Addend &Part,
                                           const Store &Into) const;
  Expected<Step> stepOf(const Store &Each) const;
  Expected<std::vector<Step>> inOrder(std::vector<Step> Steps) const;
  Expected<Core> coreAt(size_t Loop) const;
  Error separate(llvm::ArrayRef<Product> Products, bool WritesToo);

  const Program &P;
  const EffectAnalysis &Effect;
  Nest &In;
  const std::vector<Store> Stores;
};

Error Recogniser::requireDead(Id<Stmt> Node) const {
  for (Id<Decl> Each : Effect.of(Node).Written.Named) {
    const Decl &D = P.Decls[Each];
    bool IsTotal =
        Node != In.Root && llvm::any_of(Stores, [&](const Store &One) {
          return One.Adds && In.Symbols[One.Target].Referenced == Each;
        });
    if (!IsTotal && !D.IsReference && !Effect.isDeadAfter(Each, Node))
      return fail("the value that it leaves in `{}` may be used", D.Name);
  }
  return Error::success();
}

/// Its C is the store's target, if that is an element.
Expected<Product> Recogniser::productOf(const Addend &Part,
                                        const Store &Into) const {
  if (!Part.Obstacle.empty())
    return fail("{}", Part.Obstacle);
  if (Part.Carried)
    return fail("it uses a sum before that is complete");
  if (Part.Reads.size() != 2)
    return fail("a term is not the product of two elements");
  if (Into.IsConditional)
    return fail("a condition guards the product");
  LoopList Free, Summed;
  for (size_t Loop : llvm::concat<const size_t>(Into.Within, Part.SummedOver)) {
    unsigned Users = llvm::count_if(Part.Reads, [&](const Access &Each) {
      return dependsOn(In, Each, Loop);
    });
    if (!Users)
      return fail("neither factor depends on `{}`",
                  P.Decls[In.Loops[Loop].Variable].Name);
    (Users == 2 ? Summed : Free).push_back(Loop);
  }
  if (Summed.size() != 1 || Free.empty() ||
      (!Part.SummedOver.empty() && Part.SummedOver != Summed) ||
      (Into.Element && dependsOn(In, *Into.Element, Summed[0])))
    return fail(
        "the factors do not share just the one index that is summed over");

  // The target's rows, or else the outer loop, pick A.
  size_t Leader = Free[0];
  if (Into.Element && loopsOf(In, *Into.Element).size() == 2)
    Leader = loopsOf(In, *Into.Element)[0];
  bool Swaps = !dependsOn(In, Part.Reads[0], Leader);
  const Access &A = Part.Reads[Swaps], &B = Part.Reads[!Swaps];
  LoopList Rows, Columns;
  for (size_t Loop : Free)
    (dependsOn(In, A, Loop) ? Rows : Columns).push_back(Loop);
  if (Rows.size() != 1 || Columns.size() > 1)
    return fail("a factor has more than two indices");

  Format Stored = formatOf(A.Element),
         Sums = std::max({Stored, Part.Sums, formatOf(Into.Target)});
  if (Stored == Format::Wider || Sums == Format::Wider)
    return fail("there is no kernel for long double");
  if (Stored != formatOf(B.Element) ||
      (Into.Element && Stored != formatOf(Into.Target)))
    return fail("its matrices differ in their types");
  return Product{
      viewOf(In, A, Rows[0], Summed[0]),
      viewOf(In, B, Summed[0], firstOf(Columns)),
      viewOf(In, Into.Element.value_or(Access()), Rows[0], firstOf(Columns)),
      Part.Scale,
      Factor(),
      Sums,
      Part.SumsFirst};
}

/// `d[i] * B[i][j]`, as a symmetric product has it for its diagonal.
std::optional<Product> Recogniser::diagonalProductOf(const Addend &Part,
                                                     const Store &Into) const {
  LoopList Loops = loopsOf(In, *Into.Element);
  if (Part.Reads.size() != 2 || !Part.SummedOver.empty() || Part.Carried ||
      Loops.size() != 2 || Into.Within.size() != 2)
    return std::nullopt;
  for (bool Swaps : {false, true}) {
    const Access &A = Part.Reads[Swaps], &B = Part.Reads[!Swaps];
    Format Stored = formatOf(Into.Target);
    if (loopsOf(In, A) != LoopList{Loops[0]} || A.IsTable ||
        !dependsOn(In, B, Loops[1]) || formatOf(A.Element) != Stored ||
        formatOf(B.Element) != Stored)
      continue;
    View Diagonal = viewOf(In, A, Loops[0], std::nullopt);
    Diagonal.Columns.Count = Diagonal.Rows.Count;
    Diagonal.Bands = {{true, 0}, {false, 0}};
    return Product{Diagonal,
                   viewOf(In, B, Loops[0], Loops[1]),
                   viewOf(In, *Into.Element, Loops[0], Loops[1]),
                   Part.Scale,
                   Factor(),
                   Stored};
  }
  return std::nullopt;
}

Expected<Step> Recogniser::stepOf(const Store &Each) const {
  const Access &Target = *Each.Element;
  LoopList Loops = loopsOf(In, Target);
  bool Repeats = Loops.size() != Each.Within.size();
  if (Each.IsConditional || Loops.empty() || Loops.size() > 2 ||
      (Repeats && !Each.Adds))
    return fail("it does more than to scale and to add products");
  Step Made{viewOf(In, Target, Loops[0],
                   Loops.size() > 1 ? std::optional(Loops[1]) : std::nullopt)};
  if (Each.Adds)
    Made.Keeps.emplace();
  std::vector<Product> Diagonals;
  for (const Addend &Part : Each.Value) {
    if (Part.Reads.size() == 1 && Part.Reads[0].Element == Target.Element &&
        Part.SummedOver.empty() && !Made.Keeps) {
      Made.Keeps = Part.Scale;
      Made.Own.push_back(Part.Reads[0]);
      continue;
    }
    if (std::optional<Product> Diagonal = diagonalProductOf(Part, Each)) {
      Diagonals.push_back(*Diagonal);
    } else {
      const Product &Added =
          Made.Products.emplace_back(AMP_TRY(productOf(Part, Each)));
      if (Loops.size() != 1u + Added.C.Columns.Loop.has_value())
        return fail("it sums over more than one index");
    }
    llvm::append_range(Made.Operands, Part.Reads);
  }
  if (Made.Products.empty() && !Diagonals.empty())
    return fail("it does more than to scale and to add products");
  llvm::append_range(Made.Products, Diagonals);
  return Made;
}

/// In an order in which each can be done whole before the next.
Expected<std::vector<Step>> Recogniser::inOrder(std::vector<Step> Steps) const {
  auto OnlyAdds = [](const Step &Each) {
    return Each.Keeps && Each.Keeps->isOne() && Each.Own.empty();
  };
  auto MayLead = [&](const Step &First, const Step &Second) {
    auto Precedes = [&](const Access &A, const Access &B) {
      return !shareBlock(In, A, B) || precedes(In, A, B);
    };
    return ((OnlyAdds(First) && OnlyAdds(Second)) ||
            Precedes(First.Target.Of, Second.Target.Of)) &&
           llvm::all_of(llvm::concat<const Access>(Second.Own, Second.Operands),
                        [&](const Access &Read) {
                          return Precedes(First.Target.Of, Read);
                        }) &&
           llvm::all_of(First.Operands, [&](const Access &Read) {
             return Precedes(Read, Second.Target.Of);
           });
  };
  std::vector<Step> Ordered;
  while (!Steps.empty()) {
    auto Next = llvm::find_if(Steps, [&](const Step &First) {
      return llvm::none_of(First.Operands,
                           [&](const Access &Read) {
                             return shareBlock(In, Read, First.Target.Of);
                           }) &&
             llvm::all_of(Steps, [&](const Step &Second) {
               return &First == &Second || MayLead(First, Second);
             });
    });
    if (Next == Steps.end())
      return fail("it reads elements that it has written");
    Ordered.push_back(std::move(*Next));
    Steps.erase(Next);
  }
  return Ordered;
}

Error Recogniser::replaceWhole() {
  std::vector<Step> Steps;
  for (const Store &Each : Stores)
    if (Each.Element)
      Steps.push_back(AMP_TRY(stepOf(Each)));
  Steps = AMP_TRY(inOrder(std::move(Steps)));

  // A scaling joins the next step that touches its block, or else the last.
  std::vector<Product> Calls;
  for (auto Now = Steps.begin(); Now != Steps.end(); ++Now) {
    auto Touches = [&](const Access &Other) {
      return shareBlock(In, Now->Target.Of, Other);
    };
    if (!Now->Products.empty()) {
      Now->Products[0].Beta = Now->Keeps;
      if (!coverAlike(In, Now->Products[0].C, Now->Target))
        return fail("it does more than to scale and to add products");
      llvm::append_range(Calls, Now->Products);
      continue;
    }
    auto Next = std::find_if(Now + 1, Steps.end(), [&](const Step &Each) {
      return Touches(Each.Target.Of) || llvm::any_of(Each.Operands, Touches);
    });
    if (Next != Steps.end() && coverAlike(In, Now->Target, Next->Target) &&
        Next->Keeps && (Now->Keeps || Next->Keeps->isOne())) {
      Next->Keeps =
          Now->Keeps ? std::optional(*Now->Keeps * *Next->Keeps) : std::nullopt;
      continue;
    }
    if (Calls.empty() || !Now->Keeps ||
        !coverAlike(In, Now->Target, Calls.back().C))
      return fail("it does more than to scale and to add products");
    Product &Last = Calls.back();
    Last.SumsFirst |= !Last.Beta;
    Last.Alpha = Last.Alpha * *Now->Keeps;
    if (Last.Beta)
      Last.Beta = *Last.Beta * *Now->Keeps;
  }
  if (Calls.empty())
    return fail("it stores no sum of products");
  AMP_CHECK(requireDead(In.Root));
  AMP_CHECK(separate(Calls, /*WritesToo=*/true));
  In.Products = std::move(Calls);
  return Error::success();
}

Expected<Core> Recogniser::coreAt(size_t Loop) const {
  Core Found{Loop};
  for (const Store &Each : Stores) {
    auto At = llvm::find(Each.Within, Loop);
    if (At == Each.Within.end() || (!Each.Element && !Each.Adds))
      continue;
    LoopList Inner(At + 1, Each.Within.end());
    if (!Each.Adds || Inner.size() > 1)
      return fail("the loop over `{}` does more than add up products",
                  P.Decls[In.Loops[Loop].Variable].Name);
    auto Known = llvm::find_if(Found.Totals, [&](const Core::Total &Other) {
      return Other.Target == Each.Target && Other.Inner == firstOf(Inner);
    });
    Core::Total &Total = Known != Found.Totals.end()
                             ? *Known
                             : Found.Totals.emplace_back(
                                   Core::Total{Each.Target, firstOf(Inner)});
    for (const Addend &Part : Each.Value) {
      Product Made = AMP_TRY(productOf(Part, Each));
      if (Made.A.Columns.Loop != Loop || !Part.SummedOver.empty())
        return fail("the loop over `{}` does more than add up products",
                    P.Decls[In.Loops[Loop].Variable].Name);
      if (Total.Inner &&
          (!Each.Element || !dependsOn(In, *Each.Element, *Total.Inner) ||
           (In.Loops[*Total.Inner].Begin.coefficientOf(
                In.Loops[Loop].Counter) != 0 ||
            In.Loops[*Total.Inner].End.coefficientOf(In.Loops[Loop].Counter) !=
                0)))
        return fail("it sums over more than one index");
      Made.SumsFirst = true;
      if (Total.Products.empty())
        Made.Beta.reset();
      else if (Made.C.Rows != Total.Products[0].C.Rows)
        return fail("its products differ in shape");
      Total.Products.push_back(std::move(Made));
    }
    if (Total.Products.empty() || llvm::any_of(Each.Within, [&](size_t Other) {
          return Other != Loop && !In.Loops[Other].IsDirect;
        }))
      return fail(
          "it does more than add up products, and a loop's step is not 1");
  }
  if (Found.Totals.empty())
    return fail("it stores no sum of products");
  // A variable that starts anew in there has no total.
  for (const Store &Each : Stores)
    if (!Each.Adds && llvm::is_contained(Each.Within, Loop) &&
        llvm::any_of(Found.Totals, [&](const Core::Total &Total) {
          return Total.Target == Each.Target;
        }))
      return fail("the loop over `{}` does more than add up products",
                  P.Decls[In.Loops[Loop].Variable].Name);
  AMP_CHECK(requireDead(In.Loops[Loop].Whole));
  return Found;
}

Error Recogniser::findCores() {
  std::vector<Product> Products;
  std::string Reason = "it stores no sum of products";
  for (size_t Loop = In.Loops.size(); Loop-- > 1;) {
    Expected<Core> Found = coreAt(Loop);
    if (!Found) {
      std::string Why = llvm::toString(Found.takeError());
      if (Reason.starts_with("it stores no"))
        Reason = Why;
      continue;
    }
    for (const Core::Total &Each : Found->Totals)
      llvm::append_range(Products, Each.Products);
    In.Cores.push_back(std::move(*Found));
  }
  if (In.Cores.empty())
    return fail("{}", Reason);
  for (const Store &Each : Stores) {
    if (!Each.Element)
      continue;
    In.StoresMatrix |= loopsOf(In, *Each.Element).size() == 2;
    // Its address could be worked out only where the condition holds.
    if (Each.IsConditional && llvm::none_of(Stores, [&](const Store &Other) {
          return Other.Element && !Other.IsConditional &&
                 shareBlock(In, *Other.Element, *Each.Element);
        }))
      return fail("a condition guards a store to an array");
    for (const Product &One : Products)
      for (const Access *Read : {&One.A.Of, &One.B.Of})
        if (shareBlock(In, *Read, *Each.Element) &&
            !precedes(In, *Read, *Each.Element))
          return fail("it reads elements that it has written");
  }
  return separate(Products, /*WritesToo=*/false);
}

/// Besides the matrices, the reals in memory that the calls take must stay.
Error Recogniser::separate(llvm::ArrayRef<Product> Products, bool WritesToo) {
  std::vector<Access> Writes, Others;
  for (const Store &Each : Stores)
    if (Each.Element)
      Writes.push_back(*Each.Element);
  if (WritesToo)
    Others = Writes;
  auto AddNumbers = [&](const Sum &Value) {
    In.Symbols.holds(Value, [&](Id<Term> Each) {
      const Term &T = In.Symbols[Each];
      bool IsInMemory =
          T.Kind == TermKind::Element || T.Kind == TermKind::Member ||
          (T.Kind == TermKind::Variable && Effect.escapes(T.Referenced) &&
           (!T.Ty.IsConst || P.Decls[T.Referenced].IsReference));
      if (IsInMemory && T.Ty.isReal() && T.Ty.Real != Format::Wider &&
          !varies(In.Symbols, Each))
        Others.push_back({Each});
      return false;
    });
  };
  for (const Product &Each : Products) {
    Others.insert(Others.end(), {Each.A.Of, Each.B.Of});
    for (const Factor &Scale : {Each.Alpha, Each.Beta.value_or(Factor())})
      llvm::for_each(llvm::concat<const Sum>(Scale.Times, Scale.Over),
                     AddNumbers);
    AddNumbers(Sum(Each.A.Of.Element) + Each.B.Of.Element);
  }
  for (const Access &Each : Writes)
    if (!Each.Subscripts.empty())
      AddNumbers(Each.Element);
  for (const NestLoop &Each : In.Loops)
    AddNumbers(Each.First), AddNumbers(Each.Limit);
  for (const Access &Write : Writes)
    if (Write.Subscripts.empty() &&
        llvm::any_of(Others, [&](const Access &Read) {
          return Read.Element == Write.Element;
        }))
      return fail("it reads elements that it has written");
  In.Separations = AMP_TRY(separationsOf(In, Writes, Others));
  return Error::success();
}

} // namespace

Expected<Nest> recognise(const Program &P, const EffectAnalysis &Effect,
                         Id<Stmt> Root) {
  Effects Does = Effect.of(Root);
  if (!Does.Unknown.empty())
    return fail("{}", Does.Unknown);
  if (Does.Jumps)
    return fail("it can be left or entered by a jump");
  if (Does.Written.Indirect.contains(Format::None) ||
      Does.Written.Exposed.contains(Format::None))
    return fail(
        "it writes an integer or a pointer that is no plain local variable");
  Nest Found{Root, Terms(P)};
  Recogniser Matching(P, Effect, Found, AMP_TRY(readStores(P, Effect, Found)));
  Error Whole = Matching.replaceWhole();
  if (!Whole)
    return Found;
  std::string Reason = llvm::toString(std::move(Whole));
  Error Cores = Matching.findCores();
  if (!Cores)
    return Found;
  // The first reason says more, unless it is one that cores would get around.
  std::string Second = llvm::toString(std::move(Cores));
  return fail("{}", Reason.starts_with("it does more") ||
                            Reason.starts_with("it stores no")
                        ? Second
                        : Reason);
}

} // namespace amp::matmul
