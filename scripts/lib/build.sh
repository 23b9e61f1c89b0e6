# shellcheck shell=bash
# Sourced by run.sh and test.sh. CM_BUILD names another build folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${CM_BUILD:-$root/build}
# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"

cores=$(getconf _NPROCESSORS_ONLN)

# Takes options for CMake. Silent when there is nothing to do.
build_cm() {
  local generator=()
  if [[ ! -e $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
  if [[ ! -e $build/build.ninja && ! -e $build/Makefile ]] || (($# > 0)); then
    cmake -S "$root" -B "$build" ${generator[@]+"${generator[@]}"} --log-level=WARNING "$@" >&2
  fi
  if [[ ! -e $build/bin/cm ]]; then
    echo "Building cm; the first time takes a few minutes." >&2
    cmake --build "$build" --parallel "$cores" >&2
  elif ! cmake --build "$build" --parallel "$cores" >"$build/last-build.log" 2>&1; then
    cat "$build/last-build.log" >&2
    return 1
  fi
}

# Takes requirements files, and leaves their packages in $build/venv.
install_python_packages() {
  local file options=()
  for file in "$@"; do options+=(-r "$file"); done
  [[ -x $build/venv/bin/pip ]] || python3 -m venv "$build/venv"
  "$build/venv/bin/pip" install -q --disable-pip-version-check "${options[@]}" >&2
}
