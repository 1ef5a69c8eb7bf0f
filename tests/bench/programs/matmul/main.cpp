// Times every contestant on every shape, in turns, and keeps each one's best.
// Arguments, if any, are the shapes to run, as in 13x13x13.
#include "shapes.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

extern "C" {
extern Product *const openblas[][2],
    *const blis[][2], *const eigen[][2],
                          *const eigen_lazy[][2],
                              *const gcc_fixed[][2],
                                  *const clang_fixed[][2],
                                      *const gcc_plain[][2],
                                          *const clang_plain[][2];
void (*xsmm_kernel(int is_float, int m, int n, int k))(const void *,
                                                       const void *, void *);
const char *blis_kernels(), *openblas_get_corename();
}

enum { OpenBlas, Blis, Xsmm, Eigen, Ours, Contestants = Ours + 4 };
const char *const Names[] = {"OpenBLAS", "BLIS",  "libxsmm", "Eigen",
                             "gcc",      "clang", "gcc-any", "clang-any"};

struct Shape {
  int m, n, k;
};
#define SHAPE(M, N, K) {M, N, K},
const Shape Shapes[] = {SHAPES};

struct Result {
  Shape shape;
  bool is_float;
  double peak = 0, rate[Contestants] = {};
  double peer() const { return *std::max_element(rate, rate + Ours); }
};

template <class Work> double seconds(long repeats, Work work) {
  auto start = std::chrono::steady_clock::now();
  for (long i = 0; i < repeats; i++)
    work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
      .count();
}

/// GFLOP/s of twelve independent chains of the widest multiply-add.
template <class T> double peak(long steps) {
  typedef T V __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));
  V s[12] = {}, x = {};
  asm volatile("" : "+v"(x));
  return 24e-9 * (sizeof(V) / sizeof(T)) * steps / seconds(steps, [&] {
#pragma GCC unroll 12
           for (int i = 0; i < 12; i++) {
             V sum = s[i] * x + x;
             asm volatile("" : "+v"(sum));
             s[i] = sum;
           }
         });
}

template <class T> T *random_matrix(size_t count) {
  T *items = (T *)aligned_alloc(64, (count * sizeof(T) + 127) / 64 * 64);
  std::generate_n(items, count, [] { return T(drand48() - 0.5); });
  return items;
}

template <class T> Result measure(int index) {
  Result result{Shapes[index], sizeof(T) == 4};
  const int m = result.shape.m, n = result.shape.n, k = result.shape.k;
  T *a = random_matrix<T>(m * k), *b = random_matrix<T>(k * n);
  T *c = random_matrix<T>(m * n);
  auto *xsmm = xsmm_kernel(result.is_float, m, n, k);
  const std::pair<int, Product *const(*)[2]> ways[] = {
      {OpenBlas, openblas},    {Blis, blis},          {Xsmm, nullptr},
      {Eigen, eigen},          {Eigen, eigen_lazy},   {Ours, gcc_fixed},
      {Ours + 1, clang_fixed}, {Ours + 2, gcc_plain}, {Ours + 3, clang_plain}};
  double work = 2e-9 * m * n * k;
  long repeats = 1 + long(0.02 / (work + 1e-6));
  int rounds = std::clamp(int(20 / work), 4, 25);
  std::vector<T> expected;
  for (int round = 0; round < rounds; round++) {
    for (auto [who, table] : ways) {
      Product *product = table ? table[index][result.is_float] : nullptr;
      if (table ? !product : !xsmm)
        continue;
      auto run = [&](long count) {
        return table ? seconds(count, [=] { product(m, n, k, a, b, c); })
                     : seconds(count, [=] { xsmm(b, a, c); });
      };
      if (round == 0)
        std::fill_n(c, m * n, T(1));
      long count = round ? repeats : 1;
      result.rate[who] = std::max(result.rate[who], work * count / run(count));
      if (expected.empty())
        expected.assign(c, c + m * n);
      for (int i = 0; round == 0 && i < m * n; i++)
        if (!(std::abs(c[i] - expected[i]) < 1e-3))
          exit(fprintf(stderr, "%s is wrong\n", Names[who]) > 0);
    }
    // As long as one product, so that both meet the same clock and noise.
    result.peak =
        std::max(result.peak, peak<T>(long(work * repeats * 5e6) + 1));
  }
  free(a), free(b), free(c);
  return result;
}

void summarise(const std::vector<Result> &all, int who) {
  double logs = 0, worst = 1e9, of_peak = 1e9, small = 0, lowered = 1e9;
  int smalls = 0, below = 0;
  for (const Result &each : all) {
    auto [m, n, k] = each.shape;
    double ratio = each.rate[who] / each.peer();
    logs += std::log(ratio);
    worst = std::min(worst, ratio);
    below += ratio < 0.9;
    if (std::max({m, n, k}) <= 16)
      small += std::log(each.rate[who] / each.rate[OpenBlas]), smalls++;
    if (std::min({m, n, k}) >= 1000) {
      of_peak = std::min(of_peak, each.rate[who] / each.peak);
      if (each.is_float)
        lowered = std::min(lowered, each.rate[who] / (&each)[-1].peer());
    }
  }
  printf("%-10s %6.2f %6.2f %6d %6.2f %6.2f %6.2f\n", Names[who],
         std::exp(logs / all.size()), worst, below, of_peak,
         std::exp(small / smalls), lowered);
}

int main(int argc, char **argv) {
  printf("OpenBLAS kernels: %s; BLIS kernels: %s\n\nGFLOP/s%13s %6s",
         openblas_get_corename(), blis_kernels(), "", "peak");
  for (const char *name : Names)
    printf(" %9s", name);
  std::vector<Result> all;
  for (int index = 0; index < int(std::size(Shapes)); index++) {
    auto [m, n, k] = Shapes[index];
    std::string name =
        std::to_string(m) + 'x' + std::to_string(n) + 'x' + std::to_string(k);
    if (argc > 1 && std::find(argv, argv + argc, name) == argv + argc)
      continue;
    for (auto *run : {measure<double>, measure<float>}) {
      const Result &last = all.emplace_back(run(index));
      printf("\n%-14s%-6s %6.1f", name.c_str(),
             last.is_float ? "float" : "double", last.peak);
      for (double rate : last.rate)
        printf(" %9.1f", rate);
      for (int who = Ours; who < Contestants; who++)
        printf(" %5.2f", last.rate[who] / last.peer());
      fflush(stdout);
    }
  }
  puts(
      "\n\nAgainst the best peer: the geometric mean, the worst, and the cases "
      "under 0.9.\nThe least share of peak from 1,000. Against OpenBLAS up to "
      "16. The least ratio\nof float to the best double peer from 1,000.");
  for (int who = Ours; who < Contestants; who++)
    summarise(all, who);
}
