/* judge BITS BATCHES: compares each operator with MPFR. It tries all operands
   if they have at most BITS bits together, and else BATCHES of hard ones. */
#include "operands.h"
#include "oracle.h"

static struct batch batch;

static uint64_t judge_batch(enum op op) {
  subject.operators[op].run(&batch, batch_size);
  for (size_t i = 0; i < batch_size; ++i)
    judge(op, &batch, i);
  return batch_size;
}

static uint64_t judge_all(enum op op, int bits) {
  int width = subject.format.width;
  uint64_t done = 0;
  while (done >> bits == 0) {
    for (int k = 0; k < subject.operators[op].arity; ++k)
      for (size_t i = 0; i < batch_size; ++i) {
        uint64_t operand = (done + i) >> k * width & low_bits(width);
        batch.operands[k][i] =
            op == op_scaleb && k == 1 ? operand - (1u << (width - 1)) : operand;
      }
    done += judge_batch(op);
  }
  return done;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  uint64_t cases = 0;
  for (enum op op = 0; op < op_count; ++op) {
    int bits = takes_integer(op)
                   ? 64
                   : subject.operators[op].arity * subject.format.width;
    if (!subject.operators[op].run)
      continue;
    if (bits <= atoi(argv[1])) {
      cases += judge_all(op, bits);
      continue;
    }
    /* MPFR's sine is slow, and the fused operators have the most paths. */
    int batches = atoi(argv[2]);
    batches = is_circular(op)                ? batches / 8 + 1
              : op == op_fma || op == op_dp2 ? 8 * batches
                                             : batches;
    for (; batches > 0; --batches) {
      choose_batch(op, &batch);
      cases += judge_batch(op);
    }
  }
  printf("%" PRIu64 " cases agree with MPFR; sine and cosine within %.3f ulp\n",
         cases, worst_circular_error);
}
