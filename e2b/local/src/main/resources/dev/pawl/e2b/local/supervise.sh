#!/bin/sh
# Runs a command, and kills its whole process group when standard input closes. The server holds the
# other end of that pipe, so this also happens when the server itself is killed.
exec 3<&0
{ read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 &
watcher=$!
"$@" </dev/null 3<&-
status=$?
kill "$watcher"
wait
exit "$status"
