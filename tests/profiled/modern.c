// C11. The comments are as in constructs.c.
#include "lost.h"

#include <complex.h>
#undef I
#include <math.h>
#include <setjmp.h>
#include <stdatomic.h>

#define half(X) _Generic((X), float: (X) * 0.5f, default: (X) * 0.5)
#define LARGER(A, B)                                                           \
  ({                                                                           \
    __typeof__(A) First = (A), Second = (B);                                   \
    First > Second ? First : Second;                                           \
  })

typedef struct {
  float X, Y;
} Point;

static jmp_buf Back;
static double leave(double X) { longjmp(Back, X == 0); }
static double pick(double A, double B) { return A + B; }
static Point flip(Point P) { return (Point){.Y = P.X, .X = P.Y}; }

int main(int Count, char **Arguments) {
  (void)Arguments;
  double Rows[Count + 1][2];
  atomic_int Turns = 0;
  _Pragma("GCC unroll 2") for (int I = 0; I <= Count; ++I) {
    Rows[I][atomic_fetch_add(&Turns, 1)] = half(I + 0.1f); // ran 6
  }
  double complex Z = 1 + Rows[1][1] * _Complex_I; // native
  printf("%a\n", cimag(Z));                       // native
  printf("%a %d\n", Rows[0][0] ?: 1, isnan(Rows[0][0]));
  static double Weights[] = {[0 ... 1] = 0.1, 0.7};
  printf("written %.12g\n", Weights[1]);
  if (!setjmp(Back))
    pick(lostDouble(), leave(0) + lostDouble());
  kept("longjmp", pick(0, lostDouble()));
  kept("statement", LARGER(lostFloat(), -1.f));
  Point Turned = flip((Point){lostFloat(), 2});
  kept("compound literal", Turned.Y);
}
