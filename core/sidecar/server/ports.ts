import type { IncomingMessage } from "node:http";
import { learnIfSecure, send } from "./address.ts";
import { serverProcesses, serverSession } from "./job.ts";
import { descriptors, fileBehind, folderOf, type Listener, listeners } from "./proc.ts";

/** What a port gives for "/". A "debugger" would let a visitor run code, and "sockets" refuses plain requests. */
export type Answer = "page" | "data" | "sockets" | "debugger" | "nothing";

export interface Port extends Listener {
  /** The process that holds it, if that is one of the app's. */
  owner?: string;
  /** The owner's descriptor of it. */
  descriptor?: string;
  asking?: Promise<Answer>;
  answer?: Answer;
}

const FIRST_EPHEMERAL_PORT = 32768;
const RECENT_MS = 1000;
const MOST_CHARS_READ = 2000;

let known = new Map<string, Port>();
let readAt = 0;
let session: number | undefined;

/** The machine's open ports. What is learned about one is kept for as long as it stays open. */
export function openPorts(): Port[] {
  readAt = Date.now();
  // A port of the last server may stay open for a moment after it was killed.
  const last = session;
  session = serverSession();
  if (session !== last) known.clear();
  const open = listeners();
  const isNew = open.some(({ inode }) => !known.has(inode));
  const owners = new Map(
    (isNew ? serverProcesses() : []).flatMap(({ pid }) =>
      descriptors(pid).map((descriptor) => [fileBehind(descriptor), { owner: pid, descriptor }] as const),
    ),
  );
  known = new Map(
    open.map((each) => [each.inode, known.get(each.inode) ?? { ...each, ...owners.get(`socket:[${each.inode}]`) }]),
  );
  return served();
}

/** For what each request needs to know, since the kernel takes some milliseconds to list the ports. */
export function recentPorts(): Port[] {
  return Date.now() - readAt < RECENT_MS ? served() : openPorts();
}

/** E2B opens a twin of each loopback port on another address, and the twin outlives it for a moment. */
function served(): Port[] {
  return [...known.values()].filter(({ owner, host }) => owner !== undefined || host === "127.0.0.1" || host === "::1");
}

/** Whether its owner has closed it and lives on. While the owner holds it, this is cheap enough for each request. */
export function wasGivenUp(port: Port): boolean {
  const { owner = "", descriptor, inode } = port;
  if (!descriptor || fileBehind(descriptor) === `socket:[${inode}]` || !folderOf(owner)) return false;
  if (!openPorts().includes(port)) return true;
  // It was handed on to another process.
  delete port.descriptor;
  return false;
}

/** Build tools talk to their workers on ephemeral ports, and a stray request can upset them. */
export function isMeant({ port }: Port, log: string): boolean {
  return port < FIRST_EPHEMERAL_PORT || new RegExp(`(:|port\\W*)${port}\\b`, "i").test(log);
}

export function ask(port: Port): Promise<Answer> {
  return (port.asking ??= (async () => {
    const reply = (await root(port)) ?? ((await learnIfSecure(port)) ? await root(port) : undefined);
    port.answer = reply ? await classify(reply).catch(() => "data" as const) : "nothing";
    return port.answer;
  })());
}

function root(port: Port): Promise<IncomingMessage | undefined> {
  const headers = { host: `localhost:${port.port}`, accept: "text/html,*/*" };
  return new Promise((resolve) => send(port, { headers }, resolve).on("error", () => resolve(undefined)).end());
}

async function classify(reply: IncomingMessage): Promise<Answer> {
  const { statusCode: status = 0, headers } = reply;
  let start = "";
  if (status === 400 || headers["content-type"]?.includes("html")) {
    for await (const chunk of reply) {
      start += String(chunk);
      if (start.includes("<") || start.length > MOST_CHARS_READ) break;
    }
  }
  reply.destroy();
  if (status === 400 && start.includes("WebSockets request was expected")) return "debugger";
  if (status === 426) return "sockets";
  // Express calls any string HTML, such as "The API is running".
  return headers.location || (status !== 404 && start.includes("<")) ? "page" : "data";
}
