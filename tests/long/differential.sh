#!/usr/bin/env bash
# differential.sh [--csmith] SEED|FIRST-LAST...: checks generated programs, as
# docs/testing.md describes. Run it after tests/run.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

generator=tests/differential/grammar
if [[ ${1:-} == --csmith ]]; then
  generator=csmith
  shift
fi
build/bin/amp-differential build/differential "$generator" "$@"
