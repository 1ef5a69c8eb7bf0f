#!/usr/bin/env bash
# Times `check` against `clang -fsyntax-only`: on a C example, and on C++ that
# is heavy with library templates. Given FILE [FLAG...], it times that instead.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
tool=${AMP:-$root/build/amp-rewrite}

compare() {
  local file=$1
  shift
  hyperfine --shell=none --ignore-failure --warmup 1 --runs "${RUNS:-10}" \
    "'$tool' check '$file' -- $*" "clang-19 -fsyntax-only '$file' $*"
}

if (($#)); then
  compare "$@"
  exit
fi
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cat >"$scratch/heavy.cpp" <<'END'
#include <algorithm>
#include <complex>
#include <iostream>
#include <random>
#include <regex>
#include <valarray>
float draw(const std::string &text) {
  std::mt19937 engine(std::regex_match(text, std::regex("[0-9]+")));
  std::vector<float> drawn(9, std::normal_distribution<float>()(engine));
  std::sort(drawn.begin(), drawn.end());
  return std::abs(std::complex(drawn[0], drawn[1])) * 0.5;
}
END
compare "$root/examples/lu/lu.c"
compare "$scratch/heavy.cpp"
