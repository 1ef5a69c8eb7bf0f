//! pinned lanes: `_mm_loadu_pd`
//! pinned stored: `fread`
#include <emmintrin.h>
#include <stdio.h>

int main(void) {
  double lanes[2] = {0.1, 0.2};
  double stored[1];
  double scale = 0.3; //> float scale = 0.3f;
  FILE *file = tmpfile();
  fwrite("\x9a\x99\x99\x99\x99\x99\xb9\x3f", 8, 1, file);
  rewind(file);
  size_t count = fread(stored, sizeof *stored, 1, file);
  __m128d product = _mm_mul_pd(_mm_loadu_pd(lanes), _mm_set1_pd(scale));
  printf("%zu %.9g %.9g\n", count, stored[0], _mm_cvtsd_f64(product));
  fclose(file);
}
