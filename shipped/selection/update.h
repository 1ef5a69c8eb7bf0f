/* An operator as a compound assignment, for a place that must be evaluated only
   once. The selection fills in the names in capitals. */
#pragma once
#include "placeholders.h"

AMP_OP_INLINE REAL OPERATOR_to(REAL *place, PARAMETERS) {
  return *place = OPERATOR(ARGUMENTS);
}
