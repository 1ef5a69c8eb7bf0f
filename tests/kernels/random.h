#pragma once

static unsigned long long state;
static int below(int limit) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int)((state >> 33) % (unsigned)limit);
}
static int one_in(int n) { return below(n) == 0; }
