/* The out-of-line form of one operator. */
#pragma once

AMP_OP_SHARED RESULT OPERATOR_call(PARAMETERS) { STATEMENT; }
