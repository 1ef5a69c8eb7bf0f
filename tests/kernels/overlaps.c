/* amp_apart on seeded random views of one array, against a map of the elements
   that each holds. It may say no in vain, but not to blocks or tables. */
#include "amp_matmul.h"
#include "random.h"

#include <stdio.h>
#include <string.h>

enum { SIDE = 24, AREA = SIDE * SIDE, MOST = 80 };
static double array[3 * AREA], *const middle = array + AREA;

typedef struct {
  amp_matrix view;
  double *table[MOST];
  unsigned char uses[3 * AREA];
} Operand;

enum { BLOCK, TABLE, ANY };

static void make(Operand *x, int kind, int pitch) {
  int rows = 1 + below(6), columns = 1 + below(6), step = 1, d = MOST;
  double *first = middle + below(10) * pitch + below(pitch - columns + 1);
  if (kind == ANY)
    pitch = below(41) - 20, step = below(9) - 4;
  if (kind == TABLE && one_in(8))
    rows = MOST, columns = 1;
  if (kind == TABLE && one_in(3))
    d = below(5) - 2;
  memset(x->uses, 0, sizeof x->uses);
  for (int i = 0; i < rows; i++) {
    x->table[i] =
        kind == TABLE ? array + below(3 * AREA - 6) : first + i * pitch;
    for (int j = 0; j < columns && j <= i + d; j++)
      x->uses[x->table[i] + j * step - array]++;
  }
  x->view = kind == TABLE
                ? amp_lower(amp_double_rows(x->table, 0, 0, rows, columns), d)
                : amp_doubles(first, rows, columns, pitch, step);
  x->view = one_in(2) ? amp_transposed(x->view) : x->view;
}

int main(void) {
  static Operand c, a, b;
  int failures = 0, apart = 0, shared = 0;
  for (int seed = 0; seed < 20000; seed++) {
    int pitch = 6 + below(SIDE - 6), kinds = 2 + one_in(2), exact = kinds == 2;
    make(&c, below(kinds), pitch);
    make(&a, below(kinds), pitch);
    make(&b, below(kinds), pitch);
    int truth = 1, said = amp_apart(c.view, a.view, b.view);
    for (int i = 0; i < 3 * AREA; i++)
      truth &= !c.uses[i] || c.uses[i] + a.uses[i] + b.uses[i] == 1;
    if (said ? !truth : truth && exact)
      failures += printf("seed %d: said %d\n", seed, said) > 0;
    apart += said, shared += !truth;
  }
  amp_matrix one = amp_doubles(array, 1, 1, 0, 0);
  amp_matrix other = amp_doubles(middle, 1, 1, 0, 0);
  failures += !amp_apart(one, other, other);
  failures += amp_apart(amp_doubles(array, 0, 1, 1, 1), other, other);
  failures += amp_apart(one, amp_double_rows((double **)0, 0, 0, 1, -1), other);
  printf("%d failures\n", failures + (apart < 2000 || shared < 2000));
  return failures != 0;
}
