/* The mean and variance of each batch of readings from a simulated sensor.
 *
 *   variance [READINGS [SEED]]
 *
 * The mean is large against the spread, so the one-pass formula subtracts two
 * nearly equal numbers. The readings themselves are fine in float. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 50 };

/* About 100, give or take 2. */
static float read_sensor(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  int noise = (int)(*state >> 48) - (int)(*state >> 32 & 0xffff);
  return 100.0f + noise / 30000.0f;
}

static void report(const float *readings, int count) {
  float sum = 0.0f;
  float sum_of_squares = 0.0f;
  for (int i = 0; i < count; i++) {
    sum += readings[i];
    sum_of_squares += readings[i] * readings[i];
  }
  float mean = sum / count;
  float variance = sum_of_squares / count - mean * mean;
  printf("mean = %.8f\n", mean);
  printf("variance = %.8f\n", variance);
}

int main(int argc, char **argv) {
  int count = argc > 1 ? atoi(argv[1]) : 1000000;
  uint64_t state = argc > 2 ? atoi(argv[2]) : 1;
  if (count < 1) {
    fprintf(stderr, "usage: variance [READINGS [SEED]]\n");
    return 2;
  }
  float *readings = malloc(count * sizeof(float));
  if (!readings) {
    perror("variance");
    return 1;
  }

  for (int batch = 0; batch < BATCHES; batch++) {
    for (int i = 0; i < count; i++)
      readings[i] = read_sensor(&state);
    report(readings, count);
  }
  free(readings);
  return 0;
}
