// Writes covers and pairs as text.
#pragma once

#include "Pairs.h"

namespace amp::operators {

/// A rewrite whose operators are not yet named, as their form is chosen last.
struct Draft {
  /// The name of an operator, or of its form that updates a place.
  struct Callee {
    Use Does;
    bool Updates = false;

    auto operator<=>(const Callee &) const = default;
  };
  using Part = std::variant<std::string, Span, Callee>;

  Span Where;
  std::vector<Part> Parts;

  auto operator<=>(const Draft &) const = default;
};

Draft draftOf(const Program &P, Id<Expr> Node, const Cover &Made);
/// `Names` are for the variables that take the two values, if it needs any.
std::vector<Draft> draftsOf(const Program &P, const Pair &Made,
                            const std::array<std::string, 2> &Names);
/// Puts a conversion around a text.
Draft wrapperOf(const Program &P, const Span &Text, const Use &Conversion);

Rewrite finish(const Draft &Made, Form How);

/// The operators, and their forms that update a place.
std::string libraryWithUpdates();

} // namespace amp::operators
