#include <stdio.h>

int main(void) {
  double steps[4] = {3, 1, 2, 5}; //> float steps[4] = {3, 1, 2, 5};
  double least = 9; //> float least = 9;
  int at = -1;
  for (int i = 0; i < 4; i++)
    if (steps[i] < least)
      least = steps[i], at = i;
  if (at != -1)
    printf("%g\n", least);
  return 0;
}
