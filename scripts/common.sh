# shellcheck shell=bash
# What examples/run, tests/run and .ci/run share. Sourcing it moves to the root
# of the repository.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

packages_for() {
  local job
  for job; do
    sed -n "s/^$job //p" third_party/packages.txt | tr ' ' '\n'
  done
}

# install_packages JOB...: the jobs are those of third_party/packages.txt.
install_packages() {
  local package missing=() as_root=()
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if ! grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
    echo "This is not Debian 12. Going on, in the hope that it has the like of:"
    packages_for "$@" | xargs | fold -s
    return
  fi
  for package in $(packages_for "$@"); do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  apt=("${as_root[@]}" "${apt[@]}")
  # One broken source fails the update, though ours may well be there.
  "${apt[@]}" update || true
  if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; then
    echo "Install these as root, then run again: ${missing[*]}" >&2
    exit 2
  fi
  # Debian starts and enables these servers, but the tests run their own.
  for package in "${missing[@]}"; do
    if [[ $package =~ ^(munge|slurmctld|slurmd)$ ]]; then
      "${as_root[@]}" invoke-rc.d "$package" stop || true
      "${as_root[@]}" update-rc.d "$package" disable
    fi
  done
}

# build CMAKE_OPTION...: a folder that is configured keeps its generator,
# compiler and build type.
build() {
  local options=("$@")
  if [[ ! -f build/CMakeCache.txt ]]; then
    options+=(-G Ninja -DCMAKE_BUILD_TYPE=Release)
    if command -v clang++-19 >/dev/null; then
      options+=(-DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19)
    fi
  fi
  cmake -S . -B build --log-level=WARNING "${options[@]}"
  cmake --build build --parallel "$(nproc)"
}
