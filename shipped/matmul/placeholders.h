/* Stands in for what the generator fills in, so that each file compiles. */
#pragma once

typedef float ITEM_T; /* What the matrices hold. */
typedef double SUM_T; /* What the sums are made in. */
