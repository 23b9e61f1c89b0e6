# shellcheck shell=bash disable=SC2034 # the lists are read by the scripts that source this one
# The system packages that cm needs, by their Debian names, and a way to get those that are missing.

build_packages=(
  ca-certificates cmake g++ git ninja-build pkg-config
  libcli11-dev libcpp-httplib-dev libcurl4-openssl-dev libeigen3-dev libfmt-dev libre2-dev
  libsimdjson-dev libsqlite3-dev libtomlplusplus-dev libutf8proc-dev libxxhash-dev libyaml-cpp-dev
  libcmark-gfm-dev libcmark-gfm-extensions-dev libicu-dev libmd-dev libzstd-dev nlohmann-json3-dev
)
test_packages=(faketime libgtest-dev python3 python3-venv sqlite3 zstd iproute2 groff-base zsh fish chromium fonts-dejavu-core)

is_installed() {
  # shellcheck disable=SC2016 # dpkg's own variable
  [[ $(dpkg-query -W -f '${Status}' "$1" 2>/dev/null) == "install ok installed" ]]
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "There is no sudo here; run this as root: $*" >&2
    return 1
  fi
}

# Everything goes to standard error, which leaves standard output to cm.
install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    [[ -e ${build:-build}/bin/cm ]] || echo "This is not Debian or Ubuntu. Use scripts/build-with-conda.sh, or install the equivalents of: $*" >&2
    return 0
  fi
  local name missing=()
  for name in "$@"; do is_installed "$name" || missing+=("$name"); done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing with apt-get: ${missing[*]}" >&2
  as_root apt-get update -qq >&2 || echo "apt-get update failed; trying with the lists at hand." >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
