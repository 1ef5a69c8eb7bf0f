#!/usr/bin/env bash
# Executed instructions and code size of each generated operator, beside those
# of libgcc and libm. The counts repeat exactly.
#
#   tests/bench/operators.sh [TARGET]...
#
# With OPERANDS=zero the first operand of each is 0.
set -euo pipefail
shopt -s inherit_errexit

here=$(cd "$(dirname "$0")" && pwd)
tool=$(realpath "${AMP_REWRITE:-$here/../../build/amp-rewrite}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$here/programs/operators.c" .
"$tool" generate operators >amp_operators.h

# A loop's size, less that of the bare loop, is what one inlined use takes. The
# first eleven rows are the custom operators.
report() {
  awk '
    NR == FNR { size[$4] = $2; if ($4 ~ /^amp_(op_|.*(32|64))/) shared += $2; next }
    { printf "%-11s %8.1f %8.1f %8.2f %6d\n", $1, $2, $3, $2 / $3,
        size["ours_" $1] - size["bare_" $1]
      if (FNR <= 11) logs += log($2 / $3)
      if ($3 > $2) losers = losers " " $1 }
    END { printf "geometric mean of the eleven: %.2f\n", exp(logs / 11)
      printf "bytes out of line, for all: %d\n", shared
      printf "slower than libgcc:%s\n\n", losers ? losers : " none" }' "$@"
}

(($#)) || set -- rv32imac cortex-m3 cortex-m0
for target; do
  for width in 32 64; do
    "$tool" cross --target "$target" \
      --cc "-O2 -DWIDTH=$width operators.c -lm -o count"
    ./count "${OPERANDS:-normal}" >counts
    nm --print-size --radix=d count.elf >sizes
    echo "$target, binary$width"
    printf '%-11s %8s %8s %8s %6s\n' operator libgcc ours speed-up bytes
    report sizes counts
  done
done
