#!/usr/bin/env bash
# Times the generated functions against libmvec and SLEEF, and tunes a loop of
# libm calls and the Black-Scholes example. It needs AVX2. Run it on a quiet
# machine, after examples/run or tests/run.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

install_packages bench
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

fits=(exp:-20:20 exp2:-20:20 exp10:-6:6 log:1e-3:1e3 log2:1e-3:1e3 log10:1e-3:1e3
  pow:0.01:100:0.5:3 sin:-6.3:6.3 cos:-6.3:6.3 sincos:-6.3:6.3 tanh:-8:8
  atan2:-100:100:-100:100 erf:-4:4 sqrt:1e-3:1e3 rsqrt:1e-3:1e3)
printf 'ROW(%s)\n' "${fits[@]//:/, }" >"$out/rows.h"
widths=(-mno-avx512f)
grep -q avx512f /proc/cpuinfo && widths+=(-mprefer-vector-width=512)
for type in float double; do
  build/amp-rewrite generate math --type $type --tolerance 1e-5 "${fits[@]/#/--fit=}" >"$out/amp_math.h"
  for width in "${widths[@]}"; do
    "${CC:-gcc}" -O3 -march=native "$width" -DREAL_IS_FLOAT="$([[ $type == float ]] && echo 1 || echo 0)" \
      -I"$out" tests/bench/programs/math-functions.c -lsleef -lmvec -lm -o "$out/functions"
    echo "Functions in $type, at 1e-5, with $width"
    "$out/functions"
  done
done

# tuned NAME DIR OPTION...
tuned() {
  build/amp-rewrite tune "${@:2}" --out "$out/tuned" &>"$out/log" || cat "$out/log"
  jq -r '.inputs[0].versions[] | select(.version == "this patch") |
    [.speedUp.estimate, .speedUp.low, .speedUp.high, .error] | @tsv' "$out/tuned/report.json" |
    xargs printf '%-36s %.1fx (%.1f to %.1f), error %.0e\n' "$1"
}

mkdir "$out/loop"
cp tests/bench/programs/math-loop.c "$out/loop"
for flags in '-O3 -march=native' -O2; do
  tuned "libm loop, $flags" "$out/loop" --tolerance 1e-5 --run ./a.out \
    --build "${CC:-gcc} $flags math-loop.c -lm"
done
tuned "Black-Scholes kernel" examples/black-scholes
