#include <cstdio>

static double wide = 0.3; // amp: keep

static double twice() { return __extension__({ wide * 2; }); } //> static float twice() { return __extension__ static_cast<float>(({ wide * 2; })); }

int main() { std::printf("%.9g\n", twice()); }
