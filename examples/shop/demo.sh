#!/usr/bin/env bash
# Dreams a temporary copy of this example, in a temporary home. Takes the folder that holds cm.
set -euo pipefail
# shellcheck source=examples/sandbox.sh
source "$(dirname "${BASH_SOURCE[0]}")/../sandbox.sh" "$1"
mv instructions.md CLAUDE.md

show "Three conversations about a small shop become a block in its CLAUDE.md." dream
show "Every line has a receipt." why pnpm
show_blocked "What the agent already loads is blocked." remember "Prices are stored in cents, as integers."
printf '\nTo try it on your own history, run this in a project: %s dream --dry-run\n' "$bin/cm"
