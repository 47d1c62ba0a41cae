// What pawl.sh keeps about the job that runs the app's start command.
import { closeSync, openSync, readFileSync, readSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { config } from "../config.ts";
import { isBusy, type Process, processesOf, unlessGone } from "./proc.ts";

const LOG = join(config.state, "server.log");
const MOST_LOG_BYTES = 64 * 1024;

export function serverSession(): number | undefined {
  return readNumber("server.pid");
}

export function serverProcesses(): Process[] {
  const session = serverSession();
  return session === undefined ? [] : processesOf(session);
}

export function exitCode(): number | undefined {
  return readNumber("server.exit") ?? readNumber("server.down");
}

/** Has pawl.sh take the job for dead, though some of its processes live on. */
export function markDown(): void {
  writeFileSync(join(config.state, "server.down"), "1\n");
}

export function logSize(): number {
  return statSync(LOG, { throwIfNoEntry: false })?.size ?? 0;
}

/** The end of what was printed since an offset. */
export function logSince(since: number): string {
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

/** Measures how long processes have had nothing to do. One that waits for a core counts as working. */
export class Rest {
  private busyAt = Date.now();

  /** Call it often, since it knows only what it sees. */
  of(processes: Process[]): number {
    const isWorking = processes.some(({ pid }) => isBusy(pid));
    if (isWorking) this.busyAt = Date.now();
    return isWorking ? 0 : Date.now() - this.busyAt;
  }
}

/** Undefined until the file exists and has been written. */
function readNumber(name: string): number | undefined {
  const text = unlessGone(() => readFileSync(join(config.state, name), "utf8").trim(), "");
  return text === "" ? undefined : Number(text);
}
