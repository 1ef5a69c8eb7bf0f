#!/usr/bin/env bash
# Fuzzes each reader for ten minutes of CPU time, under ASan and UBSan. Run it
# after tests/run. The corpora grow in build/fuzz, where failing inputs go too.
#
#   [CPU_SECONDS=600] tests/long/fuzz.sh [profile] [plan] [config] [output]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

(($#)) || set -- profile plan config output
work=$PWD/build/fuzz

# tune_sample NAME OPTION...
tune_sample() {
  local out=$work/tunes/$1
  build/amp-rewrite tune tests/fuzz/sample --out "$out" --use "$@" >/dev/null
  cp "$out/plan.json" "$work/plan/$1"
  cp "$out/profile.json" "$work/profile/$1"
}

make_seeds() {
  mkdir -p "$work"/{profile,plan,config,output}
  tune_sample precision --time multiply --keep smooth
  tune_sample matmul --time multiply
  tune_sample math --time decay
  tune_sample fixed --time smooth --target rv32imac
  tune_sample operators --time smooth --target rv32imac
  cp shipped/targets/* "$work/config"
  local file
  for file in {examples/*,tests/fuzz/sample}/amp-rewrite.toml; do
    cp "$file" "$work/config/$(basename "$(dirname "$file")")"
  done
  # One for each option, whose name would be hard to guess.
  for file in $(build/amp-rewrite tune --help | grep -oP '^ +--\K[a-z-]+'); do
    printf '%s\n' build='"make"' run='"./a"' tolerance=1 "$file=\"a=1\"" \
      >"$work/config/$file"
  done
  cp tests/fuzz/outputs/* "$work/output"
  touch "$work/seeded"
}

[[ -f $work/seeded ]] || make_seeds
for reader; do
  echo "== $reader"
  cmake --build build --target "fuzz-$reader" >/dev/null
  status=0
  { (
    cd "$work"
    ulimit -c 0 -S -t "${CPU_SECONDS:-600}"
    exec "../bin/fuzz-$reader" -timeout=20 -print_funcs=0 -artifact_prefix="$reader-" "$reader"
  ); } 2>"$work/$reader.log" || status=$?
  # Only the end of its time may stop it.
  if ((status != 128 + $(kill -l XCPU))); then
    tail -n 60 "$work/$reader.log"
    exit 1
  fi
  grep '^#' "$work/$reader.log" | tail -n 1
done
