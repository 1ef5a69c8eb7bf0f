// Bodies of equal mass that attract each other in a plane. Their total mass
// and the gravitational constant are 1.
#pragma once

#include <cstddef>
#include <vector>

using Real = double;

struct Bodies {
  std::vector<Real> x, y;
  std::vector<Real> vx, vy;

  std::size_t size() const { return x.size(); }
};

// One leapfrog step.
void advance(Bodies &bodies, Real dt);

Real kinetic_energy(const Bodies &bodies);
Real mean_radius(const Bodies &bodies);
