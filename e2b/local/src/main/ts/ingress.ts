// Joins a connection from the server to a port inside the sandbox. Its first request names the port.
import { once } from "node:events";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const PORT_HEADER = /\r\ne2b-sandbox-port: (\d+)\r\n/i;
const PATIENCE_MS = 1000;
const RETRY_MS = 50;
const PORT_CLOSED = "HTTP/1.1 502 Bad Gateway\r\nE2b-Port-Closed: true\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";

async function dial(port: number): Promise<net.Socket | undefined> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(RETRY_MS)) {
    for (const host of ["127.0.0.1", "::1"]) {
      const socket = net.connect({ host, port, noDelay: true });
      if (await once(socket, "connect").catch(() => undefined)) return socket;
    }
  }
  return undefined;
}

async function join(outside: net.Socket, port: number, received: Buffer): Promise<void> {
  const inside = await dial(port);
  if (!inside || outside.destroyed) {
    inside?.destroy();
    outside.resume().end(PORT_CLOSED);
    return;
  }
  inside.on("error", () => outside.end()).write(received);
  outside.on("close", () => inside.destroy());
  outside.pipe(inside).pipe(outside);
}

export function accept(outside: net.Socket): void {
  let received = Buffer.alloc(0);
  const readPort = (bytes: Buffer): void => {
    received = Buffer.concat([received, bytes]);
    const port = PORT_HEADER.exec(received.toString("latin1"))?.[1];
    if (port === undefined) return;
    outside.pause().off("data", readPort);
    join(outside, Number(port), received).catch(() => outside.destroy());
  };
  outside.on("error", () => outside.destroy()).on("data", readPort);
}
