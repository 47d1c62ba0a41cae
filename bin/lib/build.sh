# shellcheck shell=bash
# Builds a module and keeps its jars in .tools, where a later Maven run cannot pull them from under a running JVM.

# SQLite and Netty load native code, and Temporal's libraries call Unsafe. Without these flags Java warns of both.
# The command line needs neither, and Java complains of the first when it opens a class archive.
ALLOW_NATIVE=(--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow)
# shellcheck disable=SC2034 # The scripts that start a JVM use it.
FAST_START=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xlog:disable -Xlog:all=error:stderr)

# Whether this is an unpacked release, which has its jars in lib and no source.
is_release() {
  [[ -e $ROOT/lib/cli.classpath ]]
}

classpath() {
  if is_release; then
    local IFS=: jars
    read -ra jars <"$ROOT/lib/$1.classpath"
    jars=("${jars[@]/#/"$ROOT/lib/"}")
    echo "${jars[*]}"
  else
    echo "$TOOLS/build/$1/*"
  fi
}

# is_built MODULE: whether no source has changed since its last build. Folders count, as they show deletions.
is_built() {
  local stamp=$TOOLS/build/$1/started sources
  ! is_release || return 0
  [[ -e $stamp ]] || return 1
  case $1 in
    cli) sources="cli e2b/client" ;;
    *) sources="package-lock.json $(sed -n 's|.*<module>\(.*\)</module>.*|\1|p' "$ROOT/pom.xml")" ;;
  esac
  # shellcheck disable=SC2086 # One word for each module.
  [[ -z $(cd "$ROOT" && find pom.xml $sources \( -name target -o -name node_modules -o -path '*/src/test' \) -prune \
    -o \( -type f -o -path '*/src/*' \) -newer "$stamp" -print -quit) ]]
}

# package MODULE [MAVEN ARGUMENTS]: makes the jar of the module and of each one that it uses.
package() (
  local module=$1
  shift
  cd "$ROOT" || exit
  rm -f "$module"/target/*.jar # One of another version would stay beside the new one.
  quietly "build-$module" mvn --batch-mode --no-transfer-progress --projects "$module" --also-make \
    -Dquick -Dmaven.test.skip -Dspring-boot.repackage.skip \
    package dependency:build-classpath -DincludeScope=runtime -Dmdep.outputFile=target/classpath "$@"
)

# jars MODULE: prints the paths of all that a packaged module runs on, one on each line.
jars() {
  local own
  for own in "$ROOT/$1"/target/*.jar; do
    [[ $own == *-exec.jar || $own == *-tests.jar ]] || echo "$own"
  done
  printf '%s\n' "$(<"$ROOT/$1/target/classpath")" | tr : '\n'
}

# build MODULE: does nothing if it is up to date.
build() (
  ! is_built "$1" || exit 0
  mkdir -p "$TOOLS/build"
  exec 9>"$TOOLS/build/lock"
  if have flock && ! flock --nonblock 9; then
    say "Waiting for another build of Pawl."
    flock --wait "$STEP_SECONDS" 9 || fail "$(tail -n 40 "$TOOLS"/logs/build-*.log)" "" \
      "Another build still holds $TOOLS/build/lock after $STEP_SECONDS seconds."
  fi
  ! is_built "$1" || exit 0

  say "Compiling Pawl. The first time takes a minute or two."
  local next=$TOOLS/build/$1.next jar without_node=false
  [[ $1 != cli ]] || without_node=true
  rm -rf "$next"
  mkdir "$next"
  touch "$next/started"
  package "$1" -Dexec.skip=$without_node
  jars "$1" | while read -r jar; do cp "$jar" "$next"; done
  rm -rf "${TOOLS:?}/build/$1"
  mv "$next" "$TOOLS/build/$1"
)

# serve MODULE CLASS [ARGUMENTS]: becomes one of a cluster's processes.
serve() {
  local module=$1
  shift
  need_java
  is_built "$module" || need_node
  set_up
  build "$module"
  exec java "${ALLOW_NATIVE[@]}" -XX:+ExitOnOutOfMemoryError -cp "$(classpath "$module")" "$@"
}
