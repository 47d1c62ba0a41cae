# shellcheck shell=bash disable=SC2154
# Opens every install and start script. Given: installer, berry_version.

# Nobody is there to answer a prompt or see a browser. CI also keeps Vite alive when its input ends.
export CI=true NO_COLOR=1 BROWSER=none DO_NOT_TRACK=1 NO_UPDATE_NOTIFIER=1 SCARF_ANALYTICS=false \
  NEXT_TELEMETRY_DISABLED=1 NUXT_TELEMETRY_DISABLED=1 GATSBY_TELEMETRY_DISABLED=1 TURBO_TELEMETRY_DISABLED=1 \
  ASTRO_TELEMETRY_DISABLED=1 ASTRO_DISABLE_UPDATE_CHECK=true NG_CLI_ANALYTICS=false CHECKPOINT_DISABLE=1 \
  COREPACK_ENABLE_DOWNLOAD_PROMPT=0 COREPACK_ENABLE_AUTO_PIN=0 YARN_ENABLE_TELEMETRY=0 \
  npm_config_update_notifier=false npm_config_yes=true npm_config_audit=false npm_config_fund=false \
  pnpm_config_update_notifier=false pnpm_config_verify_deps_before_run=false

# Next.js, Astro and Vite 5 fail while package.json starts with a byte order mark.
# In a .env file, Node takes it for a part of the first name.
for marked in package.json .env .env.*; do
  if [[ -f $marked && $(head -c 3 "$marked" | tr -d '\0') == $'\xef\xbb\xbf' ]]; then
    LC_ALL=C sed -i '1s/^...//' "$marked"
  fi
done

# Vite will not start while a process named here exists, and after a reboot another can have its number.
rm -rf node_modules/.vite/lock

case $installer in
  yarn) export YARN_DISABLE_SELF_UPDATE_CHECK=true YARN_IGNORE_ENGINES=true ;;
  berry)
    berry=$HOME/.cache/pawl/yarn-$berry_version
    if [[ ! -x $berry/node_modules/.bin/yarn ]]; then
      npm install --prefix "$berry" --fetch-retry-mintimeout=500 --fetch-retry-maxtimeout=2000 \
        "@yarnpkg/cli-dist@$berry_version" || exit
    fi
    export PATH=$berry/node_modules/.bin:$PATH YARN_IGNORE_PATH=1 YARN_NODE_LINKER=node-modules
    ;;
esac

