#!/usr/bin/env bash
# Trains the estimator of fixed point, into shipped/fixed/estimator.txt.
# Prints its balanced accuracy on programs that were left out of training, beside
# that of the cost table. With --measure, it first measures the candidates anew
# into tests/bench/fixed-candidates.tsv, for which the machine must be quiet.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

install_packages test bench
amp=${AMP_REWRITE:-build/amp-rewrite}
candidates=tests/bench/fixed-candidates.tsv
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# measure KERNEL TARGET REPEATS: a row for each candidate that ran. Of those that
# the table rates alike, only the first counts.
measure() {
  "$amp" tune "$out/tree" --build 'gcc -O2 kernels.c -lm -o kernels' \
    --run "./kernels $1 $3" --target "$2" --tolerance 1e-4 --fixed-sweep \
    --out "$out/sweep" &>"$out/log" || return 0
  awk -F'\t' -v OFS='\t' -v name="$1" -v target="$2" \
    '{ split($10, feature, ",") }
     NR > 1 && $7 != "nan" && !seen[sprintf("%.2g", feature[3])]++ {
       print name, target, $7, $9, $10
     }' \
    "$out/sweep/fixed-sweep.tsv"
}

if [[ ${1:-} == --measure ]]; then
  mkdir "$out/tree"
  cp tests/bench/programs/fixed/kernels.c "$out/tree"
  gcc "$out/tree/kernels.c" -lm -o "$out/list"
  turn=0
  targets=(rv32imac cortex-m3 cortex-m0)
  for kernel in $("$out/list"); do
    measure "$kernel" host 20000
    measure "$kernel" "${targets[turn++ % 3]}" 100
  done >"$candidates"
fi

# The classes are 0 for slower, 1 for the same and 2 for faster. Each weighs
# alike, however many candidates it has.
rows() {
  awk -F'\t' '{ class[NR] = ($3 >= 0.8) + ($3 >= 1.2); size[class[NR]]++; row[NR] = $5 }
    END {
      for (r = 1; r <= NR; r++) {
        printf "%d:%g", class[r], NR / 3 / size[class[r]]
        count = split(row[r], feature, ",")
        for (f = 1; f <= count; f++) printf " %d:%s", f - 1, feature[f]
        print ""
      }
    }'
}

cat >"$out/conf" <<CONF
objective = multi:softmax
num_class = 3
num_round = 12
max_depth = 1
min_child_weight = 2
eta = 0.4
nthread = 1
verbosity = 0
data = "$out/train?format=libsvm"
test:data = "$out/test?format=libsvm"
model_out = "$out/model.json"
name_pred = "$out/guess"
name_dump = "$out/dump"
CONF
boost() { xgboost "$out/conf" "$@" &>"$out/log"; }

for program in $(cut -f1 "$candidates" | uniq); do
  grep -vP "^$program\t" "$candidates" | rows >"$out/train"
  grep -P "^$program\t" "$candidates" >"$out/left"
  rows <"$out/left" >"$out/test"
  boost
  boost task=pred "model_in=$out/model.json"
  paste <(cut -f3,4 "$out/left") "$out/guess"
done | awk -F'\t' '{
    class = ($1 >= 0.8) + ($1 >= 1.2); size[class]++
    table[class] += ($2 != "slower") + ($2 == "faster") == class
    trees[class] += $3 == class
  }
  END {
    split("slower same faster", name, " ")
    printf "%-9s %-11s %-6s %s\n", "class", "candidates", "trees", "table"
    for (c = 0; c < 3; c++) {
      printf "%-9s %-11d %-6d %d\n", name[c + 1], size[c], trees[c], table[c]
      of_trees += trees[c] / size[c]; of_table += table[c] / size[c]
    }
    printf "balanced accuracy: trees %.0f%%, table %.0f%%\n", of_trees / 0.03, of_table / 0.03
  }'

rows <"$candidates" >"$out/train"
boost
boost task=dump "model_in=$out/model.json"
cp "$out/dump" shipped/fixed/estimator.txt
