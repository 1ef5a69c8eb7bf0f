#!/usr/bin/env bash
# Times one tune with each --jobs in $JOBS, and gives a hash of each patch.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
tool=$(realpath "${AMP:-$here/../../build/amp-rewrite}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$here/programs/waiting.c" "$work"
cd "$work"

for jobs in ${JOBS:-1 4 8}; do
  rm -rf amp-out
  "$tool" tune --build 'cc -O1 waiting.c' --run './a.out 400' \
    --check './a.out 800' --tolerance 1e-5 --use precision --budget 3600 \
    --jobs "$jobs" >/dev/null 2>&1
  printf '%2d jobs: %.0f s, %d builds, patch %.8s\n' "$jobs" \
    "$(jq .seconds amp-out/report.json)" "$(jq .builds amp-out/report.json)" \
    "$(sha1sum <amp-out/changes.patch)"
done
