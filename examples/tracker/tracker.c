/* Smooths a noisy position sensor with a low-pass filter, and follows the
 * result with an alpha-beta tracker.
 *
 *   tracker [SEED [SAMPLES [GAIN]]]
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Taps = 32, ReportEvery = 500 };

struct filter {
  float history[Taps];
};

struct tracker {
  float position;
  float velocity;
  float squared_error; /* Summed over the whole run. */
};

/* A raised cosine, with a gain of one. */
static const float weights[Taps] = {
    0.000548f, 0.002172f, 0.004811f, 0.008368f, 0.012726f, 0.017715f, 0.023159f,
    0.028861f, 0.034616f, 0.040214f, 0.045455f, 0.050147f, 0.054123f, 0.057237f,
    0.059379f, 0.060469f, 0.060469f, 0.059379f, 0.057237f, 0.054123f, 0.050147f,
    0.045455f, 0.040214f, 0.034616f, 0.028861f, 0.023159f, 0.017715f, 0.012726f,
    0.008368f, 0.004811f, 0.002172f, 0.000548f};

static float smooth(struct filter *f, float sample) {
  memmove(f->history + 1, f->history, (Taps - 1) * sizeof f->history[0]);
  f->history[0] = sample;
  float sum = 0;
  for (int i = 0; i < Taps; i++)
    sum += weights[i] * f->history[i];
  return sum;
}

static void track(struct tracker *t, float measured) {
  float predicted = t->position + t->velocity;
  float residual = measured - predicted;
  t->position = predicted + 0.3f * residual;
  t->velocity += 0.05f * residual;
  t->squared_error += residual * residual;
}

/* A 12-bit converter that watches something swing to and fro. */
static int read_sensor(uint32_t *noise, int time) {
  *noise = *noise * 1664525u + 1013904223u;
  return abs(time % 768 - 384) * 8 - 1536 + (int)(*noise >> 22) - 512;
}

int main(int argc, char **argv) {
  uint32_t noise = argc > 1 ? (uint32_t)atoi(argv[1]) : 1;
  int samples = argc > 2 ? atoi(argv[2]) : 10000;
  float volts_per_count = (argc > 3 ? strtof(argv[3], NULL) : 1) / 2048;
  struct filter filter = {{0}};
  struct tracker tracker = {0, 0, 0};
  for (int time = 1; time <= samples; time++) {
    float sample = (float)read_sensor(&noise, time) * volts_per_count;
    track(&tracker, smooth(&filter, sample));
    if (time % ReportEvery == 0)
      printf("position %e velocity %e\n", tracker.position, tracker.velocity);
  }
  printf("squared-error %e\n", tracker.squared_error);
  return 0;
}
