#ifndef PLATE_H
#define PLATE_H

/* A square plate of size x size cells, row by row. The cells on its edge keep
 * their temperature. */
struct plate {
  int size;
  double *temperature;
  double *next; /* Where a step writes, before the two change places. */
};

/* At room temperature, with one hot edge and a hot spot. */
struct plate plate_create(int size);
void plate_destroy(struct plate *plate);
double plate_mean(const struct plate *plate);

/* One explicit step of the heat equation; stable for a rate up to 1/4. */
void heat_step(struct plate *plate, double rate);

#endif
