//! flag -Wno-vla
//! pinned grid: --unused __clang__
#include <cstdio>

static void halve(void *memory, int n) {
#ifdef __clang__
  using Rows = double(*)[n];
  Rows rows = reinterpret_cast<Rows>(memory);
#else
  double(*rows)[n] = (double(*)[n])memory;
#endif
  rows[1][1] /= 2;
}

int main() {
  static double grid[2][2] = {{0.1, 0.2}, {0.3, 0.7}};
  halve(grid, 2);
  std::printf("%.9g\n", grid[1][1]);
}
