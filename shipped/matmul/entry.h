#pragma once
#include "loops.h"

/* c = beta * c + alpha * a * b, for matrices that are `amp_apart`. */
AMP_MM_INLINE void amp_matmul_FORMAT(SUM_T alpha, amp_matrix a, amp_matrix b,
                                     SUM_T beta, amp_matrix c, unsigned how) {
  amp_mm_loops_FORMAT(alpha, &a, &b, beta, &c, how);
}
