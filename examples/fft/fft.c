/* The power spectrum of two tones in noise, averaged over frames. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_POINTS 4096
#define BANDS 16
#define PI 3.14159265f

static float twiddle_re[MOST_POINTS / 2], twiddle_im[MOST_POINTS / 2];
static float re[MOST_POINTS], im[MOST_POINTS], power[MOST_POINTS / 2];

static void make_twiddles(int n) {
  float step = -2 * PI / n;
  for (int k = 0; k < n / 2; k++) {
    twiddle_re[k] = cosf(step * k);
    twiddle_im[k] = sinf(step * k);
  }
}

/* Stands for a 12-bit converter: two triangle waves and some noise. */
static int next_sample(void) {
  static uint32_t slow, fast, noise = 1;
  slow += 0x0b3c4d5e;
  fast += 0x31234567;
  noise = noise * 1664525 + 1013904223;
  return abs((int)(slow >> 21) - 1024) + abs((int)(fast >> 22) - 512) +
         (int)(noise >> 24) - 896;
}

/* Stores a frame in the order of its reversed indices. */
static void read_frame(int n) {
  for (int i = 0, reversed = 0; i < n; i++) {
    re[reversed] = next_sample() / 2048.0f;
    im[reversed] = 0;
    int bit = n / 2;
    for (; reversed & bit; bit /= 2)
      reversed ^= bit;
    reversed |= bit;
  }
}

/* Radix 2, in place, by decimation in time. */
static void transform(int n) {
  for (int half = 1; half < n; half *= 2) {
    int stride = n / (2 * half);
    for (int k = 0; k < half; k++) {
      float wr = twiddle_re[k * stride], wi = twiddle_im[k * stride];
      for (int i = k; i < n; i += 2 * half) {
        int j = i + half;
        float tr = wr * re[j] - wi * im[j];
        float ti = wr * im[j] + wi * re[j];
        re[j] = re[i] - tr;
        re[i] += tr;
        im[j] = im[i] - ti;
        im[i] += ti;
      }
    }
  }
}

static void add_power(int n) {
  for (int k = 0; k < n / 2; k++)
    power[k] += re[k] * re[k] + im[k] * im[k];
}

int main(int argc, char **argv) {
  int order = argc == 3 ? atoi(argv[1]) : 0;
  int frames = argc == 3 ? atoi(argv[2]) : 0;
  if (order < 5 || order > 12 || frames < 1) {
    fputs("usage: fft ORDER FRAMES, for frames of 2^ORDER points (5 to 12)\n",
          stderr);
    return 2;
  }
  int n = 1 << order, width = n / 2 / BANDS;
  make_twiddles(n);
  for (int frame = 0; frame < frames; frame++) {
    read_frame(n);
    transform(n);
    add_power(n);
  }
  for (int band = 0; band < BANDS; band++) {
    float total = 0;
    for (int k = band * width; k < (band + 1) * width; k++)
      total += power[k];
    printf("band %2d: %g\n", band, sqrtf(total / frames) / n);
  }
  return 0;
}
