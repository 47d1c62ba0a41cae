#!/bin/sh
# Runs a command in a process group of its own, and kills that group when the command ends or standard input
# closes. The server holds the other end of that pipe, so this also happens when the server itself is killed.
exec 3<&0
setsid "$@" </dev/null 3<&- &
command=$!
# By its id too, in case it has not made its group yet.
{ read -r _ <&3; kill -KILL "$command" "-$command"; } >/dev/null 2>&1 &
watcher=$!
wait "$command" 2>/dev/null
status=$?
# A pasta that fails leaves a child, which would wait for it for ever.
kill -KILL "-$command" "$watcher" 2>/dev/null
wait
exit "$status"
