#pragma once
#include "pieces.h"

/* How a product is cut into blocks, and what is copied. */
typedef struct {
  ptrdiff_t kc, nc, mc, lc;
  int packs_a, packs_b, fetches;
} amp_mm_plan_FORMAT;
AMP_MM_INLINE void amp_mm_cut_FORMAT(amp_mm_plan_FORMAT *plan,
                                     const amp_mm_kernels_SUM_T *kernels,
                                     const amp_matrix *a, const amp_matrix *b,
                                     int one_pass) {
  const amp_mm_tuning *tuning = kernels->tuning;
  const ptrdiff_t size = sizeof(SUM_T), m = a->rows, n = b->columns;
  ptrdiff_t k = a->columns, mu = tuning->mu, nr = tuning->nu * kernels->lanes;
  ptrdiff_t kc = tuning->kc, area = kc * tuning->nc;
  ptrdiff_t pitch = amp_mm_abs(b->row_step);
  /* A copy of b pays if many strips pass over it, and it is wide and large. */
  ptrdiff_t passes = amp_mm_min(m, a->high - a->low) / mu;
  plan->packs_b |= passes > 4 && pitch > 2 * nr && k * pitch > area / 2;
  plan->packs_a |= n > 8 * nr && amp_mm_abs(a->column_step) * size > 2048;
  plan->fetches = m * k > area / 2 && k * size > 256;
  if (n <= 4 * nr) /* The rows of a are best read in long runs. */
    kc = amp_mm_max(kc, area / 8 / nr);
  else if (k * n > area && m < 16 * mu) /* So are those of b. */
    kc = amp_mm_min(kc, plan->packs_b ? 160 : 16);
  plan->kc = kc = one_pass ? k : amp_mm_even_share(k, kc, 64 / size);
  ptrdiff_t deep = amp_mm_max(kc, tuning->kc);
  ptrdiff_t mc = (ptrdiff_t)tuning->mc * tuning->kc / deep;
  ptrdiff_t lc = (ptrdiff_t)tuning->lc * tuning->kc / deep;
  plan->nc = amp_mm_even_share(n, amp_mm_max(area / kc, 4 * nr), nr);
  plan->mc = amp_mm_even_share(m, amp_mm_max(mc, 8 * mu), mu);
  plan->lc = m > plan->mc
                 ? amp_mm_even_share(n, amp_mm_max(lc, plan->nc), plan->nc)
                 : plan->nc;
}

/* The product in blocks, for a b that leaves nothing out; 0 if there is no
   memory. A strip of a stays in the first cache while a block of b passes by
   from the second, and the other blocks of b wait in the third. */
AMP_MM_CALLED int amp_mm_blocked_FORMAT(const amp_mm_kernels_SUM_T *kernels,
                                        SUM_T alpha, const amp_matrix *a,
                                        const amp_matrix *b, SUM_T beta,
                                        const amp_matrix *c, unsigned how) {
  const ptrdiff_t size = sizeof(SUM_T), line = 64 / size;
  ptrdiff_t m = c->rows, n = c->columns, k = a->columns, lanes = kernels->lanes;
  ptrdiff_t mu = kernels->tuning->mu, nr = kernels->tuning->nu * lanes;
  int converts = sizeof(ITEM_T) != sizeof(SUM_T);
  SUM_T a_scale = amp_mm_scales(how, 0) ? alpha : 1;
  SUM_T b_scale = amp_mm_scales(how, AMP_MM_TURNED) ? alpha : 1;
  /* Sums that are rounded or scaled only at the end take all of k at once. */
  int one_pass = converts || how & AMP_SUM_FIRST;
  int in_place = !one_pass && !c->line && c->column_step == 1;
  int overlaps = in_place && amp_mm_is_full(c) && n >= lanes;
  amp_mm_plan_FORMAT plan;
  plan.packs_a = converts || a->line || amp_mm_differs(a_scale, 1);
  plan.packs_b = converts || b->line || amp_mm_differs(b_scale, 1) ||
                 b->column_step != 1 || (!overlaps && n & (lanes - 1));
  amp_mm_cut_FORMAT(&plan, kernels, a, b, one_pass);

  /* An odd number of lines spreads the rows of a copy over the cache's sets. */
  ptrdiff_t depth = ((plan.kc + line - 1) & -line) | line;
  ptrdiff_t a_room = plan.packs_a ? plan.mc * depth : 0;
  ptrdiff_t b_room =
      plan.packs_b ? (amp_mm_min(n, plan.lc + nr) + lanes) * depth : 0;
  ptrdiff_t spare_room =
      plan.packs_b || !overlaps ? mu * (amp_mm_min(n, plan.nc + nr) + line) : 0;
  size_t bytes = (size_t)((a_room + b_room + spare_room + line) * size);
  SUM_T few[4096 / sizeof(SUM_T)];
  SUM_T *memory = bytes <= sizeof few ? few : (SUM_T *)__builtin_malloc(bytes);
  if (!memory)
    return 0;
  SUM_T *a_copy = memory + -(__UINTPTR_TYPE__)memory % 64 / sizeof(SUM_T);
  SUM_T *b_copy = a_copy + a_room, *spare = b_copy + b_room;

  amp_mm_job_SUM_T job;
  job.a_row = plan.packs_a ? depth : a->row_step;
  job.a_step = plan.packs_a ? 1 : a->column_step;
  job.b_row = plan.packs_b ? lanes : b->row_step;
  job.b_vector = plan.packs_b ? depth * lanes : lanes;
  job.c_row = c->row_step, job.ahead = 0;
  job.alpha = alpha, job.scales = amp_mm_differs(alpha, 1);
  for (ptrdiff_t p = 0; p < k; p += plan.kc) {
    job.k = amp_mm_min(plan.kc, k - p);
    amp_mm_set_beta_SUM_T(&job, p ? 1 : beta, !p && how & AMP_OVERWRITE);
    /* Columns that fill no tile go with the block before. */
    for (ptrdiff_t first = 0, end; first < n; first = end) {
      end = n - first < plan.lc + nr ? n : first + plan.lc;
      for (ptrdiff_t i = 0; i < m; i += plan.mc) {
        amp_matrix left =
            amp_mm_part(a, i, p, amp_mm_min(plan.mc, m - i), job.k);
        if (plan.packs_a)
          amp_mm_gather_FORMAT(&left, a_scale, a_copy, depth);
        const SUM_T *x =
            plan.packs_a ? a_copy : (SUM_T *)amp_mm_at(&left, 0, 0);
        for (ptrdiff_t j = first; j < end; j += job.n) {
          job.n = n - j < plan.nc + nr ? n - j : plan.nc;
          amp_matrix right = amp_mm_part(b, p, j, job.k, job.n);
          amp_matrix out = amp_mm_part(c, i, j, left.rows, job.n);
          SUM_T *y = plan.packs_b ? b_copy + (j - first) * depth
                                  : (SUM_T *)amp_mm_at(&right, 0, 0);
          if (plan.packs_b && !i)
            amp_mm_pack_FORMAT(kernels, &right, b_scale, overlaps, y,
                               job.b_vector, spare);
          if (plan.fetches)
            job.ahead =
                job.a_step == 1 ? job.k * nr / amp_mm_max(job.n, nr) + 1 : 1;
          if (overlaps && amp_mm_is_full(&left))
            amp_mm_strips_SUM_T(kernels, &job, left.rows, x, y,
                                (SUM_T *)amp_mm_at(&out, 0, 0));
          else
            amp_mm_by_strips_FORMAT(kernels, &job, &left, x, y, &out,
                                    in_place + overlaps, how, spare);
        }
      }
    }
  }
  if (memory != few)
    __builtin_free(memory);
  return 1;
}
