#!/usr/bin/env bash
# Builds cm with conda-forge's compiler and libraries, on macOS or any Linux and without root. Arguments go to CMake.
# The programs use the libraries in build-conda/env, also once installed. CM_BUILD names another build folder.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${CM_BUILD:-$root/build-conda}
environment=$build/env

conda=$(command -v micromamba || command -v mamba || command -v conda) || {
  echo "This needs micromamba, mamba or conda." >&2
  exit 2
}
packages=$root/scripts/lib/conda-forge.yml
if ! cmp -s "$packages" "$environment/made-from.yml"; then
  "$conda" env create --yes --quiet --prefix "$environment" --file "$packages"
  cp "$packages" "$environment/made-from.yml"
fi
"$conda" run --prefix "$environment" cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING \
  -DCMAKE_PREFIX_PATH="$environment" -DCMAKE_INSTALL_RPATH="$environment/lib" -DCM_STATIC_HOOK=OFF "$@"
"$conda" run --prefix "$environment" cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)"
echo "Built. To install: $environment/bin/cmake --install $build --prefix ~/.local"
