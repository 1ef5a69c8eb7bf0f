/* Stands in for what the generator fills in, so that each file compiles. */
#pragma once

typedef float ITEM_T; /* What the matrices hold. */
typedef float SUM_T;  /* What the sums are made in. */

/* The members of `amp_mm_tuning`. */
#define TUNING_SSE2 6, 2, 1, 8, 3, 256, 128, 510, 2048, 4
#define TUNING_NEON TUNING_SSE2
#define TUNING_AVX2 TUNING_SSE2
#define TUNING_AVX512 TUNING_SSE2

/* For the timer: its tunings, each as X(index, members), and their width. */
#define CANDIDATES(X) X(0, TUNING_SSE2)
#define WIDTH 16
