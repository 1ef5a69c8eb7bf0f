// The file in which a process leaves what it sees. It maps the file and keeps
// its counts there, so nothing is lost however it ends. Each copies a blank
// one, as MPI ranks on two nodes cannot share a mapping; a fork goes on in its
// parent's.
//
//   AmpRun | the AmpChosenLoads | blocks, each at a multiple of AmpAlignment
//   block:   AmpBlock | marks | AmpSites | AmpFacts
#pragma once

#include "Interface.h"

#include <stdint.h>

/// After the name of the blank file, gives that of the folder for the copies.
#define AMP_RUN_COPIES "-copies"

enum { AmpAlignment = 1 << 16, AmpEdgeCapacity = 1 << 19 };

/// What kept a process from recording everything.
enum AmpTrouble { AmpNoTrouble, AmpNoSpace, AmpTooManyEdges };

typedef struct {
  uint32_t Reference, ExactHistograms, Precision, ChosenLoads;
  uint32_t Trouble;
  uint64_t End;
} AmpRunHead;

typedef struct {
  AmpRunHead Head;
  /// A hash set of a consumer's tag, shifted up, with its producer's.
  uint64_t Edges[AmpEdgeCapacity];
} AmpRun;

typedef struct {
  uint64_t Unit;
  uint32_t Index, Mark;
} AmpChosenLoad;

/// What one thread at a time has seen of one unit.
typedef struct {
  uint32_t Unit; ///< Its first tag; written last, and 0 until then.
} AmpBlock;

typedef struct {
  double Operands[3], Result, Shadow;
  uint32_t Origin;
  uint32_t Count; ///< Of the operands; 0 while there is no instance.
} AmpInstance;

typedef struct {
  AmpTallies Tallies;
  /// The count is this less the site's `Left`. Where every instance is tallied
  /// in place, it is the sum of the round-off's histogram.
  uint64_t Granted;
  double Min, Max;
  /// Of a call's first `Arguments` arguments; none until it has had finite
  /// ones.
  double Least[3], Greatest[3];
  uint8_t Arguments, Inexact, HasFractions, MaxCancelled;
  /// The instances that the next sample stands for, less one.
  uint32_t Skipped;
  double MaxError;
  uint64_t NaNs, Infinities, Subnormals, Underflows, Flips;
  AmpInstance Worst, MostCancelled;
} AmpFacts;

static inline uint64_t amp_round_up(uint64_t Size, uint64_t Step) {
  return (Size + Step - 1) / Step * Step;
}

/// From the start of a block.
static inline uint64_t amp_sites_offset(uint64_t Loads) {
  return amp_round_up(sizeof(AmpBlock) + Loads * sizeof(AmpMark), 64);
}

static inline uint64_t amp_block_size(uint64_t Sites, uint64_t Loads) {
  return amp_round_up(amp_sites_offset(Loads) +
                          Sites * (sizeof(AmpSite) + sizeof(AmpFacts)),
                      AmpAlignment);
}

static inline uint64_t amp_first_block(uint64_t ChosenLoads) {
  return amp_round_up(sizeof(AmpRun) + ChosenLoads * sizeof(AmpChosenLoad),
                      AmpAlignment);
}
