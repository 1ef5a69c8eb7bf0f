#!/usr/bin/env bash
# Sweeps q over Black-Scholes, an FFT and k-means on rv32imac, and plots the casts
# removed, and the error bound against the largest error, in docs/plots. Fails if
# a bound is below its error.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

install_packages test bench
amp=${AMP_REWRITE:-build/amp-rewrite}
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
arguments='-O2 main.c -lm -o main'

# The numbers that the program in a folder prints on the target, one a line.
numbers_of() {
  (cd "$1" && "$amp" cross --target rv32imac --cc "$arguments" && ./main) | tr ' ' '\n'
}

amp=$(realpath "$amp")
mkdir -p docs/plots
for name in black-scholes fft k-means; do
  tree=$out/$name
  mkdir "$tree"
  cp "tests/bench/programs/fixed/$name.c" "$tree/main.c"
  echo "$name"
  "$amp" tune "$tree" --build "gcc $arguments" --run ./main --target rv32imac \
    --tolerance 1e-2 --fixed-sweep --out "$out/sweep" 2>"$out/log" | tail -1
  cp -r "$tree" "$out/original"
  numbers_of "$out/original" >"$out/expected"
  rm -r "$out/original"

  echo "q casts removed bound error speed-up"
  tail -n +2 "$out/sweep/fixed-sweep.tsv" | while read -r q casts removed bound _ _ speed _; do
    if ! cmp -s "$out/sweep/q/$q.json" "$out/sweep/q/$((q - 1)).json"; then
      cp -r "$tree" "$out/patched"
      "$amp" rewrite "$out/patched" --build "gcc $arguments" --apply \
        --plan "$out/sweep/q/$q.json" &>"$out/log"
      error=$(numbers_of "$out/patched" | paste - "$out/expected" |
        awk '{ off = $1 > $2 ? $1 - $2 : $2 - $1; if (off > most) most = off }
             END { printf "%.3g", most }')
      rm -r "$out/patched"
    fi
    echo "$q $casts $removed $bound $error $speed"
  done >"$out/points"
  uniq -f1 "$out/points"
  awk '$4 != "inf" && $4 < $5 { exit 1 }' "$out/points"

  gnuplot <<PLOT | tr -d '\t' | grep -v '^$' >"docs/plots/fixed-$name.svg"
set terminal svg size 720,240 font "sans,11" background "white"
set multiplot layout 1,2 title "$name"
set xlabel "q"
set xrange [0:32]
set key top left
set offsets 0, 0, 1, 0
plot "$out/points" using 1:3 with steps lw 2 title "casts removed"
set logscale y
set format y "%.0e"
set key center right
plot "" using 1:4 with steps lw 2 title "bound", "" using 1:5 with steps lw 2 title "measured"
PLOT
done
