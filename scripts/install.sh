#!/bin/sh
# Installs cm from its tarball, or upgrades it. It needs nothing else of the project.
set -eu

usage() {
  cat <<'END'
Usage: install.sh [--prefix DIR] [--sha256 SUM] TARBALL
       install.sh [--prefix DIR] --remove

  TARBALL        a path, or an http(s) address
  --prefix DIR   where to install (default: ~/.local)
  --sha256 SUM   what its checksum must be (default: that in TARBALL.sha256)
  --remove       take the programs away, after `cm uninstall`; the store stays
END
}

die() {
  echo "install.sh: $1" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

fetch() {
  case $1 in
    http://* | https://*)
      if has curl; then
        curl --fail --silent --show-error --location --proto-redir =https --output "$2" "$1"
      elif has wget; then
        wget -q -O "$2" "$1"
      else
        die "downloading needs curl or wget"
      fi
      ;;
    *) cp -- "${1#file://}" "$2" ;;
  esac
}

unpack_checked() {
  fetch "$source" "$work/tarball" || die "cannot get $source"
  if [ -z "$wanted" ]; then
    fetch "$source.sha256" "$work/sum" || die "cannot get $source.sha256; give the checksum with --sha256"
    wanted=$(head -c 64 "$work/sum")
  fi
  if has sha256sum; then found=$(sha256sum <"$work/tarball"); else found=$(shasum -a 256 <"$work/tarball"); fi
  [ "${found%% *}" = "$(echo "$wanted" | tr A-F a-f)" ] || die "the checksum of $source is ${found%% *}, not $wanted"
  mkdir "$work/new"
  tar -xozf "$work/tarball" -C "$work/new" --strip-components 1 || die "cannot unpack $source"
  version=$("$work/new/bin/claude-memory" --version) || die "$source holds no cm that runs on this machine"
}

is_our_link() {
  [ -L "$prefix/$1" ] && [ "$(readlink "$prefix/$1")" = "$tree/$1" ]
}

# Calls a function with each file of a tree that gets a link under the prefix.
each_linked_file() {
  for file in "$1"/bin/* "$1"/share/man/*/* "$1"/share/bash-completion/*/* "$1"/share/zsh/*/* "$1"/share/fish/*/*; do
    [ ! -e "$file" ] || "$2" "${file#"$1"/}"
  done
}

add_link() {
  is_our_link "$1" && return
  if [ -z "$over_source_install" ] && { [ -e "$prefix/$1" ] || [ -L "$prefix/$1" ]; }; then
    echo "Left alone, since it is not ours: $prefix/$1"
  else
    mkdir -p "$prefix/${1%/*}"
    ln -sfn "$tree/$1" "$prefix/$1"
  fi
}

drop_dead_link() {
  if [ ! -e "$tree/$1" ] && is_our_link "$1"; then rm "$prefix/$1"; fi
}

# Also after a failure or Ctrl-C, where it puts the old version back.
clean_up() {
  if [ -n "$source" ] && [ -d "$work/old" ] && [ ! -e "$tree" ]; then mv "$work/old" "$tree"; fi
  rm -rf "$work"
}

prefix=${HOME:+$HOME/.local}
wanted=
source=
remove=
while [ $# -gt 0 ]; do
  case $1 in
    --prefix | --sha256) [ -n "${2-}" ] || die "$1 needs a value" ;;
  esac
  case $1 in
    --prefix) prefix=$2 && shift ;;
    --sha256) wanted=$2 && shift ;;
    --remove) remove=yes ;;
    -h | --help) usage && exit 0 ;;
    -*) die "unknown option $1; see --help" ;;
    *) if [ -z "$source" ]; then source=$1; else die "give one tarball"; fi ;;
  esac
  shift
done
[ -n "$prefix" ] || die "HOME is not set; give --prefix"
[ "${source:+yes}" != "$remove" ] || die "give either a tarball or --remove; see --help"

[ -n "$remove" ] || mkdir -p -- "$prefix/lib"
prefix=$(CDPATH='' cd -- "$prefix" && pwd -P) || die "cm is not installed there"
# Every version lies at this one path, so hooks and schedules outlive an upgrade.
tree=$prefix/lib/claude-memory
[ ! -e "$tree" ] || [ -e "$tree/bin/cm-hook" ] || die "$tree is not ours; move it, or give another --prefix"
[ -z "$remove" ] || [ -e "$tree" ] || die "cm is not installed in $tree"
work=$(mktemp -d "$tree.XXXXXX")
trap clean_up EXIT
trap 'exit 2' HUP INT TERM

# `cmake --install` into the same prefix left files where the links go.
over_source_install=
if [ "$(readlink "$prefix/bin/cm-list-needs-dreaming")" = cm ] && [ ! -L "$prefix/bin/cm-hook" ]; then
  over_source_install=yes
fi

[ -n "$remove" ] || unpack_checked
[ ! -e "$tree" ] || mv "$tree" "$work/old"
if [ -z "$remove" ]; then
  mv "$work/new" "$tree"
  each_linked_file "$tree" add_link
fi
each_linked_file "$work/old" drop_dead_link

if [ -n "$remove" ]; then
  echo "Removed cm from $prefix."
  exit
fi
echo "Installed $version in $tree."
name=cm
[ "$(command -v cm)" = "$prefix/bin/cm" ] || ! has cm || name=claude-memory
is_our_link bin/cm || name=claude-memory
[ "$name" = cm ] || echo "Another program is called cm here, so type claude-memory in its place."
has claude-memory || echo "Add $prefix/bin to your PATH."
[ -d "$work/old" ] || echo "Next, in a project: $name dream"
