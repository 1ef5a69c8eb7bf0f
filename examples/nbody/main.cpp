// Follows a spinning disc of stars for a part of one turn.
//
//   nbody [BODIES [SEED]]
#include "gravity.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

static Bodies make_disc(int count, int seed) {
  // Unlike the distributions, the generator is the same in every library.
  std::mt19937 random(seed);
  Bodies bodies;
  for (int i = 0; i < count; i++) {
    Real radius = std::sqrt(random() % 65536 / 65536.0);
    Real angle = random() % 65536 * (2 * M_PI / 65536);
    bodies.x.push_back(radius * std::cos(angle));
    bodies.y.push_back(radius * std::sin(angle));
    bodies.vx.push_back(-bodies.y.back());
    bodies.vy.push_back(bodies.x.back());
  }
  return bodies;
}

int main(int argc, char **argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 1400;
  const int seed = argc > 2 ? std::atoi(argv[2]) : 1;
  if (count < 1) {
    std::fprintf(stderr, "usage: nbody [BODIES [SEED]]\n");
    return 2;
  }

  Bodies bodies = make_disc(count, seed);
  for (int step = 0; step < 40; step++)
    advance(bodies, 0.02);

  for (int i = 0; i < count; i += 200) {
    std::printf("x[%d] = %.8f\n", i, bodies.x[i]);
    std::printf("y[%d] = %.8f\n", i, bodies.y[i]);
  }
  std::printf("kinetic energy = %.8f\n", kinetic_energy(bodies));
  std::printf("mean radius = %.8f\n", mean_radius(bodies));
}
