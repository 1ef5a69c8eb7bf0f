// Every kind of row table that C++ programs have.
#include "amp_matmul.h"

#include <array>
#include <cstdio>
#include <memory>
#include <vector>

int main() {
  const std::vector<std::vector<float>> a = {{0, 1, 2}, {0, 3, 4}};
  std::array<std::array<float, 2>, 2> b = {{{5, 6}, {7, 8}}};
  float plain[2][2] = {};
  std::vector<float *> pointers = {plain[1], plain[0]};
  const float *const fixed[2] = {b[0].data(), b[1].data()};
  std::unique_ptr<const float *[]> owned(
      new const float *[2]{plain[0], plain[1]});
  amp_matrix left = amp_float_rows(a, 0, 1, 2, 2);
  const amp_matrix rights[] = {amp_float_rows(b, 0, 0, 2, 2),
                               amp_float_rows(fixed, 0, 0, 2, 2)};
  const amp_matrix outs[] = {amp_float_rows(pointers, 0, 0, 2, 2),
                             amp_float_rows(pointers.data(), 0, 0, 2, 2)};
  for (int i = 0; i < 2; i++)
    if (amp_apart(outs[i], left, rights[i]))
      amp_matmul_float(1, left, rights[i], 1, outs[i], 0);
  std::printf("%g %g %g %g, %d\n", double(plain[1][0]), double(plain[1][1]),
              double(plain[0][0]), double(plain[0][1]),
              amp_apart(amp_float_rows(plain, 0, 0, 2, 2), left,
                        amp_float_rows(owned, 1, 1, 1, 1)));
}
