import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { config } from "../config.ts";
import { type Address, learnIfSecure, send } from "../server/address.ts";
import type { DevServer } from "../server/dev-server.ts";
import type { Port } from "../server/ports.ts";
import { bodyFor } from "./bodies.ts";
import { Cuts } from "./cuts.ts";
import type { Gate } from "./gate.ts";
import { ruleOn } from "./guard/guard.ts";
import { PORT_PATH, toApp, toVisitor } from "./headers.ts";
import { relaySocket } from "./sockets.ts";

/** The gateway takes what the page's script sends here. One that comes straight to the sidecar is dropped. */
export const REPORT_PATH = "/__pawl/report/";

/** A script or an API call cannot refresh itself, so it waits much longer than a page. */
const LONGEST_WAIT_MS = 300_000;

const WAITING_PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><meta http-equiv="refresh" content="1">
<meta name="color-scheme" content="light dark"><title>Updating</title>
<body style="display:grid;place-items:center;min-height:90vh;font-family:system-ui"><p>The preview is updating…</p>`;

const NOT_FOR_VISITORS = `A preview does not serve secrets, data, server code or files from outside its project.
To publish a file, put it in the public folder, or import or fetch it by name in the page's code.
`;

/** Where a request goes. The visitor has `prefix` before each path there. */
export interface Route {
  page: Address;
  address: Port;
  path: string;
  prefix: string;
}

/** The way from a browser to the app. Visitors have one, and the check has another whose gate is always open. */
export class Front {
  readonly cuts = new Cuts();
  private readonly gate: Gate;
  private readonly server: DevServer;
  private readonly giveUp: (response: ServerResponse) => void;

  constructor(gate: Gate, server: DevServer, giveUp = askToWait) {
    this.gate = gate;
    this.server = server;
    this.giveUp = giveUp;
  }

  createServer(isWorker: (request: IncomingMessage) => boolean): Server {
    return createServer({ maxHeaderSize: 65_536 }, (request, response) => {
      if ("x-pawl-token" in request.headers && isWorker(request)) {
        response.end(JSON.stringify({ ok: this.server.isListening() }));
      } else if (request.url?.startsWith(REPORT_PATH)) {
        response.writeHead(204).end();
      } else {
        this.serve(request, response).catch(() => this.giveUp(response));
      }
    }).on("upgrade", (request: IncomingMessage, socket, head: Buffer) => {
      socket.on("error", () => socket.destroy());
      this.gate
        .opened(LONGEST_WAIT_MS)
        .then((open) => (open ? this.route(request) : undefined))
        .then((route) => (route ? relaySocket(request, socket, head, this.gate, route) : socket.destroy()))
        .catch(() => socket.destroy());
    });
  }

  private async route({ url = "/" }: IncomingMessage): Promise<Route | undefined> {
    const page = this.server.address;
    if (!url.startsWith(PORT_PATH)) return page && { page, address: page, path: url, prefix: "" };
    const port = parseInt(url.slice(PORT_PATH.length));
    const prefix = PORT_PATH + port;
    const address = await this.server.sibling(port);
    return page && address && { page, address, path: url.slice(prefix.length).replace(/^\/?/, "/"), prefix };
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { gate, server } = this;
    const { headers } = request;
    const repeatable = !mayWrite(request);
    const patience = repeatable && headers.accept?.includes("text/html") ? config.patienceMs : LONGEST_WAIT_MS;

    while ((await gate.opened(patience)) && server.address && !response.destroyed) {
      const { closings } = gate;
      const route = await this.route(request);
      if (gate.held || closings !== gate.closings) continue;
      if (!route) return void response.writeHead(502).end("The app does not serve on that port.\n");
      const ruling = ruleOn(route.path, route.address, server.base);
      if (ruling === "refuse") return refuse(response);
      // The guard compares the answer with a file.
      if (ruling !== "pass") delete headers["accept-encoding"];
      if (!repeatable && !response.closed) response.once("close", gate.beginWrite());
      const answer = await this.forward(request, repeatable ? Readable.from([]) : request, response, route);
      if (answer && ruling !== "pass" && (await ruling(answer))) {
        answer.destroy();
        return refuse(response);
      }
      if (closings === gate.closings) {
        if (answer) return this.deliver(answer, request, response, route);
        if (response.destroyed || !(await learnIfSecure(route.address)) || !repeatable) break;
      } else if (repeatable) {
        // A trial began meanwhile, so the answer may come from the version on trial.
        answer?.destroy();
      } else if (answer && (await gate.opened(patience)) && !gate.abandoned && route.page === server.address) {
        // With a restart, the data may have been put back as it was before this write.
        return this.deliver(answer, request, response, route);
      } else {
        break;
      }
    }
    this.giveUp(response);
  }

  /** A body of unknown length stops while the gate is closed, and is cut off if the trial wrote to it and failed. */
  private deliver(answer: IncomingMessage, request: IncomingMessage, response: ServerResponse, route: Route): void {
    const { gate, server } = this;
    if (answer.destroyed) return this.giveUp(response);
    if (answer.statusCode === 404 && server.base && /^\/(\?|$)/.test(request.url ?? "")) {
      answer.resume();
      return void response.writeHead(302, { location: server.base + request.url }).end();
    }
    const ports = () => server.ports();
    const headers = toVisitor(answer.headers, request.headers, route.address.port, ports, route.prefix);
    const body = bodyFor(request, answer, headers, ports);
    response.writeHead(answer.statusCode ?? 502, headers);
    if (answer.headers["content-length"]) return void body.on("error", () => response.destroy()).pipe(response);
    response.flushHeaders();
    const stop = () => body.unpipe(response);
    const resume = (abandoned: boolean) => {
      if (body.readableEnded) response.end();
      else if (body.destroyed || (abandoned && body.readableLength > 0)) response.destroy();
      else body.pipe(response);
    };
    gate.on("hold", stop).on("release", resume);
    response.once("close", () => gate.off("hold", stop).off("release", resume));
    body.on("error", () => gate.held || response.destroy()).pipe(response);
  }

  private forward(request: IncomingMessage, body: Readable, response: ServerResponse, { page, address, path }: Route) {
    return new Promise<IncomingMessage | undefined>((resolve) => {
      const headers = toApp(request.headers, page, address.port);
      const note = this.cuts.begin();
      const call = send(address, { method: request.method, path, headers }, (answer) => {
        if ((answer.statusCode ?? 0) >= 500 && !this.gate.held) note("failed");
        resolve(answer);
      });
      call.on("error", ({ code }: NodeJS.ErrnoException) => {
        if (code === "ECONNRESET" && !response.destroyed && !this.gate.held) note("dropped");
        resolve(undefined);
      });
      response.once("close", () => response.writableFinished || call.destroy());
      body.pipe(call);
    });
  }
}

export function mayWrite({ method, headers }: IncomingMessage): boolean {
  return (method !== "GET" && method !== "HEAD") || "content-length" in headers || "transfer-encoding" in headers;
}

export function refuse(response: ServerResponse): void {
  response.writeHead(403, { "Content-Type": "text/plain", "Cache-Control": "no-store" }).end(NOT_FOR_VISITORS);
}

function askToWait(response: ServerResponse): void {
  if (response.headersSent) return void response.destroy();
  response
    .writeHead(503, { "Content-Type": "text/html", "Cache-Control": "no-store", "Retry-After": "1" })
    .end(WAITING_PAGE);
}
