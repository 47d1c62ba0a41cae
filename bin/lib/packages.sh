# shellcheck shell=bash
# Speaks to the system's package manager.

package_manager() {
  local manager
  for manager in apt-get dnf pacman brew; do
    if have $manager; then
      echo $manager
      return
    fi
  done
}

# Packages go by their Debian names everywhere else in these scripts.
package_name() {
  case $(package_manager):$1 in
    dnf:openjdk-25-jdk-headless) echo java-latest-openjdk-devel ;;
    pacman:openjdk-25-jdk-headless) echo jdk-openjdk ;;
    brew:openjdk-25-jdk-headless) echo --cask temurin ;;
    dnf:postgresql) echo postgresql-server ;;
    dnf:procps | pacman:procps) echo procps-ng ;;
    dnf:iproute2) echo iproute ;;
    dnf:shellcheck) echo ShellCheck ;;
    pacman:python3) echo python ;;
    *) echo "$1" ;;
  esac
}

# Prints what goes before a command that needs root.
root_prefix() {
  ((EUID == 0)) || echo "sudo "
}

# install_command PACKAGE...: prints the one command that installs them.
install_command() {
  local sudo package names=
  sudo=$(root_prefix)
  for package; do
    names+=" $(package_name "$package")"
  done
  case $(package_manager) in
    apt-get) echo "${sudo}apt-get update && ${sudo}apt-get install -y --no-install-recommends$names" ;;
    dnf) echo "${sudo}dnf install -y$names" ;;
    pacman) echo "${sudo}pacman -S --needed --noconfirm$names" ;;
    brew) echo "brew install$names" ;;
    *) echo "(with your system's package manager) install$names" ;;
  esac
}

# sdkman_command java|maven: prints the command that installs the current release, for systems whose own is too old.
sdkman_command() {
  echo "curl -fsSL https://get.sdkman.io | bash && source ~/.sdkman/bin/sdkman-init.sh && sdk install $1"
}

jdk_command() {
  local package=openjdk-25-jdk-headless
  if [[ $(package_manager) == apt-get ]] && ! apt-cache show $package &>/dev/null; then
    sdkman_command java
  else
    install_command $package
  fi
}

can_install_packages() {
  case $(package_manager) in
    "") return 1 ;;
    brew) return 0 ;;
  esac
  ((EUID == 0)) || { have sudo && { on_terminal || sudo -n true 2>/dev/null; }; }
}

install_packages() {
  local command
  command=$(install_command "$@")
  # sudo asks for its password here, where the prompt can be seen.
  [[ $command != sudo* ]] || timeout --foreground "$STEP_SECONDS" sudo true ||
    fail "sudo gave no permission, so nothing was installed."
  DEBIAN_FRONTEND=noninteractive quietly packages bash -c "$command"
}
