/* Prints a hash of each operator's results on hard operands, to compare one
   machine with another. */
#include "operands.h"

#include <stdio.h>

int main(void) {
  static struct batch batch;
  for (enum op op = 0; op < op_count; ++op) {
    uint64_t hash = 0;
    for (int round = 0; round < 8; ++round) {
      choose_batch(op, &batch);
      subject.operators[op].run(&batch, batch_size);
      for (int k = 0; k < 2; ++k)
        for (int i = 0; i < batch_size; ++i)
          hash =
              (hash ^ hash >> 29 ^ batch.results[k][i]) * 0x9e3779b97f4a7c15u;
    }
    printf("%s %08lx\n", subject.operators[op].name,
           (unsigned long)(hash >> 32));
  }
  return 0;
}
