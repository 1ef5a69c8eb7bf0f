/* Has work for every strategy, so that its plans hold all kinds of choices. */
#include <math.h>
#include <stdio.h>

#define SQUARE(x) ((x) * (x))
enum { N = 48, Samples = 4000 };
static double a[N][N], b[N][N], c[N][N];
static float wave[Samples];

void multiply(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        c[i][j] += a[i][k] * b[k][j];
}

double decay(void) {
  double sum = 0;
  for (int i = 0; i < Samples; i++)
    sum += exp(-wave[i]) * pow(wave[i] + 2.0, 1.3);
  return sum;
}

float smooth(void) {
  float level = 0, energy = 0;
  for (int i = 0; i < Samples; i++) {
    level += 0.25f * (wave[i] - level);
    energy += SQUARE(level) + 1e4f - 1e4f;
  }
  return energy;
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = b[j][i] = (i + 2 * j) / 7.0;
  for (int i = 0; i < Samples; i++)
    wave[i] = (float)(i % 97) * 0.013f;
  multiply();
  printf("corner %e\ndecay %e\nenergy %e\n", c[1][2], decay(), smooth());
  return 0;
}
