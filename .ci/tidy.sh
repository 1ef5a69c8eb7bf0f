#!/usr/bin/env bash
# tidy.sh FILE...: runs clang-tidy on sources that have the same flags, as one
# unit. Most of its time goes to the headers, which they then share. So the
# names in one folder's anonymous namespaces must differ.
set -euo pipefail

others=()
for file in "${@:2}"; do
  others+=(--extra-arg=-Xclang --extra-arg=-include --extra-arg=-Xclang
    "--extra-arg=$PWD/$file")
done
exec clang-tidy-19 -p build --quiet --extra-arg=-fno-caret-diagnostics \
  "${others[@]}" "$1"
