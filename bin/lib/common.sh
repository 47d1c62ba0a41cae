# shellcheck shell=bash
# What every script in bin/ starts with. Messages go to stderr, so stdout holds only a command's result.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
TOOLS=$ROOT/.tools
export PAWL_HOME=${PAWL_HOME:-$ROOT/.pawl}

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

# quietly NAME COMMAND...: shows the command's output only if it fails.
quietly() {
  local log=$TOOLS/logs/$1.log
  shift
  mkdir -p "$TOOLS/logs"
  "$@" >"$log" 2>&1 </dev/null || fail "$(tail -n 40 "$log")" "" "This failed: $*" "Its output is in $log"
}
