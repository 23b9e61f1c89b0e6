#!/usr/bin/env bash
# Dreams a temporary copy of this example, in a temporary home. Takes the folder that holds cm.
set -euo pipefail
example=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
bin=$(cd "$1" && pwd)
home=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$home"' EXIT

mkdir -p "$home/.claude/projects/shop" "$home/cm"
cp -R "$example/project" "$home/shop"
mv "$home/shop/instructions.md" "$home/shop/CLAUDE.md"
for transcript in "$example"/transcripts/*.jsonl; do
  sed "s|/home/dev/shop|$home/shop|g" "$transcript" >"$home/.claude/projects/shop/${transcript##*/}"
done
printf '[gate]\nmanaged_instructions = "~/none"\n' >"$home/cm/config.toml"
cd "$home/shop"

show() {
  printf '\n# %s\n$ cm' "$1"
  shift
  for word in "$@"; do [[ $word == *" "* ]] && printf ' "%s"' "$word" || printf ' %s' "$word"; done
  echo
  env -i PATH=/usr/bin:/bin TERM="${TERM:-dumb}" HOME="$home" CM_HOME="$home/cm" \
    CLAUDE_CONFIG_DIR="$home/.claude" CODEX_HOME="$home/.codex" "$bin/cm" "$@"
}

show "Three conversations about a small shop become a block in its CLAUDE.md." dream
show "Every line has a receipt." why pnpm
status=0
show "What the agent already loads is blocked." remember "Prices are stored in cents, as integers." || status=$?
((status == 1))
printf '\nTo try it on your own history, run this in a project: %s dream --dry-run\n' "$bin/cm"
