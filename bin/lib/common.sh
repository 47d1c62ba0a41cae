# shellcheck shell=bash
# What every script in bin/ starts with. Messages go to stderr, so stdout holds only a command's result.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
TOOLS=$ROOT/.tools
export PAWL_HOME=${PAWL_HOME:-$ROOT/.pawl}

# The limit of each install, download and build, and of each question.
STEP_SECONDS=1800
TIMED_OUT=124

# Under any other character set, Java cannot open a file with an accent in its name.
[[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8

# Maven prefers JAVA_HOME to PATH; the scripts must check and run the same JDK.
[[ -z ${JAVA_HOME:-} ]] || PATH=$JAVA_HOME/bin:$PATH

say() {
  printf '%s\n' "$@" >&2
}

fail() {
  say "$@"
  exit 1
}

have() {
  command -v "$1" >/dev/null
}

on_terminal() {
  [[ -t 0 && -t 2 ]]
}

# end_group ID: asks a process group to end, and kills what is left of it after 10 seconds.
end_group() {
  local deadline=$((SECONDS + 10))
  kill -TERM -- "-$1" || return 0
  while ((SECONDS < deadline)); do
    kill -0 -- "-$1" || return 0
    sleep 0.1
  done
  kill -KILL -- "-$1" || true
} 2>/dev/null

# within SECONDS PROGRAM...: runs it with no input, and returns its status, or TIMED_OUT. Its children end with it,
# also at Ctrl-C or when this script is killed. timeout(1) misses either the children or Ctrl-C, and macOS lacks it.
within() (
  deadline=$((SECONDS + $1)) status=0
  shift
  # Job control gives each of the two a process group.
  set -m
  (
    trap '' TTIN TTOU # Or touching the terminal would suspend it.
    exec "$@"
  ) </dev/null &
  job=$!
  {
    while ((SECONDS < deadline)) && kill -0 $$; do sleep 1; done
    end_group $job
  } &>/dev/null &
  watcher=$!
  set +m
  disown $watcher
  trap 'end_group $job; kill -KILL -- -$watcher 2>/dev/null || true' EXIT
  wait $job 2>/dev/null || status=$?
  ((SECONDS < deadline)) || status=$TIMED_OUT
  exit "$status"
)

# quietly NAME PROGRAM...: runs one step of the set-up, and shows the end of its output only if it fails.
quietly() {
  local log=$TOOLS/logs/$1.log status=0 cause
  shift
  mkdir -p "$TOOLS/logs"
  within "$STEP_SECONDS" "$@" >"$log" 2>&1 || status=$?
  case $status in
    0) return ;;
    "$TIMED_OUT") cause="This was stopped after $STEP_SECONDS seconds" ;;
    *) cause="This failed with status $status" ;;
  esac
  fail "$(tail -n 40 "$log")" "" "$cause: $*" "Its output is in $log"
}
