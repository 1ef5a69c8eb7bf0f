# shellcheck shell=bash
# What the tests that need servers share. Sourcing it starts the test again in a
# network that has only loopback, among processes that all end with it.

set -euo pipefail

skip() {
  echo "Skipped: $*"
  exit 77
}

fail() {
  echo "Failed: $*" >&2
  exit 1
}

need() {
  local program
  for program; do
    command -v "$program" >/dev/null || skip "$program is not installed"
  done
}

# await DESCRIPTION COMMAND...
await() {
  local until=$((SECONDS + ${patience:-120}))
  until "${@:2}"; do
    ((SECONDS < until)) || fail "waited in vain for $1"
    sleep 0.2
  done
}

# agree BEFORE AFTER: both are a word and a number, within 1e-5 of each other.
agree() {
  awk -v a="${1#* }" -v b="${2#* }" \
    'BEGIN { exit !(a != b && (a - b) ^ 2 < (1e-5 * a) ^ 2) }' ||
    fail "the patched program gives $2 for $1"
}

PATH=$(dirname "$(realpath "$1")"):$PATH:/usr/sbin:/sbin
need unshare ip jq
if [[ -z ${AMP_TEST_ISOLATED-} ]]; then
  isolated=(unshare --net --uts --pid --mount-proc --fork --kill-child)
  ((EUID == 0)) || isolated+=(--map-root-user)
  "${isolated[@]}" true || skip "the kernel gives no private network"
  AMP_TEST_ISOLATED=$(mktemp -d)
  export AMP_TEST_ISOLATED
  trap 'rm -rf "$AMP_TEST_ISOLATED"' EXIT
  "${isolated[@]}" bash "$0" "$@"
  exit
fi
ip link set lo up

cases=$(realpath "$(dirname "$0")")
work=$AMP_TEST_ISOLATED
mkdir "$work/tree"
cp "$cases"/ring.c "$work/tree"
cd "$work/tree"
