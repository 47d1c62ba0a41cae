#!/bin/sh
# Usage: stage.sh OVERLAY_OPTIONS [SOURCE NAME]... -- COMMAND...
# In a private mount namespace, gathers what a sandbox needs under /mnt, where an unprivileged user can
# reach it wherever the originals are. The working directory is the sandbox's own folder.
set -eu
mount --no-canonicalize -t tmpfs -o mode=755 stage stage
if [ -n "$1" ]; then
  mount --no-canonicalize -t overlay -o "X-mount.mkdir,userxattr,$1" disk stage/disk
fi
shift
while [ "$1" != -- ]; do
  mount --no-canonicalize --rbind -o X-mount.mkdir "$1" "stage/$2"
  shift 2
done
shift
# pasta opens the tun device as nobody, and the machine's node may be missing or for root alone. So whoever may
# make nodes gets a /dev of its own, with tun and what bubblewrap passes on. The stage's tmpfs is never nodev.
mkdir -p stage/dev/net
if mknod -m 666 stage/dev/net/tun c 10 200 2>/dev/null; then
  chmod 755 stage/dev stage/dev/net
  cp -Rp /dev/full /dev/null /dev/random /dev/tty /dev/urandom /dev/zero stage/dev
  mount --no-canonicalize --bind stage/dev /dev
fi
mount --no-canonicalize --rbind stage /mnt
cd /
exec "$@"
