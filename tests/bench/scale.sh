#!/usr/bin/env bash
# scale.sh [LINES...]: times each command on generated trees, by default of
# 10,000 and 100,000 lines. All runs on one core, so run it on a quiet machine,
# after examples/run or tests/run.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

install_packages bench
tool=$PWD/build/amp-rewrite
pattern=$PWD/tests/bench/programs/scale
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
taskset -pc "$(taskset -pc $$ | grep -o '[0-9]*$')" $$ >/dev/null

# generate PARTS: each has 100 lines, and ten make a unit. The first is busy.
generate() {
  local part unit
  cp "$pattern"/{shared.c,shared.h,Makefile} .
  for ((part = 0; part < $1; part++)); do
    unit=unit$((part / 10)).c
    [[ -f $unit ]] || echo '#include "shared.h"' >"$unit"
    sed "s/NUMBER/$part/g" "$pattern/part.c" >>"$unit"
  done
  {
    echo '#include "shared.h"'
    seq -f 'double part_%g(void);' 0 $(($1 - 1))
    echo 'int main(void) {'
    echo '  for (int i = 0; i < 5000; i++) part_0();'
    seq -f '  printf("%%.9g\n", part_%g());' 0 $(($1 - 1))
    echo '}'
  } >main.c
}

# row LABEL COMMAND...: the log gets each line of output with its time.
row() {
  { /usr/bin/time -qf '%e %M' -o "$work/cost" "${@:2}" || (($? == 1)); } 2>&1 |
    ts -s %.s >"$work/log"
  awk -v label="$1" '{ printf "  %-22s %7.2f s %6d MB\n", label, $1, $2 / 1024 }' "$work/cost"
}

(($#)) || set -- 10000 100000
for lines; do
  mkdir "$work/$lines"
  cd "$work/$lines"
  generate $((lines / 100))
  echo "$(cat ./*.c | wc -l) lines"
  row 'clang -fsyntax-only' clang-19 -fsyntax-only ./*.c
  row build make
  rm ./*.o prog
  row check "$tool" check ./*.c
  row profile "$tool" profile --build make --run ./prog --out "$work/profiled$lines"
  row rewrite "$tool" rewrite --build make --out "$work/rewritten$lines" \
    --profile "$work/profiled$lines/profile.json"
  row tune "$tool" tune --build make --run ./prog --tolerance 1e-4 --out "$work/tuned$lines"
  awk 'counts { sum += $1 - start }
    { counts = /reading the sources|weighing the changes/; start = $1 }
    END { printf "  %-22s %7.2f s\n", "of which analysis", sum }' "$work/log"
  tail -2 "$work/log" | grep -o '[0-9]* builds' | sed 's/^/  /'
done
