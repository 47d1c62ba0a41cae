# shellcheck shell=bash disable=SC2154
# Brings node_modules and the lockfile in line with package.json, whatever an earlier install left.
# Given: installer, lockfile, ignored_lockfiles, foundation, custom_command, own_scripts; for a layer, inert.
# InstallLog reads the lines that start with "pawl:".

# Dev servers are dev dependencies.
unset NODE_ENV
export npm_config_include=dev npm_config_fetch_retries=2 pnpm_config_fetch_retries=2 \
  npm_config_fetch_retry_mintimeout=500 npm_config_fetch_retry_maxtimeout=2000 npm_config_fetch_timeout=60000 \
  pnpm_config_fetch_retry_mintimeout=500 pnpm_config_fetch_retry_maxtimeout=2000 \
  YARN_ENABLE_IMMUTABLE_INSTALLS=false

stamp=node_modules/.pawl-foundation
pending=node_modules/.pawl-scripts-pending
output=$(mktemp) || exit
trap 'rm -f "$output"' EXIT
options=()
notes=()

# A tree without the right stamp was cut short, or came from another installer, other patches or other settings.
discard_unusable_tree() {
  local tree
  if [[ -d node_modules && $(cat "$stamp" 2>/dev/null) != "$foundation" ]]; then
    while IFS= read -r -d '' tree; do
      [[ $tree != ./node_modules && ! -f $tree/../package.json ]] || rm -rf "$tree"
    done < <(find . -name node_modules -prune -print0)
    rm -f .yarn/install-state.gz
  fi
  rm -f "$stamp"
}

# Bun's binary lockfile becomes the text one, which can be checked. Bun deletes the original.
convert_bun_lockfile() {
  [[ $installer == bun && ! -f bun.lock && -f bun.lockb ]] || return 0
  cp bun.lockb "$output"
  timeout 10 bun install --save-text-lockfile --frozen-lockfile --lockfile-only --ignore-scripts >/dev/null 2>&1
  [[ -f bun.lockb ]] || cp "$output" bun.lockb
}

run_installer() {
  case $installer in
    npm) npm install --prefer-offline --package-lock --no-engine-strict --no-progress "${options[@]}" ;;
    pnpm)
      # pnpm skips the install scripts of dependencies unless they are listed. The sandbox makes them safe to run.
      grep -qsE 'BuiltDependencies|[aA]llowBuilds|built-dependencies' package.json pnpm-workspace.yaml .npmrc ||
        set -- --config.dangerously-allow-all-builds=true
      pnpm install --prefer-offline --no-frozen-lockfile --reporter=append-only --config.lockfile=true \
        --config.strict-dep-builds=false --config.optimistic-repeat-install=false \
        --config.confirm-modules-purge=false --config.engine-strict=false "$@" "${options[@]}"
      ;;
    # With --prefer-offline, Yarn 1 fails on the remains of any dropped download in its cache.
    yarn) yarn install --production=false --non-interactive --no-progress ;;
    berry) touch yarn.lock && YARN_ENABLE_SCRIPTS=true yarn install --inline-builds ;;
    bun) bun install --save-text-lockfile --no-progress ;;
  esac
}

attempt() {
  if [[ -n $custom_command ]]; then bash -c "$custom_command"; else run_installer; fi </dev/null 2>&1 | tee "$output"
  status=${PIPESTATUS[0]}
}

said() { grep -qE -- "$1" "$output"; }

# Succeeds the first time that it is asked about a remedy.
tried=
first() { [[ $tried != *"$1"* ]] && tried+=" $1"; }

# Succeeds if it has changed something that makes another attempt worthwhile.
remedy() {
  if said 'code ERESOLVE|ERR_PNPM_PEER_DEP_ISSUES' && first peers; then
    export npm_config_legacy_peer_deps=true
    [[ $installer != pnpm ]] || options+=(--config.strict-peer-dependencies=false)
    notes+=("legacy peers")
  elif [[ -z $custom_command ]] && said 'ERR_PNPM_BROKEN_LOCKFILE|(Syntax)?Error: .* in .*yarn\.lock|YAMLException' &&
    first lockfile; then
    rm -f "$lockfile"
    notes+=("unreadable lockfile $lockfile")
  elif [[ $installer == npm && -n $had_cache && -z $custom_command ]] && said 'code ETARGET' && first cache; then
    # The cached list of a package's versions may be older than the version that is asked for.
    options+=(--no-prefer-offline --prefer-online)
  else
    said 'ECONNRESET|socket hang up|(Error:|server) aborted|ConnectionClosed|error reading a body' && first download
  fi
}

# Bun fetches and unpacks a lockfile's packages several times faster than npm, and checks the same checksums. It runs
# no scripts here, and npm still has the last word on the tree. If anything goes wrong, npm does it all.
prefill() {
  [[ $installer == npm && -z $custom_command && -f $lockfile && ! -e node_modules && ! -e .npmrc ]] || return 0
  command -v bun >/dev/null || return 0
  if grep -qE '"link": *true|"(file:|git\+)|"resolutions"' "$lockfile" package.json; then return 0; fi
  local scratch=$HOME/.pawl-prefill
  rm -rf "$scratch" && mkdir "$scratch" || return 0
  cp package.json "$scratch" && cp "$lockfile" "$scratch/package-lock.json" &&
    (cd "$scratch" && BUN_INSTALL_CACHE_DIR=$scratch/cache timeout 60 bun install --ignore-scripts --no-save \
      --no-progress --linker=hoisted) </dev/null >"$output" 2>&1 &&
    said 'migrated lockfile' && mv "$scratch/node_modules" . && touch "$pending"
  rm -rf "$scratch" >/dev/null 2>&1 &
}

# To npm, whatever is locked satisfies a tag, so a dependency that now asks for "latest" would not move.
unlock_tags() {
  [[ -f $lockfile ]] && grep -qE '": *"(latest|next|beta|alpha|canary|rc)"' package.json || return 0
  # shellcheck disable=SC2016
  node --input-type=commonjs -e '
    const fs = require("fs"), file = "./" + process.argv[1], lock = require(file);
    const asked = (manifest) => ({ ...manifest.optionalDependencies, ...manifest.devDependencies, ...manifest.dependencies });
    const before = asked(lock.packages[""]);
    const moved = Object.entries(asked(require("./package.json"))).filter(
      ([name, tag]) => /^[a-z]{2,}$/.test(tag) && before[name] !== tag && lock.packages[`node_modules/${name}`]);
    for (const [name] of moved) delete lock.packages[`node_modules/${name}`];
    if (moved.length) fs.writeFileSync(file, JSON.stringify(lock, null, 2));
    process.exit(moved.length ? 0 : 1);' "$lockfile" 2>/dev/null && options+=(--no-prefer-offline --prefer-online)
}

# An inert layer has run no package's scripts. They run once the tree holds only this project's packages.
run_pending_scripts() {
  local packages
  mapfile -t packages < <(node -e '
    for (const [path, entry] of Object.entries(require("./node_modules/.package-lock.json").packages))
      if (entry.hasInstallScript) console.log("./" + path);')
  rm "$pending"
  options=()
  if ((${#packages[@]})) && ! npm rebuild "${packages[@]}" </dev/null 2>&1; then
    # An install forgives an optional package's script, and a rebuild does not, so a clean install decides.
    rm -rf node_modules
    attempt
  elif [[ -n $own_scripts ]]; then
    attempt
  fi
}

had_cache=$(compgen -G "${npm_config_cache:-$HOME/.npm}/_cacache")
[[ -z $ignored_lockfiles ]] || notes+=("ignored $ignored_lockfiles for $lockfile")
[[ -n $custom_command ]] || convert_bun_lockfile
share_registry
check_registries || exit
discard_unusable_tree
prefill
if [[ -n ${inert-} || -e $pending ]]; then options+=(--ignore-scripts); fi
[[ $installer != npm || -n $custom_command ]] || unlock_tags
# npm distrusts its record of the tree once the folder is newer, and then takes any package with the right version
# number for the one that the lockfile means.
touch -c node_modules/.package-lock.json

attempt
while ((status != 0 && status != 137)) && remedy; do
  echo "pawl: trying again"
  attempt
done
if ((status == 0)) && [[ -n ${inert-} ]]; then
  touch "$pending"
elif ((status == 0)) && [[ -e $pending ]]; then
  run_pending_scripts
fi

# A name or version that does not exist stops an installer before it touches the tree. Any other failure may not.
absent='code (E404|ETARGET)|ERR_PNPM_(FETCH_404|NO_MATCHING)|failed to resolve$|find any versions|: Not found|YN0082|Package not found'
if ((status == 0)) || { [[ -z $custom_command ]] && ((status == 1)) && said "$absent"; }; then
  mkdir -p node_modules && echo "$foundation" >"$stamp"
fi
for note in "${notes[@]}"; do echo "pawl: $note"; done
exit "$status"
