#!/usr/bin/env bash
# Compares the generated operators with MPFR where CI cannot afford to: every
# unary one in binary32 on all 2^32 operands, and all operands of the fused ones
# in a small format. It takes about a quarter of an hour of one core.
#
#   tests/long/operators.sh [nearest] [zero] [down] [up] [sincos] [small]
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
tool=${AMP_REWRITE:-$here/../../build/amp-rewrite}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

(($#)) || set -- nearest zero down up sincos small

for part; do
  echo "== $part"
  if [[ $part == small ]]; then
    "$(dirname "$(realpath "$tool")")/amp-tests" '[long operators]'
    continue
  fi
  "$tool" generate operators --rounding "${part/sincos/nearest}" >"$work/amp_operators.h"
  gcc -O3 -march=native -I"$work" -DWIDTH=32 -DPRECISION=24 "$here/unary.c" \
    "$here/../cases/operators/subject.c" -lmpfr -lm -o "$work/unary"
  "$work/unary" "$part"
done
