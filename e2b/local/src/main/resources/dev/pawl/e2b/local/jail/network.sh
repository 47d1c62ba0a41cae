#!/bin/sh
# Usage: network.sh [ADDRESS:PORT]... -- COMMAND...
# In pasta's network namespace, closes the networks that E2B closes, but for the given ports. The command must go on
# to a user namespace of its own, from which it cannot undo this.
set -eu
rules() {
  # pasta takes every frame, so the next hop needs only a name that no real host has.
  echo "route flush table main"
  echo "neighbour replace 192.0.0.8 lladdr 9a:55:9a:55:9a:55 dev eth0 nud permanent"
  echo "route add default via 192.0.0.8 dev eth0 onlink"
  # A socket that is bound to the device passes over the rules, and looks for its peer on the link.
  echo "ntable change name arp_cache dev eth0 mcast_probes 0 ucast_probes 0"
  while [ "$1" != -- ]; do
    echo "rule add priority 100 to ${1%:*} dport ${1#*:} lookup main"
    shift
  done
  for range in 10.0.0.0/8 100.64.0.0/10 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 192.0.0.8/32 224.0.0.0/3; do
    echo "rule add priority 200 to $range prohibit"
  done
}
rules "$@" | ip -4 -batch -
while [ "$1" != -- ]; do shift; done
shift
exec "$@"
