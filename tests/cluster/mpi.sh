#!/usr/bin/env bash
# mpi.sh AMP_REWRITE: profiles and tunes a program of two ranks.
# shellcheck source=tests/cluster/common.sh
source "$(dirname "$0")/common.sh"
need mpicc mpicxx mpirun

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
flags='-O1 -DWITH_MPI -DPAUSE=600000'
run='mpirun --oversubscribe --mca pml ob1 --mca btl self,vader -n 2 ./a.out'
built_and_run() { sh -c "mpicc $flags ring.c && $run && rm a.out"; }
before=$(built_and_run) || skip "mpirun does not work here"

amp-rewrite profile --build "mpicc $flags ring.c" --run "$run"
most=$(jq '[.sites[].count] | max' amp-out/profile.json)
((most == 30000)) || fail "the ranks have 10000 and 20000 sums, not $most"

# mpi.h has code of its own in C++.
amp-rewrite tune --build "mpicxx $flags -x c++ ring.c" --run "$run" \
  --use precision --tolerance 1e-5 --budget 600
git apply amp-out/changes.patch
grep -q 'MPI_FLOAT.*MPI_FLOAT' ring.c || fail "the messages are not in float"
agree "$before" "$(built_and_run)"
