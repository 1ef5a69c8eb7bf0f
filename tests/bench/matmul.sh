#!/usr/bin/env bash
# The matmul kernels beside OpenBLAS, BLIS, libxsmm and Eigen, on one core.
# Ours are tuned by the default search and built four ways: by gcc and clang,
# with -march=native and constant sizes, and ("any") with neither.
#
#   tests/bench/matmul.sh [MxNxK...]
#
# With KEEP=DIR it builds there and leaves DIR/bench and DIR/forms to be run.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
tool=${AMP_REWRITE:-$here/../../build/amp-rewrite}
sources=$here/programs/matmul
work=${KEEP:-$(mktemp -d)}
[[ -v KEEP ]] || trap 'rm -rf "$work"' EXIT
mkdir -p "$work"
cd "$work"

# ours NAME COMPILER...
ours() {
  mkdir -p "$1"
  "$tool" generate matmul --compiler "${*:2}" >"$1/amp_matmul.h"
  "${@:2}" -I"$1" -DNAME="$1" -c "$sources/ours.c" -o "$1.o"
}
ours gcc_fixed gcc -O2 -march=native -DFIXED
ours clang_fixed clang-19 -O2 -march=native -DFIXED
ours gcc_plain gcc -O2
ours clang_plain clang-19 -O2

g++ -O3 -march=native -DNDEBUG -I/usr/include/eigen3 -c "$sources/eigen.cpp"
gcc -O2 -c "$sources/peers.c"
g++ -O2 -march=native "$sources/main.cpp" eigen.o peers.o ./*_*.o -o bench \
  -lopenblas -lblis -lxsmm

gcc -O2 -march=native -Igcc_fixed "$sources/forms.c" -o forms

# The first line shows the kernels that the peers picked. On a processor that is
# newer than they are, set OPENBLAS_CORETYPE and BLIS_ARCH_TYPE.
[[ -v KEEP ]] || { ./bench "$@" && echo && ./forms; }
