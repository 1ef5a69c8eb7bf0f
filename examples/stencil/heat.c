#include "plate.h"

void heat_step(struct plate *plate, double rate) {
  int n = plate->size;
  double *now = plate->temperature;
  double *next = plate->next;
  for (int i = 1; i < n - 1; i++) {
    for (int j = 1; j < n - 1; j++) {
      int cell = i * n + j;
      double around =
          now[cell - n] + now[cell - 1] + now[cell + 1] + now[cell + n];
      next[cell] = now[cell] + rate * (around - 4.0 * now[cell]);
    }
  }
  plate->temperature = next;
  plate->next = now;
}
