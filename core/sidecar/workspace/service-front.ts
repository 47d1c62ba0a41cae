// The one port through which the gateway reaches every service. To each, a visitor looks like one on localhost.
import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, request as send, type Server } from "node:http";
import { connect, type Socket } from "node:net";
import { Duplex, PassThrough, pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { config } from "../config.ts";
import { bodyFor } from "../front/bodies.ts";
import { AFTER_WRITE_MS, Gate } from "../front/gate.ts";
import { isServiceLeak } from "../front/guard/guard.ts";
import { toApp, toVisitor } from "../front/headers.ts";
import { mayWrite, refuse as withhold, REPORT_PATH } from "../front/proxy.ts";
import { relaySocket } from "../front/sockets.ts";
import type { Address } from "../server/address.ts";
import type { Service } from "./service.ts";

const PATIENCE_MS = 30_000;
const NOT_UP = "The service is not running. The project's status has the cause.\n";

/** The tunnel does the waiting. */
const NO_GATE = Gate.alwaysOpen();

/** For a service to finish the save that it has just been sent. */
const LAST_WRITES_MS = 250;

/** Lets visitors in, or drops and holds them. */
export class Door {
  isOpen = true;
  private readonly sockets = new Set<Socket>();

  watch(socket: Socket): void {
    this.sockets.add(socket);
    socket.once("close", () => this.sockets.delete(socket));
  }

  async shut(): Promise<void> {
    this.isOpen = false;
    if (this.sockets.size === 0) return;
    this.sockets.forEach((socket) => socket.destroy());
    await sleep(LAST_WRITES_MS);
  }
}

export function createServiceFront(services: Map<string, Service>, door: Door): Server {
  /** Waits for a service that is starting, whose settings are on their way, or whose version is on trial. */
  const find = async (request: IncomingMessage): Promise<Address | undefined> => {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(25)) {
      const service = services.get(String(request.headers["x-pawl-service"]));
      if (request.socket.destroyed) break;
      if (door.isOpen && !existsSync(config.heldFlag) && (service?.address || service?.failure)) return service.address;
    }
    return undefined;
  };

  let writes = 0;
  const server = createServer({ maxHeaderSize: 65_536, requestTimeout: 0 }, (request, response) => {
    if (request.url?.startsWith(REPORT_PATH)) return void response.writeHead(204).end();
    const refuse = () =>
      response.headersSent ? response.destroy() : response.writeHead(503, { "Retry-After": "2" }).end(NOT_UP);
    find(request)
      .then((address) => {
        if (!address) return refuse();
        if (mayWrite(request) && !response.closed) {
          if (writes++ === 0) writeFileSync(config.writingFlag, "");
          const end = () => --writes === 0 && rmSync(config.writingFlag, { force: true });
          response.once("close", () => setTimeout(end, AFTER_WRITE_MS));
        }
        const headers = toApp(request.headers, address);
        const service = services.get(String(request.headers["x-pawl-service"]));
        const deliver = async (answer: IncomingMessage) => {
          if (await isServiceLeak(request.url ?? "/", answer)) return withhold(response);
          if (mayWrite(request) && isOnTrial()) {
            // A rollback undoes this write, and restarts the service when it does.
            while (isOnTrial()) await sleep(25);
            if (![...services.values()].some((each) => each === service)) return void refuse();
          }
          const ports = () => [address.port];
          const adapted = toVisitor(answer.headers, request.headers, address.port, ports);
          const body = bodyFor(request, answer, adapted, ports);
          response.writeHead(answer.statusCode ?? 502, adapted).flushHeaders();
          pipeline(body, response, () => undefined);
        };
        const options = { ...address, method: request.method, path: request.url, headers, agent: false };
        const call = send(options, (answer) => void deliver(answer.on("error", () => undefined)).catch(refuse));
        response.once("close", () => call.destroy());
        return request.pipe(call.on("error", refuse));
      })
      .catch(refuse);
  }).on("upgrade", (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    socket.on("error", () => socket.destroy());
    find(request)
      .then((address) => (address ? tunnel(request, socket, head, address) : socket.destroy()))
      .catch(() => socket.destroy());
  });
  return server.on("connection", (socket: Socket) => door.watch(socket));
}

function isOnTrial(): boolean {
  return (statSync(config.heldFlag, { throwIfNoEntry: false })?.size ?? 0) > 0;
}

/** An open socket waits during a trial, as a new request does. */
async function* afterTrial(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of source) {
    while (existsSync(config.heldFlag)) await sleep(25);
    yield chunk;
  }
}

function tunnel(request: IncomingMessage, socket: Duplex, head: Buffer, address: Address): void {
  const isVites = request.headers["sec-websocket-protocol"]?.includes("vite-");
  const service = (isVites ? guardedSocket : plainSocket)(request, head, address);
  const close = () => [socket, service].forEach((end) => end.destroy());
  pipeline(socket, afterTrial, service, close);
  pipeline(service, afterTrial, socket, close);
}

function plainSocket(request: IncomingMessage, head: Buffer, address: Address): Duplex {
  const headers = { ...toApp(request.headers, address), connection: "Upgrade", upgrade: request.headers.upgrade };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
  const service = connect(address);
  service.write(`${request.method} ${request.url} HTTP/1.1\r\n${lines.join("")}\r\n`, "latin1");
  service.write(head);
  return service;
}

/** Vite's socket is a second way to its files, so its messages are read as the app's are. */
function guardedSocket(request: IncomingMessage, head: Buffer, address: Address): Duplex {
  const [there, back] = [new PassThrough(), new PassThrough()];
  // Node takes a pair of its own streams, which its types leave out.
  const joined = (readable: Duplex, writable: Duplex) => Duplex.from({ readable, writable } as never).on("error", () => undefined);
  const route = { page: address, address: { ...address, inode: "" }, path: request.url ?? "/", prefix: "" };
  relaySocket(request, joined(there, back), head, NO_GATE, route);
  return joined(back, there);
}
