//! flag -Wconversion
//! flag -Wdouble-promotion
//! leave total
#include <stdio.h>

int main(void) {
  double total = 0;
  double v[3]; //> float v[3];
  for (int i = 0; i < 3; i++) {
    v[i] = i; //> v[i] = (float)i;
    v[i] = v[i] / (i + 2) + 0.1; //> v[i] = v[i] / (float)(i + 2) + 0.1f;
    total += v[i]; //> total += (double)v[i];
    total = total * v[i]; //> total = total * (double)v[i];
  }
  printf("%.9g %.9g\n", total, v[2]); //> printf("%.9g %.9g\n", total, (double)v[2]);
}
