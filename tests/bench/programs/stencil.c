// Jacobi sweeps of the five-point stencil.
#include "harness.h"

enum { Rows = 500 * SCALE, Columns = 500 };
static real Grids[2][Rows][Columns];

static void prepare(void) {
  for (int I = 0; I < Rows; ++I)
    for (int J = 0; J < Columns; ++J)
      Grids[0][I][J] = Grids[1][I][J] = randomReal();
}

static real compute(void) {
  for (int Step = 0; Step < 20; ++Step) {
    real(*From)[Columns] = Grids[Step % 2],
    (*To)[Columns] = Grids[1 - Step % 2];
    for (int I = 1; I < Rows - 1; ++I)
      for (int J = 1; J < Columns - 1; ++J)
        To[I][J] = (real)0.2 * (From[I][J] + From[I][J - 1] + From[I][J + 1] +
                                From[I - 1][J] + From[I + 1][J]);
  }
  return Grids[0][Rows / 2][Columns / 2];
}
