// Lets a template's locals have formats of their own:
//
//   template <class T> T mean(const std::vector<T> &v) {
//     T sum = 0;   ->   double sum = 0;
#pragma once

#include "amp/model/Program.h"

namespace amp {

/// `Names` has, for each local whose format is a template's argument, the text
/// that `float` or `double` could replace. Where that suits every instance, the
/// text becomes a spelling with the argument as its source.
void freeTemplateLocals(Program &P, const std::map<Id<Decl>, Span> &Names);

} // namespace amp
