# shellcheck shell=bash disable=SC2154
# Brings node_modules and the lockfile in line with package.json, whatever an earlier install left.
# Given: installer, lockfile, ignored_lockfiles, foundation, custom_command, own_scripts, tuned.
# InstallLog reads the lines that start with "pawl:".

# Dev servers are dev dependencies.
unset NODE_ENV
export npm_config_include=dev npm_config_fetch_retries=2 pnpm_config_fetch_retries=2 \
  npm_config_fetch_retry_mintimeout=500 npm_config_fetch_retry_maxtimeout=2000 npm_config_fetch_timeout=60000 \
  pnpm_config_fetch_retry_mintimeout=500 pnpm_config_fetch_retry_maxtimeout=2000 \
  YARN_ENABLE_IMMUTABLE_INSTALLS=false

stamp=node_modules/.pawl-foundation
pending=node_modules/.pawl-scripts-pending
on_disk=node_modules/.package-lock.json
adopted=node_modules/.pawl-from-bun
built=.pawl-built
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

needs_npm() { grep -qE '"(overrides|allowScripts|bundled?Dependencies|devEngines|os|cpu)":' package.json; }

# Bun reads npm's settings and the rarer parts of a package.json in its own way. A tree that npm had to make stays npm's.
suits_bun() {
  [[ $installer == npm && -z $custom_command && -z $tuned && ! -e .npmrc && ${#options[@]} == 0 ]] &&
    [[ ! -e node_modules || -f $adopted ]] && command -v bun >/dev/null &&
    { [[ -f $lockfile && ! -e node_modules ]] || ! needs_npm; } &&
    ! grep -qsE '"link": *true|"(file:|git\+)|"(resolutions|workspaces)":' "$lockfile" package.json
}

# Bun resolves and fetches packages many times faster than npm, and checks the same checksums. It works in a folder of
# its own, so that it runs no script and leaves no file in the project.
fetch_with_bun() {
  local fetched
  scratch=$(mktemp -d "$HOME/.pawl-bun.XXXX") && cp package.json "$scratch" || return
  [[ ! -f $lockfile ]] || cp "$lockfile" "$scratch/package-lock.json" || return
  [[ ! -d node_modules ]] || mv node_modules "$scratch" || return
  (cd "$scratch" && BUN_INSTALL_CACHE_DIR=$scratch/cache timeout 60 bun install --ignore-scripts --save-text-lockfile \
    --no-progress --linker=hoisted) </dev/null >"$output" 2>&1 &&
    { [[ ! -f $lockfile ]] || said 'migrated lockfile'; }
  fetched=$?
  # A name or version that does not exist stops Bun before it touches the tree.
  if ((fetched == 0)) || { [[ -f $scratch/$adopted ]] && said 'failed to resolve'; }; then mv "$scratch/node_modules" . || return; fi
  return $fetched
}

# Succeeds if the tree and the lockfile are now as npm would have them, and the packages' scripts have run.
adopt_buns_tree() {
  local scripted package due=()
  ! needs_npm && scripted=$(node "$HOME/.pawl/sidecar.mjs" adopt "$scratch" "$lockfile" 2>/dev/null) || return
  grep -v -i 'lockfile' "$output"
  # The mark goes with a folder that moves, and is gone from one that Bun has written anew.
  for package in $scripted; do [[ -e $package/$built ]] || due+=("$package"); done
  run_scripts "${due[@]}" && touch "${due[@]/%//$built}" "$adopted" "$on_disk"
}

# For a first install, npm mends what Bun has fetched. Otherwise nobody can say which scripts have run, so it starts anew.
fall_back_to_npm() {
  if [[ -f $on_disk ]] || [[ ! -f $lockfile ]]; then
    rm -rf node_modules
  elif [[ -d node_modules ]]; then
    touch "$pending"
    options+=(--ignore-scripts)
  fi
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

# An install forgives an optional package's script, and a rebuild does not, so after a failure a clean install decides.
run_scripts() {
  (($# == 0)) || npm rebuild "$@" </dev/null 2>&1 || { rm -rf node_modules && false; }
}

run_pending_scripts() {
  local packages
  mapfile -t packages < <(node -e '
    for (const [path, entry] of Object.entries(require("./node_modules/.package-lock.json").packages))
      if (entry.hasInstallScript) console.log("./" + path);')
  rm "$pending"
  options=()
  if ! run_scripts "${packages[@]}" || [[ -n $own_scripts ]]; then attempt; fi
}

install_with_installer() {
  # npm distrusts its record of the tree once the folder is newer, and then takes any package with the right version
  # number for the one that the lockfile means.
  touch -c "$on_disk"
  attempt
  while ((status != 0 && status != 137)) && remedy; do
    echo "pawl: trying again"
    attempt
  done
  if ((status == 0)) && [[ -e $pending ]]; then run_pending_scripts; fi
}

had_cache=$(compgen -G "${npm_config_cache:-$HOME/.npm}/_cacache")
[[ -z $ignored_lockfiles ]] || notes+=("ignored $ignored_lockfiles for $lockfile")
[[ -n $custom_command ]] || convert_bun_lockfile
share_registry
check_registries || exit
discard_unusable_tree
[[ ! -e $pending ]] || options+=(--ignore-scripts)
[[ $installer != npm || -n $custom_command ]] || unlock_tags
status=1
if suits_bun; then
  if fetch_with_bun; then
    if adopt_buns_tree; then status=0; else fall_back_to_npm; fi
  fi
  # With those of installs that were killed.
  scratches=("$HOME"/.pawl-bun.*)
  rm -rf "${scratches[@]}" >/dev/null 2>&1 &
fi
if ((status != 0)) || [[ -n $own_scripts ]]; then install_with_installer; fi

# A name or version that does not exist stops an installer before it touches the tree. Any other failure may not.
absent='code (E404|ETARGET)|ERR_PNPM_(FETCH_404|NO_MATCHING)|failed to resolve$|find any versions|: Not found|YN0082|Package not found'
if ((status == 0)) || { [[ -z $custom_command ]] && ((status == 1)) && said "$absent"; }; then
  mkdir -p node_modules && echo "$foundation" >"$stamp"
fi
for note in "${notes[@]}"; do echo "pawl: $note"; done
exit "$status"
