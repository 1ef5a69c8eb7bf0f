/* Tries every operator that has one operand of 32 bits on all 2^32 of them.
   Every result is computed and checked, but MPFR is asked only where the answer
   does not follow from those that it has given. */
#include "../cases/operators/oracle.h"

#include <math.h>
#include <string.h>

static struct batch batch;

static void run(enum op op, struct batch *b, uint32_t first) {
  for (uint32_t i = 0; i < batch_size; ++i)
    b->operands[0][i] = first + i;
  subject.operators[op].run(b, batch_size);
}

/* A batch lies within one binade, where each operator is monotonic. So equal
   results are right if the first and the last of them are. */
static void judge_steps(enum op op) {
  const uint64_t *r = batch.results[0];
  if (memcmp(r, r + 1, sizeof *r * (batch_size - 1)) == 0) {
    judge(op, &batch, 0);
    judge(op, &batch, batch_size - 1);
    return;
  }
  for (size_t i = 0; i < batch_size; ++i)
    if (i == 0 || i + 1 == batch_size || r[i] != r[i - 1] || r[i] != r[i + 1])
      judge(op, &batch, i);
}

static int is_well_within(struct format f, const uint64_t *results) {
  return exponent_of(f, results[0]) > 1 &&
         exponent_of(f, results[batch_size - 1]) < 2 * bias_of(f);
}

/* Where nothing underflows or overflows, four times the operand gives a power
   of two times the result, and MPFR need only confirm which. */
static int follows_by_scaling(enum op op, const uint64_t *quarter) {
  struct format f = op == op_to_other ? other_format() : subject.format;
  const uint64_t *r = batch.results[0];
  uint64_t step = r[0] - quarter[0], faults = step & low_bits(f.precision - 1);
  if (!is_well_within(f, r) || !is_well_within(f, quarter))
    return 0;
  for (size_t i = 0; i < batch_size; ++i)
    faults |= (r[i] - quarter[i]) ^ step;
  judge(op, &batch, 0);
  return faults == 0;
}

static void sweep(enum op op, int scales) {
  static uint64_t earlier[2][batch_size];
  for (uint32_t fraction = 0; fraction < 1U << 23; fraction += batch_size)
    for (uint32_t binade = 0; binade < 512; ++binade) {
      uint64_t *quarter = earlier[binade % 2];
      run(op, &batch, binade << 23 | fraction);
      if (!scales || binade % 256 < 3 || !follows_by_scaling(op, quarter))
        judge_steps(op);
      if (scales)
        memcpy(quarter, batch.results[0], sizeof *earlier);
    }
  printf("%s: right for all 2^32\n", subject.operators[op].name);
}

static double value_of(uint64_t bits) {
  union {
    uint32_t bits;
    float value;
  } both = {(uint32_t)bits};
  return both.value;
}

/* By the C library's double, which is good to 2^-28 of a float's last place. */
static int is_plainly_close(uint64_t result, double truth) {
  union {
    double value;
    uint64_t bits;
  } binade = {truth * (1 - 0x1p-50)};
  binade.bits &= 0x7ff0000000000000U;
  return fabs(value_of(result) - truth) < 0.55 * 0x1p-23 * binade.value;
}

static void require_same(const struct batch *b, int k, int model,
                         uint64_t flip) {
  uint64_t faults = 0;
  for (size_t i = 0; i < batch_size; ++i)
    faults |= b->results[k][i] ^ batch.results[model][i] ^ flip;
  if (faults != 0) {
    printf("WRONG: sin, cos and sincos disagree from %" PRIx64 "\n",
           b->operands[0][0]);
    exit(1);
  }
}

/* MPFR judges each error above 0.55 ulp, and the first of each batch. Negative
   operands, and sine and cosine alone, must agree with those to the bit. */
static void sweep_circular(void) {
  static struct batch other;
  for (uint32_t first = 0; first < 1U << 31; first += batch_size) {
    run(op_sincos, &batch, first);
    for (size_t i = 0; i < batch_size; ++i) {
      double x = value_of(first + i);
      if (i == 0 || !is_plainly_close(batch.results[0][i], sin(x)) ||
          !is_plainly_close(batch.results[1][i], cos(x)))
        judge(op_sincos, &batch, i);
    }
    uint64_t flip = first < 0x7f800000 ? 1U << 31 : 0;
    run(op_sin, &other, first), require_same(&other, 0, 0, 0);
    run(op_cos, &other, first), require_same(&other, 0, 1, 0);
    run(op_sin, &other, first | 1U << 31), require_same(&other, 0, 0, flip);
    run(op_cos, &other, first | 1U << 31), require_same(&other, 0, 1, 0);
    run(op_sincos, &other, first | 1U << 31);
    require_same(&other, 0, 0, flip), require_same(&other, 1, 1, 0);
  }
  printf("sin, cos, sincos: within %.4f ulp for all 2^32\n",
         worst_circular_error);
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
  if (argc > 1 && strcmp(argv[1], "sincos") == 0) {
    sweep_circular();
    return 0;
  }
  sweep(op_mul2, 1), sweep(op_div2, 1), sweep(op_square, 1), sweep(op_sqrt, 1);
  sweep(op_i32, 0), sweep(op_u32, 0);
  if (subject.rounding != 0)
    return 0; /* The others do not depend on the mode. */
  for (enum op op = op_to_i32; op <= op_to_u64; ++op)
    sweep(op, 0);
  sweep(op_to_other, 1);
}
