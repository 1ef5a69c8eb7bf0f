/* Wraps a generated header. The macros WIDTH and PRECISION choose the format,
   and FORM may be _call. */
#include "subject.h"
#include "amp_operators.h"

#define PASTE(a, b, c, d) a##b##c##d
#define JOIN(a, b, c, d) PASTE(a, b, c, d)

#ifndef FORM
#define FORM
#endif

#if WIDTH == 32
#define SUFFIX f
#define TO_OTHER(x) amp_bits64(JOIN(amp_f32_to_f64, FORM, , )(x))
#elif WIDTH == 64
#define SUFFIX
#define TO_OTHER(x) amp_bits32(JOIN(amp_f64_to_f32, FORM, , )(x))
#else
#define SUFFIX _small
#define TO_OTHER(x) 0
#endif

#define CALL(name) JOIN(amp_, name, SUFFIX, FORM)
#define REAL(bits) JOIN(amp_real, WIDTH, , )((JOIN(amp_u, WIDTH, , ))(bits))
#define BITS JOIN(amp_bits, WIDTH, , )
#define IN(k) REAL(b->operands[k][i])
#define OUT(k) b->results[k][i]

#define unary(name) OUT(0) = BITS(CALL(name)(IN(0)))
#define scaling(name) OUT(0) = BITS(CALL(name)(IN(0), (int)b->operands[1][i]))
#define dyadic(name) OUT(0) = BITS(CALL(name)(IN(0), IN(1)))
#define triadic(name) OUT(0) = BITS(CALL(name)(IN(0), IN(1), IN(2)))
#define tetradic(name) OUT(0) = BITS(CALL(name)(IN(0), IN(1), IN(2), IN(3)))
#define paired(name, ...)                                                      \
  __typeof__(IN(0)) first, second;                                             \
  CALL(name)(__VA_ARGS__, &first, &second);                                    \
  OUT(0) = BITS(first), OUT(1) = BITS(second)
#define butterfly(name) paired(name, IN(0), IN(1))
#define rotation(name) paired(name, IN(0))
#define comparison(name) OUT(0) = (uint64_t)CALL(name)(IN(0), IN(1))
#define to(name) OUT(0) = (uint64_t)JOIN(amp_f, WIDTH, _##name, FORM)(IN(0))
#define from(name)                                                             \
  OUT(0) = BITS(                                                               \
      JOIN(amp_##name, _to_f, WIDTH, FORM)((amp_##name)b->operands[0][i]))
#define other(name) OUT(0) = TO_OTHER(IN(0))

#define DEFINE(name, arity, kind)                                              \
  static void run_##name(struct batch *b, size_t count) {                      \
    for (size_t i = 0; i < count; ++i) {                                       \
      kind(name);                                                              \
    }                                                                          \
  }
OPERATORS(DEFINE)

/* Sine and cosine take their results for normal, which needs an exponent of at
   least five bits. */
#define EXISTS(op)                                                             \
  (op == op_to_other ? WIDTH >= 32                                             \
                     : WIDTH - PRECISION >= 5 ||                               \
                           (op != op_sin && op != op_cos && op != op_sincos))
#define ROW(name, arity, kind)                                                 \
  {#name, arity, EXISTS(op_##name) ? run_##name : NULL},

const struct subject subject = {
    {WIDTH, PRECISION}, AMP_OP_ROUNDING, {OPERATORS(ROW)}};
