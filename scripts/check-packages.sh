#!/usr/bin/env bash
# Packs the build, and uses each way to get cm as a stranger would. Nothing of cm is installed on this machine.
# Arguments are further Debian releases to try the tarball in. Needs Debian or Ubuntu, and root or sudo.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

install_packages bash-static busybox-static ccache iproute2 mmdebstrap openssl python3
"$root/scripts/package.sh" >/dev/null
packages=$build/packages

scratch=$(mktemp -d)
trap 'as_root rm -rf --one-file-system "$scratch"' EXIT
chmod 755 "$scratch"

use() {
  as_root unshare --mount --net env -C / PYTHONPATH="$root/tests" \
    /usr/bin/python3 -B "$root/tests/packaging/use_installed.py" "$@"
}

# A root with a shell and no library at all, not even a libc.
check_tarball_alone() {
  local bare=$scratch/bare tool
  mkdir -p "$bare"/{bin,etc,usr}
  ln -s ../bin "$bare/usr/bin"
  cp /bin/busybox "$bare/bin"
  for tool in $(/bin/busybox --list); do [[ $tool == busybox ]] || ln -s busybox "$bare/bin/$tool"; done
  cp /bin/bash-static "$bare/bin/bash"
  use tarball "$bare" "$packages"
  echo "Works: the tarball, in a root with no libraries"
}

check_tarball_in() {
  as_root mmdebstrap --quiet --variant=essential --include=ca-certificates,git,wget "$1" "$scratch/$1"
  use tarball "$scratch/$1" "$packages"
  echo "Works: the tarball, in $1"
}

# In the least of this release that has apt, so that a dependency that is not declared is missing.
check_deb() {
  local system=$scratch/deb release
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  as_root mmdebstrap --quiet --variant=apt --dpkgopt=force-unsafe-io --skip=cleanup/apt/lists "$release" "$system"
  as_root cp "$packages"/cm_*.deb "$system/tmp/cm.deb"
  local apt=(as_root env DEBIAN_FRONTEND=noninteractive LC_ALL=C chroot "$system" apt-get -qq -y -o Dpkg::Use-Pty=0)
  "${apt[@]}" install --no-install-recommends /tmp/cm.deb libcurl4 ca-certificates &>"$scratch/apt.log" ||
    { cat "$scratch/apt.log" && false; }
  use deb "$system"
  "${apt[@]}" purge cm >/dev/null
  if find "$system/usr" \( -name cm -o -name 'cm[-.]*' -o -name _cm -o -name 'claude-memory*' \) | grep .; then
    echo "Removing the .deb left those behind." >&2
    return 1
  fi
  echo "Works: the .deb, installed and removed"
}

# The clone is built at the checkout's path and with its options, so that ccache has every object that is the same.
check_git_url() {
  local options as_owner=()
  git clone --quiet "file://$root" "$scratch/clone"
  mkdir "$scratch/build"
  mapfile -t options < <(sed -nE 's/^(CM_WARNINGS_AS_ERRORS|CMAKE_(BUILD_TYPE|CXX_COMPILER|CXX_FLAGS|EXE_LINKER_FLAGS)):/-D&/p' \
    "$build/CMakeCache.txt")
  ((EUID == 0)) || as_owner=(--map-root-user)
  # shellcheck disable=SC2016 # the inner shell's
  scratch=$scratch root=$root build=$build cores=$cores unshare --mount "${as_owner[@]}" sh -ec '
    mount --bind "$scratch/clone" "$root"
    mkdir -p "$build"
    mount --bind "$scratch/build" "$build"
    cd /
    cmake -S "$root" -B "$build" -G Ninja "$@"
    cmake --build "$build" --parallel "$cores"
    cmake --install "$build" --prefix "$scratch/a prefix"' sh "${options[@]}" &>"$scratch/build.log" ||
    { cat "$scratch/build.log" && false; }
  use source "$scratch/a prefix" "$build" "$root"
  echo "Works: a build from a git URL"
}

check_tarball_alone
for release in "$@"; do check_tarball_in "$release"; done
check_deb
check_git_url
