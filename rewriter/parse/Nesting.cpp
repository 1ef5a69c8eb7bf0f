#include "parse/Nesting.h"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace amp {
namespace {

constexpr unsigned MaxTreeDepth = 10'000;

/// Takes each operator to nest all that comes before it in its statement.
class DepthGauge {
public:
  /// At least the depth of the syntax tree around the token.
  unsigned add(const Token &Next) {
    bool IsOperator = tok::getPunctuatorSpelling(Next.getKind());
    // `else` goes on with a statement, and an operator with `T{1}`.
    if (!Next.is(tok::kw_else) &&
        (Last == tok::semi ||
         (Last == tok::r_brace &&
          (!IsOperator || Next.isOneOf(tok::l_brace, tok::l_square))))) {
      Open.back().endItem();
      Open.back().Commas = 0;
    }
    Last = Next.getKind();

    Level &Here = Open.back();
    if (Next.is(tok::comma)) {
      Here.endItem();
      ++Here.Commas;
    } else if (Next.isOneOf(tok::semi, tok::r_paren)) {
      // Those of a list in braces, which may be very long, nest nothing.
      Here.Operators += std::exchange(Here.Commas, 0);
    } else if (IsOperator || Next.is(tok::kw_else)) {
      ++Here.Operators;
    }
    unsigned Depth = Here.Around + Here.Operators + Here.Inner;

    if (Next.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      Open.push_back({Here.Around + Here.Operators});
    } else if (Next.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) &&
               Open.size() > 1) {
      Here.endItem();
      unsigned Closed = Open.pop_back_val().Deepest;
      Open.back().Inner = std::max(Open.back().Inner, Closed);
    }
    return Depth;
  }

private:
  /// What a pair of brackets holds: statements, or the items of a list.
  struct Level {
    unsigned Around = 0;
    /// Of the present item, and the deepest brackets that have closed in it.
    unsigned Operators = 0, Inner = 0;
    unsigned Commas = 0;
    /// Of the items so far.
    unsigned Deepest = 0;

    void endItem() {
      Deepest = std::max(Deepest, Operators + Inner);
      Operators = Inner = 0;
    }
  };
  SmallVector<Level> Open = {Level()};
  tok::TokenKind Last = tok::unknown;
};

} // namespace

void watchTokens(Preprocessor &Source,
                 llvm::unique_function<void(const Token &)> Watcher) {
  Source.setTokenWatcher([&Source, Watcher = std::move(Watcher),
                          Gauge = DepthGauge(),
                          IsTooDeep = false](const Token &Next) mutable {
    if (!IsTooDeep && Gauge.add(Next) > MaxTreeDepth) {
      IsTooDeep = true;
      DiagnosticsEngine &Errors = Source.getDiagnostics();
      Errors.Report(Next.getLocation(),
                    Errors.getCustomDiagID(
                        DiagnosticsEngine::Fatal,
                        "this statement chains more than %0 operators, which "
                        "is the limit; split it"))
          << MaxTreeDepth;
    }
    // As Clang cuts off its own parse: no error would stop it.
    if (IsTooDeep)
      const_cast<Token &>(Next).setKind(tok::eof);
    else
      Watcher(Next);
  });
}

} // namespace amp
