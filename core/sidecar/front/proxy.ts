import {
  Agent,
  createServer,
  type IncomingMessage,
  request as send,
  type Server,
  type ServerResponse,
} from "node:http";
import { Readable } from "node:stream";
import { config } from "../config.ts";
import type { Address } from "../server/address.ts";
import type { DevServer } from "../server/dev-server.ts";
import type { Gate } from "./gate.ts";
import { toApp, toVisitor } from "./headers.ts";
import { relaySocket } from "./sockets.ts";

/** A script or an API call cannot refresh itself, so it waits much longer than a page. */
const LONGEST_WAIT_MS = 300_000;

const WAITING_PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><meta http-equiv="refresh" content="1">
<meta name="color-scheme" content="light dark"><title>Updating</title>
<body style="display:grid;place-items:center;min-height:90vh;font-family:system-ui"><p>The preview is updating…</p>`;

// Idle connections are dropped before a Node server's five seconds are up, so none is reused as it closes.
const agent = new Agent({ keepAlive: true, timeout: 3000 });

/** The server that visitors reach. */
export function createFront(gate: Gate, server: DevServer, isWorker: (request: IncomingMessage) => boolean): Server {
  return createServer({ maxHeaderSize: 65_536 }, (request, response) => {
    if ("x-pawl-token" in request.headers && isWorker(request)) {
      response.end(JSON.stringify({ ok: server.isListening() }));
    } else {
      serve(request, response, gate, server).catch(() => askToWait(response));
    }
  }).on("upgrade", (request: IncomingMessage, socket, head: Buffer) => {
    socket.on("error", () => socket.destroy());
    gate
      .opened(LONGEST_WAIT_MS)
      .then((open) =>
        open && server.address ? relaySocket(request, socket, head, gate, server.address) : socket.destroy(),
      )
      .catch(() => socket.destroy());
  });
}

async function serve(request: IncomingMessage, response: ServerResponse, gate: Gate, server: DevServer): Promise<void> {
  const { method, headers } = request;
  const repeatable =
    (method === "GET" || method === "HEAD") && !headers["content-length"] && !headers["transfer-encoding"];
  const patience = repeatable && headers.accept?.includes("text/html") ? config.patienceMs : LONGEST_WAIT_MS;

  while ((await gate.opened(patience)) && server.address && !response.destroyed) {
    const { address } = server;
    const { closings } = gate;
    const answer = await forward(request, repeatable ? Readable.from([]) : request, response, address);
    if (closings === gate.closings) {
      if (!answer) break;
      return deliver(answer, request, response, gate, address);
    }
    // A trial began meanwhile, so the answer may come from the version on trial.
    if (repeatable) {
      answer?.destroy();
    } else if (answer && (await gate.opened(patience)) && !gate.abandoned) {
      return deliver(answer, request, response, gate, address);
    } else {
      break;
    }
  }
  askToWait(response);
}

function forward(request: IncomingMessage, body: Readable, response: ServerResponse, address: Address) {
  return new Promise<IncomingMessage | undefined>((resolve) => {
    const { method, url: path } = request;
    const headers = toApp(request.headers, address.port);
    const call = send({ ...address, method, path, headers, agent, maxHeaderSize: 65_536 }, resolve);
    call.on("error", () => resolve(undefined));
    response.once("close", () => response.writableFinished || call.destroy());
    body.pipe(call);
  });
}

/** A body of unknown length stops while the gate is closed, and is cut off if the trial wrote to it and failed. */
function deliver(
  answer: IncomingMessage,
  request: IncomingMessage,
  response: ServerResponse,
  gate: Gate,
  address: Address,
) {
  if (answer.destroyed) return askToWait(response);
  response.writeHead(answer.statusCode ?? 502, toVisitor(answer.headers, request.headers, address.port));
  if (answer.headers["content-length"]) return void answer.on("error", () => response.destroy()).pipe(response);
  response.flushHeaders();
  const stop = () => answer.unpipe(response);
  const resume = (abandoned: boolean) => {
    if (answer.readableEnded) response.end();
    else if (answer.destroyed || (abandoned && answer.readableLength > 0)) response.destroy();
    else answer.pipe(response);
  };
  gate.on("hold", stop).on("release", resume);
  response.once("close", () => gate.off("hold", stop).off("release", resume));
  answer.on("error", () => gate.held || response.destroy()).pipe(response);
}

function askToWait(response: ServerResponse): void {
  if (response.headersSent) return void response.destroy();
  response
    .writeHead(503, { "Content-Type": "text/html", "Cache-Control": "no-store", "Retry-After": "1" })
    .end(WAITING_PAGE);
}
