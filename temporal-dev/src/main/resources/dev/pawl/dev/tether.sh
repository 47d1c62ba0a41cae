# shellcheck shell=bash
# Runs a command until this script's input closes, as it does however the JVM ends.
# The command and its watcher get their own process groups, so Ctrl-C leaves it up while the worker drains.
trap '' INT HUP TERM
# Job control would add its own notices to the command's log.
exec 3>&2 2>/dev/null
set -m
"$@" </dev/null 2>&3 3>&- &
command=$!
{
  read -r
  kill -KILL -- "-$command"
} &
watcher=$!
set +m
wait "$command"
kill -KILL -- "-$command" "$watcher"
