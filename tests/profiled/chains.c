// Prints the result and the error of seeded chains of operations. In a
// reference run, the error is the distance from the result to its shadow.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CHAINS(Name, Real, F, Largest, Smallest)                               \
  /* The same value, but exact. */                                             \
  static Real Name##Alone(Real X) {                                            \
    char Text[40];                                                             \
    strfromd(Text, sizeof Text, "%a", X);                                      \
    return strtod(Text, 0);                                                    \
  }                                                                            \
  static Real Name##Operand(int Special) {                                     \
    const Real Specials[] = {0,         -0.0, 1,       -1,      INFINITY,      \
                             -INFINITY, NAN,  Largest, Smallest};              \
    if (Special)                                                               \
      return Name##Alone(Specials[rand() % 9]);                                \
    Real Seed = Name##Alone(ldexp(drand48() - 0.25, rand() % 7 - 2));          \
    return Seed / 3 + Name##Alone(drand48()) * (Real)0.1;                      \
  }                                                                            \
  static void Name(int Kind, int Special) {                                    \
    Real X = Name##Operand(Special);                                           \
    /* The last kind would cancel more bits than the fast engine has. */       \
    Real Y = Name##Operand(Special && Kind != 15);                             \
    Real Z = Kind == 0    ? X + Y                                              \
             : Kind == 1  ? X - Y                                              \
             : Kind == 2  ? X * Y                                              \
             : Kind == 3  ? X / Y                                              \
             : Kind == 4  ? sqrt##F(X)                                         \
             : Kind == 5  ? exp##F(X)                                          \
             : Kind == 6  ? log##F(X)                                          \
             : Kind == 7  ? sin##F(X * 100)                                    \
             : Kind == 8  ? cos##F(X)                                          \
             : Kind == 9  ? pow##F(X, Y)                                       \
             : Kind == 10 ? fma##F(X, Y, X)                                    \
             : Kind == 11 ? fmax##F(X, -fabs##F(Y))                            \
             : Kind == 12 ? atan2##F(X, Y)                                     \
             : Kind == 13 ? tanh##F(X)                                         \
             : Kind == 14 ? (Real)(float)X                                     \
                          : X * (1 + Y * (Real)1e-4) - X;                      \
    Real Alone = Name##Alone(Z);                                               \
    printf("%s %d %d %a %a\n", #Real, Kind, Special, Alone,                    \
           isfinite(Alone) ? Z - Alone : 0);                                   \
  }

CHAINS(floats, float, f, FLT_MAX, FLT_TRUE_MIN)
CHAINS(doubles, double, , DBL_MAX, DBL_TRUE_MIN)

int main(int Count, char **Arguments) {
  srand(atoi(Arguments[Count - 1]));
  srand48(rand());
  for (int I = 0; I < 16 * 400; ++I) {
    floats(I % 16, I % 5 == 0);
    doubles(I % 16, I % 5 == 0);
  }
}
