#!/bin/bash
# Pawl's hands inside a sandbox. Every command may run twice, or late: each change happens under one lock, and is
# refused if later work has been here. Long-running processes are jobs, which outlive the call that starts them.
set -u

readonly SUPERSEDED=10 MOVED=11 SERVER_DIED=12 SIDECAR_DIED=13 NOT_SET_UP=127
readonly KEPT_LOG_BYTES=$((8 << 20))
# E2B's user has sudo. Pawl could neither kill root's processes nor replace root's files, so the app's code gets none.
readonly WITHOUT_ROOT=(setpriv --no-new-privs)
readonly state=${0%/*}
readonly project=${state%/*}/project
export PAWL_DATA_DIR=${state%/*}/data
# E2B sets no locale, and a template's ENV holds only while it is built.
export LANG=${LANG:-C.UTF-8}
cd "$state" || exit

# Sets $value to a state file's line, or to a default.
load() {
  value=${2-}
  if [[ -s $1 ]]; then read -r value <"$1"; fi
}

fence() {
  exec 9>lock
  flock 9
  load epoch 0
  ((value <= $1)) || exit $SUPERSEDED
  ((value == $1)) || echo "$1" >epoch
}

expect_files() {
  load files '0 0'
  [[ $value == "$1" ]] || exit $MOVED
}

# Sets $pid. The command line tells a job from a process that got its number after a reboot.
runs() {
  local words
  load "$1.pid"
  pid=$value
  [[ $pid ]] && mapfile -d '' words 2>/dev/null <"/proc/$pid/cmdline" && [[ ${words[2]-} == job && ${words[3]-} == "$1" ]]
}

launch() {
  rm -f "$1.exit"
  PAWL_JOB=$1 setsid bash "$0" job "$@" </dev/null >>"$1.log" 2>&1 &
  pid=$!
  echo "$pid" >"$1.pid"
}

# kill_marked PATTERN [-GROUP]: kills each process with a variable that matches, which finds the children that left
# their group or outlived it. The sidecar calls it too.
kill_marked() {
  local marked
  for _ in {1..300}; do
    mapfile -t marked < <(grep -lszx "$1" /proc/[0-9]*/environ)
    kill -KILL -- ${2:+"$2"} "${marked[@]//[!0-9]/}" 2>/dev/null || return 0
    sleep 0.01
  done
}

stop() {
  local group=''
  [[ -e $1.pid ]] || return 0
  if runs "$1"; then group=-$pid; fi
  rm -f "$1.pid"
  kill_marked "PAWL_JOB=$1" "$group"
  rm -f "$1.exit" "$1.down"
}

# What is written from now until the sidecar lets visitors in may be a build's output.
note_no_visitors() {
  echo "${EPOCHREALTIME//[!0-9]/} 0" >>visits
}

# E2B opens a twin of each loopback port on another address, and closes it up to a second after its server has gone. A
# new server would find the port taken. The sidecar calls this too.
await_free_ports() {
  for _ in {1..30}; do
    cat /proc/net/tcp{,6} 2>/dev/null | awk '
      $4 == "0A" && split($2, at, ":") && at[2] >= "0400" {
        if (length(at[1]) == 8 && at[1] !~ /^(00000000|0100007F)$/) twins[at[2]]; else served[at[2]]
      }
      END { for (port in twins) if (!(port in served)) exit 1 }' && return
    sleep 0.05
  done
}

remove_dependencies() {
  find "$project" -name node_modules -prune -exec rm -rf {} +
  rm -f installed install.unfinished
}

job() {
  # The lock was held until now, so that nobody looked for this job before it had its command line.
  exec 9>&-
  if [[ $1 == sidecar ]]; then
    bash sidecar.sh
    exit
  fi
  if [[ $1 == install ]]; then
    if [[ -e install.unfinished ]]; then remove_dependencies; fi
    : >install.unfinished
  fi
  if [[ $1 == server ]]; then await_free_ports; fi
  local began=$EPOCHREALTIME shared=0
  if [[ $1 == install ]] && grep -qsz '^PAWL_SERVICE=' /proc/[0-9]*/environ; then shared=1; fi
  # shellcheck disable=SC2016
  "${WITHOUT_ROOT[@]}" bash -c '. "$1/env" && cd "$2" && . "$1/$3.sh"' "$1" "$state" "$project" "$1"
  local code=$?
  # What was last written between these times is the install's, and not the app's data, unless a service ran too.
  if [[ $1 == install ]]; then echo "${began//[!0-9]/} ${EPOCHREALTIME//[!0-9]/} $shared" >>installs; fi
  # An installer that fails by itself leaves a tree that the next install mends. One that is killed does not.
  if [[ $1 == install ]] && ((code < 128)); then
    rm -f install.unfinished
    if ((code == 0)); then echo "$2" >installed; fi
  fi
  echo "$code" >"$1.exit.new"
  mv "$1.exit.new" "$1.exit"
}

# seal EPOCH KEEPS_SERVER: makes a spare look like a new sandbox. A cached list of versions would go stale in it.
seal() {
  fence "$1"
  stop install
  if [[ $2 == false ]]; then
    stop server
    find "$project" -mindepth 1 -maxdepth 1 ! -name node_modules -exec rm -rf {} +
  fi
  rm -rf "$project/pawl-warm-up" ~/.npm/_cacache ~/.npm/_logs ~/.cache/pnpm ~/.cache/yarn ~/.bun/install/cache ~/.pawl-bun.* install.log
  # The server hears of the deletions before the pause.
  sleep 0.3
  sed -z 's/^/ 0 /' placeholder >>sources
  : >server.log
  echo '0 0' >files
}

# What the project has in the same place was written over it, since a server takes that better than a deletion.
remove_placeholder() {
  local path
  while IFS= read -r -d '' path; do
    rm -f "$project/$path"
    [[ $path != */* ]] || (cd "$project" && rmdir -p "${path%/*}" 2>/dev/null) || true
  done < <(grep -zvxFf <(tr '\0' '\n' <"$stage/writes") placeholder)
  rm placeholder
}

# boot: starts the sidecar that was just uploaded.
boot() {
  exec 9>lock
  flock 9
  : >>server.log
  mkdir -p "$PAWL_DATA_DIR"
  # The same sidecar may run already: the template's, or after a stalled worker's repeat one that serves visitors.
  load booted
  if [[ $value == "$0" && $(<sidecar.sh) == "$(<sidecar.launched)" ]] && runs sidecar; then return; fi
  ln -sf "$0" pawl.sh
  # With its script gone, another release of Pawl sets the sandbox up again before it goes on.
  find . -maxdepth 1 -name 'pawl-*.sh' ! -name "${0##*/}" -delete
  stop sidecar
  # In a workspace, nothing would lift the hold that the template's sidecar began with.
  [[ -s sidecar.sh ]] || rm -f held
  launch sidecar
  cp sidecar.sh sidecar.launched
  echo "$0" >booted
}

# status EPOCH TOOL...: prints the marker, and the tools that are missing.
status() {
  fence "$1"
  echo >looked
  if [[ -s sidecar.sh ]] && ! runs sidecar; then stop sidecar && launch sidecar; fi
  load files '0 0' && echo "files=$value"
  load installed && echo "installed=$value"
  load lockfile && echo "lockfile=$value"
  runs server && [[ ! -e server.down ]] && echo server=runs
  printf missing=
  for tool in "${@:2}"; do command -v "$tool" >/dev/null || printf '%s ' "$tool"; done
}

# Removes what stands where a listed file or folder/ is about to be written, such as the app's own folder or link.
make_way() {
  local path paths
  mapfile -d '' paths <"$1"
  for path in "${paths[@]/#/"$project/"}"; do
    if [[ ! -L ${path%/} ]]; then
      [[ -e ${path%/} ]] || continue
      [[ ! ($path == */ && -d $path || -f $path && -w $path) ]] || continue
    fi
    rm -rf "${path%/}"
  done
}

# Prints each file that the stage would replace or delete, and that has changed since the last status.
edited_since_status() {
  # shellcheck disable=SC2016
  cd "$project" && cat "$stage"/{writes,deletes} | sed -z 's#^#./#' |
    xargs -0r bash -c 'find "$@" -maxdepth 0 -type f -cnewer "$0" -print0' "$state/looked"
}

signal_services() {
  local marked
  mapfile -t marked < <(grep -lsz '^PAWL_SERVICE=' /proc/[0-9]*/environ)
  kill "-$1" "${marked[@]//[!0-9]/}" 2>/dev/null || true
}

# A workspace's services stand still from this look until the write is done. The stage says whether an edit that came
# since the last status refuses the write, or is copied to where artifacts are collected.
guard_edits() {
  trap 'rm -rf "$stage"; signal_services CONT' EXIT
  signal_services STOP
  edited_since_status >"$stage/edited" 2>/dev/null
  cd "$state" || exit
  [[ -s $stage/edited ]] || return 0
  [[ $(<"$stage/edits") == copy ]] || exit $MOVED
  local copies=${state%/*}/output/display/overwritten
  mkdir -p "$copies" && (cd "$project" && xargs -0 cp --parents --backup=numbered -t "$copies" <"$stage/edited") || exit
}

# apply EPOCH STAGE FILES_BEFORE FILES_DURING FILES_AFTER [restart] [wipe]
apply() {
  stage=$state/$2
  trap 'rm -rf "$stage"' EXIT
  fence "$1"
  expect_files "$3"
  if [[ -e $stage/edits ]]; then guard_edits; fi
  set -e
  note_no_visitors
  [[ -d $project ]] || mkdir "$project"
  if [[ " ${*:6} " == *' restart '* ]]; then
    stop install
    stop server
    mv "$stage"/{env,install.sh,server.sh} .
  fi
  if [[ " ${*:6} " == *' wipe '* ]]; then
    remove_dependencies
    rm -f lockfile
  fi
  echo "$4" >files
  if [[ -e sources || $3 == '0 0' ]]; then cat "$stage/sources" >>sources; fi
  if [[ -s $stage/deletes ]]; then (cd "$project" && xargs -0 rm -rf -- <"$stage/deletes"); fi
  if [[ $3 != '0 0' ]]; then make_way "$stage/writes"; fi
  # In place, as an editor saves, which is what dev servers' watchers expect.
  tar --overwrite --touch --no-same-owner -xzf "$stage/files.tgz" -C "$project"
  if [[ -s $stage/folders ]]; then (cd "$project" && xargs -0 rmdir -- <"$stage/folders" 2>/dev/null) || true; fi
  if [[ -e $stage/placeholder ]]; then
    mv "$stage/placeholder" .
  elif [[ -e placeholder ]]; then
    remove_placeholder
  fi
  if [[ -e $stage/installed ]]; then mv "$stage/installed" .; fi
  echo "$5" >files
}

# install EPOCH FILES KEY LOCKFILE: starts the install or joins it. Its log is stdout, and its exit code is stderr.
install() {
  fence "$1"
  expect_files "$2"
  # To a workspace's next scan, whatever has changed since this file's time is Pawl's own.
  [[ -e install.unscanned ]] || touch -r looked install.unscanned 2>/dev/null
  load installed
  if [[ $value == "$3" ]]; then
    cat install.log 2>/dev/null
    echo 0 >&2
    exit 0
  fi
  if ! runs install; then
    stop install
    rm -f installed
    echo "$4" >lockfile
    : >install.log
    launch install "$3"
  fi
  exec 9>&-
  tail -c +1 -f -s 0.02 --pid="$pid" install.log 2>/dev/null
  load install.exit 137
  echo "$value" >&2
}

# start EPOCH FILES
start() {
  fence "$1"
  expect_files "$2"
  runs server || { stop server && note_no_visitors && launch server; }
}

# follow OFFSET: prints the server's log from a byte on, until the server or the sidecar dies.
follow() {
  local words size trimmed=0
  load follow.pid
  if [[ $value ]] && mapfile -d '' words 2>/dev/null <"/proc/$value/cmdline" && [[ ${words[2]-} == follow && $value != "$$" ]]; then
    kill "$value"
  fi
  echo $$ >follow.pid
  # A sandbox that came back with an older disk has a shorter log than was read from it.
  truncate -s ">$1" server.log
  tail -c "+$(($1 + 1))" -f -s 0.2 --pid=$$ server.log 2>/dev/null &
  while sleep 0.5; do
    runs sidecar || exit $SIDECAR_DIED
    # A hole frees the disk and keeps every offset that a reader has.
    if ((SECONDS - trimmed >= 5)); then
      trimmed=$SECONDS
      size=$(stat -c %s server.log)
      if ((size > KEPT_LOG_BYTES)); then fallocate --punch-hole --length $((size - KEPT_LOG_BYTES)) server.log 2>/dev/null; fi
    fi
    # The sidecar marks the server as down when one of its processes dies beside the others.
    if [[ -e server.down ]] || { ! runs server && [[ -e server.pid ]]; }; then
      load server.down 137
      load server.exit "$value"
      echo "$value" >&2
      exit $SERVER_DIED
    fi
  done
}

# shed: makes room on a full disk, with what an install brings back.
shed() {
  # It may have failed to write its own files. The next status starts it again.
  stop sidecar
  rm -rf ~/.npm ~/.cache ~/.bun/install/cache "$project/.next"
  remove_dependencies
}

# ask EPOCH REQUEST CALL [WORD]...: passes a call about commands, files, data or services to the sidecar's program.
ask() {
  # A request may hold a credential, so it leaves the disk even if it is refused.
  if [[ $2 ]]; then exec <"$2" && rm "$2"; fi
  fence "$1"
  # No write may come in the middle of a call about data.
  [[ $3 =~ ^(capture|lacking|restore)$ ]] || exec 9>&-
  exec "${WITHOUT_ROOT[@]}" node sidecar.mjs workspace "${@:3}"
}

case $1 in
  boot | job | kill_marked | await_free_ports) "$@" ;;
  seal | shed | status | apply | install | start | follow | ask)
    load booted
    [[ $value == "$0" ]] || exit $NOT_SET_UP
    "$@"
    ;;
  *) exit 2 ;;
esac
