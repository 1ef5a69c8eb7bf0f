#include <cstdio>

typedef double Real; //> typedef float Real;
static Real a = 0.5;
static Real b = 0.25;
static double wide = 0.3; // amp: keep

int main() {
  a = Real{wide}; //> a = Real{static_cast<float>(wide)};
  std::printf("%.9g\n", a + b);
  b = double{wide}; //> b = static_cast<float>(double{wide});
  std::printf("%.9g\n", b);
}
