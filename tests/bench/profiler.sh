#!/usr/bin/env bash
# What profiling costs, as ratios to a plain `clang -O2` build in the same run.
# Use a Release build of the tool, since its parsing counts in the build's time.
#
#   tests/bench/profiler.sh [fast] [gcc] [exact] [mpfr] [nsan] [large]
set -euo pipefail
shopt -s inherit_errexit

here=$(cd "$(dirname "$0")" && pwd)
tool=${AMP_REWRITE:-$here/../../build/amp-rewrite}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$here/programs" "$work/tree"

# Each of these prints: nanoseconds of a round, peak kB, and the seconds of the
# build as user+system. All times are the processor's.
# The arguments are the compiler's command and the number of rounds.
timed_build() { echo "bash -c 'TIMEFORMAT=%3U+%3S; time $1 -w' 2>built"; }
timed_run() { echo "echo \$(./a.out $1 | cut -d' ' -f1,2) \$(cat built)"; }

plain() {
  (cd "$work/tree" && sh -c "$(timed_build "$1")" &&
    sh -c "$(timed_run "$2")" 2>/dev/null && rm a.out built)
}

profiled() {
  "$tool" profile "$work/tree" --out "$work/out" --build "$(timed_build "$1")" \
    --run "$(timed_run "$2")" "${@:3}" >"$work/log" 2>&1 ||
    { cat "$work/log" >&2 && return 1; }
  cat "$work/out/run1.stdout"
}

measure() {
  local mode=$1 kernel=$2 real=$3 scale=1 compiler=clang-19 rounds=10
  [[ $mode == large ]] && scale=10 rounds=2
  [[ $mode == gcc ]] && compiler=gcc
  local rest="-O2 -DREAL=$real -DSCALE=$scale $kernel.c -lm"
  local base own ours
  base=$(plain "clang-19 $rest" "$rounds")
  own=$(plain "$compiler $rest" 1)
  case $mode in
  fast | gcc) ours=$(profiled "$compiler $rest" 3) ;;
  large) ours=$(profiled "$compiler $rest" 1) ;;
  exact) ours=$(profiled "$compiler $rest" 2 --exact-histograms) ;;
  mpfr) ours=$(profiled "$compiler $rest" 1 --shadow mpfr:128) ;;
  # Its reports of lost digits would otherwise end the run.
  nsan) ours=$(NSAN_OPTIONS=disable_warnings=1:halt_on_error=0 \
    plain "$compiler -fsanitize=numerical $rest" 2) ;;
  *) echo "no such mode: $mode" >&2 && return 2 ;;
  esac
  echo "$kernel $real $base $own $ours"
}

# Memory is the peak as a share of five times the program's own plus 64 MB. It
# and the build are those of the worst kernel.
summarise() {
  awk -v mode="$1" '
    function sum(text, parts) { split(text, parts, "+"); return parts[1] + parts[2] }
    { time = $9 / $3; memory = $10 / (5 * $7 + 65536); build = sum($11) / sum($8)
      row[$2] = row[$2] sprintf(" %10.1f", time); logs[$2] += log(time); n[$2]++
      if (memory > peak[$2]) peak[$2] = memory
      if (build > slowest[$2]) slowest[$2] = build }
    END { for (i = 1; i <= 2; i++) { real = i == 1 ? "float" : "double"
      printf "%-6s %-6s%s %7.1f %7.2f %6.1f\n", mode, real, row[real],
        exp(logs[real] / n[real]), peak[real], slowest[real] } }'
}

kernels=(lu stencil nbody libm recurrence)
(($#)) || set -- fast gcc exact mpfr nsan large
printf '%13s' ''
printf ' %10s' "${kernels[@]}"
printf ' %7s %7s %6s\n' mean memory build
for mode; do
  rows=$(for real in float double; do
    for kernel in "${kernels[@]}"; do measure "$mode" "$kernel" "$real" || exit; done
  done)
  summarise "$mode" <<<"$rows"
done
