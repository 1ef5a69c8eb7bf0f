// Carries shadows across calls and returns, and those of structs that are
// copied by value. An entry that nobody claims is buried and then overwritten,
// so longjmp and exceptions need no care.
#include "Runtime.h"

#include <string.h>
#include <sys/mman.h>

enum { Capacity = 2048, SearchDepth = 24 };

/// An entry's key is one of these, or from `keyOf`.
enum { Free, Claimed };

typedef struct {
  uint64_t Bits;
  long Key;
  AmpShadow Shadow;
} Entry;

typedef struct {
  unsigned Top;
  Entry Result, Ring[Capacity];
} Stack;

static AMP_THREAD_LOCAL Stack *ThreadsStack;

__attribute__((noinline)) static Stack *startThread(void) {
  ThreadsStack = amp_reserve(sizeof(Stack));
  if (!ThreadsStack)
    amp_die("has no memory");
  return ThreadsStack;
}

AMP_INLINE Stack *stack(void) {
  return AMP_RARELY(!ThreadsStack) ? startThread() : ThreadsStack;
}

void amp_release_transit(void) {
  if (ThreadsStack)
    munmap(ThreadsStack, sizeof(Stack));
  ThreadsStack = NULL;
}

AMP_INLINE int keyOf(int Position, int Format) {
  return Claimed + 1 + 2 * (Position - AmpMember) + Format;
}

AMP_INLINE Entry *atDepth(Stack *Own, unsigned Depth) {
  return &Own->Ring[(Own->Top - Depth) % Capacity];
}

AMP_INLINE void set(Entry *Place, int Key, double Value, AmpShadow Shadow) {
  Place->Bits = amp_bits(Value);
  Place->Key = Key;
  Place->Shadow = Shadow;
}

AMP_INLINE bool holds(const Entry *Place, int Key, double Value) {
  return Place->Bits == amp_bits(Value) && Place->Key == Key;
}

AMP_INLINE void push(Stack *Own, int Key, double Value, AmpShadow Shadow) {
  ++Own->Top;
  set(atDepth(Own, 0), Key, Value, Shadow);
}

AMP_INLINE Entry *find(Stack *Own, int Key, double Value) {
#pragma GCC unroll 1
  for (unsigned Depth = 0; Depth < SearchDepth; ++Depth) {
    Entry *Found = atDepth(Own, Depth);
    if (holds(Found, Key, Value))
      return Found;
    if (Found->Key == Free)
      break;
  }
  return NULL;
}

/// What the entry holds stays in place until the next push.
AMP_INLINE Entry *claim(Stack *Own, int Key, double Value) {
  Entry *Found = find(Own, Key, Value);
  if (Found)
    for (Found->Key = Claimed; atDepth(Own, 0)->Key == Claimed; --Own->Top)
      atDepth(Own, 0)->Key = Free;
  return Found;
}

AMP_INLINE AmpShadow shadowIn(const Entry *Found, int Format, double Value) {
  return Found ? Found->Shadow : exactShadow(Format, Value);
}

void amp_pass(int Position, int Format, double Value, AmpShadow Shadow) {
  push(stack(), keyOf(Position, Format), Value, Shadow);
}

AmpShadow amp_peek(int Position, int Format, double Value) {
  return shadowIn(find(stack(), keyOf(Position, Format), Value), Format, Value);
}

AmpShadow amp_receive(int Position, int Format, double Value) {
  return shadowIn(claim(stack(), keyOf(Position, Format), Value), Format,
                  Value);
}

void amp_return(int Format, double Value, AmpShadow Shadow) {
  set(&stack()->Result, keyOf(0, Format), Value, Shadow);
}

AmpShadow amp_returned(int Format, double Value) {
  Entry *Result = &stack()->Result;
  bool Holds = holds(Result, keyOf(0, Format), Value);
  Result->Key = Free;
  return shadowIn(Holds ? Result : NULL, Format, Value);
}

AMP_INLINE void sendReal(Stack *Own, int Format, const char *Place) {
  push(Own, keyOf(AmpMember, Format), realAt(Format, Place),
       shadowAt(Format, Place));
}

void *amp_send(AmpAddress Object, const char *Layout) {
  Stack *Own = stack();
  for (const char *Place = (const char *)Object; *Layout;
       ++Layout, Place += sizeof(float))
    if (*Layout == 'f')
      sendReal(Own, AmpFloat, Place);
    else if (*Layout == 'd')
      sendReal(Own, AmpDouble, Place);
  return (void *)Object;
}

AMP_INLINE void adoptReal(Stack *Own, int Format, const char *Place) {
  double Value = realAt(Format, Place);
  const Entry *Found = claim(Own, keyOf(AmpMember, Format), Value);
  // Any other value that was made in place has its own shadow there.
  if (Found || Value == 0)
    amp_put(amp_slot(Format, Place), checkOf(Format, Value),
            shadowIn(Found, Format, Value));
}

void *amp_adopt(AmpAddress Object, const char *Layout) {
  Stack *Own = stack();
  for (size_t I = strlen(Layout); I-- > 0;)
    if (Layout[I] == 'f')
      adoptReal(Own, AmpFloat, (const char *)Object + I * sizeof(float));
    else if (Layout[I] == 'd')
      adoptReal(Own, AmpDouble, (const char *)Object + I * sizeof(float));
  return (void *)Object;
}
