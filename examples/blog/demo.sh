#!/usr/bin/env bash
# From notes to a blocked idea to a committed draft, in a temporary home. Takes the folder that holds cm.
set -euo pipefail
# shellcheck source=examples/sandbox.sh
source "$(dirname "${BASH_SOURCE[0]}")/../sandbox.sh" "$1"

show "Three articles of a made-up shop, in three languages." notes add articles
show "They go into the index, with two conversations." dream
show "Readers raise an article's importance." usage-count --import views.csv
show "A Japanese term finds the English article." concepts-find 未使用インデックス
show_blocked "No title shows that this is already written." \
  ideas-add --kind topic "Sizing a connection pool" --angle "Going from 400 connections to 32 cut p95 from 840 ms to 210 ms"
show "The section that it repeats." source-pull cloud-bill --section 3.3
show "What the conversations worked out, and no article covers." mine
show "A draft arrives in chunks." draft-append double-charges <"$example/opening.md"
show "A retried chunk is kept once." draft-append double-charges <"$example/opening.md"
show "The second chunk." draft-append double-charges <"$example/ending.md"
show "Its body passes the gate too." draft-commit double-charges
