# shellcheck shell=bash
# Defines the checkers. LintPlan adds the calls, and reads the lines that start with "pawl:".
state=$HOME/.pawl
export NO_COLOR=1

# types FOLDER CONFIG: the project's own compiler, so that it finds what the project's own build would.
types() {
  local folder=$PWD/$1 compiler
  echo "pawl: in $1"
  compiler=$(PATH=$folder/node_modules/.bin:$PWD/node_modules/.bin type -P vue-tsc tsc | head -n 1)
  [[ $compiler ]] || return 0
  (cd "$folder" && "$compiler" --project "$2" --noEmit --pretty false --incremental \
    --tsBuildInfoFile "$state/${1//\//-}${2//\//-}.tsbuildinfo") | head -n 2000
  # A compiler that was killed has found nothing, which is not the same as there being nothing.
  ((PIPESTATUS[0] < 128 || PIPESTATUS[0] == 141)) || exit 1
}

names() {
  export PATH=$PATH:$state/tools/bin
  if ! command -v oxlint >/dev/null; then
    (cd "$state" && npm install --global --prefix tools --no-audit --no-fund oxlint@1.101.0) >/dev/null || exit
  fi
  echo '{"plugins": ["react"], "categories": {"correctness": "off"},
    "env": {"builtin": true, "browser": true, "node": true, "serviceworker": true},
    "rules": {"no-undef": "error", "react/jsx-no-undef": "error"}}' >"$state/oxlintrc.json"
  echo "pawl: in "
  oxlint --config "$state/oxlintrc.json" --disable-nested-config --format unix --ignore-pattern node_modules "$@" . |
    head -n 5000
}
