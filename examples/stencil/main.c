/* Lets heat spread through a plate, and prints temperatures on its diagonal.
 *
 *   stencil [SIZE [STEPS]] */
#include "plate.h"

#include <stdio.h>
#include <stdlib.h>

enum { PROBES = 8 };

int main(int argc, char **argv) {
  int size = argc > 1 ? atoi(argv[1]) : 256;
  int steps = argc > 2 ? atoi(argv[2]) : 4000;
  if (size < 3 || size > 10000 || steps < 0) {
    fprintf(stderr, "usage: stencil [SIZE [STEPS]]\n");
    return 2;
  }

  struct plate plate = plate_create(size);
  for (int step = 0; step < steps; step++)
    heat_step(&plate, 0.2);

  for (int probe = 1; probe <= PROBES; probe++) {
    int i = probe * size / (PROBES + 1);
    printf("temperature[%d] = %.6f\n", i, plate.temperature[i * size + i]);
  }
  printf("mean = %.6f\n", plate_mean(&plate));
  plate_destroy(&plate);
  return 0;
}
