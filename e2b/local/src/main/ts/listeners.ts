// The kernel walks the whole host's connections to list a sandbox's, which takes over 10 ms. So the list is read again
// only when a listener has closed, or when the counters show that there is another.
import { descriptors, pids, read, target } from "./proc.ts";

export interface Listener {
  /** As the kernel prints it. */
  address: string;
  port: number;
  socket: string;
  /** A process's link to the socket. */
  link: string | undefined;
}

const LISTEN = "0A";

let known: Listener[] = [];
let knownCount = 0;

export function listeners(): Listener[] {
  const count = unconnectedSockets();
  if (count !== knownCount || known.some(({ link, socket }) => link && target(link) !== socket)) {
    knownCount = count;
    known = list();
  }
  return known;
}

function unconnectedSockets(): number {
  const inUse = (file: string) => Number(/^TCP6?: inuse (\d+)/m.exec(read(`/proc/net/${file}`))?.[1] ?? 0);
  const [names = [], values = []] = read("/proc/net/snmp").match(/^Tcp:.*/gm)?.map((line) => line.split(" ")) ?? [];
  return inUse("sockstat") + inUse("sockstat6") - Number(values[names.indexOf("CurrEstab")]);
}

function list(): Listener[] {
  return (read("/proc/net/tcp") + read("/proc/net/tcp6"))
    .split("\n")
    .map((row) => row.trim().split(/\s+/))
    .filter((fields) => fields[3] === LISTEN)
    .map(([, local = "", , , , , , , , inode = ""]) => {
      const [address = "", port = ""] = local.split(":");
      const socket = `socket:[${inode}]`;
      return { address, port: parseInt(port, 16), socket, link: linkTo(socket) };
    });
}

function linkTo(socket: string): string | undefined {
  const leadsThere = (link: string | undefined) => link !== undefined && target(link) === socket;
  let link = known.find((each) => each.socket === socket && leadsThere(each.link))?.link;
  for (const pid of link ? [] : pids().reverse()) link ??= descriptors(pid).find(leadsThere);
  return link;
}
