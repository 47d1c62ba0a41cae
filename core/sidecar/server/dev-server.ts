import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { config } from "../config.ts";
import { type Address, get } from "./address.ts";
import { type Listener, listeners, openFiles, processesOf, unlessGone } from "./proc.ts";

export interface ServerRequest {
  port: number;
  portIsFixed: boolean;
  limitMs: number;
}

export interface ServerState {
  status: "LISTENING" | "EXITED" | "TIMED_OUT";
  port?: number;
  exitCode?: number;
  log: string;
}

const LOG = join(config.state, "server.log");
const MOST_LOG_BYTES = 64 * 1024;
/** How long a port that serves no page waits for a sibling that does, as when one script starts an API and a site. */
const SIBLING_WAIT_MS = 1500;
const FIRST_EPHEMERAL_PORT = 32768;
/** A file watcher such as nodemon outlives the crash of its app. Some say so; of others there are only Node's last words. */
const CRASHES = [
  { words: /(app crashed - waiting for file changes.*|Failed running .*)\s*$/, quietMs: 50 },
  { words: /^Node\.js v[\d.]+\s*$(?![^])/m, quietMs: 2000 },
];

/** The app's server, as seen through the files that the worker keeps about it and the ports that it opens. */
export class DevServer {
  private listener: Listener | undefined;
  private logStart = 0;

  get address(): Address | undefined {
    return this.listener && { host: this.listener.host, port: this.listener.port };
  }

  isListening(): boolean {
    return listeners().some(({ port }) => port === this.listener?.port);
  }

  exitCode(): number | undefined {
    return readNumber("server.exit");
  }

  /** Earlier output is not this trial's fault. */
  markLog(): void {
    this.logStart = logSize();
  }

  /** The end of what was printed since an offset: by default, since the trial began. */
  log(since = this.logStart): string {
    const end = logSize();
    const start = Math.max(since > end ? 0 : since, end - MOST_LOG_BYTES);
    if (start === end) return "";
    const file = openSync(LOG, "r");
    try {
      const bytes = Buffer.alloc(end - start);
      return bytes.toString("utf8", 0, readSync(file, bytes, { position: start }));
    } finally {
      closeSync(file);
    }
  }

  async await({ port, portIsFixed, limitMs }: ServerRequest): Promise<ServerState> {
    const started = Date.now();
    const probes = new Map<string, Probe>();
    for (; Date.now() < started + limitMs; await sleep(15)) {
      const exitCode = this.exitCode();
      if (exitCode !== undefined) return { status: "EXITED", exitCode, log: this.log() };
      const own = ownListeners(portIsFixed ? port : undefined);
      const found =
        own.find(({ inode }) => inode === this.listener?.inode) ??
        own.find((each) => each.port === port) ??
        this.choose(own, probes);
      if (found) {
        this.listener = found;
        return { status: "LISTENING", port: found.port, log: this.log() };
      }
      if (own.length === 0 && this.crashedUnderWatcher(started))
        return { status: "EXITED", exitCode: 1, log: this.log() };
    }
    return { status: "TIMED_OUT", log: this.log() };
  }

  /** Picks among ports that nobody named, by what they answer. */
  private choose(own: Listener[], probes: Map<string, Probe>): Listener | undefined {
    const waited = (probe: Probe) => Date.now() - probe.seenAt > SIBLING_WAIT_MS;
    const candidates = own.map((listener) => {
      const probe = probes.get(listener.inode) ?? { listener, seenAt: Date.now() };
      probes.set(listener.inode, probe);
      // Build tools talk to their workers on ephemeral ports, and a stray request can upset them.
      const mayAsk = listener.port < FIRST_EPHEMERAL_PORT || waited(probe) || this.log().includes(`:${listener.port}`);
      if (mayAsk) probe.asking ??= ask(probe);
      return probe;
    });
    const api = candidates.find((probe) => probe.serves === "data" && waited(probe));
    return (candidates.find((probe) => probe.serves === "pages") ?? api)?.listener;
  }

  private crashedUnderWatcher(since: number): boolean {
    const lastOutput = Math.max(since, statSync(LOG, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    const ending = this.log().slice(-500);
    return CRASHES.some(({ words, quietMs }) => Date.now() - lastOutput > quietMs && words.test(ending));
  }
}

interface Probe {
  listener: Listener;
  seenAt: number;
  asking?: Promise<void>;
  serves?: "pages" | "data";
}

async function ask(probe: Probe): Promise<void> {
  const response = await get(probe.listener, "/", 120_000);
  if (!response) return;
  // Node's inspector, and ports that only carry hot updates, refuse plain requests.
  const refusal = response.status === 400 ? await response.text().catch(() => "") : await response.body?.cancel();
  if (response.status === 426 || refusal?.includes("WebSocket")) return;
  const isPage = response.status !== 404 && response.headers.get("content-type")?.includes("html");
  probe.serves = isPage ? "pages" : "data";
}

/** A port that the settings name may be opened by anything, such as a container. Any other must be the server's own. */
function ownListeners(fixedPort: number | undefined): Listener[] {
  const open = listeners().filter(({ port }) => port !== config.frontPort && port !== config.controlPort);
  if (fixedPort !== undefined) return open.filter(({ port }) => port === fixedPort);
  const held = new Set(open.length === 0 ? [] : serverProcesses().flatMap(openFiles));
  return open.filter(({ inode }) => held.has(`socket:[${inode}]`));
}

export function serverProcesses(): string[] {
  const session = readNumber("server.pid");
  return session === undefined ? [] : processesOf(session);
}

export function logSize(): number {
  return statSync(LOG, { throwIfNoEntry: false })?.size ?? 0;
}

/** Undefined until the file exists and has been written. */
function readNumber(name: string): number | undefined {
  const text = unlessGone(() => readFileSync(join(config.state, name), "utf8").trim(), "");
  return text === "" ? undefined : Number(text);
}
