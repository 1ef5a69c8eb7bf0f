#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define WIDTH(p) (p.x - 0.25)
#define ROOT(x) sqrt(x)
#define DAMPED(x) (0.5 * exp(-(x)))
enum { N = 100 };
struct point { double x, y; };
static double total, gain = 1.5;
static double later(double x);

static double bell(double x) {
  static const double weights[2] = {0.4, 0.1};
  if (x < 1)
    return gain * weights[1] * x;
  return weights[0] * exp(-x * x);
}
static double height(const struct point *p) { return log(p->x * p->x + p->y); }
static double first(const double *x) { return exp(x[0]); }

static double calls(int n, const double *x) {
  double sum = 0;
  for (int i = 0; i < n; i++) // lanes split
    sum += pow(x[i], 1.7) * bell(x[i]) + later(x[i]) / ROOT(x[i]) + pow(x[i], 3);
  return sum;
}
static double later(double x) { return tanh(x) + bell(x); }

static void in_place(int n, double *x, const double *by) {
  for (int i = 0; i < n; i++) // lanes
    x[i] = x[i] * 0.5 + sin(by[i]) + 2;
}
static int some(int n, const double *x, double *y) {
  int count = 0, i;
  double t;
  for (i = 1; i <= n - 1; ++i) { // lanes
    t = y[i];
    if (log(x[i]) > 0.123 && t > 0) {
      y[i] = t + 1;
      count++;
    }
  }
  return count + i;
}
static void unseen(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) // stays: only some trips touch `y[i]`
    if (exp(x[i]) > 3.01) // inline
      y[i] = 1;
}
static void lent(unsigned n, const struct point *p, double *y) {
  for (unsigned i = 0; i < n; i++) // lanes
    y[i] = height(&p[i]);
}
static void hidden(int n, double *x) {
  for (int i = 1; i < n; i++) // stays: may read what it writes
    x[i] = first(x + i - 1) * 0.25;
}
static void dot(int n, const double *x, const double *y, double *into) {
  for (int i = 0; i < n; i++) // split
    *into = *into + x[i] * y[n - 1 - i];
}
static void global(long n, const double *x) {
  for (long i = 0; i < n; i++) { // split
    if (i == 7)
      continue;
    total -= x[i];
  }
}
static void strided(int n, int step, const double *x, double *y, double by) {
  for (int i = 0; i < n; i++) { // lanes
    int at = i * step;
    y[at] += x[i] / (by + 1);
  }
}
static double extremes(int n, const double *x) {
  double most = -1, least = 9, other = 0;
  for (int i = 0; i < n; i++) { // lanes
    if (x[i] * 2 > most)
      most = x[i] * 2;
    least = fmin(least, x[i]);
    other = MAX(fabs(x[i] - 2), other);
  }
  return most + least + other;
}
static int position(int n, const double *x) {
  double most = 0;
  int at = 0;
  for (int i = 0; i < n; i++) // stays: needs the `most`
    if (x[i] * 2 > most) {
      most = x[i] * 2;
      at = i;
    }
  return at;
}
static void prefix(int n, double *x) {
  double sum = 0;
  for (int i = 0; i < n; i++) { // stays: needs the `sum`
    sum += x[i] / 3; // reciprocal
    x[i] = sum;
  }
}
static void relax(int n, double *x) {
  for (int i = 1; i < n - 1; i++) // reorder
    x[i] = (x[i] - x[i - 1] + x[i + 1] + 3.0) * 0.25;
}
static int bins(int n, const double *x) {
  int sum = 0;
  for (int i = 0; i < n; i++) // stays: decide an integer
    sum += (int)log2(fmin(fabs(x[i]), 99) + 1);
  return sum;
}
static double macro(int n, const double *x) {
  double sum = 0;
  for (int i = 0; i < n; i++) // stays: a macro's body
    sum += DAMPED(x[i]);
  return sum;
}
static double bound(int n, const double *x) {
  double sum = 0;
#pragma GCC unroll 2
  for (int i = 0; i < n; i++) // stays: a pragma
    sum += x[i];
  return sum;
}
static void columns(int n, double a[][N], const double *x, double *y) {
  for (int j = 0; j < n; j++) { // outer
    double sum = 1;
    for (int k = 0; k < N; k++)
      sum += a[k][j] * x[k];
    y[j] = sum;
  }
}
static void filters(int n, double a[][N]) {
  int i, j;
  double last;
  for (i = 0; i < n; i++) { // outer
    last = 0;
    for (j = N - 1; j >= 0; j--) {
      a[i][j] = 0.5 * a[i][j] + 0.25 * last;
      last = a[i][j];
    }
  }
}
static void same_row(int n, double a[][N], int i, int k, double odd) {
  for (int j = 0; j < n; j++) // lanes
    a[i][j] = exp(a[k][j] * (j == 40 ? odd : 1));
}
static void flat(int n, const double *a, double *y) {
  for (int j = 0; j < n; j++) // outer
    for (int k = 0; k < 20; k++)
      y[j] += 0.01 * a[k * n + j];
}

static double fields(int n, const struct point *p, struct point *sum) {
  struct point d = {0, 0};
  for (int i = 0; i < n; i++) { // lanes split
    d.x = WIDTH(p[i]);
    d.y = exp(-p[i].y);
    sum->x += d.x * d.y;
    sum->y += d.y;
  }
  return d.y + sum->x + sum->y;
}
static void placed(int n, const double *x, struct point *p) {
  for (int i = 0; i < n; i++) // lanes
    p[i].y = exp(-x[i]) + 2;
}
static void gathered(int n, const double *x, const int *from, double *y) {
  for (int i = 0; i < n; i++) { // lanes
    int at = from[i];
    y[i] = atan(x[at]) + acos(x[from[i] / 2] / 4) / cosh(x[i]);
  }
}
static void looked_up(int n, const double *x, double *y, double by) {
  for (int i = 0; i < n; i++) // stays: no test can show
    y[i] = x[y[i] > 2] / by;
}
static double last_max(int n, const double *x) {
  double most = 0;
  for (int i = 0; i < n; i++) // lanes
    most = MAX(most, x[i]);
  return most;
}
static void optional(int n, const double *x, double *into) {
  for (int i = 0; i < n; i++) // split
    if (into)
      *into += x[i];
}
static double tenths(double x) { return x / 0.1; }
static int digits(int n, const double *x) {
  int sum = 0;
  for (int i = 0; i < n; i++) { // stays: decide an integer
    double size = log10(fmin(fabs(x[i]), 1e6) + 1);
    sum += (int)size + (int)tenths(i * 0.1);
  }
  return sum;
}
static double disc(int n, double radius) {
  double area = 0;
  for (int i = 0; i < n; i++) { // stays: an exact test
    double square = i * i + 144, r = sqrt(square);
    area += r <= radius && i / 10.0 <= 0.7 ? 1 : 0.5;
  }
  return area;
}
static double tails(int n, const double *x) {
  double sum = 0;
  int i;
#pragma omp parallel for reduction(+ : sum) schedule(static)
  for (i = 1; i <= 7 * n; i++) // lanes split
    sum += erfc(x[i % N] - 2);
  return sum;
}
static void threads(int n, const double *x, double *y) {
#ifdef _OPENMP
#pragma omp parallel for if (0) \
    firstprivate(n)
#endif
  for (int i = 0; i < n; i++) // lanes
    y[i] = exp(-x[i]) + 1;
}
static void nested(int n, double a[][N]) {
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < n; j++) // stays: a pragma
      a[i][j] = sqrt(a[i][j] + 0.37);
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 2; i++)
    for (int k = 0; k < 3; k++)
      for (int j = 0; j < n; j++) // lanes
        a[3 * i + k][j] = sqrt(a[3 * i + k][j] + 0.37);
}
static double dealt(int n, const double *x) {
  double sum = 0;
#ifdef _OPENMP
#pragma omp parallel for reduction(+ : sum) \
    schedule(static, 4)
#endif
  for (int i = 0; i < n; i++) // stays: a pragma
    sum += x[i];
  return sum;
}
static void solve(int n, double u[][N], double v[][N], double p[][N]) {
  for (int i = 1; i < n - 1; i++) { // outer
    p[i][0] = 0.25;
    v[n - 1][i] = 1;
    for (int j = 1; j < n; j++)
      p[i][j] = (u[j][i - 1] + u[j][i] + u[j][i + 1]) / (p[i][j - 1] + 9);
    for (int j = n - 2; j >= 0; j--)
      v[j][i] = p[i][j] * v[j + 1][i] + 1;
  }
}

static double x[2 * N], y[2 * N], a[N][N], b[N][N], c[N][N];
static struct point points[N];

static double whole_blocks(void) {
  double sum = 0;
  for (size_t i = 0; i < 96; i++) // split
    sum += x[i] * y[i];
  return sum;
}

static void show(double result) {
  printf("%.12g\n", result);
  for (int i = 0; i < 2 * N; i++) {
    printf("%.12g %.12g %.12g\n", x[i], y[i], a[i / 2][i % 50]);
    x[i] = 0.5 + i * 37 % 101 * 0.0293;
    y[i] = 1.5 + i * 0.01;
  }
}

/* With `odd` among the arguments, and `out` anywhere. */
static void run(int n, double odd, double *out, int step, double by) {
  show(0);
  for (int i = 0; i < N * N; i++)
    a[i / N][i % N] = 1 + i % 13 * 0.1;
  for (int i = 0; i < N; i++)
    points[i].x = x[i], points[i].y = i == 40 ? odd : 2;
  x[21] = odd, show(calls(n, x));
  x[21] = odd, in_place(n, out, x), show(0);
  x[21] = odd, show(some(n, x, out));
  x[21] = odd, unseen(n, x, out), show(0);
  lent((unsigned)n, points, out), show(0);
  show(fields(n, points, &points[step == 1 ? N - 1 : 9]));
  hidden(n, x), show(0);
  dot(n, x, x + 50, out + 1), show(0);
  global(n, x), show(total + whole_blocks());
  strided(n, step, x, out, by), show(0);
  x[21] = isnan(odd) ? 1 : odd, show(extremes(n, x));
  show(position(n, x) + bins(n, x) + macro(n, x) + bound(n, x));
  prefix(n, x), relax(n, y), show(0);
  columns(n, a, x, out), filters(n, a), show(0);
  flat(n, &a[0][0], step ? out : &a[1][3]), show(0);
  same_row(n, a, 16, 16, odd), show(0);
  x[2] = 9, x[21] = odd, show(last_max(n, x));
  optional(n, x, step == 1 ? y : NULL), show(digits(n, x) + disc(n, step == 1 ? 13 : 15));
  x[21] = odd, show(tails(n, x) + dealt(n, y));
  int from[N];
  for (int i = 0; i < N; i++)
    from[i] = i > 2 ? i - 2 : 0;
  x[21] = odd, gathered(n, x, from, out), show(0);
  looked_up(n, x, out, by), show(0);
  x[21] = odd, placed(n, x, points), show(points[21].y + points[40].y);
  x[21] = odd, threads(n, x, out), nested(n, a), show(0);
  solve(n, a, step == 2 ? a : b, c), show(b[3][20] + b[20][3] + c[20][20]);
}

int main(void) {
  run(N, 1, y, 1, 3);
  if (getenv("TAME"))
    return 0;
  const double odd[] = {0, -2, 1e5, 1e-310, INFINITY, NAN};
  const int sizes[] = {0, 15, 16, 33, 64, 97};
  for (int i = 0; i < 6; i++) {
    run(sizes[i], 1, i % 2 ? x + 1 : x, i % 3, 1);
    run(70, odd[i], y, 2, i ? 2 : -1);
  }
  return 0;
}
