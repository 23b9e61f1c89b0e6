#!/usr/bin/env bash
# Packs the existing build, and uses each form of it as a stranger would: not as root, with the checkout and the build
# folder gone, and with no network. Nothing is compiled, and nothing is installed on this machine. Needs Linux.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
cp "$root/tests/packaging/use_installed.py" "$scratch"

rm -rf "$build/packages"
cpack --config "$build/CPackConfig.cmake" >&2
cmake --install "$build" --prefix "$scratch/a prefix" >/dev/null
mkdir "$scratch/tarball"
tar -xzf "$build"/packages/cm-*.tar.gz -C "$scratch/tarball" --strip-components 1
dpkg-deb --extract "$build"/packages/cm_*.deb "$scratch/deb"
apt-get install --simulate --no-install-recommends "$build"/packages/cm_*.deb >/dev/null

if ((EUID == 0)); then
  isolate=(unshare --mount --net)
  as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
else
  isolate=(unshare --mount --net --map-root-user)
  as_user=(unshare --map-user "$EUID" --map-group "$(id -g)")
fi

cd "$scratch"
for prefix in "a prefix" tarball deb/usr; do
  # Empty folders are mounted over the two, which only this command sees.
  # shellcheck disable=SC2016 # the inner shell's arguments
  "${isolate[@]}" sh -ec 'mount -t tmpfs none "$1"; mount -t tmpfs none "$2"; ip link set lo up; shift 2; exec "$@"' \
    sh "$build" "$root" "${as_user[@]}" /usr/bin/python3 use_installed.py "$scratch/$prefix" "$root" "$build"
  echo "Works: $prefix"
done
