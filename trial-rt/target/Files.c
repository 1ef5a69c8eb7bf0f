// Files as a hosted program expects them. picolibc's own semihosting has one
// console for all three streams, cannot tell a position, and flushes nothing at
// the end.

#include "Runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <semihost.h>
#include <stdio-bufio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MostFiles = 64 };

static struct Open {
  int Handle; ///< 0 if it is closed.
  bool Appends;
  off_t Position;
  FILE *Stream;
} Files[MostFiles];

static int failWith(int Cause) {
  errno = Cause;
  return -1;
}

static struct Open *find(int File) {
  return File >= 0 && File < MostFiles && Files[File].Handle ? Files + File
                                                             : NULL;
}

static off_t seekFile(int File, off_t Offset, int From) {
  struct Open *Known = find(File);
  if (!Known)
    return failWith(EBADF);
  Offset += From == SEEK_CUR   ? Known->Position
            : From == SEEK_END ? (off_t)sys_semihost_flen(Known->Handle)
                               : 0;
  if (Offset < 0 || sys_semihost_seek(Known->Handle, Offset))
    return failWith(Offset < 0 ? EINVAL : ESPIPE);
  return Known->Position = Offset;
}

static ssize_t readFile(int File, void *Bytes, size_t Count) {
  struct Open *Known = find(File);
  if (!Known)
    return failWith(EBADF);
  Count -= sys_semihost_read(Known->Handle, Bytes, Count);
  Known->Position += Count;
  return Count;
}

static ssize_t writeFile(int File, const void *Bytes, size_t Count) {
  struct Open *Known = find(File);
  if (!Known)
    return failWith(EBADF);
  if (Known->Appends)
    seekFile(File, 0, SEEK_END);
  size_t Written = Count - sys_semihost_write(Known->Handle, Bytes, Count);
  Known->Position += Written;
  return Written || !Count ? (ssize_t)Written : failWith(EIO);
}

static int closeFile(int File) {
  struct Open *Known = find(File);
  if (!Known)
    return failWith(EBADF);
  // The standard streams are QEMU's own too.
  if (File > STDERR_FILENO)
    sys_semihost_close(Known->Handle);
  *Known = (struct Open){0};
  return 0;
}

AMP_WEAK __typeof(lseek) lseek __attribute__((alias("seekFile")));
AMP_WEAK __typeof(read) read __attribute__((alias("readFile")));
AMP_WEAK __typeof(write) write __attribute__((alias("writeFile")));
AMP_WEAK __typeof(close) close __attribute__((alias("closeFile")));

AMP_WEAK int open(const char *Name, int Flags, ...) {
  int File = STDERR_FILENO + 1;
  while (find(File))
    ++File;
  if (File == MostFiles)
    return failWith(EMFILE);
  int Handle = sys_semihost_open(
      Name, (Flags & O_ACCMODE) == O_RDONLY  ? SH_OPEN_R_B
            : !(Flags & (O_TRUNC | O_CREAT)) ? SH_OPEN_R_PLUS_B
            : (Flags & O_ACCMODE) == O_WRONLY
                ? (Flags & O_TRUNC ? SH_OPEN_W_B : SH_OPEN_A_B)
            : Flags & O_TRUNC ? SH_OPEN_W_PLUS_B
                              : SH_OPEN_A_PLUS_B);
  if (Handle < 0)
    return failWith(sys_semihost_errno());
  Files[File] = (struct Open){Handle, Flags & O_APPEND};
  return File;
}

AMP_WEAK int fstat(int File, struct stat *Status) {
  if (!find(File))
    return failWith(EBADF);
  *Status = (struct stat){.st_mode = File > STDERR_FILENO ? S_IFREG : S_IFIFO,
                          .st_size = sys_semihost_flen(Files[File].Handle)};
  return 0;
}

AMP_WEAK int isatty(int File) {
  (void)File;
  return 0;
}

AMP_WEAK int rename(const char *From, const char *To) {
  return sys_semihost_rename(From, To) ? failWith(sys_semihost_errno()) : 0;
}

static char Buffers[3][4096];
#define STANDARD(File, Access, Buffering)                                      \
  FDEV_SETUP_BUFIO(File, Buffers[File], sizeof *Buffers, readFile, writeFile,  \
                   seekFile, closeFile, Access, Buffering)
static struct __file_bufio Standard[] = {
    STANDARD(0, __SRD, 0), STANDARD(1, __SWR, 0), STANDARD(2, __SWR, __BLBF)};

FILE *const stdin = (FILE *)&Standard[0];
FILE *const stdout = (FILE *)&Standard[1];
FILE *const stderr = (FILE *)&Standard[2];

void amp_target_open_streams(void) {
  static const int Modes[] = {SH_OPEN_R, SH_OPEN_W, SH_OPEN_A};
  for (int File = 0; File <= STDERR_FILENO; ++File)
    Files[File] = (struct Open){sys_semihost_open(":tt", Modes[File]),
                                .Stream = (FILE *)&Standard[File]};
}

void amp_target_flush_streams(void) {
  for (struct Open *Each = Files; Each < Files + MostFiles; ++Each)
    if (Each->Stream && (Each->Stream->flags & __SWR))
      __bufio_flush(Each->Stream);
}

FILE *__real_fdopen(int File, const char *Mode);
int __real_fflush(FILE *Stream);
int __real_fclose(FILE *Stream);

FILE *__wrap_fdopen(int File, const char *Mode) {
  return find(File) ? Files[File].Stream = __real_fdopen(File, Mode) : NULL;
}

int __wrap_fflush(FILE *Stream) {
  if (Stream)
    return __real_fflush(Stream);
  amp_target_flush_streams();
  return 0;
}

/// picolibc would free a standard stream, which no `malloc` gave.
int __wrap_fclose(FILE *Stream) {
  return Stream == stdin || Stream == stdout || Stream == stderr
             ? __real_fflush(Stream)
             : __real_fclose(Stream);
}
