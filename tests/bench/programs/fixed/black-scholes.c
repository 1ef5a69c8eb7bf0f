/* Prices European calls. The normal distribution is the polynomial 26.2.16 of
 * Abramowitz and Stegun. */
#include <math.h>
#include <stdio.h>

static unsigned state = 1;

static float uniform(float low, float high) {
  state = state * 1664525u + 1013904223u;
  return low + (high - low) * (float)(state >> 16) / 65536;
}

static float normal(float x) {
  float t = 1 / (1 + 0.33267f * fabsf(x));
  float tail = 0.39894228f * expf(-0.5f * x * x) * t *
               (0.4361836f + t * (-0.1201676f + t * 0.937298f));
  return x < 0 ? tail : 1 - tail;
}

static float price(float spot, float strike, float rate, float volatility,
                   float years) {
  float spread = volatility * sqrtf(years);
  float drift = (rate + 0.5f * volatility * volatility) * years;
  float d1 = (logf(spot / strike) + drift) / spread;
  float d2 = d1 - spread;
  return spot * normal(d1) - strike * expf(-rate * years) * normal(d2);
}

int main(void) {
  for (int i = 0; i < 400; i++) {
    float spot = uniform(80, 120), strike = uniform(80, 120);
    float rate = uniform(0.01f, 0.08f), volatility = uniform(0.2f, 0.5f);
    float years = uniform(0.5f, 2);
    printf("%.9g\n", price(spot, strike, rate, volatility, years));
  }
  return 0;
}
