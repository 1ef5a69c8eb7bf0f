// In Debian 12's libstdc++ for picolibc, a file stream writes the bytes of its
// `FILE` in the place of its text, and gives no position after a seek. These
// take the place of three members of `std::__basic_file<char>`, which begins
// with its `FILE *`.

#include <stddef.h>
#include <stdio.h>

ptrdiff_t __wrap__ZNSt12__basic_fileIcE6xsputnEPKci(FILE **File,
                                                    const char *Bytes,
                                                    ptrdiff_t Count) {
  return fwrite(Bytes, 1, Count, *File);
}

ptrdiff_t __wrap__ZNSt12__basic_fileIcE8xsputn_2EPKciS2_i(FILE **File,
                                                          const char *First,
                                                          ptrdiff_t FirstCount,
                                                          const char *Second,
                                                          ptrdiff_t Count) {
  ptrdiff_t Written = fwrite(First, 1, FirstCount, *File);
  return Written + fwrite(Second, 1, Count, *File);
}

long long __wrap__ZNSt12__basic_fileIcE7seekoffExSt12_Ios_Seekdir(
    FILE **File, long long Offset, int From) {
  return fseek(*File, Offset, From) ? -1 : ftell(*File);
}
