// The shipped library against long double and libm, under UBSan.
#include "Cases.h"
#include "Tool.h"
#include "amp/emit/Shipped.h"

#include <fmt/format.h>

namespace amp::test {
namespace {

/// Prints, for each function, its worst error over what the header allows.
constexpr std::string_view Driver = R"(#include "fixed.h"
#include <math.h>
static uint64_t state = 1;
static uint32_t next(void) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(state >> 32);
}
static int32_t any(void) {
  int32_t size = (int32_t)(next() >> 1 >> next() % 31);
  return next() & 1 ? size : -size;
}
static double worst[9];
static void note(int which, long double got, long double exact, long double allowed) {
  if (fabsl(exact) + allowed >= 0x1p30L && fabsl(got) + 2 * allowed >= 0x1p30L)
    return;
  worst[which] = fmax(worst[which], (double)(fabsl(got - exact) / allowed));
}
int main(void) {
  int i;
  for (i = 0; i < 200000; i++) {
    int32_t a = any(), b = any(), size = amp_qabs(a);
    int shift = (int)(next() % 63), frac = 2 + (int)(next() % 40);
    int out = (int)(next() % 31);
    long double x = ldexpl(a, -frac), one = ldexpl(1, out), power = expl(x) * one;
    note(0, amp_mul64(a, b) != (int64_t)a * b, 0, 0.5L);
    note(0, amp_add_mul64((int64_t)size * -a, a, b) != ((int64_t)b - size) * a, 0, 0.5L);
    note(0, amp_sub_mul64((int64_t)size * a, a, b) != ((int64_t)size - b) * a, 0, 0.5L);
    note(0, amp_mulh(a, b), (long double)((int64_t)a * b >> 32), 0.5L);
    note(1, amp_qdiv(a, b, shift), b ? truncl(ldexpl(a, shift) / b) : 0x1p31L, 0.5L);
    if (b && shift <= 30 + out % 26)
      note(1, amp_qdiv_near(a, b, shift, 6 + out % 26), ldexpl(a, shift) / b, 1 + fabsl(ldexpl(a, shift - 23) / b));
    note(2, amp_qsqrt(size, out), sqrtl(ldexpl(size, out)), 2);
    note(3, amp_qsin(a, frac), sinl(x) * 0x1p30L, 1.6e-8L * 0x1p30L + fabsl(x) / 2);
    note(3, amp_qcos(a, frac), cosl(x) * 0x1p30L, 1.6e-8L * 0x1p30L + fabsl(x) / 2);
    note(4, amp_qexp(a, frac, out), fminl(power, 0x1p31L),
         1 + fminl(power, 0x1p31L) * (2.5e-8L + fminl(fabsl(x), 64) * 0x1p-31L));
    note(5, amp_qlog(a, frac, out), a > 0 ? logl(x) * one : 0x1p31L, 1 + 2.5e-8L * one);
    note(6, amp_from_float((float)x, out), ldexpl((float)x, out), 0.5L);
    note(6, amp_from_double((double)x, out), ldexpl(x, out), 0.5L);
    note(7, amp_to_float(a, frac) != (float)x, 0, 0.5L);
    note(7, amp_to_double(a, frac) != (double)x, 0, 0.5L);
    note(8, amp_qsqrt((size & 0x7fff) * (size & 0x7fff), 8), (size & 0x7fff) * 16, 0.5L);
  }
  for (i = 1; i < 2000; i++)
    note(4, amp_qexp(-i, 40, 29), expl(ldexpl(-i, -40)) * 0x1p29L, 16);
  for (i = 0; i < 9; i++)
    printf("%g\n", worst[i]);
  printf("%d\n", amp_q_fits(amp_from_float(NAN, 20), 30) +
                     amp_q_fits(amp_from_double(-(double)INFINITY, -20), 30) +
                     amp_q_fits(amp_qsqrt(-1000, 0), 30) + amp_q_fits(-256, 8) +
                     (AMP_Q(-0.75, 2) != -3) + (AMP_Q(1e-12, 8) != 1) +
                     (AMP_Q(96, -4) != 6));
  return 0;
}
)";

TEST_CASE("Fixed-point functions keep their stated errors", "[fixed]") {
  auto [Compiler, Main, Flags] =
      GENERATE(table<std::string, std::string, std::string>(
          {{"gcc", "main.c", "-std=c99"},
           {"clang-19", "main.cpp", "-DAMP_FIXED_NO_WIDE_MULTIPLY"}}));
  std::vector<double> Worst = numbersPrintedBy(
      {{Main, std::string(Driver)},
       {"fixed.h",
        shippedText("fixed/fixed.h") + shippedText("fixed/functions.h")}},
      Compiler,
      Flags + " -O1 -Wpedantic -Wconversion -Wshadow -fsanitize=undefined "
              "-fno-sanitize-recover");
  REQUIRE(Worst.size() == 10);
  for (size_t Function = 0; Function < 9; ++Function) {
    CAPTURE(Function);
    CHECK(Worst[Function] <= 1);
  }
  CHECK(Worst.back() == 0);
}

TEST_CASE("Fixed-point products in assembly are exact", "[fixed]") {
  constexpr std::string_view Products = R"(#include "fixed.h"
int main(void) {
  uint32_t state = 1;
  for (int i = 0; i < 20000; i++) {
    int32_t a = (int32_t)(state = state * 1664525u + 1013904223u) >> i % 31;
    int32_t b = (int32_t)(state = state * 1664525u + 1013904223u) >> i % 29;
    int64_t exact = (int64_t)a * b, sum = (int64_t)(int32_t)state * (i - 999);
    if (amp_mul64(a, b) != exact || amp_mulh(a, b) != exact >> 32 ||
        amp_add_mul64(sum, a, b) != sum + exact || amp_sub_mul64(sum, a, b) != sum - exact)
      return 1;
  }
  return 0;
}
)";
  Folder Tree;
  must(writeFile(Tree.path() / "main.c", Products));
  must(writeFile(Tree.path() / "fixed.h", shippedText("fixed/fixed.h")));
  for (const char *Target : {"rv32imac", "cortex-m3", "cortex-m0"})
    CHECK(runIn(Tree, fmt::format("amp-rewrite cross --target {} --cc '-O2 "
                                  "main.c -o main' && ./main",
                                  Target))
              .Status == 0);
}

} // namespace
} // namespace amp::test
