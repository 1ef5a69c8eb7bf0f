// Walks a unit's project code, and hands each declaration to the lifter.
#pragma once

#include "extract/Lifter.h"

namespace amp {

using PlaceFilter = std::function<bool(clang::SourceLocation)>;

/// Lifts all, and then pins whatever else names a real type or variable.
void liftAndPin(Lifter &Lift, clang::ASTContext &Context);

void liftOnly(Lifter &Lift, clang::ASTContext &Context, PlaceFilter IsWanted);

} // namespace amp
