import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocket, WebSocketServer } from "ws";
import { socketUrl } from "../server/address.ts";
import { hotProtocol } from "../server/kind.ts";
import { catchUp, type Message, reportsError } from "./catch-up.ts";
import type { Gate } from "./gate.ts";
import { isRemoteCall, quotesPrivateFile } from "./guard/messages.ts";
import { toApp } from "./headers.ts";
import type { Route } from "./proxy.ts";

/** A socket with more than this waiting, for a verdict or for a slow reader, is closed. */
const MOST_BYTES_WAITING = 16 * 1024 * 1024;
/** An error this soon after a release is about the version that failed: Astro reports its errors late. */
const ECHO_MS = 1000;
const SERVICE_RESTART = 1012;

/** Joins a visitor's WebSocket to the app's. */
export function relaySocket(
  request: IncomingMessage,
  socket: Duplex,
  head: Buffer,
  gate: Gate,
  { page, address, path }: Route,
): void {
  const protocols = request.headers["sec-websocket-protocol"]?.split(/\s*,\s*/) ?? [];
  const headers = Object.entries(toApp(request.headers, page, address.port)).filter(
    ([name]) => !name.startsWith("sec-websocket-"),
  );
  const app = new WebSocket(socketUrl(address, path), protocols, {
    headers: Object.fromEntries(headers),
    perMessageDeflate: false,
    rejectUnauthorized: false,
  });
  const refuse = () => socket.end("HTTP/1.1 502 Bad Gateway\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
  app.on("error", () => undefined).once("close", refuse);
  socket.once("close", () => app.close());
  app.once("open", () => {
    app.off("close", refuse);
    new WebSocketServer({ noServer: true, handleProtocols: () => app.protocol || false }).handleUpgrade(
      request,
      socket,
      head,
      (visitor) => join(visitor, app, gate, hotProtocol(path, app.protocol)),
    );
  });
}

function join(visitor: WebSocket, app: WebSocket, gate: Gate, protocol: ReturnType<typeof hotProtocol>): void {
  let fromApp: Message[] = [];
  let fromVisitor: Message[] = [];
  let bytes = 0;

  const relay = (to: WebSocket, waiting: Message[], message: Message) => {
    if (gate.held) {
      waiting.push(message);
      bytes += message.data.length;
    } else {
      send(to, message);
    }
    if (bytes + to.bufferedAmount > MOST_BYTES_WAITING) visitor.terminate();
  };
  const release = (abandoned: boolean) => {
    const restarted = app.readyState !== WebSocket.OPEN;
    const { messages, close } = catchUp(protocol, fromApp, { abandoned, restarted });
    messages.forEach((message) => send(visitor, message));
    fromVisitor.forEach((message) => send(app, message));
    [fromApp, fromVisitor, bytes] = [[], [], 0];
    if (close) visitor.close(SERVICE_RESTART);
  };

  gate.on("release", release);
  app.on("message", (data: Buffer, binary) => {
    const isEcho = protocol === "vite" && Date.now() - gate.openedAt < ECHO_MS && reportsError({ data, binary });
    if (!isEcho && !quotesPrivateFile(data)) relay(visitor, fromApp, { data, binary });
  });
  // During a trial the tab must not learn that the server went away, or it would reload into the wait.
  app.on("close", (code, reason) => gate.held || closeLike(visitor, code, reason));
  visitor.on("message", (data: Buffer, binary) => {
    if (isRemoteCall(data)) return;
    if (!protocol && !gate.held) gate.beginWrite()();
    relay(app, fromVisitor, { data, binary });
  });
  visitor.on("error", () => visitor.terminate());
  visitor.on("close", (code, reason) => {
    gate.off("release", release);
    closeLike(app, code, reason);
  });
}

function send(to: WebSocket, { data, binary }: Message): void {
  if (to.readyState === WebSocket.OPEN) to.send(data, { binary });
}

/** The codes 1005 and 1006 describe how a socket closed, and may not be sent. */
function closeLike(socket: WebSocket, code: number, reason: Buffer): void {
  if (code === 1006) socket.terminate();
  else if (code === 1005) socket.close();
  else socket.close(code, reason);
}
