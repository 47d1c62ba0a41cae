# shellcheck shell=bash disable=SC2154
# Checks the registries that a project names, since an installer takes minutes to give up on one.
# Given: installer, lockfile.

# The URL without credentials.
shown() { sed -E 's#//[^/]*@#//#' <<<"$1"; }

# Prints the HTTP status, or "down" if the host does not resolve, refuses or stays silent.
probe() {
  local status
  status=$(curl --silent --globoff --head --max-time 4 --output /dev/null --write-out '%{http_code}' --url "$1")
  case $? in 6 | 7 | 28) echo down ;; *) echo "$status" ;; esac
}

# Unlike cat, grep ends a file's last line.
project_configs() { grep -ahs '' .npmrc .yarnrc .yarnrc.yml bunfig.toml pnpm-workspace.yaml | sed 's/^\xef\xbb\xbf//'; }

# The registries in the project's own configuration. A scope's counts only if the project uses that scope.
named_registries() {
  local scope url
  project_configs |
    sed -nE "s#^[[:space:]]*\"?((@[^:]+):)?(registry|npmRegistryServer)\"?[ :=]+[\"']?(https?://[^\"'\$[:space:]]+)[\"']?[[:space:]]*\$#\4 \2#p" |
    while read -r url scope; do
      if [[ -z $scope ]] || grep -qsF -- "$scope/" package.json "$lockfile"; then echo "$url"; fi
    done | sort -u
}

# Each registry that the lockfile downloads from, then one of its archives.
locked_registries() {
  grep -soE 'https?://[^"[:space:],]+/-/[^"[:space:],]+\.tgz' "$lockfile" |
    sed -E 's#^(.*/)@[^/]+(/|%2[fF])[^/]+/-/.*#\1 &#; t; s#^(.*/)[^/]+/-/.*#\1 &#' | sort -u -k1,1 | head -n 8
}

configured_registry() {
  registry=${registry:-$(npm config get registry --workspaces=false)} || exit
  registry=${registry%/}/
}

# Only npm's default stands for "whichever registry is configured": give the others the same one.
share_registry() {
  [[ $installer == yarn || $installer == berry ]] || return 0
  configured_registry
  if ! grep -qsiE 'registry(server)?"?[ :]' .yarnrc .yarnrc.yml; then
    if [[ $installer == yarn ]]; then
      export YARN_REGISTRY=${YARN_REGISTRY:-$registry}
    else
      local host=${registry#*//}
      export YARN_NPM_REGISTRY_SERVER=${YARN_NPM_REGISTRY_SERVER:-$registry}
      [[ $registry == https:* ]] || export YARN_UNSAFE_HTTP_WHITELIST=${host%%[:/]*}
    fi
  fi
}

check_registries() {
  local url mirror status
  # curl would not take the route that the installer takes.
  if project_configs | grep -qi proxy; then return 0; fi

  for url in $(named_registries); do
    if [[ $(probe "$url") == down && $(probe "$url") == down ]]; then
      echo "pawl: unreachable registry $(shown "$url")"
      return 1
    fi
  done

  while read -r mirror url; do
    configured_registry
    [[ $mirror != "$registry" ]] || continue
    # A registry that the project configures may hold private packages, which must never come from elsewhere.
    if project_configs | grep -qF -- "$(shown "$mirror" | cut -d/ -f3)"; then continue; fi
    status=$(probe "$url")
    [[ $status == down || $status == 40[13] ]] || continue
    # The lockfile's checksums still hold, so the packages are the same or the install fails.
    MIRROR=$mirror REGISTRY=$registry node --input-type=commonjs -e '
      const fs = require("fs"), [, file] = process.argv, { MIRROR, REGISTRY } = process.env;
      fs.writeFileSync(file, fs.readFileSync(file, "utf8").split(MIRROR).join(REGISTRY));' "$lockfile" || return
    notes+=("replaced mirror $(shown "$mirror")")
  done < <(locked_registries)
}

