// Containers zero their new memory in code that is not instrumented, and a zero
// that was there before may have had another shadow. This file is linked only
// into programs that call operator new.
#include "Runtime.h"

#define AMP_WRAP_NEW(Name)                                                     \
  void *__real_##Name(size_t Size);                                            \
  void *__wrap_##Name(size_t Size) {                                           \
    void *Memory = __real_##Name(Size);                                        \
    amp_clear(Memory, Size);                                                   \
    return Memory;                                                             \
  }

AMP_WRAP_NEW(_Znwm)
AMP_WRAP_NEW(_Znam)
