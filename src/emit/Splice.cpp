#include "Splice.h"

#include <llvm/ADT/StringExtras.h>

namespace amp {
namespace {

/// At one span, from the inside out.
enum class Layer : uint8_t { Token, Replacement, Cast, Wrapper };

struct Entry {
  const Rewrite *Made;
  Layer In;
  size_t Order;
};

/// The outer before the inner, and an insertion before what starts there.
auto placeOf(const Span &Where) {
  return std::tuple(Where.Copy, Where.File, Where.Begin,
                    Where.Begin != Where.End, ~Where.End);
}

bool wraps(const Rewrite &Made) {
  return llvm::is_contained(Made.Pieces, Piece(Made.Where));
}

Span plain(Span Where) {
  Where.Copy = 0;
  return Where;
}

class Splicer {
public:
  Splicer(const Program &P, const Layers &OfNodes,
          llvm::ArrayRef<Rewrite> Rewrites)
      : P(P) {
    std::set<Rewrite> Known;
    auto Add = [&](const Rewrite &Made, Layer In) {
      if (Known.insert(Made).second)
        Sorted.push_back({&Made, In, Sorted.size()});
    };
    for (const Rewrite &Each : OfNodes.Tokens)
      Add(Each, Layer::Token);
    for (const Rewrite &Each : OfNodes.Casts)
      Add(Each, Layer::Cast);
    for (const Rewrite &Each : Rewrites)
      Add(Each, wraps(Each) ? Layer::Wrapper : Layer::Replacement);
    llvm::sort(Sorted, [](const Entry &A, const Entry &B) {
      return std::tuple(placeOf(A.Made->Where), B.In, B.Order) <
             std::tuple(placeOf(B.Made->Where), A.In, A.Order);
    });
  }

  Expected<EditsByCopy> run() {
    EditsByCopy Edits;
    for (size_t Next = 0; Next < Sorted.size();)
      Next = AMP_TRY(emit(Next, Edits[Sorted[Next].Made->Where.Copy]));
    return Edits;
  }

private:
  bool isWithin(size_t Index, const Span &Outer) const {
    if (Index == Sorted.size())
      return false;
    const Span &Inner = Sorted[Index].Made->Where;
    return Inner.Copy == Outer.Copy && Inner.File == Outer.File &&
           Inner.Begin < Outer.End;
  }

  /// As a name in front of the parenthesis of `return(x)` would.
  bool runsIntoWord(const Edit &Next, llvm::ArrayRef<Edit> Earlier) const {
    auto IsWord = [](char C) { return llvm::isAlnum(C) || C == '_'; };
    const std::string &Text = P.Files[Next.Where.File].Text;
    uint32_t At = Next.Where.Begin;
    bool FollowsEdit = !Earlier.empty() && Earlier.back().Where.End == At;
    return At > 0 && !FollowsEdit && IsWord(Text[At - 1]) &&
           !IsWord(Text[At]) && IsWord(Next.Text[0]);
  }

  /// With the line ends that its place needs.
  std::string asWritten(llvm::StringRef Text, const Span &Where) const {
    if (!Text.contains('\n'))
      return Text.str();
    return llvm::join(llvm::split(Text, '\n'),
                      (P.isInMacroBody(Where) ? " \\" : "") +
                          std::string(P.Files[Where.File].lineEnd()));
  }

  /// The edits in a span that the entry at `Quoter` quotes.
  Error emitQuoted(size_t Quoter, const Span &Quoted, std::vector<Edit> &Into) {
    size_t Next = Quoted == Sorted[Quoter].Made->Where
                      ? Quoter + 1
                      : llvm::partition_point(Sorted, [&](const Entry &Each) {
                          return placeOf(Each.Made->Where) < placeOf(Quoted);
                        }) - Sorted.begin();
    while (isWithin(Next, Quoted))
      Next = AMP_TRY(emit(Next, Into));
    return Error::success();
  }

  /// Gives the index of the first entry after it and all that it holds.
  Expected<size_t> emit(size_t Index, std::vector<Edit> &Into) {
    const auto &[Where, Pieces] = *Sorted[Index].Made;
    size_t After = Index + 1;
    for (; isWithin(After, Where); ++After)
      if (Span Inner = Sorted[After].Made->Where;
          Inner.End > Where.End || (Sorted[Index].In == Layer::Token) ||
          (Inner == Where && Sorted[After].In == Layer::Replacement &&
           Sorted[Index].In == Layer::Replacement))
        return fail("{}: two edits overlap", P.locate(Inner).str());

    bool Wraps = wraps(*Sorted[Index].Made);
    Edit Gap{{Where.File, Where.Begin}};
    auto Close = [&](uint32_t End) {
      Gap.Where.End = End;
      if (Gap.Text == P.textOf(Gap.Where))
        return;
      if (runsIntoWord(Gap, Into))
        Gap.Text.insert(0, " ");
      Into.push_back(std::move(Gap));
    };
    for (const Piece &Part : Pieces) {
      const Span *Quoted = std::get_if<Span>(&Part);
      if (!Quoted) {
        Gap.Text += asWritten(std::get<std::string>(Part), Where);
      } else if ((Wraps ? *Quoted == Where
                        : Quoted->Copy == Where.Copy &&
                              Where.contains(*Quoted)) &&
                 Quoted->Begin >= Gap.Where.Begin) {
        Close(Quoted->Begin);
        AMP_CHECK(emitQuoted(Index, *Quoted, Into));
        Gap = {{Where.File, Quoted->End}};
      } else {
        std::vector<Edit> Inner;
        AMP_CHECK(emitQuoted(Index, *Quoted, Inner));
        Gap.Text += AMP_TRY(textAfter(P, plain(*Quoted), Inner));
      }
    }
    Close(Where.End);
    return After;
  }

  const Program &P;
  std::vector<Entry> Sorted;
};

} // namespace

Expected<EditsByCopy> splice(const Program &P, const Layers &OfNodes,
                             llvm::ArrayRef<Rewrite> Rewrites) {
  return Splicer(P, OfNodes, Rewrites).run();
}

Expected<std::string> textAfter(const Program &P, const Span &Part,
                                llvm::ArrayRef<Edit> Edits) {
  std::multimap<Span, std::string_view> Ordered;
  for (const Edit &Each : Edits)
    if (Part.contains(Each.Where))
      Ordered.emplace(Each.Where, Each.Text);
  std::string Out;
  uint32_t Done = Part.Begin;
  for (const auto &[Where, Text] : Ordered) {
    if (Where.Begin < Done)
      return fail("{}: two edits overlap", P.locate(Where).str());
    Out += P.textOf({Part.File, Done, Where.Begin});
    Out += Text;
    Done = Where.End;
  }
  return Out += P.textOf({Part.File, Done, Part.End});
}

} // namespace amp
