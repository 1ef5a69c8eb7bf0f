// Gives each thread a block of the run file for each unit that it enters.
#include "Runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/// It holds nothing of its unit's, which may be unloaded.
typedef struct Mapping {
  struct Mapping *Next;
  AmpUnit Unit;
  AmpBlock *Block;
  /// A block outlives its thread, and serves a later one.
  bool InUse;
  pthread_t Owner;
} Mapping;

AmpRun *amp_run;

/// Empty where nobody reads the counts, as when the build runs a generator.
static char RunFile[PATH_MAX];
static Mapping *Mappings;
static pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t ThreadExit;
static bool Started;

void amp_die(const char *Cause) {
  fprintf(stderr, "amp-rewrite: the profiler %s: %s\n", Cause, strerror(errno));
  _exit(125);
}

/// Maps a new part of the run file, in the place of `Old` if that is given.
static void *mapPart(void *Old, size_t Size) {
  int Flags = Old ? MAP_FIXED : 0;
  void *Part = MAP_FAILED;
  if (*RunFile) {
    off_t Start =
        __atomic_fetch_add(&amp_run->Head.End, Size, __ATOMIC_RELAXED);
    // It is opened each time, since programs close what they do not know.
    int File = open(RunFile, O_RDWR | O_CLOEXEC);
    if (File >= 0 && pwrite(File, "", 1, Start + Size - 1) == 1)
      Part = mmap(Old, Size, PROT_READ | PROT_WRITE, Flags | MAP_SHARED, File,
                  Start);
    if (File >= 0)
      close(File);
    if (Part != MAP_FAILED)
      return Part;
    amp_run->Head.Trouble = AmpNoSpace;
  }
  Part = mmap(Old, Size, PROT_READ | PROT_WRITE,
              Flags | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Part == MAP_FAILED)
    amp_die("cannot map its counts");
  return Part;
}

static AmpSite *sitesOf(const Mapping *Map) {
  return (AmpSite *)((char *)Map->Block + amp_sites_offset(Map->Unit.Loads));
}

static void startBlock(Mapping *Map) {
  const AmpUnit *Unit = &Map->Unit;
  Map->Block = mapPart(Map->Block, amp_block_size(Unit->Sites, Unit->Loads));
  AmpSite *Sites = sitesOf(Map);
  AmpFacts *Facts = (AmpFacts *)(Sites + Unit->Sites);
  for (unsigned I = 0; I < Unit->Sites; ++I)
    Sites[I] = (AmpSite){.Low = -1,
                         .CancelLimit = 3,
                         .Tag = Unit->FirstTag + I,
                         .Tallies = &Facts[I].Tallies};
  const AmpChosenLoad *Chosen = (const AmpChosenLoad *)(amp_run + 1);
  for (unsigned I = 0; I < amp_run->Head.ChosenLoads; ++I)
    if (Chosen[I].Unit == Unit->FirstTag)
      *((AmpMark *)Sites - 1 - Chosen[I].Index) = Chosen[I].Mark;
  __atomic_store_n(&Map->Block->Unit, Unit->FirstTag, __ATOMIC_RELEASE);
}

static void lock(void) { pthread_mutex_lock(&Lock); }
static void unlock(void) { pthread_mutex_unlock(&Lock); }

static bool isMine(const Mapping *Map) {
  return Map->InUse && pthread_equal(Map->Owner, pthread_self());
}

/// The child counts from zero, at the addresses that its callers hold.
static void afterForkInChild(void) {
  int Saved = errno;
  for (Mapping **Link = &Mappings; *Link;)
    if (isMine(*Link)) {
      startBlock(*Link);
      Link = &(*Link)->Next;
    } else {
      *Link = (*Link)->Next;
    }
  errno = Saved;
  unlock();
}

static void onThreadExit(void *Unused) {
  (void)Unused;
  amp_release_transit();
  lock();
  for (Mapping *Map = Mappings; Map; Map = Map->Next)
    if (isMine(Map))
      Map->InUse = false;
  unlock();
}

__attribute__((destructor)) static void onUnload(void) {
  // A library that is unloaded must leave no callback behind.
  if (Started)
    pthread_key_delete(ThreadExit);
  // NFS sends what was written through a mapping when the file is closed.
  int File = *RunFile ? open(RunFile, O_WRONLY | O_CLOEXEC) : -1;
  if (File >= 0)
    close(File);
}

/// Makes and maps this process's own run file, as a copy of the blank one.
static AmpRun *copyRun(const char *Name, int Blank) {
  struct stat Status;
  snprintf(RunFile, sizeof RunFile, "%s" AMP_RUN_COPIES "/XXXXXX", Name);
  int File = fstat(Blank, &Status) == 0 ? mkostemp(RunFile, O_CLOEXEC) : -1;
  if (File < 0)
    return NULL;
  AmpRun *Run = ftruncate(File, Status.st_size) == 0
                    ? mmap(NULL, Status.st_size, PROT_READ | PROT_WRITE,
                           MAP_SHARED, File, 0)
                    : MAP_FAILED;
  close(File);
  bool IsCopied =
      Run != MAP_FAILED && pread(Blank, Run, sizeof Run->Head, 0) > 0 &&
      pread(Blank, Run + 1, Run->Head.ChosenLoads * sizeof(AmpChosenLoad),
            sizeof *Run) >= 0;
  return IsCopied ? Run : NULL;
}

static void start(const char *Name) {
  amp_map_tables();
  int Blank = open(Name, O_RDONLY | O_CLOEXEC);
  if (Blank >= 0) {
    amp_run = copyRun(Name, Blank);
    close(Blank);
  } else if (errno == ENOENT) {
    amp_run = amp_reserve(sizeof(AmpRun));
  }
  if (!amp_run)
    amp_die("cannot map its run file");
  Started = pthread_key_create(&ThreadExit, onThreadExit) == 0;
  pthread_atfork(lock, unlock, afterForkInChild);
}

static Mapping *freeMapping(const AmpUnit *Unit) {
  for (Mapping *Map = Mappings; Map; Map = Map->Next)
    if (Map->Unit.FirstTag == Unit->FirstTag && (!Map->InUse || isMine(Map)))
      return Map;
  // Not from malloc, which may be the program's own, and instrumented.
  Mapping *Map = amp_reserve(sizeof *Map);
  if (!Map)
    amp_die("has no memory");
  *Map = (Mapping){.Next = Mappings, .Unit = *Unit};
  startBlock(Map);
  return Mappings = Map;
}

AmpSite *amp_attach(const AmpUnit *Unit) {
  int Saved = errno;
  lock();
  if (!amp_run)
    start(Unit->RunFile);
  Mapping *Map = freeMapping(Unit);
  Map->InUse = true;
  Map->Owner = pthread_self();
  unlock();
  if (Started)
    pthread_setspecific(ThreadExit, Map);
  errno = Saved;
  return sitesOf(Map);
}

void amp_add_edge(unsigned Consumer, unsigned Producer) {
  uint64_t Edge = (uint64_t)Consumer << 32 | Producer;
  // Near its consumer's others, so that few pages are touched.
  unsigned Index = Consumer * 8 + Producer % 8;
  for (unsigned Step = 1; Step <= 64; ++Step) {
    uint64_t *Entry = &amp_run->Edges[Index % AmpEdgeCapacity];
    uint64_t Found = __atomic_load_n(Entry, __ATOMIC_RELAXED);
    if (!Found &&
        __atomic_compare_exchange_n(Entry, &Found, Edge, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return;
    if (Found == Edge)
      return;
    Index += Step < 4 ? 1 : Producer * 2654435761u >> 8 | 1;
  }
  amp_run->Head.Trouble = AmpTooManyEdges;
}
