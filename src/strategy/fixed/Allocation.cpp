#include "Allocation.h"
#include "../precision/Decisions.h"
#include "amp/analysis/Loops.h"

#include <cmath>

using llvm::StringRef;

namespace amp::fixed {
namespace {

constexpr StringRef Instead = "instead ";

std::string subjectOf(const Program &P, Id<Decl> Declared) {
  return precision::storeAs(P, Declared, Format::Float).Subject;
}

/// An integer has no site, so its place names it.
std::string subjectOf(const Program &P, Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  return E.Site || E.LoadSite
             ? fmt::format("{:016x}", E.Site ? E.Site : E.LoadSite)
             : P.locate(E.At).str();
}

std::string subjectOf(const Program &P, Id<Stmt> Loop) {
  return P.locate(P.Stmts[Loop].Whole).str();
}

std::string spelled(double Power) {
  return Power > 0 ? fmt::format("2^{}", std::ilogb(Power)) : "0";
}

bool readPower(StringRef Word, double &Power) {
  int Exponent = 0;
  if (Word == "0")
    return true;
  if (!Word.consume_front("2^") || !llvm::to_integer(Word, Exponent, 10) ||
      std::abs(Exponent) > MostExponent)
    return false;
  Power = std::ldexp(1, Exponent);
  return true;
}

struct Parsed {
  std::map<std::string, QFormat> Stored;
  std::map<std::string, Fact> Facts;
  std::map<std::string, LoopFact> Loops;
  std::map<std::string, double> Regions;

  bool add(const Choice &Each) {
    llvm::SmallVector<StringRef> Words;
    StringRef Action = Each.Action;
    Action.consume_front(Instead);
    llvm::SplitString(Action, Words);
    auto Is = [&](StringRef Verb, size_t Count) {
      return Words.size() == Count + 1 && Words[0] == Verb;
    };
    auto Number = [&](size_t Position, auto &Into, int64_t Most) {
      return llvm::to_integer(Words[Position], Into, 10) && Into >= 0 &&
             Into <= Most;
    };
    if (Is("store", 2)) {
      std::optional<QFormat> Named = QFormat::named(Words[1]);
      QFormat &Q = Stored[Each.Subject] = Named.value_or(QFormat());
      return Named && Q.Word <= 32 && std::abs(Q.Frac) <= MostFrac &&
             Number(2, Q.Bits, std::min(Q.Word - 1, 30));
    }
    if (Is("loop", 2) || Is("tiles", 2)) {
      LoopFact &Loop = Loops[Each.Subject] = {.IsTiled = Words[0] == "tiles"};
      return Number(1, Loop.Trips, 1 << 30) && Number(2, Loop.Unroll, 64);
    }
    if (Is("region", 1))
      return llvm::to_float(Words[1], Regions[Each.Subject]) &&
             Regions[Each.Subject] > 0;
    if (!Is("read", 2) && !Is("compute", 4))
      return false;
    // Nodes that share a name share the widest of their facts.
    Fact New, &Known = Facts[Each.Subject];
    if (!readPower(Words[1], New.Least) || !readPower(Words[2], New.Most) ||
        (Words.size() > 3 &&
         !(Number(3, Known.Significant, AllBits) && Number(4, Known.Word, 32))))
      return false;
    Known.widenTo(New);
    return true;
  }
};

} // namespace

std::string QFormat::name() const {
  std::string Name = fmt::format("q{}_{}", Word - 1 - Frac, Frac);
  std::ranges::replace(Name, '-', 'm');
  return Name;
}

std::optional<QFormat> QFormat::named(StringRef Name) {
  auto Read = [](StringRef Text, int &Into) {
    int Sign = Text.consume_front("m") ? -1 : 1;
    return llvm::to_integer(Text, Into, 10) && std::abs(Into *= Sign) < 200;
  };
  int Whole = 0, Frac = 0;
  if (!Name.consume_front("q") || !Read(Name.split('_').first, Whole) ||
      !Read(Name.split('_').second, Frac) ||
      !llvm::is_contained({16, 32, 64}, Whole + Frac + 1))
    return std::nullopt;
  return QFormat{Whole + Frac + 1, Frac};
}

void Fact::widenTo(const Fact &Other) {
  if (Other.Most == 0)
    return;
  Least = Most > 0 ? std::min(Least, Other.Least) : Other.Least;
  Smallest = Most > 0 ? std::min(Smallest, Other.Smallest) : Other.Smallest;
  Most = std::max(Most, Other.Most);
  Largest = std::max(Largest, Other.Largest);
}

int exponentOf(double Size) {
  return std::clamp<double>(std::ceil(std::log2(Size)), -MostExponent,
                            MostExponent);
}

Choices choicesFor(const Program &P, const Groups &Tied,
                   const Allocation &Made) {
  Choices Chosen;
  auto Choose = [&](std::string Action, std::string Subject) {
    Chosen.insert({std::string(Name), std::move(Action), std::move(Subject)});
  };
  for (auto [Each, Q] : Made.Stored)
    for (Id<Decl> Member : Tied.All[Each].Members)
      Choose(fmt::format("store {} {}", Q.name(), Q.Bits),
             subjectOf(P, Member));
  for (const auto &[Node, Known] : Made.Facts) {
    std::string Range = spelled(Known.Least) + ' ' + spelled(Known.Most);
    if (Known.Significant)
      Choose(
          fmt::format("compute {} {} {}", Range, Known.Significant, Known.Word),
          subjectOf(P, Node));
    else if (Known.Most > 0)
      Choose("read " + Range, subjectOf(P, Node));
  }
  for (auto [Loop, Known] : Made.Loops)
    Choose(fmt::format("{} {} {}", Known.IsTiled ? "tiles" : "loop",
                       Known.Trips, Known.Unroll),
           subjectOf(P, Loop));
  for (auto [Each, Tolerance] : Made.Regions)
    Choose(fmt::format("region {}", Tolerance),
           subjectOf(P, P.Functions[Each].Result));
  return Chosen;
}

Choices overriding(const Choices &First, const Choices &Second) {
  Choices More;
  for (const Choice &Each : Second)
    if (!First.contains(Each))
      More.insert({Each.Strategy, Instead.str() + Each.Action, Each.Subject});
  return More;
}

Expected<Allocation> allocationOf(const Program &P, const Groups &Tied,
                                  const Choices &Chosen) {
  Parsed Said;
  for (bool Overrides : {false, true})
    for (const Choice &Each : Chosen)
      if (StringRef(Each.Action).starts_with(Instead) == Overrides &&
          !Said.add(Each))
        return fail("the plan's choice `{} {}` is not one of `fixed`",
                    Each.Action, Each.Subject);

  Allocation Made;
  for (Id<Group> Each : Tied.All.ids()) {
    std::set<std::optional<QFormat>> Formats;
    for (Id<Decl> Member : Tied.All[Each].Members)
      if (P.Decls[Member].Where || !P.Decls[Member].Spellings.empty()) {
        auto Known = Said.Stored.find(subjectOf(P, Member));
        Formats.insert(Known == Said.Stored.end()
                           ? std::nullopt
                           : std::optional(Known->second));
      }
    if (Formats.size() == 1 && *Formats.begin())
      Made.Stored[Each] = **Formats.begin();
  }
  auto Take = [&](auto &Into, const auto &From, auto Node, auto Named) {
    if (auto Known = From.find(subjectOf(P, Named)); Known != From.end())
      Into[Node] = Known->second;
  };
  for (Id<Expr> Node : P.Exprs.ids())
    if (const Expr &E = P.Exprs[Node];
        E.Site || E.LoadSite || (E.Ty.Kind == TypeKind::Integer && E.At))
      Take(Made.Facts, Said.Facts, Node, Node);
  for (Id<Stmt> Node : P.Stmts.ids())
    if (isLoop(P, Node) && P.Stmts[Node].Whole)
      Take(Made.Loops, Said.Loops, Node, Node);
  for (Id<Function> Each : P.Functions.ids())
    if (!P.Functions[Each].Definitions.empty())
      Take(Made.Regions, Said.Regions, Each, P.Functions[Each].Result);
  return Made;
}

} // namespace amp::fixed
