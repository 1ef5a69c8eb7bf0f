// What amp-rewrite and the harness in a trial program agree on.
#pragma once

/// If set, the clock is fixed and formats are widened. The value is how many
/// milliseconds the clock advances with each reading.
#define AMP_TICK_VARIABLE "AMP_TRIAL_TICK"

/// If set, the fixed clock starts some seconds later. Durations stay the same,
/// and seeds and dates do not.
#define AMP_LATE_VARIABLE "AMP_TRIAL_LATE"

/// Seeds for the random generators of libc, separated by spaces.
#define AMP_SEEDS_VARIABLE "AMP_TRIAL_SEEDS"

/// A file to which the harness appends these lines:
///   stamp STAMP   a module of that build was loaded
///   module PATH   which module that was
///   loaded PATH   any executable or library in the process
///   clock         the fixed clock was read
///   seed N        a random generator was seeded
///   timer N       nanoseconds spent in the timed function
///   timed N       on a target, the instructions in that function
///   unbuilt PATH  a program could not be built for the target; that says why
#define AMP_REPORT_VARIABLE "AMP_TRIAL_REPORT"

/// A file to which to append `ADDRESS MODULE` for each tick of the processor's
/// time; if the second is set, only for those within the timed function.
#define AMP_SAMPLES_VARIABLE "AMP_TRIAL_SAMPLES"
#define AMP_SAMPLES_TIMED_VARIABLE "AMP_TRIAL_SAMPLES_TIMED"

/// A file to which each program on a target appends its cost, as a line.
#define AMP_COST_VARIABLE "AMP_COST"

/// With a number after it, an argument for a program on a target.
#define AMP_ARGUMENT_VARIABLE "AMP_ARGUMENT_"

/// Each build links a copy of the library with its stamp written over this.
#define AMP_BLANK_STAMP "amp-blank-stamp."

/// The names of gcc and clang, as a POSIX extended regular expression.
#define AMP_COMPILER_NAMES "^(.+-)?(cc|gcc|clang|(c|g|clang)\\+\\+)(-[0-9.]+)?$"

/// Set during a build: the scratch folder, and where in it the launcher is.
#define AMP_SCRATCH_VARIABLE "AMP_TRIAL_SCRATCH"
#define AMP_LAUNCHER "amp-shims/launch"

/// Set for the compilers that a shim starts, which are not captured again.
#define AMP_INSIDE_SHIM_VARIABLE "AMP_INSIDE_SHIM"
