#pragma once
#include "arrange.h"
#include "machine.h"

/* Defines the register tile for vectors V of T: mu rows of c by nu vectors.
   A row's last vector is at `last`, and at the edge it overlaps the one before,
   so all of c is loaded before any is stored. A tile that is too small to hide
   the latency splits its sums several ways. The rows of a share one index, and
   the vectors of b another; the empty `asm`s keep the compiler to that. */
// clang-format off
#define AMP_MM_TILE(tile, target, Job, T, V)                                   \
  AMP_MM_INLINE target void tile##_steps(                                      \
      int mu, int nu, int ku, int ways, int in_order, V s[][4],                \
      const Job *job, const T **lines, ptrdiff_t *at) {                        \
    const V zero = {0};                                                        \
    AMP_MM_EACH(u, ku) {                                                       \
      V y[4];                                                                  \
      AMP_MM_EACH(v, nu) y[v] = *(const V *)(lines[mu + v] + at[1]);           \
      AMP_MM_EACH(i, mu) {                                                     \
        V x = lines[i][at[0]] - zero;                                          \
        AMP_MM_EACH(v, nu) {                                                   \
          V sum = s[u % ways * mu + i][v];                                     \
          if (in_order) { sum += x * y[v]; AMP_MM_HOLD(sum, x, y[v]); }        \
          else { AMP_MM_FUSE AMP_MM_ADD(T, sum, x, y[v]); }                    \
          s[u % ways * mu + i][v] = sum;                                       \
        }                                                                      \
      }                                                                        \
      ptrdiff_t p = at[0] + job->a_step, q = at[1] + job->b_row;               \
      if (!__builtin_constant_p(job->k)) __asm__("" : "+r"(p), "+r"(q));       \
      at[0] = p, at[1] = q;                                                    \
    }                                                                          \
  }                                                                            \
  AMP_MM_INLINE target void tile(                                              \
      int mu, int nu, int ku, int ways, int in_order, const Job *job,          \
      const T *x, const T *y, ptrdiff_t b_last, T *c, ptrdiff_t c_last) {      \
    const int lanes = (int)sizeof(V) / (int)sizeof(T);                         \
    const V zero = {0};                                                        \
    const T *lines[20];                                                        \
    V s[16][4];                                                                \
    ptrdiff_t left = job->k, c_row = job->c_row, at[2] = {0, 0};               \
    AMP_MM_EACH(i, mu + nu) {                                                  \
      const T *line = i < mu ? x + i * job->a_row                              \
          : y + (i - mu < nu - 1 ? (i - mu) * job->b_vector : b_last);         \
      if (!__builtin_constant_p(job->k)) __asm__("" : "+r"(line));             \
      lines[i] = line;                                                         \
    }                                                                          \
    AMP_MM_EACH(i, mu * ways) AMP_MM_EACH(v, nu) s[i][v] = zero;               \
    if (in_order && !job->overwrite)                                           \
      AMP_MM_EACH(i, mu) AMP_MM_EACH(v, nu) s[i][v] = job->beta * AMP_MM_C(V); \
    if (ku > 1 && left >= ku * ways) {                                         \
      AMP_MM_ROLLED do                                                         \
        tile##_steps(mu, nu, ku, ways, in_order, s, job, lines, at);           \
      while ((left -= ku) >= ku);                                              \
      AMP_MM_EACH(i, mu * (ways - 1)) AMP_MM_EACH(v, nu)                       \
        s[i % mu][v] += s[mu + i][v];                                          \
    }                                                                          \
    AMP_MM_ROLLED for (; left > 0; left--)                                     \
      tile##_steps(mu, nu, 1, 1, in_order, s, job, lines, at);                 \
    if (!__builtin_constant_p(c_row)) __asm__ volatile("" : "+r"(c_row));      \
    if (!in_order && job->scales)                                              \
      AMP_MM_EACH(i, mu) AMP_MM_EACH(v, nu) s[i][v] *= job->alpha;             \
    if (!in_order && mu * nu > 8 && job->adds)                                 \
      AMP_MM_EACH(i, mu) AMP_MM_EACH(v, nu) s[i][v] += AMP_MM_C(V);            \
    else if (!in_order && !job->overwrite)                                     \
      AMP_MM_EACH(i, mu) AMP_MM_EACH(v, nu) {                                  \
        AMP_MM_FUSE s[i][v] += job->beta * AMP_MM_C(V);                        \
      }                                                                        \
    AMP_MM_EACH(i, mu) AMP_MM_EACH(v, nu) AMP_MM_C(V) = s[i][v];               \
  }
#define AMP_MM_C(V) *(V *)(c + i * c_row + (v < nu - 1 ? v * lanes : c_last))
// clang-format on
