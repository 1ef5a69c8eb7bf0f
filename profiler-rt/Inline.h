/* The common path of loads, stores and arithmetic. The runtime wraps it in
 * functions, and the hottest loops of an optimised build take it in place.
 * Like Interface.h, this is read in every dialect. */
#ifndef AMP_INLINE_H
#define AMP_INLINE_H

#include "Interface.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The shadow of one real in memory. All zeros is that of an exact zero. */
typedef struct {
#ifdef AMP_LIMBS
  AmpShadow Shadow;
#else
  double Part;
  unsigned Tag;
#endif
  unsigned Check; /* From the value's bits. */
} AmpSlot;

/* One sparse mapping for each format, indexed by the low bits of an address. */
typedef struct {
  char *Slots;
  unsigned long Mask;
} AmpTable;

/* They are set before the program starts, so loops need not read them anew. */
#ifndef AMP_RUNTIME
extern const AmpTable amp_tables[2];
#else
extern AmpTable amp_tables[2];
#endif

AMP_INLINE AmpSlot *amp_slot(int Format, AmpAddress Place) {
  unsigned long Offset = (unsigned long)Place & amp_tables[Format].Mask;
  return (AmpSlot *)(amp_tables[Format].Slots +
                     Offset * (sizeof(AmpSlot) / 4 >> Format));
}

AMP_INLINE unsigned amp_check_f(float Value) {
  unsigned Bits;
  __builtin_memcpy(&Bits, &Value, sizeof Bits);
  return Bits;
}

AMP_INLINE unsigned amp_check_d(double Value) {
  return (unsigned)(amp_bits(Value) >> 32 ^ amp_bits(Value));
}

AMP_INLINE AmpShadow amp_get(const AmpSlot *Slot, unsigned Check,
                             AmpShadow Exact) {
  if (__builtin_expect(Slot->Check != Check, 0))
    return Exact;
#ifdef AMP_LIMBS
  return Slot->Shadow;
#else
  Exact.Part = Slot->Part;
  Exact.Tag = Slot->Tag;
  return Exact;
#endif
}

AMP_INLINE void amp_put(AmpSlot *Slot, unsigned Check, AmpShadow Shadow) {
#ifdef AMP_LIMBS
  Slot->Shadow = Shadow;
#else
  Slot->Part = Shadow.Part;
  Slot->Tag = Shadow.Tag;
#endif
  Slot->Check = Check;
}

#define AMP_RARELY(Condition) __builtin_expect(!!(Condition), 0)

AMP_INLINE void amp_inline_read(AmpMark *Mark, double Value) {
  if (AMP_RARELY(!(*Mark & (AmpRan - 1))))
    amp_read(Mark, Value);
}

AMP_INLINE AmpShadow amp_inline_load_f(AmpAddress Place, float Value) {
  return amp_get(amp_slot(AmpFloat, Place), amp_check_f(Value),
                 AMP_EXACT_f(Value));
}

AMP_INLINE AmpShadow amp_inline_load_d(AmpAddress Place, double Value,
                                       AmpMark *Mark) {
  amp_inline_read(Mark, Value);
  return amp_get(amp_slot(AmpDouble, Place), amp_check_d(Value),
                 AMP_EXACT_d(Value));
}

AMP_INLINE void amp_inline_store_f(AmpAddress Place, float Value,
                                   AmpShadow Shadow) {
  amp_put(amp_slot(AmpFloat, Place), amp_check_f(Value), Shadow);
}

AMP_INLINE void amp_inline_store_d(AmpAddress Place, double Value,
                                   AmpShadow Shadow) {
  amp_put(amp_slot(AmpDouble, Place), amp_check_d(Value), Shadow);
}

enum AmpOperation { AmpAdd, AmpSub, AmpMul, AmpDiv, AmpCall, AmpConvert };

/* The paper's scale quantisation, of a magnitude. */
AMP_INLINE long amp_exponent(double Size) { return amp_bits(Size) >> 52; }

/* What an operation lost, or would lose, by rounding to float. */
AMP_INLINE double amp_round_off(int Op, int Format, double A, double B,
                                double Result) {
  if (Format == AmpDouble)
    return Result - (float)Result;
  /* Double holds these exactly, or nearly, but for an addend that is lost. */
  if (Op == AmpMul)
    return A * B - Result;
  if (Op == AmpDiv)
    return Result == 0 ? 0 : (A - Result * B) / B;
  return (Op == AmpSub ? A - B : A + B) - Result;
}

/* The leading bits that an addition loses; negative where the sum grows. */
AMP_INLINE long amp_cancelled(double A, double B, double Result) {
  double First = __builtin_fabs(A), Second = __builtin_fabs(B);
  return (long)(amp_bits(First > Second ? First : Second) -
                amp_bits(__builtin_fabs(Result))) >>
         52;
}

AMP_INLINE void amp_count(AmpHistogram *Histogram, long Bin,
                          unsigned long Weight) {
  Histogram->Counts[Histogram->Waiting] += Weight;
  Histogram->Waiting = Bin + 1;
}

enum { AmpWidest = 63 };

AMP_INLINE void amp_tally(AmpTallies *Tallies, int Op, double A, double B,
                          double Result, double RoundOff,
                          unsigned long Weight) {
  double Size = __builtin_fabs(Result);
  long First = amp_exponent(__builtin_fabs(A));
  long Second = amp_exponent(__builtin_fabs(B));
  long Gap = __builtin_labs(First - Second), Lost = amp_cancelled(A, B, Result);
  /* No round-off counts as one of 2^-100: a test could not be predicted. */
  double Least = __builtin_fabs(RoundOff) + Size * 7.888609052210118e-31;
  amp_count(&Tallies->RoundOff,
            (amp_exponent(Size) - amp_exponent(Least)) & (AmpBins - 1), Weight);
  if (Op > AmpSub)
    return;
  /* A zero has no exponent to speak of. */
  if (__builtin_expect(Gap < AmpWidest && First, 1))
    amp_count(&Tallies->Gap, Gap, Weight);
  else if (First && Second)
    amp_count(&Tallies->Gap, AmpWidest, Weight);
  if (AMP_RARELY(Lost > 1))
    amp_count(&Tallies->Cancelled, Lost < AmpWidest ? Lost : AmpWidest, Weight);
}

/* Whether an instance may change a fact about its site. */
AMP_INLINE int amp_is_news(const AmpSite *Site, int Op, double A, double B,
                           double Result, double Error) {
  double Size = __builtin_fabs(Result);
  /* Some programs compute mostly with zeros. */
  if (AMP_RARELY(amp_bits(Size) - Site->Low > Site->Span))
    return amp_bits(Size) | amp_bits(Error) << 1 ||
           (Op > AmpSub && Op != AmpCall && A != 0 && (Op != AmpMul || B != 0));
#ifdef __SSE2__
  if (Op <= AmpSub) {
    /* The two tests below, in one. */
    typedef double Pair __attribute__((__vector_size__(16)));
    typedef long Bits __attribute__((__vector_size__(16)));
    Pair Seen = {Error, A}, Limits = {Site->ErrorLimit, Site->CancelLimit};
    Seen = (Pair)((Bits)Seen & __LONG_MAX__);
    return __builtin_ia32_movmskpd((Pair)(Seen <= Limits * Size)) != 3;
  }
#endif
  return AMP_RARELY(!(__builtin_fabs(Error) <= Site->ErrorLimit * Size)) ||
         AMP_RARELY(Op <= AmpSub &&
                    __builtin_fabs(A) > Site->CancelLimit * Size);
}

/* Counts an instance, and gives whether it is to be sampled. */
AMP_INLINE int amp_is_due(AmpSite *Site) {
#if defined __x86_64__ && defined __GCC_ASM_FLAG_OUTPUTS__
  /* The compilers take five instructions for this. */
  int IsDue;
  __asm__("{subq $1, %0|sub %0, 1}" : "+m"(Site->Left), "=@ccs"(IsDue));
  return IsDue;
#else
  return --Site->Left < 0;
#endif
}

#ifndef AMP_LIMBS
/* A * B - C, rounded once. With the instruction switched on for a whole unit,
 * compilers would also use it in the program's own arithmetic. */
AMP_INLINE double amp_residue(double A, double B, double C) {
#if defined AMP_HAS_FMA && !defined __FMA__
  __asm__("vfmsub231sd {%2, %1, %0|%0, %1, %2}" : "+x"(C) : "x"(A), "x"(B));
  return C;
#else
  return __builtin_fma(A, B, -C);
#endif
}

/* A + B - Sum, exactly. */
AMP_INLINE double amp_lost(double A, double B, double Sum) {
  double Taken = Sum - A;
  return (A - (Sum - Taken)) + (B - Taken);
}

/* Sets no errno, and is far off where there is no root. */
AMP_INLINE double amp_root(double X) {
  return __builtin_copysign(__builtin_sqrt(__builtin_fabs(X)), X);
}

/* The `Part` of a result, from the operands A and B and their parts X and Y. */
#define AMP_PART_add_f X + Y
#define AMP_PART_sub_f X - Y
#define AMP_PART_mul_f (X * Y)
#define AMP_PART_div_f X / Y
#define AMP_PART_sqrt_f ((void)Y, amp_root(X))
#define AMP_PART_add_d amp_lost(A, B, Result) + Y + X
#define AMP_PART_sub_d                                                         \
  (A - (Result - (Result - A))) - (B + (Result - A)) - Y + X
#define AMP_PART_mul_d amp_residue(A, B, Result) + (A * Y + X * (B + Y))
#define AMP_PART_div_d (X - (amp_residue(Result, B, A) + Result * Y)) / (B + Y)
#define AMP_PART_sqrt_d                                                        \
  ((void)Y, X - amp_residue(Result, Result, A)) / (Result + amp_root(A + X))

/* `Varies` has a bit for each operand whose producer may change. */
#define AMP_DEFINE_AS(Function, Name, Op, Format, IsDue)                       \
  AMP_INLINE AmpShadow Function(AmpSite *Site, double A, AmpShadow ShadowA,    \
                                double B, AmpShadow ShadowB, double Result,    \
                                unsigned Tag, int Varies) {                    \
    double X = ShadowA.Part, Y = ShadowB.Part, Part = AMP_PART_##Name;         \
    AmpShadow Shadow;                                                          \
    if (AMP_RARELY(IsDue) ||                                                   \
        AMP_RARELY(Varies & 1 && ShadowA.Tag != Site->From[0]) ||              \
        AMP_RARELY(Varies & 2 && ShadowB.Tag != Site->From[1]) ||              \
        AMP_RARELY(amp_is_news(Site, Op, A, B, Result,                         \
                               Format == AmpFloat ? Part - Result : Part)))    \
      Part = amp_note_##Name(Site, A, ShadowA, B, ShadowB, Result).Part;       \
    Shadow.Part = Part;                                                        \
    Shadow.Tag = Tag;                                                          \
    return Shadow;                                                             \
  }

/* For exact histograms, every instance is tallied in place and none is due. */
#define AMP_DEFINE(Name, Op, Format)                                           \
  AMP_DEFINE_AS(amp_inline_##Name, Name, Op, Format, amp_is_due(Site))         \
  AMP_DEFINE_AS(amp_inline_tallied_##Name, Name, Op, Format,                   \
                (amp_tally(Site->Tallies, Op, A, B, Result,                    \
                           amp_round_off(Op, Format, A, B, Result), 1),        \
                 0))

AMP_EACH_OPERATION(AMP_DEFINE)
AMP_DEFINE_AS(amp_inline_sqrt_f, sqrt_f, AmpCall, AmpFloat, amp_is_due(Site))
AMP_DEFINE_AS(amp_inline_sqrt_d, sqrt_d, AmpCall, AmpDouble, amp_is_due(Site))
#endif

#ifdef __cplusplus
}
#endif

#endif
