# shellcheck shell=bash
# Sourced by each demo.sh with the folder that holds cm. Copies that example to a temporary home, and enters its project.
example=$(cd "$(dirname "${BASH_SOURCE[1]}")" && pwd)
name=${example##*/}
bin=$(cd "$1" && pwd)
home=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$home"' EXIT

mkdir -p "$home/.claude/projects/$name" "$home/cm"
cp -R "$example/project" "$home/$name"
for transcript in "$example"/transcripts/*.jsonl; do
  sed "s|/home/dev/$name|$home/$name|g" "$transcript" >"$home/.claude/projects/$name/${transcript##*/}"
done
printf '[gate]\nmanaged_instructions = "~/none"\n' >"$home/cm/config.toml"
cd "$home/$name" || exit

# Prints a caption and a command of cm, and runs it.
show() {
  printf '\n# %s\n$ cm' "$1"
  shift
  for word in "$@"; do [[ $word == *" "* ]] && printf ' "%s"' "$word" || printf ' %s' "$word"; done
  echo
  env -i PATH=/usr/bin:/bin TERM="${TERM:-dumb}" HOME="$home" CM_HOME="$home/cm" \
    CLAUDE_CONFIG_DIR="$home/.claude" CODEX_HOME="$home/.codex" "$bin/cm" "$@"
}

# The same for a command that the gate must refuse.
show_blocked() {
  local status=0
  show "$@" || status=$?
  ((status == 1))
}
