/* Seeded random products, against plain loops on separate, dense copies. It is
   C and C++. The build names the format: ITEM, SUM and FORMAT, in HOW the
   flags that may be drawn, and in WILD whether NaN and infinity are. Link with
   --wrap=malloc.

   Whole numbers make every order of summation exact, so results must be equal.
   In order, the numbers are fractions, and the bits must be equal. */
#include "amp_matmul.h"
#include "random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JOIN_(x, y, z) x##y##z
#define JOIN(x, y, z) JOIN_(x, y, z)
#define VIEW JOIN(amp_, ITEM, s)
#define ROWS JOIN(amp_, ITEM, _rows)
#define MATMUL JOIN(amp_matmul_, FORMAT, )

#define MOST 700
#define UNTOUCHED 12345

static volatile int starving;
#ifdef __cplusplus
extern "C" {
#endif
void *__real_malloc(size_t);
void *__wrap_malloc(size_t size) {
  return starving ? NULL : __real_malloc(size);
}
#ifdef __cplusplus
}
#endif

typedef struct {
  int rows, columns, low, high, blocks, length;
  ITEM *value;  /* Dense, by rows. */
  ITEM **place; /* Where the view has each; null if it is left out. */
  ITEM *block[MOST], *table[MOST + 1];
  amp_matrix view;
} Operand;

static int holds(const Operand *x, int i, int j) {
  return x->low <= j - i && j - i <= x->high;
}

static ITEM *new_block(Operand *x, int length) {
  ITEM *items = (ITEM *)malloc((size_t)length * sizeof *items + !length);
  for (int i = 0; i < length; i++)
    items[i] = UNTOUCHED;
  x->length = length;
  return x->block[x->blocks++] = items;
}

/* Each line has a block of its own, with only what the view holds. */
static void lay_out_jagged(Operand *x, int turned) {
  int lines = turned ? x->columns : x->rows;
  int length = turned ? x->rows : x->columns;
  for (int l = 0; l < lines; l++) {
    int first = 0, end = length;
    while (first < end && !holds(x, turned ? first : l, turned ? l : first))
      first++;
    while (first < end && !holds(x, turned ? end - 1 : l, turned ? l : end - 1))
      end--;
    ITEM *items = new_block(x, end - first);
    x->table[l + 1] =
        (ITEM *)((size_t)items - (size_t)(first + 2) * sizeof(ITEM));
    for (int e = first; e < end; e++)
      x->place[turned ? e * lines + l : l * length + e] = items + (e - first);
  }
  x->view = ROWS(x->table, 1, 2, lines, length);
}

static void lay_out_strided(Operand *x, int turned, int is_written) {
  int lines = turned ? x->columns : x->rows;
  int length = turned ? x->rows : x->columns;
  int step = one_in(8) ? below(5) - 2 : 1;
  step += is_written && !step;
  int pitch = length * abs(step) + (one_in(2) ? 0 : below(one_in(6) ? 600 : 9));
  pitch *= one_in(8) ? (is_written ? -1 : -below(2)) : 1;
  int down = lines ? (lines - 1) * pitch : 0;
  int across = length ? (length - 1) * step : 0, skipped = below(8);
  ITEM *first = new_block(x, skipped + abs(down) + abs(across) + 1) + skipped;
  first += (down < 0 ? -down : 0) + (across < 0 ? -across : 0);
  for (int l = 0; l < lines; l++) {
    x->table[l] = first + l * pitch;
    for (int e = 0; e < length; e++)
      if (holds(x, turned ? e : l, turned ? l : e))
        x->place[turned ? e * lines + l : l * length + e] =
            x->table[l] + e * step;
  }
  x->view = step == 1 && one_in(6) ? ROWS(x->table, 0, 0, lines, length)
                                   : VIEW(first, lines, length, pitch, step);
}

static ITEM draw(int fractions, int wild) {
  if (wild && one_in(wild))
    return one_in(2) ? (ITEM)NAN : one_in(2) ? (ITEM)INFINITY : (ITEM)-INFINITY;
  return fractions ? (ITEM)(below(2001) - 1000) / 777 : (ITEM)(below(9) - 4);
}

static void make(Operand *x, int rows, int columns, int is_written, int plain,
                 int fractions, int wild) {
  size_t count = (size_t)(rows * columns);
  x->rows = rows, x->columns = columns, x->blocks = 0;
  x->low = !plain && one_in(5) ? below(7) - 3 : -MOST;
  x->high = !plain && one_in(5) ? below(one_in(3) ? 40 : 7) - 3 : MOST;
  x->value = (ITEM *)calloc(count + 1, sizeof(ITEM));
  x->place = (ITEM **)calloc(count + 1, sizeof(ITEM *));
  int turned = !plain && one_in(3);
  if (!plain && one_in(5))
    lay_out_jagged(x, turned);
  else
    lay_out_strided(x, turned, is_written);
  x->view = turned ? amp_transposed(x->view) : x->view;
  x->view = x->low > -MOST ? amp_upper(x->view, x->low) : x->view;
  x->view = x->high < MOST ? amp_lower(x->view, x->high) : x->view;
  for (size_t i = 0; i < count; i++)
    if (x->place[i])
      *x->place[i] = draw(fractions, wild);
  for (size_t i = 0; i < count; i++)
    x->value[i] = x->place[i] ? *x->place[i] : 0;
}

static void release(Operand *x) {
  while (x->blocks)
    free(x->block[--x->blocks]);
  free(x->value);
  free(x->place);
}

static ITEM by_loops(SUM alpha, const Operand *a, const Operand *b, SUM beta,
                     SUM old, int i, int j, unsigned how) {
  volatile SUM sum = how & (AMP_SUM_FIRST | AMP_OVERWRITE) ? 0 : beta * old;
  for (int p = 0; p < a->columns; p++) {
    SUM x = a->value[i * a->columns + p], y = b->value[p * b->columns + j];
    if (holds(a, i, p) && holds(b, p, j))
      sum += (how & AMP_SUM_FIRST ? x : alpha * x) * y;
  }
  if (how & AMP_SUM_FIRST)
    sum = how & AMP_OVERWRITE ? alpha * sum : alpha * sum + beta * old;
  return (ITEM)sum;
}

static int agree(ITEM x, ITEM y, int in_order) {
  return x != x ? y != y : in_order ? !memcmp(&x, &y, sizeof x) : x == y;
}

static int size(void) {
  static const int limits[] = {3, 9, 9, 20, 20, 40, 40, 75};
  return one_in(10) ? 1 : below(limits[below(8)]);
}

static int check_random(int seed) {
  static Operand a, b, c;
  state = (unsigned)seed * 2654435761u;
  int sizes[3] = {size(), size(), size()}, plain = one_in(3);
  if (one_in(25))
    sizes[below(3)] = below(MOST);
  int m = sizes[0], n = sizes[1], k = sizes[2];
  unsigned how = (unsigned)below(16) & (HOW);
  how &= how & AMP_IN_ORDER ? 15 : ~(unsigned)AMP_SUM_FIRST;
  int in_order = (how & AMP_IN_ORDER) != 0, wild = WILD && one_in(4) ? 150 : 0;
  SUM alpha = one_in(2) ? 1 : draw(in_order, 0);
  SUM beta = one_in(2) ? 1 : draw(in_order, 0);
  make(&a, m, k, 0, plain, in_order, wild);
  make(&b, k, n, 0, plain, in_order, wild);
  make(&c, m, n, 1, plain, in_order, wild);
  int strided = c.view.row_step && c.view.column_step && c.blocks == 1;

  starving = one_in(12);
  MATMUL(alpha, a.view, b.view, beta, c.view, how & (HOW));
  starving = 0;

  int wrong = 0;
  for (int i = 0; i < m * n; i++)
    if (c.place[i]) {
      ITEM right = by_loops(alpha, &a, &b, beta, c.value[i], i / n, i % n, how);
      wrong += !agree(right, *c.place[i], in_order);
      *c.place[i] = UNTOUCHED;
    }
  for (int i = 0; strided && i < c.length; i++)
    wrong += c.block[0][i] != UNTOUCHED;
  if (wrong)
    printf("seed %d: %d wrong in %dx%dx%d, how %u\n", seed, wrong, m, n, k,
           how);
  release(&a), release(&b), release(&c);
  return wrong != 0;
}

/* Constant sizes, by rows and by columns, in arrays with no room to spare. */
#define CHECK_FIXED(m, n, k, by_rows, alpha, beta, how)                        \
  do {                                                                         \
    static ITEM a[m * k], b[k * n], c[m * n], right[m * n];                    \
    for (int i = 0; i < m * k; i++)                                            \
      a[i] = draw(0, 0);                                                       \
    for (int i = 0; i < k * n; i++)                                            \
      b[i] = draw(0, 0);                                                       \
    for (int i = 0; i < m * n; i++) {                                          \
      c[i] = draw(0, 0);                                                       \
      right[i] = how ? 0 : beta * c[i];                                        \
      for (int p = 0; p < k; p++)                                              \
        right[i] += alpha * a[i / n * k + p] * b[p * n + i % n];               \
    }                                                                          \
    if (by_rows)                                                               \
      MATMUL(alpha, VIEW(a, m, k, k, 1), VIEW(b, k, n, n, 1), beta,            \
             VIEW(c, m, n, n, 1), how);                                        \
    else                                                                       \
      MATMUL(alpha, VIEW(b, n, k, 1, n), VIEW(a, k, m, 1, k), beta,            \
             VIEW(c, n, m, 1, n), how);                                        \
    for (int i = 0; i < m * n; i++)                                            \
      failures += c[i] != right[i] && printf("fixed " #m "x" #n "x" #k "\n");  \
  } while (0)

static int check_fixed(void) {
  int failures = 0;
  CHECK_FIXED(3, 3, 3, 1, 1, 1, 0);
  CHECK_FIXED(4, 4, 4, 0, 1, 0, AMP_OVERWRITE);
  CHECK_FIXED(5, 5, 5, 1, 2, 3, 0);
  CHECK_FIXED(2, 7, 37, 0, -1, 1, 0);
  CHECK_FIXED(13, 9, 10, 1, 1, 1, 0);
  CHECK_FIXED(17, 42, 13, 1, 2, 0, AMP_OVERWRITE);
  return failures;
}

/* `for (k = 0; k < i; k++) y[i - 1] += a[i][k] * x[k]` touches neither y[-1]
   nor x[N - 1], and nor does its transpose. */
static int check_untouched(void) {
  enum { N = 9 };
  static ITEM a[N * N];
  ITEM *x = (ITEM *)malloc((N - 1) * sizeof *x);
  ITEM *y = (ITEM *)calloc(N - 1, sizeof *y);
  for (int i = 0; i < N * N; i++)
    a[i] = x[i % (N - 1)] = 1;
  amp_matrix m = amp_lower(VIEW(a, N, N, N, 1), -1), in = VIEW(x, N, 1, 1, 1);
  amp_matrix out = VIEW((ITEM *)((size_t)y - sizeof *y), N, 1, 1, 1);
  for (int turned = 0; turned < 2; turned++)
    MATMUL(1, turned ? amp_transposed(in) : m, turned ? amp_transposed(m) : in,
           1, turned ? amp_transposed(out) : out, 0);
  int failures = y[0] != 2 || y[N - 2] != 2 * (N - 1);
  free(x), free(y);
  return failures;
}

int main(int argc, char **argv) {
  int failures = check_fixed() + check_untouched();
  int count = argc > 1 ? atoi(argv[1]) : 100;
  for (int seed = 0; seed < count && failures < 10; seed++)
    failures += check_random(seed);
  printf("%d failures\n", failures);
  return failures != 0;
}
