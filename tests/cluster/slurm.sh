#!/usr/bin/env bash
# slurm.sh AMP_REWRITE: tunes through Slurm, while jobs are lost in each way.
# shellcheck source=tests/cluster/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/cluster/slurm-server.sh
source "$cases/slurm-server.sh"

# Notes each run's job. The runs whose numbers are in $STALLS then wait for the
# test, and end as if all were well, with a result that would spoil the tune.
cat >run.sh <<'END'
echo "$SLURM_JOB_ID" >>"$WORK/runs"
./a.out
case " $STALLS " in *" $(wc -l <"$WORK/runs") "*)
  trap 'echo spoilt; exit 0' TERM
  echo "$SLURM_JOB_ID" >"$WORK/stalled"
  while [ -e "$WORK/stalled" ]; do sleep 0.1; done
  echo spoilt
esac
END
export WORK=$work
mkdir "$work/shared"
build='cc -O1 -DPAUSE=200000 ring.c'
tune=(amp-rewrite tune --build "$build" --run 'sh run.sh' --use precision
  --unused WITH_MPI --tolerance 1e-5 --budget 600 --slurm "$work/shared")

await_stall() {
  await "a run to stall" test -s "$work/stalled"
  job=$(<"$work/stalled")
  : >"$work/stalled"
}
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
check_nothing_is_left() {
  await "the jobs to end" queue_is_empty
  [[ -z $(ls "$work/shared") ]] || fail "the shared folder is not empty"
}

echo "== Lost jobs"
# A run of the original, of the profiler, of a candidate, and of the timing.
# shellcheck disable=SC2016
text='a b; $(touch x) `c`'
STALLS='1 4 6 10' "${tune[@]}" --sbatch "--time 10 --comment '$text'" &
tuner=$!
await_stall
[[ $(squeue --noheader --format='%l %k') == "10:00 $text" ]] ||
  fail "the options did not reach sbatch as text"
scancel "$job"
await_stall
sbatch --quiet --partition=urgent --exclusive --output=/dev/null --wrap=true
await_stall
scontrol suspend "$job"
scontrol resume "$job"
rm "$work/stalled"
await_stall
scancel --full --signal=KILL "$job"
wait "$tuner"
check_nothing_is_left

most=$(jq '[.sites[].count] | max' amp-out/profile.json)
((most == 10000)) || fail "the profile has $most sums, and the program 10000"
# In the last job: the lost run again, all rounds of two, and the patch as it is.
rounds=$(jq '[.. | .repeats? // empty] | max' amp-out/report.json)
last=$(uniq -c "$work/runs" | awk 'END { print $1 }')
((last >= 2 * rounds + 3)) || fail "$rounds rounds were not timed in one job"

echo "== Ctrl-C, with one job running and one pending"
rm "$work/runs"
set -m
STALLS=1 "${tune[@]}" --out "$work/out" --check 'sh run.sh' --jobs 2 \
  --sbatch --exclusive &
tuner=$!
set +m
await_stall
is_one_pending() { [[ -n $(squeue --noheader --states=pending) ]]; }
await "the second job" is_one_pending
kill -INT "$tuner"
! wait "$tuner" || fail "the tune was not interrupted"
check_nothing_is_left

echo "== Options that Slurm refuses"
said=$("${tune[@]}" --out "$work/out" --sbatch '-p none' 2>&1) &&
  fail "the tune went on"
[[ $said == *"invalid partition"* ]] || fail "it said: $said"

echo "== The patch, without Slurm"
before=$(sh -c "$build && ./a.out")
git apply amp-out/changes.patch
grep -q 'float now' ring.c || fail "the ring is not in float"
agree "$before" "$(sh -c "$build && ./a.out")"
