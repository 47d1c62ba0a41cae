// envd's process.Process service.
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { Command, type StartRequest } from "./command.ts";
import { type Handler, RpcError, type Stream, streaming, unary } from "./connect.ts";
import { requireRpcUser } from "./user.ts";

const EXIT_MEMORY_MS = 30_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const SIGNALS: Record<string, NodeJS.Signals> = { SIGNAL_SIGTERM: "SIGTERM", SIGNAL_SIGKILL: "SIGKILL" };

interface Selection {
  process?: { pid?: number; tag?: string };
}

const commands = new Set<Command>();
const sandboxEnv = { ...process.env };

export function addEnv(variables: Record<string, string>): void {
  Object.assign(sandboxEnv, variables);
}

function live(): Command[] {
  return [...commands].filter((command) => !command.end);
}

function find({ process: { pid, tag } = {} }: Selection, among = live()): Command {
  if (pid === undefined && tag === undefined) throw new RpcError("unimplemented", "invalid process selector");
  const found = among.find((command) => (pid === undefined ? command.request.tag === tag : command.child.pid === pid));
  if (found) return found;
  throw new RpcError("not_found", `process with ${pid === undefined ? `tag ${String(tag)}` : `pid ${String(pid)}`} not found`);
}

function pingSeconds(request: IncomingMessage): number {
  const seconds = Number(request.headers["keepalive-ping-interval"] ?? 90);
  if (!(seconds > 0)) throw new RpcError("invalid_argument", "Keepalive-Ping-Interval must be positive");
  return seconds;
}

/** Ends the stream at its deadline, and returns that deadline if it has one. */
function limit(request: IncomingMessage, stream: Stream): number | undefined {
  const header = request.headers["connect-timeout-ms"];
  if (header === undefined) return undefined;
  const millis = Math.min(Number(header), LONGEST_TIMER_MS);
  if (!(millis >= 0)) throw new RpcError("invalid_argument", "Connect-Timeout-Ms is not a number");
  const expired = new RpcError("deadline_exceeded", "context deadline exceeded");
  if (millis === 0) throw expired;
  const timer = setTimeout(() => {
    stream.end(expired);
  }, millis);
  stream.response.on("close", () => {
    clearTimeout(timer);
  });
  return millis;
}

async function start(message: StartRequest, request: IncomingMessage, stream: Stream): Promise<void> {
  requireRpcUser(request);
  if (message.pty) throw new RpcError("unimplemented", "local sandboxes have no terminals");
  const ping = pingSeconds(request);
  const deadline = limit(request, stream);
  const command = new Command(message, sandboxEnv);
  await once(command.child, "spawn").catch((error: unknown) => {
    throw new RpcError("invalid_argument", `error starting process: ${String(error)}`);
  });
  commands.add(command);
  command.attach(stream, ping);
  const killer = deadline === undefined ? undefined : setTimeout(() => command.child.kill("SIGKILL"), deadline);
  await command.finished;
  clearTimeout(killer);
  setTimeout(() => commands.delete(command), EXIT_MEMORY_MS);
}

function attach(message: Selection, request: IncomingMessage, stream: Stream): void {
  limit(request, stream);
  find(message, [...live(), ...[...commands].reverse()]).attach(stream, pingSeconds(request));
}

function list(): object {
  const processes = live().map(({ child, request }) => ({ pid: child.pid, tag: request.tag, config: request.process }));
  return processes.length > 0 ? { processes } : {};
}

function sendSignal(message: Selection & { signal?: string }): void {
  const command = find(message);
  const signal = SIGNALS[message.signal ?? ""];
  if (!signal) throw new RpcError("unimplemented", `invalid signal: ${String(message.signal)}`);
  if (!command.child.kill(signal)) throw new RpcError("internal", "error sending signal: os: process already finished");
}

function sendInput(message: Selection & { input?: { stdin?: string } }): void {
  const { stdin } = find(message).child;
  if (!stdin?.writable) throw new RpcError("internal", "stdin not enabled or closed");
  stdin.write(Buffer.from(message.input?.stdin ?? "", "base64"));
}

function closeStdin(message: Selection): void {
  find(message).child.stdin?.end();
}

export const processRoutes: Record<string, Handler> = {
  "POST /process.Process/Start": streaming(start),
  "POST /process.Process/Connect": streaming(attach),
  "POST /process.Process/List": unary(list),
  "POST /process.Process/SendSignal": unary(sendSignal),
  "POST /process.Process/SendInput": unary(sendInput),
  "POST /process.Process/CloseStdin": unary(closeStdin),
};
