#!/usr/bin/env bash
# Tunes the FFT example with integer operators, and prints the instructions of
# the whole program before and after. The counts repeat exactly.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

install_packages test bench
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

printf '%-10s %-7s %-10s %-11s %-10s %-6s %s\n' \
  target frames tolerance before after gain 'bytes added'
for target in rv32imac cortex-m3; do
  for tolerance in 1e-5 0; do
    build/amp-rewrite tune examples/fft --target "$target" --out "$out/fft" \
      --tolerance "$tolerance" --run './fft 10 1' --check './fft 10 16' \
      &>"$out/log" || cat "$out/log"
    jq -r --arg target "$target" --arg tolerance "$tolerance" '.inputs[] |
      (.command | split(" ")[-1]) as $frames |
      (.versions[] | select(.version == "this patch")).speedUp |
      [$target, $frames, $tolerance, .originalCost, .cost, .estimate,
       .codeSize - .originalCodeSize] | @tsv' "$out/fft/report.json" |
      xargs -L1 printf '%-10s %-7d %-10s %-11d %-10d %-6.2f %d\n'
  done
done
