/* Small loops on which the estimator is trained: kernels NAME REPEATS. Some
 * suit fixed point, some leave most of their work in float, and some would do
 * little but convert. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Size = 256 };

static float x[Size], y[Size], z[Size];
static volatile float port = 0.75f, level = 0.6f;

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

static void dot(void) {
  float sum = 0;
  EACH sum += x[i] * y[i];
  z[8] = sum;
}

static void total(void) {
  float sum = 0;
  EACH sum += x[i] - y[i];
  z[8] = sum;
}

static void average(void) {
  float sum = 4;
  for (int i = 8; i < Size; i++) {
    sum = sum + x[i] - x[i - 8];
    z[i] = 0.125f * sum;
  }
}

static void smooth(void) {
  float mean = 0;
  EACH z[i] = mean += 0.125f * (x[i] - mean);
}

static void oscillate(void) {
  float place = x[0], speed = 0;
  EACH {
    speed -= 0.0625f * place;
    z[i] = place += 0.0625f * speed;
  }
}

static void solve(void) {
  for (int i = 1; i < Size; i++)
    z[i] = 1 / (3 + y[i] - z[i - 1]);
}

static void stencil(void) {
  for (int i = 1; i < Size - 1; i++)
    z[i] = 0.25f * (x[i - 1] + x[i + 1]) + 0.5f * x[i];
}

static void rotate(void) {
  float re = 1, im = 0;
  EACH {
    float next = 0.8f * re - 0.6f * im;
    im = 0.6f * re + 0.8f * im;
    z[i] = re = next;
  }
}

static void leak(void) {
  float charge = 0;
  EACH z[i] = charge = 0.5f * (charge + x[i]) - 0.25f * y[i];
}

static void variance(void) {
  float sum = 0, squares = 0;
  EACH {
    sum += x[i];
    squares += x[i] * x[i];
  }
  z[8] = squares - sum * sum / Size;
}

static void trapezoid(void) {
  float area = 0;
  for (int i = 1; i < Size; i++)
    z[i] = area = area + 0.5f * x[i] + 0.5f * x[i - 1];
}

static void difference(void) { EACH z[i] = x[i] - y[i]; }
static void cube(void) { EACH z[i] = x[i] * x[i] * x[i] - y[i]; }
static void ratio(void) { EACH z[i] = (x[i] - y[i]) / (x[i] + y[i]); }
static void bell(void) { EACH z[i] = expf(-x[i] * x[i]) * cosf(y[i]); }
static void gamma_of(void) { EACH z[i] = tgammaf(x[i] + 1); }
static void slope(void) { EACH z[i] = tanf(x[i] * y[i]); }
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
static void wrap(void) { EACH z[i] = fmodf(9 * x[i], y[i]); }
static void arc(void) { EACH z[i] = asinf(0.8f * x[i]); }
static void quantise(void) { EACH z[i] = floorf(37.3f * x[i]); }
static void drive(void) { EACH z[i] = port = 0.9f * level; }
static void relay(void) { EACH port = z[i] = 1.5f - port; }
static void sample(void) { EACH z[i] = port + port; }

#define KERNEL(name) {#name, name}
static const struct {
  const char *name;
  void (*run)(void);
} kernels[] = {
    KERNEL(blend),     KERNEL(convolve),   KERNEL(biquad),  KERNEL(prefix_sum),
    KERNEL(dot),       KERNEL(total),      KERNEL(average), KERNEL(smooth),
    KERNEL(oscillate), KERNEL(solve),      KERNEL(stencil), KERNEL(horner),
    KERNEL(clamp),     KERNEL(divide),     KERNEL(length),  KERNEL(sine),
    KERNEL(decay),     KERNEL(entropy),    KERNEL(power),   KERNEL(squash),
    KERNEL(angle),     KERNEL(error),      KERNEL(root),    KERNEL(wrap),
    KERNEL(arc),       KERNEL(quantise),   KERNEL(drive),   KERNEL(relay),
    KERNEL(sample),    KERNEL(rotate),     KERNEL(leak),    KERNEL(variance),
    KERNEL(trapezoid), KERNEL(difference), KERNEL(cube),    KERNEL(ratio),
    KERNEL(bell),      KERNEL(gamma_of),   KERNEL(slope),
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
