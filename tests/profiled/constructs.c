/* C89, with what both compilers take besides. A comment "ran N" gives the
 * operations that its line must count, and "native" a line that is listed. */
#include "lost.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define SQUARE(X) ((X) * (X))
#define SWAP(A, B)                                                             \
  do {                                                                         \
    double Held = A;                                                           \
    A = B;                                                                     \
    B = Held;                                                                  \
  } while (0)
#define JOIN(A, B) A##B

typedef struct {
  int Id;
  double X;
  float Y[2];
} Item;
struct Packed {
  char Letter;
  double Value;
} __attribute__((packed));

static const float Tenths[] = {0.1f, -0.2f};
static float Third = 1.0f / 3;
static double Shared = 1;
static int Top;

static double doubled(double X) { return X + X; }
#define doubled(X) doubled(2 * (X))

static double bump(void) { return Shared += 1; } /* ran 6 */
static double push(void) { return ++Top; }
static double draw(void) { return rand() / (double)RAND_MAX; }
static float difference(float A, float B) { return A - B; }
static Item make(double X) {
  Item Made = {0};
  Made.X = X;
  return Made;
}
static double second(Item A, Item B) { return B.X - A.X; }
static double power(double X, int N) { return N ? X * power(X, N - 1) : 1; }
static double total(int Count, ...) {
  va_list Rest;
  double Sum = 0;
  va_start(Rest, Count);
  while (Count--)
    Sum += va_arg(Rest, double); /* ran 2 */
  va_end(Rest);
  return Sum;
}

static void arithmetic(void) {
  register float Sum = 0;
  double Grid[4][4], Mixed = 0;
  union {
    float Real;
    unsigned Bits;
  } Pun;
  struct Packed Tight;
  long double Wide = 1;
  int I, J, Whole = 7;
  for (I = 0; I < 100; ++I)
    Sum += 0.1f * I; /* ran 300 */
  for (I = 0; I < 4; ++I)
    for (J = 0; J < 4; ++J)
      Grid[I][J] = SQUARE(Sum + 1) / 3;                /* ran 64 */
  Sum *= 1.1;                                          /* ran 2 */
  Mixed = Sum++ - --Grid[1][1];                        /* ran 3 */
  Mixed = Mixed > 0 ? sqrt(Mixed) : -pow(-Mixed, 0.3); /* ran 2 */
  Whole = (int)(Mixed * 100) % 7;                      /* ran 2 */
  Whole *= 1.5;                                        /* native */
  Wide /= 3;                                           /* native */
  Pun.Bits = 0x40000000;
  Pun.Real *= 1.5f * 2;                                /* ran 1 */
  Tight.Value = JOIN(1., 5) * Wide;                    /* native */
  Tight.Value /= 7;                                    /* ran 1 */
  assert(fabs(Sum) < FLT_MAX && sizeof(Sum * 2) == 4); /* ran 2 */
  switch (Whole) {
  case (int)2.0:
    Mixed = 0;
  default:
    break;
  }
  printf("%a %a %d %x %a %a\n", Sum, Mixed, Whole, Pun.Bits, Tight.Value,
         total(2, 0.1, doubled(0.2)));
  printf("%s:%d\n", __FILE__, __LINE__);
}

/* The language leaves these orders open, and the compilers differ. */
static void order(void) {
  double Stack[4] = {0, 0, 0, 0};
  printf("%a\n", draw() - draw() / draw());
  printf("%a\n", pow(draw(), draw()));
  printf("%a\n", -draw() + draw());
  printf("%a\n", difference(draw(), draw()));
  printf("%a\n", Shared + bump());
  printf("%a\n", Shared - bump());
  printf("%a\n", Shared * (bump() + 1));
  printf("%d\n", Shared < bump());
  Shared -= bump();
  Stack[Top] = push();
  Stack[Top] += push();
  Stack[rand() % 4] = draw() * 2;
  printf("%a %a %a %a %a\n", Stack[0], Stack[1], Stack[2], Stack[3], Shared);
  printf("%a\n", bump() + Shared);
}

static void shadows(void) {
  double (*Through)(double, int) = power;
  double Local = lostDouble(), Other = 0, *Heap, Copy[3];
  float Narrow = lostDouble();
  Item First = make(lostDouble()), Second, List[2];
  kept("local", Local);
  kept("narrowed", Narrow);
  kept("widened", (double)lostFloat());
  kept("arguments", difference(lostFloat(), 0));
  kept("nested calls", difference(lostFloat(), difference(0, 0)));
  kept("recursion", Through(Local, 5));
  kept("libm", sqrt(fabs(-Local)));
  SWAP(Local, Other);
  kept("macro", Other);
  Second = First;
  List[1] = Second;
  kept("struct", List[1].X);
  kept("struct arguments", second(make(0), make(lostDouble())));
  {
    Item Listed = {1, 0, {0, lostFloat()}};
    kept("initialiser", Listed.Y[1]);
  }
  Heap = malloc(3 * sizeof *Heap);
  Heap[0] = Heap[1] = Heap[2] = Other;
  memcpy(Copy, Heap, sizeof Copy);
  kept("memcpy", Copy[2]);
  Heap = realloc(Heap, 1000000);
  kept("realloc", Heap[1]);
  memset(Copy, 0, sizeof Copy);
  fresh("memset", Copy[2]);
  sscanf("0.5", "%lf", Heap);
  fresh("scanf", Heap[0] - 0.5);
  free(Heap);
  printf("written %.12g %.12g %.12g\n", 0.1f, Tenths[1], Third);
}

int main(void) {
  arithmetic();
  order();
  shadows();
  return 0;
}
