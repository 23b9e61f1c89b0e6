#!/usr/bin/env bash
# Dreams a temporary copy of this example, in a temporary home. Takes the folder that holds cm.
set -euo pipefail
# shellcheck source=examples/sandbox.sh
source "$(dirname "${BASH_SOURCE[0]}")/../sandbox.sh" "$1"
mv instructions.md CLAUDE.md
touch -t 202603010900 CLAUDE.md # older than the conversations, so that the agent had its rules

show "Four conversations about a small shop become two lines in its CLAUDE.md." dream
show "Every line has a receipt." why pnpm
show "A guess waits in the inbox. So does a rule that the agent ignored, with a check that would enforce it." review
show "What you keep asking for can become a skill." routines
show "Search leads back into a conversation." search why was order mail sent twice --limit 2
show_blocked "What the agent already loads is never published again." remember "Prices are stored in cents, as integers."
printf '\nTo try it on your own history, run this in a project: %s dream --dry-run\n' "$bin/cm"
