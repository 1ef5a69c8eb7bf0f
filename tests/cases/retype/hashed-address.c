// An integer can lead back to the memory, in steps of its old size.
//! pinned hashed: cast to an integer
#include <stdint.h>
#include <stdio.h>

double hashed[2] = {0.25, 0.5};
double plain[1] = {0.3}; //> float plain[1] = {0.3f};

int main(void) {
  printf("%.9g %d\n", hashed[1] * 2, (int)((uintptr_t)hashed % 4));
  printf("%.9g\n", plain[0]);
}
