# shellcheck shell=bash
# Runs a command until this script's input closes, as it does however the JVM ends.
# The command and its watcher get their own process groups, so Ctrl-C leaves it up while the worker drains.
trap '' INT HUP TERM
set -m
"$@" </dev/null &
command=$!
{
  read -r
  kill -KILL -- "-$command"
} &
watcher=$!
set +m
wait "$command" 2>/dev/null
kill -KILL -- "-$command" "$watcher" 2>/dev/null
