/* What an instrumented unit calls. It is read as C89 to C23 and as C++, before
 * any other header, so it includes none of the system's.
 *
 * The program computes its own values. Each has a shadow, which travels beside
 * it. A suffix _f or _d names the value's format; floats are passed as doubles.
 * Macros here expand among the user's own, so they use only names of ours. */
#ifndef AMP_INTERFACE_H
#define AMP_INTERFACE_H

#ifdef __cplusplus
extern "C" {
#endif

typedef float amp_real_f;
typedef double amp_real_d;
/* For members of unions and packed structs. */
typedef float amp_loose_f __attribute__((__may_alias__, __aligned__(1)));
typedef double amp_loose_d __attribute__((__may_alias__, __aligned__(1)));

enum AmpFormat { AmpFloat, AmpDouble };

#define AMP_INLINE static __inline__ __attribute__((__always_inline__))
#ifdef __cplusplus
#define AMP_EXTERN extern __attribute__((__nothrow__))
#else
#define AMP_EXTERN extern __attribute__((__nothrow__, __leaf__))
#endif

/* `Tag` names the site that gave the value, or is 0. */
typedef struct {
#ifdef AMP_LIMBS
  unsigned long Limbs[AMP_LIMBS];
  long Exponent;
  int Kind; /* MPFR's, plus 8; or 0 for a shadow that equals its value. */
#else
  double Part; /* For a float, the shadow; for a double, what to add to it. */
#endif
  unsigned Tag;
} AmpShadow;

/* A value is counted when the next one comes. By then its bin has long been
 * known, and the processor need not guess whether later loads depend on it. */
enum { AmpBins = 128 };
typedef struct {
  unsigned long Waiting; /* A bin plus one, or 0. */
  unsigned long Counts[1 + AmpBins];
} AmpHistogram;

/* Round-off goes by how many binades it lies below the result. */
typedef struct {
  AmpHistogram RoundOff, Gap, Cancelled;
} AmpTallies;

/* One thread's view of a site. An instance that stays within these limits can
 * change no fact about the site, and is only counted. */
typedef struct {
  long Left;               /* Instances until the next sample. */
  unsigned long Low, Span; /* The known range, as bits without the sign. */
  double ErrorLimit, CancelLimit;
  unsigned From[2]; /* The last producer of each operand. */
  unsigned Tag;
  AmpTallies *Tallies;
} AmpSite;

typedef struct {
  const char *RunFile;
  unsigned FirstTag; /* It also names the unit. */
  unsigned Sites, Loads;
} AmpUnit;

/* This thread's sites. The marks of the unit's loads lie below them. */
AMP_EXTERN AmpSite *amp_attach(const AmpUnit *Unit);
#ifdef AMP_UNIT
static const AmpUnit amp_unit = {AMP_UNIT};
static __thread AmpSite *amp_attached;
AMP_INLINE AmpSite *amp_enter(void) {
  if (__builtin_expect(!amp_attached, 0))
    amp_attached = amp_attach(&amp_unit);
  return amp_attached;
}
#endif
typedef unsigned AmpMark;
#define AMP_MARK(Index) ((AmpMark *)amp_sites - 1 - (Index))

/* Operations. `Result` is what the program got. */
#define AMP_ARITHMETIC(Name)                                                   \
  AmpShadow Name(AmpSite *Site, double A, AmpShadow ShadowA, double B,         \
                 AmpShadow ShadowB, double Result)
/* clang-format off */
#define AMP_EACH_OPERATION(Do)                                                 \
  Do(add_f, AmpAdd, AmpFloat) Do(add_d, AmpAdd, AmpDouble)                     \
  Do(sub_f, AmpSub, AmpFloat) Do(sub_d, AmpSub, AmpDouble)                     \
  Do(mul_f, AmpMul, AmpFloat) Do(mul_d, AmpMul, AmpDouble)                     \
  Do(div_f, AmpDiv, AmpFloat) Do(div_d, AmpDiv, AmpDouble)
/* clang-format on */

/* The whole operation, the same with exact histograms, and its rare path. */
#define AMP_DECLARE(Name, Op, Format)                                          \
  AMP_EXTERN AMP_ARITHMETIC(amp_##Name);                                       \
  AMP_EXTERN AMP_ARITHMETIC(amp_tallied_##Name);                               \
  AMP_EXTERN AMP_ARITHMETIC(amp_note_##Name);
AMP_EACH_OPERATION(AMP_DECLARE)
AMP_EXTERN AMP_ARITHMETIC(amp_note_sqrt_f);
AMP_EXTERN AMP_ARITHMETIC(amp_note_sqrt_d);

/* `Function` is a position in Functions.def. */
AMP_EXTERN AmpShadow amp_call(AmpSite *Site, int Format, int Function, double A,
                              AmpShadow ShadowA, double B, AmpShadow ShadowB,
                              double C, AmpShadow ShadowC, double Result);
AMP_EXTERN AmpShadow amp_narrow(AmpSite *Site, double A, AmpShadow ShadowA,
                                double Result);
AMP_EXTERN AmpShadow amp_from_integer(AmpSite *Site, int Format, long A,
                                      double Result);
AMP_EXTERN AmpShadow amp_from_wider(AmpSite *Site, int Format, long double A,
                                    double Result);
AMP_EXTERN void amp_to_integer(AmpSite *Site, int Format, double A,
                               AmpShadow ShadowA);

/* A comparison is the set of orders in which it holds. */
enum { AmpLess = 1, AmpEqual = 2, AmpGreater = 4, AmpUnordered = 8 };
AMP_EXTERN void amp_compare(AmpSite *Site, int Format, int Holds, double A,
                            AmpShadow ShadowA, double B, AmpShadow ShadowB);

/* What to print for a value: in a reference run, its shadow. */
AMP_EXTERN double amp_shown(int Format, double Value, AmpShadow Shadow);

/* Memory. A shadow is dropped when the value beside it has been overwritten. */
typedef const volatile void *AmpAddress;
AMP_EXTERN AmpShadow amp_load_f(AmpAddress Place, float Value);
AMP_EXTERN AmpShadow amp_load_d(AmpAddress Place, double Value, AmpMark *Mark);
AMP_EXTERN void amp_note_read(AmpSite *Site, double Value);
AMP_EXTERN AmpShadow amp_shadow_at(int Format, AmpAddress Place);
AMP_EXTERN void amp_store_f(AmpAddress Place, float Value, AmpShadow Shadow);
AMP_EXTERN void amp_store_d(AmpAddress Place, double Value, AmpShadow Shadow);
AMP_EXTERN void amp_copy(AmpAddress To, AmpAddress From, unsigned long Size);
AMP_EXTERN void amp_swap(AmpAddress A, AmpAddress B, unsigned long Size);
AMP_EXTERN void amp_clear(AmpAddress Place, unsigned long Size);
AMP_EXTERN void *amp_memmove(void *To, const void *From, unsigned long Size);
AMP_EXTERN void *amp_memset(void *To, int Byte, unsigned long Size);

/* A constant in an object's initialiser, which is its value plus the errors. */
typedef struct {
  unsigned long Offset;
  int Format;
  double Error, Rest;
} AmpPreset;
AMP_EXTERN void amp_preset(AmpAddress Object, const AmpPreset *Constants,
                           unsigned long Count);

/* Calls. Shadows wait on a stack of the thread's own, and are claimed by
 * position and value, so either side may be code that knows nothing of them.
 * A layout has a letter for each four bytes of an object: f, d, or a dot. */
enum { AmpMember = -1 }; /* The position of any member of an object. */
AMP_EXTERN void amp_pass(int Position, int Format, double Value,
                         AmpShadow Shadow);
AMP_EXTERN AmpShadow amp_receive(int Position, int Format, double Value);
AMP_EXTERN AmpShadow amp_peek(int Position, int Format, double Value);
AMP_EXTERN void amp_return(int Format, double Value, AmpShadow Shadow);
AMP_EXTERN AmpShadow amp_returned(int Format, double Value);
AMP_EXTERN void *amp_send(AmpAddress Object, const char *Layout);
AMP_EXTERN void *amp_adopt(AmpAddress Object, const char *Layout);

/* In a build without shadows, a site's mark says what becomes of its values. */
enum { AmpRounds = 1, AmpDisturbs, AmpShakes };
AMP_EXTERN double amp_perturb(AmpMark How, double Value)
    __attribute__((__const__));
AMP_INLINE double amp_round(AmpMark How, double Value) {
  return How == AmpRounds ? (double)(float)Value : Value;
}
AMP_INLINE double amp_switch(AmpMark How, double Value) {
  return __builtin_expect(How > AmpRounds, 0) ? amp_perturb(How, Value)
                                              : amp_round(How, Value);
}

AMP_INLINE unsigned long amp_bits(double Value) {
  unsigned long Bits;
  __builtin_memcpy(&Bits, &Value, sizeof Bits);
  return Bits;
}

/* Notes that a load ran, and the bits of its value that a float lacks. */
enum { AmpRan = 1 << 29 };
AMP_INLINE void amp_read(AmpMark *Mark, double Value) {
  *Mark |= (unsigned)amp_bits(Value) | AmpRan;
}

#ifdef AMP_LIMBS
AMP_EXTERN AmpShadow amp_constant(double Value, double Error, double Rest);
AMP_EXTERN AmpShadow amp_negate(AmpShadow Shadow);
#define AMP_EXACT_f(Value) ((AmpShadow){{0}, 0, 0, 0})
#define AMP_EXACT_d AMP_EXACT_f
#define AMP_CONSTANT_f amp_constant
#define AMP_CONSTANT_d amp_constant
#define amp_widen(Value, Shadow) (Shadow)
#else
#define AMP_EXACT_f(Value) ((AmpShadow){(amp_real_d)(Value), 0})
#define AMP_EXACT_d(Value) ((AmpShadow){0, 0})
#define AMP_CONSTANT_f(Value, Error, Rest) ((AmpShadow){(Value) + (Error), 0})
#define AMP_CONSTANT_d(Value, Error, Rest) ((AmpShadow){Error, 0})

AMP_INLINE AmpShadow amp_negate(AmpShadow Shadow) {
  Shadow.Part = -Shadow.Part;
  return Shadow;
}

AMP_INLINE AmpShadow amp_widen(double Value, AmpShadow Shadow) {
  Shadow.Part = Value - Value == 0 ? Shadow.Part - Value : 0;
  return Shadow;
}
#endif

#ifdef __cplusplus
}

#if __cplusplus >= 201103L
/* These hand on an object, so that they can wrap it inside an expression. */
template <class T> constexpr T &&amp_sent(T &&Object, const char *Layout) {
  return (void)(__builtin_is_constant_evaluated() ||
                amp_send(__builtin_addressof(Object), Layout)),
         static_cast<T &&>(Object);
}

template <class T> constexpr T &&amp_adopted(T &&Object, const char *Layout) {
  return (void)(__builtin_is_constant_evaluated() ||
                amp_adopt(__builtin_addressof(Object), Layout)),
         static_cast<T &&>(Object);
}

/* Retyped code passes a copy where a float meets a reference to a double. */
inline const double &amp_referred(AmpMark How, const double &Value,
                                  double &&Copy = 0) {
  return How == AmpRounds ? Copy = amp_round(How, Value) : Value;
}

template <class T> constexpr const T *amp_address(const T &Object) {
  return __builtin_addressof(Object);
}

/* Tells the instances of a template apart, by the real in a type: 1 for float
 * and 2 for double, with 4 for each step that leads to it. */
template <class T> struct amp_kind {
  enum { amp_value = 0 };
};
template <> struct amp_kind<float> {
  enum { amp_value = 1 };
};
template <> struct amp_kind<double> {
  enum { amp_value = 2 };
};
template <class T> struct amp_kind_below {
  enum { amp_value = amp_kind<T>::amp_value + 4 };
};
template <class T> struct amp_kind<const T> : amp_kind<T> {};
template <class T> struct amp_kind<T &> : amp_kind<T> {};
template <class T> struct amp_kind<T &&> : amp_kind<T> {};
template <class T> struct amp_kind<T *> : amp_kind_below<T> {};
template <template <class...> class C, class T, class... Rest>
struct amp_kind<C<T, Rest...>> : amp_kind_below<T> {};
template <template <class, unsigned long> class C, class T, unsigned long N>
struct amp_kind<C<T, N>> : amp_kind_below<T> {};
#endif
#endif

#endif
