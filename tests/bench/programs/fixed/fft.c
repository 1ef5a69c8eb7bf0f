/* The spectrum of a rectangular wave in noise. Each stage of the radix-2
 * transform has arrays of its own to write to, after Stockham. */
#include <math.h>
#include <stdio.h>

enum { Order = 8, Points = 1 << Order, Half = Points / 2 };

static float cosine[Half], sine[Half];
static float re[Points], im[Points], next_re[Points], next_im[Points];

static void transform(void) {
  for (int stage = 0; stage < Order; stage++) {
    for (int i = 0; i < Half; i++) {
      int low = i & ((1 << stage) - 1), to = 2 * i - low;
      float c = cosine[low << (Order - 1 - stage)];
      float s = sine[low << (Order - 1 - stage)];
      float turned_re = c * re[i + Half] + s * im[i + Half];
      float turned_im = c * im[i + Half] - s * re[i + Half];
      next_re[to] = re[i] + turned_re;
      next_im[to] = im[i] + turned_im;
      next_re[to + (1 << stage)] = re[i] - turned_re;
      next_im[to + (1 << stage)] = im[i] - turned_im;
    }
    for (int i = 0; i < Points; i++) {
      re[i] = next_re[i];
      im[i] = next_im[i];
    }
  }
}

int main(void) {
  unsigned noise = 1;
  for (int i = 0; i < Half; i++) {
    cosine[i] = (float)cos(M_PI * i / Half);
    sine[i] = (float)sin(M_PI * i / Half);
  }
  for (int i = 0; i < Points; i++) {
    noise = noise * 1664525u + 1013904223u;
    re[i] = (float)((i % 50 < 5) * 1000 + (int)(noise >> 26) - 32) / 1000;
  }
  transform();
  for (int i = 0; i < Half; i++)
    printf("%.9g %.9g\n", re[i], im[i]);
  return 0;
}
