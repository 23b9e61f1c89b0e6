#!/usr/bin/env bash
# Installs what is missing, builds cm, and leaves in build/packages the self-contained tarball, the .deb, their
# checksums and install.sh.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

install_packages "${build_packages[@]}" dpkg-dev file
# shellcheck disable=SC2119 # it takes no options
build_cm
[[ -x $build/launcher ]] || { echo "A self-contained tarball needs Linux and glibc's libc.a." >&2; exit 2; }
rm -rf "$build/packages"
cpack --config "$build/CPackConfig.cmake" >&2
rm -rf "$build/packages/_CPack_Packages"
cp "$root/scripts/install.sh" "$build/packages"
ls -d "$build"/packages/*
