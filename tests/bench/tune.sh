#!/usr/bin/env bash
# Tunes each example from a cold cache, and sweeps the two from the paper. Prints
# what each gained, and what it took in builds and in rounds of one clean build
# and run. Run it on a quiet machine, after examples/run or tests/run.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

install_packages bench
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# row LABEL EXAMPLE [OPTION...]
row() {
  rm -rf "$out/tuned"
  build/amp-rewrite tune "examples/$2" --out "$out/tuned" "${@:3}" &>"$out/log" ||
    cat "$out/log"
  jq -r '(first(.inputs[0].versions[] | select(.version == "this patch")) // {}) as $patch |
    [$patch.speedUp.estimate // 1, $patch.error // 0, .builds, .seconds,
     .seconds / .roundSeconds] | @tsv' "$out/tuned/report.json" |
    xargs printf '%-24s %-9.2f %-8.0e %-7d %-8.0f %.0f\n' "$1"
}

printf '%-24s %-9s %-8s %-7s %-8s %s\n' example speed-up error builds seconds rounds
for config in examples/*/amp-rewrite.toml; do
  name=$(basename "$(dirname "$config")")
  row "$name" "$name"
done

echo
echo 'precision alone, and at a tolerance that leaves no worthwhile change'
for name in stencil nbody; do
  row "$name" "$name" --use precision
  row "$name at 1e-13" "$name" --use precision --tolerance 1e-13
done

for name in lu gauss-legendre; do
  echo
  echo "sweep of $name"
  build/amp-rewrite sweep "examples/$name" --out "$out/sweep" 2>"$out/log" ||
    cat "$out/log"
done
