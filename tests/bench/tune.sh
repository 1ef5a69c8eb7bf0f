#!/usr/bin/env bash
# Prints the README's figures. It tunes each example from a cold cache, and gives
# what it gained and what that took. Run it on a quiet machine.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

install_packages build test bench
build -DBUILD_TESTING=ON
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

printf '%-16s %-9s %-9s %-8s %-7s %s\n' example target speed-up error builds seconds
for config in examples/*/amp-rewrite.toml; do
  name=$(basename "$(dirname "$config")")
  build/amp-rewrite tune "examples/$name" --out "$out/$name" &>"$out/log" ||
    cat "$out/log"
  jq -r '(first(.inputs[0].versions[] | select(.version == "this patch")) // {}) as $patch |
    [.target, $patch.speedUp.estimate // 1, $patch.error // 0, .builds, .seconds] | @tsv' \
    "$out/$name/report.json" |
    xargs printf '%-16s %-9s %-9.2f %-8.0e %-7d %.0f\n' "$name"
done
