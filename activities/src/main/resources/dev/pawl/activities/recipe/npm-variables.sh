# shellcheck shell=bash
# Exports what npm tells each script about itself and the machine.
NODE=$(readlink -f "$(type -P node)")
npm_execpath=$(readlink -f "$(type -P npm)")
npm_folder=${npm_execpath%/bin/*}
npm_config_npm_version=$(sed -n '/^  "version": /{s/.*: "\(.*\)".*/\1/p;q}' "$npm_folder/package.json" 2>/dev/null)
case $HOSTTYPE in x86_64) npm_arch=x64 ;; aarch64) npm_arch=arm64 ;; *) npm_arch=$HOSTTYPE ;; esac
npm_config_user_agent="npm/$npm_config_npm_version node/$(node -v) linux $npm_arch workspaces/false"
: "${npm_config_prefix:=${NODE%/bin/*}}" "${npm_config_cache:=$HOME/.npm}" "${npm_config_userconfig:=$HOME/.npmrc}" \
  "${npm_config_globalconfig:=$npm_config_prefix/etc/npmrc}"
export NODE npm_execpath npm_config_npm_version npm_config_user_agent npm_config_prefix npm_config_cache \
  npm_config_userconfig npm_config_globalconfig npm_node_execpath=$NODE npm_config_global_prefix=$npm_config_prefix \
  npm_config_node_gyp=$npm_folder/node_modules/node-gyp/bin/node-gyp.js npm_command=run \
  INIT_CWD=$PWD npm_config_local_prefix=$PWD npm_package_json=$PWD/package.json PATH=$PWD/node_modules/.bin:$PATH
