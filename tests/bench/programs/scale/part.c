/* A part of 100 lines. The generator repeats it, with a number for NUMBER. */
struct body_NUMBER {
  double x, y;
  double vx, vy;
  double mass;
};

static double weights_NUMBER[CELLS];

static void scale_NUMBER(double *values, int count, double factor) {
  for (int i = 0; i < count; i++)
    values[i] *= factor;
}

static double clamp_NUMBER(double value, double low, double high) {
  if (value < low)
    return low;
  return value > high ? high : value;
}

static void smooth_NUMBER(const double *from, double *to) {
  for (int i = 1; i < SIDE - 1; i++)
    for (int j = 1; j < SIDE - 1; j++) {
      int at = i * SIDE + j;
      double across = from[at - 1] + from[at + 1];
      double along = from[at - SIDE] + from[at + SIDE];
      to[at] = 0.6 * from[at] + 0.1 * (across + along);
    }
}

static void product_NUMBER(const real *a, const real *b, real *c) {
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++) {
      real sum = 0;
      for (int k = 0; k < SIDE; k++)
        sum += a[i * SIDE + k] * b[k * SIDE + j];
      c[i * SIDE + j] = sum;
    }
}

static double decay_NUMBER(const double *times, int count, double rate) {
  double total = 0.0;
  for (int i = 0; i < count; i++) {
    double age = times[i] / rate;
    total += exp(-age) * sin(age) + pow(times[i], 1.5);
  }
  return total / count;
}

static void move_NUMBER(struct body_NUMBER *bodies, int count, double step) {
  for (int i = 0; i < count; i++) {
    struct body_NUMBER *body = &bodies[i];
    double distance = sqrt(SQUARE(body->x) + SQUARE(body->y));
    double pull = body->mass / (distance + 1.0);
    body->vx -= step * pull * body->x;
    body->vy -= step * pull * body->y;
    body->x += step * clamp_NUMBER(body->vx, -2.0, 2.0);
    body->y += step * clamp_NUMBER(body->vy, -2.0, 2.0);
  }
}

static double orbit_NUMBER(int count) {
  struct body_NUMBER *bodies = calloc(count, sizeof *bodies);
  double spread = 0;
  if (!bodies) {
    fprintf(stderr, "out of memory\n");
    exit(1);
  }
  for (int i = 0; i < count; i++) {
    bodies[i].x = 1.0 + 0.1 * i;
    bodies[i].y = 0.3 * i;
    bodies[i].mass = 2.0 + NUMBER % 7;
  }
  for (int step = 0; step < 4; step++)
    move_NUMBER(bodies, count, 0.01);
  for (int i = 0; i < count; i++)
    spread += fabs(bodies[i].x) + fabs(bodies[i].y);
  free(bodies);
  return spread;
}

double part_NUMBER(void) {
  real a[CELLS], b[CELLS], c[CELLS];
  double *field = malloc(CELLS * sizeof(double));
  double result;

  fill(a, CELLS, NUMBER);
  fill(b, CELLS, NUMBER + 1);
  product_NUMBER(a, b, c);
  for (int i = 0; i < CELLS; i++)
    field[i] = weights_NUMBER[i] = c[i] / SIDE;
  smooth_NUMBER(field, weights_NUMBER);
  scale_NUMBER(field, CELLS, 0.7);
  scale_NUMBER(weights_NUMBER, CELLS, 1.3);
  result = decay_NUMBER(field, CELLS, 2.5) + weights_NUMBER[CELLS / 2];
  free(field);
  return result + norm(c, CELLS) + orbit_NUMBER(8);
}
