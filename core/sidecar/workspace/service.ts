import { type ChildProcess, spawn } from "node:child_process";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { config } from "../config.ts";
import type { Address } from "../server/address.ts";
import { listeners, openFiles, processesOf } from "../server/proc.ts";
import { awaitFreePorts, killMarked, signal } from "./processes.ts";

interface Call {
  method: string;
  path: string;
  headers?: Record<string, string>;
  body?: string | null;
}

export interface Spec {
  name: string;
  command: string;
  port: number;
  healthPath: string;
  env: Record<string, string>;
  onHealthy?: Call | null;
}

export const MARK = "PAWL_SERVICE";
const LOG_CHARS = 16 * 1024;
const SHORTEST_REST_MS = 200;
const LONGEST_REST_MS = 30_000;
const CALL_MS = 10_000;

/** Keeps one service running, and greets it after each start. */
export class Service {
  readonly spec: Spec;
  /** Where it listens, while it is healthy and greeted. */
  address: Address | undefined;
  /** Why its last start failed. */
  failure: { name: string; reason: string; log: string } | undefined;
  private log = "";
  private readonly stopping = new AbortController();
  private readonly stopped: Promise<void>;

  constructor(spec: Spec, limitMs: number) {
    this.spec = spec;
    this.stopped = this.keepRunning(limitMs);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.stopped;
  }

  private async keepRunning(limitMs: number): Promise<void> {
    const { signal: stopping } = this.stopping;
    for (let rest = SHORTEST_REST_MS; !stopping.aborted; rest = Math.min(rest * 2, LONGEST_REST_MS)) {
      await awaitFreePorts();
      const started = Date.now();
      const child = this.spawn();
      const runs = () => child.pid !== undefined && child.exitCode === null && !child.signalCode && !stopping.aborted;
      const reason = await this.becomeReady(child, runs, started + limitMs);
      while (!reason && runs()) await sleep(50);
      this.address = undefined;
      // Its last words may still be on their way.
      if (reason) await sleep(50);
      if (child.pid) signal(-child.pid, "SIGKILL");
      await killMarked(`${MARK}=${this.spec.name}`);
      this.failure = reason ? { name: this.spec.name, reason, log: this.log } : undefined;
      if (!reason && Date.now() - started > LONGEST_REST_MS) rest = SHORTEST_REST_MS;
      await sleep(rest, undefined, { signal: stopping }).catch(() => undefined);
    }
  }

  private spawn(): ChildProcess {
    const { command, env, name, port } = this.spec;
    this.log = "";
    // Through cat, so that its output is a real pipe.
    const script = 'exec > >(cat) 2>&1; cd -- "$1" && exec /bin/bash -c "$2" bash';
    const child = spawn("/bin/bash", ["-c", script, "cwd", config.project, command], {
      detached: true,
      env: { PORT: String(port), ...process.env, ...env, [MARK]: name },
      stdio: ["ignore", "pipe", "ignore"],
    });
    child.stdout.setEncoding("utf8").on("data", (text: string) => (this.log = (this.log + text).slice(-LOG_CHARS)));
    return child.on("error", (error) => (this.log += error.message));
  }

  /** Gives the reason if it does not. */
  private async becomeReady(child: ChildProcess, runs: () => boolean, deadline: number): Promise<string | undefined> {
    const { port, healthPath, onHealthy } = this.spec;
    for (; runs() && Date.now() < deadline; await sleep(50)) {
      const address = ownAddress(child.pid ?? 0, port);
      if (!address || !succeeds(await call(address, { method: "GET", path: healthPath }))) continue;
      const status = onHealthy ? await call(address, onHealthy) : 200;
      if (!succeeds(status)) return `answered its onHealthy request with ${status ?? "nothing"}`;
      [this.address, this.failure] = [address, undefined];
      return undefined;
    }
    return runs()
      ? `did not answer ${healthPath} on port ${port} in time`
      : `exited with ${child.exitCode ?? child.signalCode} before it was healthy`;
  }
}

/** The port must be the service's own, or its credential would go to whatever has taken it. */
function ownAddress(session: number, port: number): Address | undefined {
  const open = listeners().filter((listener) => listener.port === port);
  const held = new Set(open.length === 0 ? [] : processesOf(session).flatMap(({ pid }) => openFiles(pid)));
  const own = open.find(({ inode }) => held.has(`socket:[${inode}]`));
  return own && { host: own.host, port };
}

function succeeds(status: number | undefined): boolean {
  return status !== undefined && status < 400;
}

/** The status of the answer, if there is one. */
function call(address: Address, { method, path, headers, body }: Call): Promise<number | undefined> {
  return new Promise((resolve) => {
    const sent = request({ ...address, method, path, agent: false, signal: AbortSignal.timeout(CALL_MS) }, (answer) => {
      resolve(answer.on("error", () => undefined).resume().statusCode);
    });
    sent.setHeader("host", `localhost:${address.port}`);
    if (body) sent.setHeader("content-type", "application/json");
    Object.entries(headers ?? {}).forEach(([name, value]) => sent.setHeader(name, value));
    sent.on("error", () => resolve(undefined)).end(body ?? undefined);
  });
}
