#!/usr/bin/env bash
# The nightly loop: dreams in bounded batches while something is pending, then consolidates and publishes.
# The phases mine and draft are run only when named.
# Runs on bash 3.2, which macOS ships.
set -euo pipefail

readonly max_cycles=30

usage() {
  cat <<'END'
Usage: dispatcher.sh [PHASE...] [--all | --project DIR] [--limit N] [--agent claude|codex|COMMAND]

  dream            the default: dream what is pending, consolidate and publish
  mine             propose articles
  draft            draft the best open idea; without a model or an agent, as an outline

  --phase PHASE    the same as PHASE
  --all            every project; only enrolled ones are written to or shown to a model
  --project DIR    the project, instead of the current folder's
  --limit N        sources in one batch (default: 2000); 4 suits a small model as the agent
  --agent AGENT    have this agent follow `cm prompt PHASE`; a COMMAND gets the prompt on standard input
END
}

die() {
  echo "dispatcher: $1" >&2
  exit 2
}

own_folder() {
  local path=${BASH_SOURCE[0]} target
  while target=$(readlink "$path"); do
    case $target in
      /*) path=$target ;;
      *) path=$(dirname "$path")/$target ;;
    esac
  done
  CDPATH='' cd -- "$(dirname "$path")" && pwd -P
}

# Beside this script when installed, else in the build folder, else on PATH.
find_tools() {
  local here folder
  here=$(own_folder)
  for folder in "$here" "$here/../build/bin"; do
    if [ -x "$folder/cm-dream" ]; then
      PATH=$folder:$PATH
      return
    fi
  done
  command -v cm-dream >/dev/null || die "cannot find cm-dream in $here, in $here/../build/bin or on PATH; build cm first"
}

selection=(--project .)
limit=
agent=
phases=

add_phase() {
  case $1 in
    dream | mine | draft) phases="$phases $1" ;;
    *) die "unknown argument $1; see --help" ;;
  esac
}

read_flags() {
  local chosen=
  while [ $# -gt 0 ]; do
    case $1 in
      --project=* | --limit=* | --agent=* | --phase=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
    esac
    case $1 in
      --all | --project)
        [ -z "$chosen" ] || die "give only one of --all and --project"
        chosen=$1
        ;;
    esac
    case $1 in
      --project | --limit | --agent | --phase) [ -n "${2-}" ] || die "$1 needs a value" ;;
    esac
    case $1 in
      --all) selection=(--all) ;;
      --project) selection=(--project "$2") && shift ;;
      --limit) limit=$2 && shift ;;
      --agent) agent=$2 && shift ;;
      --phase) add_phase "$2" && shift ;;
      -h | --help) usage && exit 0 ;;
      *) add_phase "$1" ;;
    esac
    shift
  done
  case $limit in
    *[!0-9]* | 0*) die "--limit must be a whole number above 0, not \"$limit\"" ;;
  esac
  case $phases in
    *mine* | *draft*) [ -z "$agent" ] || [ "$chosen" != --all ] || die "an agent mines and drafts in one project: leave out --all" ;;
  esac
}

count_pending() {
  cm-list-needs-dreaming --count-only "${selection[@]}"
}

run_batch() {
  if [ -n "$agent" ]; then
    cm-agent-cycle --agent "$agent" --limit "${limit:-2000}" "${selection[@]}"
  else
    cm-dream --unattended --limit "${limit:-2000}" "${selection[@]}"
  fi
}

# The worst exit code so far. A step that fails does not keep what was learnt from being published.
status=0
note_status() {
  [ "$1" -le "$status" ] || status=$1
}

# The first batch runs even if nothing is pending, since sources that wait for a model that failed are not counted.
dream_until_done() {
  local cycle=1 before pending code
  pending=$(count_pending)
  while :; do
    before=$pending
    code=0
    run_batch || code=$?
    pending=$(count_pending)
    [ "$before" -eq 0 ] || echo "dispatcher: cycle $cycle: $before pending, now $pending" >&2
    # Exit 1 is an agent that may not run: the daily cap is reached, or no enrolled project needs it.
    [ "$code" -le 1 ] || note_status 2
    if [ "$pending" -eq 0 ] || { [ -n "$agent" ] && [ "$code" -eq 1 ]; }; then
      return
    elif [ "$pending" -ge "$before" ]; then
      echo "dispatcher: stopped, since that cycle made no progress; cm-list-needs-dreaming lists what is left" >&2
      return
    elif [ "$cycle" -ge "$max_cycles" ]; then
      echo "dispatcher: stopped after $max_cycles cycles; the next run goes on from here" >&2
      return
    fi
    cycle=$((cycle + 1))
  done
}

dream() {
  dream_until_done
  cm-consolidate "${selection[@]}" || note_status $?
  cm-publish "${selection[@]}" || note_status $?
}

# Exit 1 is the daily cap, which is no fault.
run_agent_once() {
  cm-agent-cycle --agent "$agent" --prompt "$1" --limit "${limit:-4}" "${selection[@]}" || [ $? -eq 1 ] || note_status 2
}

mine() {
  cm-mine "${selection[@]}" || note_status $?
  [ -z "$agent" ] || run_agent_once mine
}

draft() {
  local next
  if [ -z "$agent" ]; then
    cm-draft-write "${selection[@]}" || note_status $?
  elif ! next=$(cm-draft-outline --print --json "${selection[@]}"); then
    note_status 2
  elif [ -n "$next" ]; then
    run_agent_once draft
  else
    echo "dispatcher: no idea waits for a draft" >&2
  fi
}

read_flags "$@"
find_tools
for phase in ${phases:-dream}; do
  case $phase in
    dream) dream ;;
    mine) mine ;;
    draft) draft ;;
  esac
done
exit "$status"
