//! pinned searched: where an extreme lies
//! pinned best: where an extreme lies
#include <stdio.h>

int main(void) {
  double searched[3] = {1, 1.1, 0.3};
  double best = 0;
  double measured[3] = {1, 1.1, 0.3}; //> float measured[3] = {1, 1.1f, 0.3f};
  double peak = 0; //> float peak = 0;
  int at = 0;
  for (int i = 0; i < 3; i++) {
    if (best < searched[i]) {
      best = searched[i];
      at = i;
    }
    if (measured[i] > peak)
      peak = measured[i];
  }
  printf("%d %.9g\n", at, peak);
}
