/* Tries x * y + z * t on all operands of an 8-bit format. The result depends
   only on the two exact products, so MPFR is asked once for each pair of those.
 */
#include "../cases/operators/oracle.h"

#include <math.h>

enum { pairs = 1 << 16, most_products = 4096 };

static uint16_t product_of[pairs]; /* Its number. */
static uint16_t factors_of[most_products];

static int number_products(void) {
  static double products[most_products];
  int count = 0;
  MPFR_DECL_INIT(x, 53);
  MPFR_DECL_INIT(y, 53);
  for (int pair = 0; pair < pairs; ++pair) {
    decode(x, subject.format, pair & 255);
    decode(y, subject.format, pair >> 8);
    mpfr_mul(x, x, y, MPFR_RNDN);
    double p = mpfr_get_d(x, MPFR_RNDN);
    int k = 0;
    while (k < count && !(isnan(p) ? isnan(products[k])
                                   : p == products[k] &&
                                         !signbit(p) == !signbit(products[k])))
      ++k;
    if (k == count)
      products[count] = p, factors_of[count++] = pair;
    product_of[pair] = k;
  }
  return count;
}

int main(void) {
  static struct batch batch;
  static uint8_t sums[most_products][most_products];
  int count = number_products();
  for (int p = 0; p < count; ++p)
    for (int q = 0; q < count; ++q) {
      uint64_t v[4] = {factors_of[p] & 255, factors_of[p] >> 8,
                       factors_of[q] & 255, factors_of[q] >> 8};
      sums[p][q] = expected(op_dp2, v);
    }
  for (uint64_t first = 0; first >> 32 == 0; first += batch_size) {
    for (int k = 0; k < 4; ++k)
      for (uint32_t i = 0; i < batch_size; ++i)
        batch.operands[k][i] = (uint8_t)(((uint32_t)first + i) >> 8 * k);
    subject.operators[op_dp2].run(&batch, batch_size);
    for (size_t i = 0; i < batch_size; ++i)
      if (batch.results[0][i] !=
          sums[product_of[(first + i) % pairs]][product_of[first / pairs]])
        judge(op_dp2, &batch, i);
  }
  puts("dp2: all 2^32 agree with MPFR");
}
