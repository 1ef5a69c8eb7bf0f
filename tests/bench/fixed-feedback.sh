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
names=(black-scholes fft k-means)
for name in "${names[@]}"; do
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
  uniq -f1 "$out/points" | tee "$out/$name.steps"
  tail -1 "$out/points" >>"$out/$name.steps"
  awk '$4 != "inf" && $4 < $5 { print "the bound fails at q = " $1; exit 1 }' "$out/points"
done

# An infinite bound runs along the top.
sed -i 's/ inf / 1e4 /' "$out"/*.steps
# gnuplot pads its output with empty groups.
compact() { tr -d '\t' | sed -zE 's/<g [^>]*>\s*<\/g>//g; s/\n+/\n/g'; }
gnuplot <<PLOT | compact >docs/plots/fixed-feedback.svg
set terminal svg size 840,440 font "sans,12" background "white"
set multiplot layout 2,3
set xrange [0:32]
set xtics 8
set lmargin 9
set yrange [0:60]
set ytics 20
set ylabel "casts removed, %"
do for [name in "${names[*]}"] {
  set title name
  plot "$out/".name.".steps" using 1:(100 * \$3 / (\$2 + \$3)) with steps lw 2 notitle
  unset ylabel
}
unset title
set xlabel "q"
set ylabel "absolute error"
set logscale y
set yrange [1e-6:1.2e4]
set ytics 1e-6, 1e2 format "10^{%L}"
unset mytics
unset key
do for [name in "${names[*]}"] {
  plot "$out/".name.".steps" using 1:4 with steps lw 2 lc 7 title "bound", \\
    "" using 1:5 with steps lw 2 lc 6 title "measured"
  unset ylabel
  set key top right samplen 2
}
PLOT
