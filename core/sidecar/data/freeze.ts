// With the app's processes stopped, its files are as a crash would leave them, and a database recovers from that.
import { serverProcesses } from "../server/job.ts";
import { isBusy, processesMarked } from "../server/proc.ts";
import { until } from "../time.ts";
import { signal } from "../workspace/processes.ts";

const STOPPING_MS = 1000;

export async function whileFrozen<T>(work: (pids: string[]) => Promise<T>): Promise<T> {
  const pids = writers();
  try {
    pids.forEach((pid) => signal(Number(pid), "SIGSTOP"));
    await until(Date.now() + STOPPING_MS, () => !pids.some(isBusy), 1);
    return await work(pids);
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
