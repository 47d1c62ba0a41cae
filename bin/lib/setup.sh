# shellcheck shell=bash
# Prerequisites. A script calls the need_* functions, which install nothing, and then `set_up`, which
# reports everything that it cannot fix, or else asks once and installs the rest.

# shellcheck source=bin/lib/packages.sh
source "$ROOT/bin/lib/packages.sh"

# The dev server cannot migrate its database, so a new version needs a new PAWL_HOME.
PINNED_TEMPORAL=1.7.0
PACKAGE_MANAGERS="pnpm@10.34.11 yarn@1.22.22 bun@1.5.0 oxlint@1.101.0"

PATH=$PATH:$TOOLS/temporal/bin:$TOOLS/promtool/usr/bin
# The folders that local sandboxes get besides the system's, separated by colons.
export PAWL_SANDBOX_TOOLS=$TOOLS/package-managers

obstacles=
missing_packages=()
missing_package_managers=()
missing_temporal=false
missing_promtool=false

# obstacle PROBLEM COMMAND: something that only the user can fix.
obstacle() {
  obstacles+="$1 Run:"$'\n'"  $2"$'\n'
}

# need_program PROGRAM [PACKAGE]
need_program() {
  have "$1" || missing_packages+=("${2:-$1}")
}

need_java() {
  local version
  if is_release; then
    version=$(java -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p') || true
    ((${version:-0} >= 25)) || obstacle "Pawl needs Java 25 or later." "$(jdk_command)"
    return
  fi
  version=$(javac -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p') || true
  ((${version:-0} >= 25)) || obstacle "Pawl needs a JDK, version 25 or later." "$(jdk_command)"
  version=$(mvn --batch-mode --version 2>&1 | awk -F '[ .]' '/^Apache Maven / { print $3 * 100 + $4 }') || true
  ((${version:-0} >= 310)) || obstacle "Pawl needs Maven 3.10 or later." "$(sdkman_command maven)"
}

need_node() {
  if have npm && node -e 'process.exit(parseInt(process.versions.node) >= 26 ? 0 : 1)' 2>/dev/null; then
    return
  fi
  local command
  command="$(root_prefix)npx --yes n 26"
  have npx || command="$(install_command nodejs npm) && $command"
  obstacle "Pawl needs npm and Node.js 26 or later." "$command"
}

need_temporal() {
  have temporal || missing_temporal=true
}

need_sandboxes() {
  need_program bwrap bubblewrap
  need_program pasta passt
  PATH=$PATH:/usr/sbin:/sbin need_program ip iproute2
  need_program curl
  need_program git
  need_program python3
  need_program rg ripgrep
  need_chromium
  need_user_namespaces
  need_tun
  local package name
  for package in $PACKAGE_MANAGERS; do
    name=${package%@*}
    # A sandbox sees the system's folders, and not a copy in somebody's home.
    if [[ ! -x $TOOLS/package-managers/bin/$name && $(readlink -f "$(command -v "$name")") != /usr/* ]]; then
      missing_package_managers+=("$package")
    fi
  done
}

need_chromium() {
  local name path
  for name in chromium chromium-browser google-chrome; do
    # A snap, or Ubuntu's script that starts one, cannot run inside a sandbox.
    if path=$(command -v $name) && [[ $path != /snap/* ]] && ! grep -qsI /snap/bin "$path"; then
      path=$(readlink -f "$path")
      [[ $name == chromium && $path == /usr/* ]] || alias_chromium "$path"
      return
    fi
  done
  if grep -qsx ID=ubuntu /etc/os-release; then
    obstacle "Pawl needs Chromium or Chrome, and Ubuntu's Chromium is a snap, which cannot run in a sandbox." \
      "npx --yes playwright install chrome"
  else
    missing_packages+=(chromium)
  fi
}

# A sandbox starts its browser as "chromium", and sees Chrome's folder under /opt only if it is given.
alias_chromium() {
  local command=$1
  if [[ $1 != /usr/* ]]; then
    PAWL_SANDBOX_TOOLS+=:$(dirname "$1")
    command=$(basename "$1")
  fi
  mkdir -p "$TOOLS/browser"
  printf '#!/bin/sh\nexec %q "$@"\n' "$command" >"$TOOLS/browser/chromium"
  chmod 755 "$TOOLS/browser" "$TOOLS/browser/chromium"
  PAWL_SANDBOX_TOOLS+=:$TOOLS/browser
}

need_user_namespaces() {
  local probe=(unshare --user --map-root-user --net true) setting
  # Sandboxes never run as root.
  ((EUID != 0)) || probe=(setpriv --reuid 65534 --regid 65534 --clear-groups "${probe[@]}")
  if "${probe[@]}" 2>/dev/null; then
    return
  elif ! have unshare || ! have setpriv; then
    missing_packages+=(util-linux)
    return
  elif grep -qsx 1 /proc/sys/kernel/apparmor_restrict_unprivileged_userns; then
    setting=kernel.apparmor_restrict_unprivileged_userns=0
  elif grep -qsx 0 /proc/sys/kernel/unprivileged_userns_clone; then
    setting=kernel.unprivileged_userns_clone=1
  else
    setting=user.max_user_namespaces=15000
  fi
  obstacle "Local sandboxes need user namespaces, which this system or container forbids. (bin/dev --e2b needs none.)" \
    "$(root_prefix)sysctl -w $setting"
}

need_tun() {
  # Root gives each sandbox a node of its own.
  if ((EUID == 0)) || { [[ -c /dev/net/tun ]] && (: <>/dev/net/tun) 2>/dev/null; }; then
    return
  fi
  local fix="sudo chmod 666 /dev/net/tun"
  [[ -e /dev/net/tun ]] || fix="sudo mkdir -p /dev/net && sudo mknod -m 666 /dev/net/tun c 10 200"
  obstacle "Local sandboxes need /dev/net/tun, which this user cannot open. (bin/dev --e2b does not.)" "$fix"
}

# Prints the folder of PostgreSQL's server programs, which Debian keeps off PATH.
postgres_bin() {
  local initdb
  for initdb in "${PAWL_POSTGRES_BIN:-}/initdb" /usr/lib/postgresql/*/bin/initdb "$(command -v initdb)"; do
    if [[ -x $initdb ]]; then
      dirname "$(readlink -f "$initdb")"
      return
    fi
  done
}

need_postgres() {
  [[ -n $(postgres_bin) ]] || missing_packages+=(postgresql)
}

need_promtool() {
  if have promtool; then
    return
  elif [[ $(package_manager) == apt-get ]]; then
    missing_promtool=true
  else
    missing_packages+=(prometheus)
  fi
}

# Unpacked and not installed, since Debian 12 has it in the package that starts a Prometheus server.
# The package lists are a private copy, so this needs no root.
install_promtool() (
  local folder=$TOOLS/promtool package=prometheus
  local apt=(-o "Dir::State::Lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt")
  mkdir -p "$folder/apt/lists/partial"
  cd "$folder/apt" || exit
  quietly promtool apt-get "${apt[@]}" update
  ! apt-cache "${apt[@]}" show promtool 2>/dev/null | grep -x 'Package: promtool' >/dev/null || package=promtool
  quietly promtool apt-get "${apt[@]}" download $package
  dpkg-deb --fsys-tarfile $package*.deb | tar -x -C "$folder" ./usr/bin/promtool
  rm -rf "$folder/apt"
)

install_temporal() {
  local conda
  rm -rf "$TOOLS/temporal" # An install that was stopped leaves half a folder.
  for conda in micromamba conda; do
    if have $conda; then
      quietly temporal $conda create --yes --prefix "$TOOLS/temporal" --override-channels --channel conda-forge \
        "temporalio-cli=$PINNED_TEMPORAL"
      return
    fi
  done
  build temporal-dev
  quietly temporal java -cp "$(classpath temporal-dev)" dev.pawl.dev.TemporalDownload \
    "v$PINNED_TEMPORAL" "$TOOLS/temporal"
}

set_up() {
  if ((${#missing_packages[@]})) && ! can_install_packages; then
    obstacle "Pawl needs ${missing_packages[*]}, and cannot install system packages from here." \
      "$(install_command "${missing_packages[@]}")"
  fi
  [[ -z $obstacles ]] || fail "${obstacles%$'\n'}"

  local plan='' answer
  ((${#missing_packages[@]} == 0)) || plan+=$'\n'"  $(install_command "${missing_packages[@]}")"
  ((${#missing_package_managers[@]} == 0)) || plan+=$'\n'"  ${missing_package_managers[*]}, into $TOOLS"
  ! $missing_temporal || plan+=$'\n'"  Temporal's CLI $PINNED_TEMPORAL, into $TOOLS"
  ! $missing_promtool || plan+=$'\n'"  Prometheus's promtool, into $TOOLS"
  [[ -n $plan ]] || return 0

  say "Pawl needs to install:$plan"
  if on_terminal; then
    read -r -t "$STEP_SECONDS" -p "Go ahead? [Y/n] " answer || answer=n
    [[ ${answer:-y} == [Yy]* ]] || fail "Nothing was installed."
  fi
  ((${#missing_packages[@]} == 0)) || install_packages "${missing_packages[@]}"
  ((${#missing_package_managers[@]} == 0)) ||
    quietly package-managers npm install --global --prefix "$TOOLS/package-managers" --allow-scripts=bun \
      "${missing_package_managers[@]}"
  ! $missing_promtool || install_promtool
  ! $missing_temporal || install_temporal
}
