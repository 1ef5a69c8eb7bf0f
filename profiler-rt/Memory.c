// Shadows of reals in memory, and the hooks that keep them in step when memory
// is copied, filled or allocated.
#include "Runtime.h"

#include <errno.h>
#include <sys/mman.h>

AmpTable amp_tables[2];

void *amp_reserve(size_t Size) {
  void *Pages = mmap(NULL, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Pages == MAP_FAILED ? NULL : Pages;
}

/// Two addresses share a slot only if they agree in the bits of the mask. With
/// 42, the program, its heap and its mappings lie apart.
__attribute__((constructor(101))) void amp_map_tables(void) {
  if (amp_tables[AmpFloat].Slots)
    return;
  int Saved = errno;
  for (size_t Span = 1ul << 42; Span >= 1ul << 34; Span /= 2) {
    size_t Size = Span / 4 * sizeof(AmpSlot);
    char *Slots = amp_reserve(Size + Size / 2);
    if (!Slots)
      continue;
    madvise(Slots, Size + Size / 2, MADV_DONTDUMP);
    amp_tables[AmpDouble] = (AmpTable){Slots + Size, Span - sizeof(double)};
    amp_tables[AmpFloat] = (AmpTable){Slots, Span - sizeof(float)};
    errno = Saved;
    return;
  }
  amp_die("cannot reserve addresses for shadows; lift ulimit -v");
}

AmpShadow amp_load_f(AmpAddress Place, float Value) {
  return amp_inline_load_f(Place, Value);
}

AmpShadow amp_load_d(AmpAddress Place, double Value, AmpMark *Mark) {
  return amp_inline_load_d(Place, Value, Mark);
}

AmpShadow amp_shadow_at(int Format, AmpAddress Place) {
  return shadowAt(Format, Place);
}

void amp_store_f(AmpAddress Place, float Value, AmpShadow Shadow) {
  amp_inline_store_f(Place, Value, Shadow);
}

void amp_store_d(AmpAddress Place, double Value, AmpShadow Shadow) {
  amp_inline_store_d(Place, Value, Shadow);
}

void amp_preset(AmpAddress Object, const AmpPreset *Constants,
                unsigned long Count) {
  for (const AmpPreset *Next = Constants; Next != Constants + Count; ++Next) {
    const char *Place = (const char *)Object + Next->Offset;
    double Value = realAt(Next->Format, Place);
    AmpShadow Shadow = AMP_CONSTANT_d(Value, Next->Error, Next->Rest);
    if (Next->Format == AmpFloat)
      Shadow = AMP_CONSTANT_f(Value, Next->Error, Next->Rest);
    amp_put(amp_slot(Next->Format, Place), checkOf(Next->Format, Value),
            Shadow);
  }
}

AMP_INLINE bool isEmpty(const AmpSlot *Slot) {
#ifdef AMP_LIMBS
  return !(Slot->Shadow.Kind | Slot->Shadow.Tag);
#else
  return !(amp_bits(Slot->Part) | Slot->Tag | Slot->Check);
#endif
}

/// Empty slots are never written, so memory without reals costs no memory.
AMP_INLINE void assign(AmpSlot *To, const AmpSlot *From) {
  if (!isEmpty(To) || !isEmpty(From))
    *To = *From;
}

/// Whether the hooks have anything to do. They also run before `main`.
static bool mayHoldReals(size_t Size) {
  return Size >= sizeof(float) && amp_tables[AmpFloat].Slots;
}

void amp_copy(AmpAddress To, AmpAddress From, unsigned long Size) {
  if (!mayHoldReals(Size))
    return;
  for (int Format = AmpFloat; Format <= AmpDouble; ++Format) {
    size_t Width = sizeof(float) << Format, Count = Size / Width;
    for (size_t I = 0; I < Count; ++I) {
      size_t Offset = (To < From ? I : Count - 1 - I) * Width;
      assign(amp_slot(Format, (const char *)To + Offset),
             amp_slot(Format, (const char *)From + Offset));
    }
  }
}

void amp_swap(AmpAddress A, AmpAddress B, unsigned long Size) {
  for (int Format = AmpFloat; Format <= AmpDouble; ++Format) {
    size_t Width = sizeof(float) << Format;
    for (size_t Offset = 0; Offset + Width <= Size; Offset += Width) {
      AmpSlot *First = amp_slot(Format, (const char *)A + Offset);
      AmpSlot *Second = amp_slot(Format, (const char *)B + Offset);
      AmpSlot Kept = *First;
      assign(First, Second);
      assign(Second, &Kept);
    }
  }
}

static void clearSlots(AmpSlot *Slot, const AmpSlot *End) {
  for (; Slot < End; ++Slot)
    if (!isEmpty(Slot))
      *Slot = (AmpSlot){0};
}

void amp_clear(AmpAddress Place, unsigned long Size) {
  if (!mayHoldReals(Size))
    return;
  for (int Format = AmpFloat; Format <= AmpDouble; ++Format) {
    size_t Count = Size / (sizeof(float) << Format);
    AmpSlot *First = amp_slot(Format, Place), *End = First + Count;
    // A range that wraps around the table is cleared up to the table's end.
    AmpSlot *Limit = amp_slot(Format, (AmpAddress)-1) + 1;
    if (End > Limit)
      End = Limit;
    enum { Many = 1 << 16 };
    if (End - First > 4 * Many) {
      // Large ranges go back to the system, whole pages at a time.
      char *From = (char *)amp_round_up((uintptr_t)First, Many);
      char *To = (char *)((uintptr_t)End / Many * Many);
      madvise(From, To - From, MADV_DONTNEED);
      clearSlots(First, First + Many);
      First = End - Many;
    }
    clearSlots(First, End);
  }
}

// The link wraps these, which catches the calls in the system's templates too.
// Calls in the project's own source come here directly, as the compiler might
// otherwise expand them in place.
void *__real_memmove(void *To, const void *From, size_t Size);
void *__real_memset(void *To, int Byte, size_t Size);

void *amp_memmove(void *To, const void *From, unsigned long Size) {
  amp_copy(To, From, Size);
  return __real_memmove(To, From, Size);
}

void *amp_memset(void *To, int Byte, unsigned long Size) {
  amp_clear(To, Size);
  return __real_memset(To, Byte, Size);
}

#define AMP_ALIAS(Name, Target)                                                \
  AMP_EXTERN __typeof__(Target) Name __attribute__((alias(#Target)))
AMP_ALIAS(__wrap_memcpy, amp_memmove);
AMP_ALIAS(__wrap_memmove, amp_memmove);
AMP_ALIAS(__wrap_memset, amp_memset);

void *__real_calloc(size_t Count, size_t Size);
void *__wrap_calloc(size_t Count, size_t Size) {
  void *Memory = __real_calloc(Count, Size);
  if (Memory)
    amp_clear(Memory, Count * Size);
  return Memory;
}

void *__real_realloc(void *Old, size_t Size);
void *__wrap_realloc(void *Old, size_t Size) {
  void *Memory = __real_realloc(Old, Size);
  // The old size is not known, but what lies beyond it is never read unwritten.
  if (Memory && Old && Memory != Old)
    amp_copy(Memory, Old, Size);
  return Memory;
}
