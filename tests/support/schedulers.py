"""Stand-ins for crontab, systemctl and launchctl that keep their state in the user's temporary home."""

CRONTAB = """#!/bin/sh
table="$HOME/scheduler/table"
case "$1" in
  -l) [ -e "$table.locked" ] && { echo "permission denied" >&2; exit 1; }
      cat "$table" 2>/dev/null || { echo "no crontab for dev" >&2; exit 1; } ;;
  -r) rm "$table" ;;
  -) cat >"$table" ;;
  *) exit 64 ;;
esac
"""

SERVICE_MANAGER = """#!/bin/sh
echo "$*" >>"$HOME/scheduler/calls"
case " $* " in
  *" enable "* | *" bootstrap "*) touch "$HOME/scheduler/running" ;;
  *" disable "* | *" bootout "*) rm "$HOME/scheduler/running" ;;
  *" is-active "* | *" print "*) test -e "$HOME/scheduler/running" ;;
esac
"""


def give_schedulers(user, *available):
    """Points cm at stand-ins, of which only those named exist. Returns the folder of their state."""
    folder = user.home / "scheduler"
    folder.mkdir()
    user.cm("config", "set", "install.scheduler", "auto")
    for name in ("crontab", "systemctl", "launchctl"):
        user.cm("config", "set", f"install.{name}", folder / name)
        if name in available:
            (folder / name).write_text(CRONTAB if name == "crontab" else SERVICE_MANAGER)
            (folder / name).chmod(0o755)
    return folder
