#!/usr/bin/env bash
# Tunes each example from a cold cache, and sweeps the two from the paper. Prints
# what each gained, and what it took in builds and in rounds of one clean build
# and run. Run it on a quiet machine, after examples/run or tests/run.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

install_packages bench
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

printf '%-16s %-9s %-8s %-7s %-8s %s\n' example speed-up error builds seconds rounds
for config in examples/*/amp-rewrite.toml; do
  name=$(basename "$(dirname "$config")")
  build/amp-rewrite tune "examples/$name" --out "$out/$name" &>"$out/log" ||
    cat "$out/log"
  jq -r '(.inputs[0].versions[] | select(.version == "this patch")) as $patch |
    [$patch.speedUp.estimate, $patch.error, .builds, .seconds,
     .seconds / .roundSeconds] | @tsv' "$out/$name/report.json" |
    xargs printf '%-16s %-9.2f %-8.0e %-7d %-8.0f %.0f\n' "$name"
done

for name in lu gauss-legendre; do
  echo
  echo "sweep of $name"
  build/amp-rewrite sweep "examples/$name" --out "$out/sweep" 2>"$out/log" ||
    cat "$out/log"
done
