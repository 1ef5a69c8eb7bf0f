#include "plate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROOM_TEMPERATURE 20.0

/* x and y run from 0 to 1. */
static double initial_temperature(double x, double y) {
  double distance = hypot(x - 0.6, y - 0.4);
  return ROOM_TEMPERATURE + 300.0 * exp(-8.0 * distance);
}

struct plate plate_create(int size) {
  size_t bytes = sizeof(double) * size * size;
  struct plate plate = {size, malloc(bytes), malloc(bytes)};
  if (!plate.temperature || !plate.next) {
    perror("stencil");
    exit(1);
  }
  double spacing = 1.0 / (size - 1);
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++)
      plate.temperature[i * size + j] =
          i == 0 ? 100.0 : initial_temperature(j * spacing, i * spacing);
  memcpy(plate.next, plate.temperature, bytes);
  return plate;
}

void plate_destroy(struct plate *plate) {
  free(plate->temperature);
  free(plate->next);
}

double plate_mean(const struct plate *plate) {
  int cells = plate->size * plate->size;
  double sum = 0.0;
  for (int i = 0; i < cells; i++)
    sum += plate->temperature[i];
  return sum / cells;
}
