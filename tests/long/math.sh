#!/usr/bin/env bash
# Checks the generated functions' bounds on every float. It takes some minutes.
# Run it after tests/run.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

build/bin/amp-tests 'long: math bounds hold for every float'
