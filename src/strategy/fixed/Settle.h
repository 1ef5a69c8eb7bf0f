// Narrows an allocation down to what can be written.
#pragma once

#include "Print.h"

namespace amp::fixed {

/// Prints an allocation's code. Whatever has no sound text first goes back to
/// float, with all that its expression touches; `Dropped` gets the reasons.
std::pair<Lowered, Printed> settle(const Code &In, Allocation &Made,
                                   std::map<Id<Group>, Pin> &Dropped);

} // namespace amp::fixed
