// Carries shadows across calls and returns, and those of structs that are
// copied by value. An entry that nobody claims is buried and then overwritten,
// so longjmp and exceptions need no care.
#include "Runtime.h"

#include <string.h>
#include <sys/mman.h>

enum { Capacity = 2048, SearchDepth = 24, Claimed = -3 };

typedef struct {
  uint64_t Bits;
  int Key;
  AmpShadow Shadow;
} Entry;

AMP_INLINE int keyOf(int Position, int Format) { return 2 * Position + Format; }

static AMP_THREAD_LOCAL struct {
  Entry *Ring;
  unsigned Top, Size;
  Entry *Result;
} Thread;

static size_t ringSize(void) { return (Capacity + 1) * sizeof(Entry); }

__attribute__((noinline)) static void startThread(void) {
  Thread.Ring = amp_reserve(ringSize());
  if (!Thread.Ring)
    amp_die("has no memory");
}

void amp_release_transit(void) {
  if (Thread.Ring)
    munmap(Thread.Ring, ringSize());
  Thread = (__typeof__(Thread)){0};
}

AMP_INLINE Entry *atDepth(unsigned Depth) {
  return &Thread.Ring[(Thread.Top - Depth) % Capacity];
}

AMP_INLINE void push(int Key, double Value, AmpShadow Shadow) {
  if (!Thread.Ring)
    startThread();
  ++Thread.Top;
  Thread.Size += Thread.Size < Capacity;
  *atDepth(0) = (Entry){amp_bits(Value), Key, Shadow};
}

AMP_INLINE Entry *find(int Key, double Value) {
  for (unsigned Depth = 0; Depth < Thread.Size && Depth < SearchDepth;
       ++Depth) {
    Entry *Found = atDepth(Depth);
    if (Found->Bits == amp_bits(Value) && Found->Key == Key)
      return Found;
  }
  return NULL;
}

/// What the entry holds stays in place until the next push.
AMP_INLINE void claim(Entry *Found) {
  Found->Key = Claimed;
  while (Thread.Size && atDepth(0)->Key == Claimed) {
    --Thread.Top;
    --Thread.Size;
  }
}

void amp_pass(int Position, int Format, double Value, AmpShadow Shadow) {
  push(keyOf(Position, Format), Value, Shadow);
}

AmpShadow amp_peek(int Position, int Format, double Value) {
  const Entry *Found = find(keyOf(Position, Format), Value);
  return Found ? Found->Shadow : exactShadow(Format, Value);
}

AmpShadow amp_receive(int Position, int Format, double Value) {
  Entry *Found = find(keyOf(Position, Format), Value);
  if (!Found)
    return exactShadow(Format, Value);
  claim(Found);
  return Found->Shadow;
}

void amp_return(int Format, double Value, AmpShadow Shadow) {
  if (!Thread.Ring)
    startThread();
  Thread.Result = &Thread.Ring[Capacity];
  *Thread.Result = (Entry){amp_bits(Value), Format, Shadow};
}

AmpShadow amp_returned(int Format, double Value) {
  const Entry *Result = Thread.Result;
  Thread.Result = NULL;
  return Result && Result->Key == Format && Result->Bits == amp_bits(Value)
             ? Result->Shadow
             : exactShadow(Format, Value);
}

void *amp_send(AmpAddress Object, const char *Layout) {
  for (const char *Place = (const char *)Object; *Layout;
       ++Layout, Place += sizeof(float)) {
    if (*Layout == '.')
      continue;
    int Format = *Layout == 'd';
    push(keyOf(AmpMember, Format), realAt(Format, Place),
         amp_shadow_at(Format, Place));
  }
  return (void *)Object;
}

void *amp_adopt(AmpAddress Object, const char *Layout) {
  for (size_t I = strlen(Layout); I-- > 0;) {
    if (Layout[I] == '.')
      continue;
    int Format = Layout[I] == 'd';
    const char *Place = (const char *)Object + I * sizeof(float);
    double Value = realAt(Format, Place);
    AmpSlot *Slot = amp_slot(Format, Place);
    Entry *Found = find(keyOf(AmpMember, Format), Value);
    if (Found) {
      amp_put(Slot, checkOf(Format, Value), Found->Shadow);
      claim(Found);
    } else if (Value == 0) {
      // Any other value that was made in place has its own shadow there.
      *Slot = (AmpSlot){0};
    }
  }
  return (void *)Object;
}
