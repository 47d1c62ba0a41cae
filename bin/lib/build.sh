# shellcheck shell=bash
# Builds a module and keeps its jars in .tools, where a later Maven run cannot pull them from under a running JVM.

# shellcheck disable=SC2034 # The scripts that start a JVM use it.
FAST_START=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dfile.encoding=UTF-8 -Xlog:disable -Xlog:all=error:stderr)

classpath() {
  echo "$TOOLS/build/$1/*"
}

# is_built MODULE: whether no source has changed since its last build. Folders count, as they show deletions.
is_built() {
  local stamp=$TOOLS/build/$1/started sources
  [[ -e $stamp ]] || return 1
  case $1 in
    cli) sources="cli e2b/client" ;;
    *) sources="package-lock.json $(sed -n 's|.*<module>\(.*\)</module>.*|\1|p' "$ROOT/pom.xml")" ;;
  esac
  # shellcheck disable=SC2086 # One word for each module.
  [[ -z $(cd "$ROOT" && find pom.xml $sources \( -name target -o -name node_modules -o -path '*/src/test' \) -prune \
    -o \( -type f -o -path '*/src/*' \) -newer "$stamp" -print -quit) ]]
}

# build MODULE: does nothing if it is up to date.
build() (
  mkdir -p "$TOOLS/build"
  exec 9>"$TOOLS/build/lock"
  ! have flock || flock 9
  ! is_built "$1" || exit 0

  say "Compiling Pawl. The first time takes a minute or two."
  local next=$TOOLS/build/$1.next jars without_node=false
  [[ $1 != cli ]] || without_node=true
  rm -rf "$next"
  mkdir "$next"
  touch "$next/started"
  cd "$ROOT" || exit
  quietly "build-$1" mvn --batch-mode --no-transfer-progress --projects "$1" --also-make \
    -Dquick -Dmaven.test.skip -Dspring-boot.repackage.skip -Dexec.skip=$without_node \
    package dependency:build-classpath -DincludeScope=runtime -Dmdep.outputFile=target/classpath
  IFS=: read -ra jars <<<"$(<"$1/target/classpath")"
  cp "$1"/target/*.jar "${jars[@]}" "$next"
  rm -rf "${TOOLS:?}/build/$1"
  mv "$next" "$TOOLS/build/$1"
)
