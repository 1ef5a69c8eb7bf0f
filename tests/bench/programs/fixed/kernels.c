/* Small loops on which the estimator is trained: kernels NAME REPEATS. Some
 * suit fixed point, some leave most of their work in float, and some would do
 * little but convert. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Size = 256 };

static float x[Size], y[Size], z[Size];
static volatile float port = 0.75f;

#define EACH for (int i = 0; i < Size; i++)

static void blend(void) { EACH z[i] = 0.3f * x[i] + 0.7f * y[i]; }

static void convolve(void) {
  for (int i = 0; i < Size - 16; i += 8) {
    float sum = 0;
    for (int k = 0; k < 16; k++)
      sum += x[i + k] * y[k];
    z[i] = sum;
  }
}

static void biquad(void) {
  float last = 0, before = 0;
  EACH {
    float now = 0.2f * x[i] + 1.1f * last - 0.4f * before;
    before = last;
    z[i] = last = now;
  }
}

static void prefix_sum(void) {
  float sum = 0;
  EACH z[i] = sum += x[i];
}

static void stencil(void) {
  for (int i = 1; i < Size - 1; i++)
    z[i] = 0.25f * (x[i - 1] + x[i + 1]) + 0.5f * x[i];
}

static void horner(void) {
  EACH z[i] = 0.1f + x[i] * (0.7f + x[i] * (0.3f + x[i] * 0.9f));
}

static void clamp(void) { EACH z[i] = x[i] + y[i] < 1.3f ? x[i] + y[i] : 1.3f; }
static void divide(void) { EACH z[i] = x[i] / y[i]; }
static void length(void) { EACH z[i] = sqrtf(x[i] * x[i] + y[i] * y[i]); }
static void sine(void) { EACH z[i] = y[i] * sinf(5 * x[i]); }
static void decay(void) { EACH z[i] = y[i] * expf(-x[i]); }
static void entropy(void) { EACH z[i] = x[i] * logf(x[i]); }
static void power(void) { EACH z[i] = powf(x[i], y[i]) * 0.9f; }
static void squash(void) { EACH z[i] = tanhf(x[i] + y[i]); }
static void angle(void) { EACH z[i] = atan2f(x[i], y[i]) + 0.1f; }
static void error(void) { EACH z[i] = erff(0.9f * x[i]); }
static void root(void) { EACH z[i] = cbrtf(x[i]) - y[i]; }
static void relay(void) { EACH port = z[i] = 1.5f - port; }
static void sample(void) { EACH z[i] = port + port; }

static const struct {
  const char *name;
  void (*run)(void);
} kernels[] = {
    {"blend", blend},     {"convolve", convolve},
    {"biquad", biquad},   {"prefix-sum", prefix_sum},
    {"stencil", stencil}, {"horner", horner},
    {"clamp", clamp},     {"divide", divide},
    {"length", length},   {"sine", sine},
    {"decay", decay},     {"entropy", entropy},
    {"power", power},     {"squash", squash},
    {"angle", angle},     {"error", error},
    {"root", root},       {"relay", relay},
    {"sample", sample},
};

int main(int argc, char **argv) {
  EACH {
    x[i] = (float)(i * 37 % 101 + 10) / 111;
    y[i] = (float)(i * 53 % 97 + 30) / 127;
  }
  for (size_t k = 0; k < sizeof kernels / sizeof kernels[0]; k++)
    if (argc < 3)
      puts(kernels[k].name);
    else if (!strcmp(argv[1], kernels[k].name))
      for (int repeat = atoi(argv[2]); repeat > 0; repeat--)
        kernels[k].run();
  if (argc == 3)
    printf("%g %g\n", z[8], z[200]);
  return 0;
}
