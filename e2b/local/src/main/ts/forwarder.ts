// Once a second, E2B's envd opens a twin of each loopback listener on the machine's own address, and closes the twins of
// those that have gone. Until then, the port is taken for a server that listens on all addresses.
import net from "node:net";
import { listeners } from "./listeners.ts";

/** It stands for E2B's 169.254.0.21, and exists even in a sandbox with no network. */
const OWN_ADDRESS = "127.0.0.21";
const LOOPBACK: Record<string, string> = { "0100007F": "127.0.0.1", "00000000000000000000000001000000": "::1" };
const EVERY_MS = 1000;

const twins = new Map<number, net.Server>();

export function forwardPorts(): void {
  setInterval(() => {
    const wanted = new Map(listeners().flatMap(({ address, port }) => (LOOPBACK[address] ? [[port, LOOPBACK[address]]] : [])));
    for (const [port, twin] of twins) {
      if (wanted.has(port)) continue;
      twin.close();
      twins.delete(port);
    }
    for (const [port, host] of wanted) {
      if (!twins.has(port)) twins.set(port, openTwin(host, port));
    }
  }, EVERY_MS);
}

function openTwin(host: string, port: number): net.Server {
  const twin = net.createServer((outside) => {
    const inside = net.connect({ host, port }).on("error", () => outside.destroy());
    outside.on("error", () => inside.destroy()).pipe(inside).pipe(outside);
  });
  // As at E2B, one that cannot open is not tried again.
  return twin.on("error", () => undefined).listen(port, OWN_ADDRESS);
}
