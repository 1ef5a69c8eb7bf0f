//! flag -std=c++11
//! leave return
#include <cstdio>

static double rate = 0.3; //> static float rate = 0.3f;

int main() {
  auto scaled = [](float x) { return x * rate; }; //> auto scaled = [](float x) { return static_cast<double>(x * rate); };
  std::printf("%.9g\n", scaled(2) / 7);
}
