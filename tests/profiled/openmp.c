// The comments are as in constructs.c.
#include "lost.h"

enum { Size = 1000 };

int main(void) {
  static double Cells[Size][2];
  double One = lostDouble(), Scratch, Last = 0, Sum = 0, Hits = 0;
#pragma omp parallel for default(none) shared(Cells)                           \
    firstprivate(One) private(Scratch) lastprivate(Last) collapse(2)           \
    num_threads(3)
  for (int I = 0; I < Size; ++I)
    for (int J = 0; J < 2; ++J) {
      Scratch = One * One;          // ran 2000
      Last = Cells[I][J] = Scratch; // ran 0
    }
#pragma omp parallel num_threads(3)
  {
    double Own = 0;
#pragma omp for reduction(+ : Sum) // native
    for (int I = 0; I < Size; ++I)
      Sum += Own += 0 * Cells[I][0] + 0.5 - Own; // ran 5000
#pragma omp atomic
    Hits += 1; // native
#pragma omp sections
    {
      Cells[0][0] *= One; // ran 1
#pragma omp section
      Cells[1][0] *= One; // ran 1
    }
  }
  printf("%a %a\n", Sum, Hits);
  kept("threads", Cells[0][0] * Cells[Size - 1][1] * Last);
}
