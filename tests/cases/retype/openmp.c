//! flag -fopenmp
#include <omp.h>
#include <stdio.h>

int main(void) {
  double sum = 0, term; //> float sum = 0, term;
#pragma omp parallel for private(term) reduction(+ : sum) num_threads(2)
  for (int i = 0; i < 8; i++) {
    term = 1.0 / (i + 1); //> term = 1.0f / (i + 1);
    sum += term;
  }
  printf("%.9g\n", sum);
}
