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

AMP_INLINE AmpShadow amp_inline_load_f(AmpAddress Place, float Value) {
  return amp_get(amp_slot(AmpFloat, Place), amp_check_f(Value),
                 AMP_EXACT_f(Value));
}

AMP_INLINE AmpShadow amp_inline_load_d(AmpAddress Place, double Value,
                                       AmpMark *Mark) {
  amp_read(Mark, Value);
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

#ifndef AMP_LIMBS
/* A * B - C, rounded once. Switching the instruction on for the whole unit
 * would change what the system's headers do. */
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

/* The `Part` of a result, from the operands A and B and their parts X and Y. */
#define AMP_PART_add_f X + Y
#define AMP_PART_sub_f X - Y
#define AMP_PART_mul_f (X * Y)
#define AMP_PART_div_f X / Y
#define AMP_PART_add_d amp_lost(A, B, Result) + Y + X
#define AMP_PART_sub_d amp_lost(A, -B, Result) - Y + X
#define AMP_PART_mul_d amp_residue(A, B, Result) + (A * Y + X * (B + Y))
#define AMP_PART_div_d (X - (amp_residue(Result, B, A) + Result * Y)) / (B + Y)

/* `Varies` has a bit for each operand whose producer may change. */
#define AMP_DEFINE(Name, Error, MayCancel)                                     \
  AMP_INLINE AmpShadow amp_inline_##Name(                                      \
      AmpSite *Site, double A, AmpShadow ShadowA, double B, AmpShadow ShadowB, \
      double Result, int Varies) {                                             \
    double X = ShadowA.Part, Y = ShadowB.Part;                                 \
    double Part = AMP_PART_##Name, Size = __builtin_fabs(Result);              \
    AmpShadow Shadow;                                                          \
    if (__builtin_expect(                                                      \
            --Site->Left < 0 || amp_bits(Size) - Site->Low > Site->Span ||     \
                !(__builtin_fabs(Error) <= Site->ErrorLimit * Size) ||         \
                (MayCancel && __builtin_fabs(A) > Site->CancelLimit * Size) || \
                (Varies & 1 && ShadowA.Tag != Site->From[0]) ||                \
                (Varies & 2 && ShadowB.Tag != Site->From[1]),                  \
            0))                                                                \
      Part = amp_note_##Name(Site, A, ShadowA, B, ShadowB, Result).Part;       \
    Shadow.Part = Part;                                                        \
    Shadow.Tag = Site->Tag;                                                    \
    return Shadow;                                                             \
  }

AMP_DEFINE(add_f, Part - Result, 1)
AMP_DEFINE(sub_f, Part - Result, 1)
AMP_DEFINE(mul_f, Part - Result, 0)
AMP_DEFINE(div_f, Part - Result, 0)
AMP_DEFINE(add_d, Part, 1)
AMP_DEFINE(sub_d, Part, 1)
AMP_DEFINE(mul_d, Part, 0)
AMP_DEFINE(div_d, Part, 0)
#endif

#ifdef __cplusplus
}
#endif

#endif
