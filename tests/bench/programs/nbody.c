// Gravity between all pairs of bodies, with Euler steps.
#include "harness.h"

enum { Count = 400 * SCALE, Steps = SCALE > 1 ? 1 : 8 };
static struct Body {
  real X, Y, Z, Mass, Vx, Vy, Vz;
} Bodies[Count];

static void prepare(void) {
  for (int I = 0; I < Count; ++I)
    Bodies[I] =
        (struct Body){randomReal(), randomReal(), randomReal(), randomReal()};
}

static real compute(void) {
  const real Tick = 0.001, Softening = 0.01;
  for (int Step = 0; Step < Steps; ++Step) {
    for (struct Body *P = Bodies; P < Bodies + Count; ++P) {
      real Ax = 0, Ay = 0, Az = 0;
      for (const struct Body *Q = Bodies; Q < Bodies + Count; ++Q) {
        real Dx = Q->X - P->X, Dy = Q->Y - P->Y, Dz = Q->Z - P->Z;
        real Square = Dx * Dx + Dy * Dy + Dz * Dz + Softening;
        real Pull = Q->Mass / (Square * MATH(sqrt)(Square));
        Ax += Pull * Dx, Ay += Pull * Dy, Az += Pull * Dz;
      }
      P->Vx += Tick * Ax, P->Vy += Tick * Ay, P->Vz += Tick * Az;
    }
    for (struct Body *P = Bodies; P < Bodies + Count; ++P)
      P->X += Tick * P->Vx, P->Y += Tick * P->Vy, P->Z += Tick * P->Vz;
  }
  return Bodies[0].X;
}
