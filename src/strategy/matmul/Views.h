// Writes a view of a matrix as the expression that makes its `amp_matrix`.
#pragma once

#include "Speller.h"
#include "amp/strategy/matmul/Nests.h"

namespace amp::matmul {

class ViewWriter {
public:
  ViewWriter(const Program &P, Nest &In, Speller &Spell, bool IsGeneric,
             std::string Indent)
      : P(P), In(In), Symbols(In.Symbols), Spell(Spell), IsGeneric(IsGeneric),
        Indent(std::move(Indent)) {}

  std::string storageOf(const Access &Of) const {
    return keywordOf(Symbols[Of.Element].Ty.Real);
  }
  Code matrixOf(const View &Of) {
    return banded(Of.Of.IsTable ? tableOf(Of) : stridedOf(Of), Of);
  }
  Code banded(Code Matrix, const View &Of);

private:
  Id<Term> placeOf(const Access &Of);
  std::map<Id<Term>, Sum> firstsOf(const View &Of,
                                   const Axis *Next = nullptr) const;
  Id<Term> at(const View &Of, Id<Term> Place, const Axis *Next = nullptr);
  Sum stepAlong(const Access &Of, std::optional<size_t> Loop);
  Code tableOf(const View &Of);
  Code stridedOf(const View &Of);

  const Program &P;
  const Nest &In;
  Terms &Symbols;
  Speller &Spell;
  bool IsGeneric;
  /// Of the nest.
  std::string Indent;
};

} // namespace amp::matmul
