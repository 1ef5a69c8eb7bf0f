#include "gravity.h"

#include <cmath>

// Keeps the force finite when two bodies meet.
static const Real softening = 0.1;

static void drift(Bodies &bodies, Real dt) {
  for (std::size_t i = 0; i < bodies.size(); i++) {
    bodies.x[i] += dt * bodies.vx[i];
    bodies.y[i] += dt * bodies.vy[i];
  }
}

// The inner loop is over the bodies that are pulled, so it holds no sum and
// vectorises as it stands.
static void kick(Bodies &bodies, Real dt) {
  const std::size_t n = bodies.size();
  std::vector<Real> ax(n), ay(n);
  for (std::size_t source = 0; source < n; source++) {
    const Real x = bodies.x[source];
    const Real y = bodies.y[source];
    for (std::size_t i = 0; i < n; i++) {
      Real dx = x - bodies.x[i];
      Real dy = y - bodies.y[i];
      Real squared = dx * dx + dy * dy + softening * softening;
      Real pull = 1 / (squared * std::sqrt(squared));
      ax[i] += pull * dx;
      ay[i] += pull * dy;
    }
  }
  for (std::size_t i = 0; i < n; i++) {
    bodies.vx[i] += dt * ax[i] / n;
    bodies.vy[i] += dt * ay[i] / n;
  }
}

void advance(Bodies &bodies, Real dt) {
  drift(bodies, dt / 2);
  kick(bodies, dt);
  drift(bodies, dt / 2);
}

Real kinetic_energy(const Bodies &bodies) {
  Real sum = 0;
  for (std::size_t i = 0; i < bodies.size(); i++)
    sum += bodies.vx[i] * bodies.vx[i] + bodies.vy[i] * bodies.vy[i];
  return sum / (2 * bodies.size());
}

Real mean_radius(const Bodies &bodies) {
  Real sum = 0;
  for (std::size_t i = 0; i < bodies.size(); i++)
    sum += std::hypot(bodies.x[i], bodies.y[i]);
  return sum / bodies.size();
}
