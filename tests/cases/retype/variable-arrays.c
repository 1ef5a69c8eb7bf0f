#include <stdio.h>
#include <stdlib.h>

static void halve(void *memory, int n) {
  double(*rows)[n] = (double(*)[n])memory; //> float(*rows)[n] = (float(*)[n])memory;
  rows[1][1] /= 2;
}

int main(void) {
  int n = 2;
  double(*grid)[n] = malloc(sizeof(double[n][n])); //> float(*grid)[n] = malloc(sizeof(float[n][n]));
  grid[1][1] = 0.7; //> grid[1][1] = 0.7f;
  halve(grid, n);
  printf("%.9g\n", grid[1][1]);
  free(grid);
}
