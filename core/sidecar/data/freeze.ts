// With the app's processes stopped, its files are as a crash would leave them, and a database recovers from that.
import { serverProcesses } from "../server/job.ts";
import { isBusy, processesMarked } from "../server/proc.ts";
import { signal } from "../workspace/processes.ts";

const STOPPING_MS = 1000;

/** `work` must not wait for anything, so that nothing else runs in between. */
export function whileFrozen<T>(work: (pids: string[]) => T): T {
  const pids = writers();
  try {
    pids.forEach((pid) => signal(Number(pid), "SIGSTOP"));
    const nap = new Int32Array(new SharedArrayBuffer(4));
    for (const deadline = Date.now() + STOPPING_MS; pids.some(isBusy) && Date.now() < deadline; ) Atomics.wait(nap, 0, 0, 1);
    return work(pids);
  } finally {
    thaw(pids);
  }
}

export function thaw(pids = writers()): void {
  pids.forEach((pid) => signal(Number(pid), "SIGCONT"));
}

function writers(): string[] {
  const marked = processesMarked(/^(PAWL_JOB=server$|PAWL_SERVICE=|PAWL_COMMAND=)/);
  return [...new Set([...marked, ...serverProcesses().map(({ pid }) => pid)])];
}
