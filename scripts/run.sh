#!/usr/bin/env bash
# Installs what is missing and builds cm. With arguments it then runs cm; with none it shows an example.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

install_packages "${build_packages[@]}"
# shellcheck disable=SC2119 # the arguments are cm's
build_cm
if (($# > 0)); then exec "$build/bin/cm" "$@"; fi
exec "$root/examples/shop/demo.sh" "$build/bin"
