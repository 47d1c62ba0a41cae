// At E2B, all commands share one cgroup with a limit and no swap. An unprivileged server can make no cgroup, so a test
// that asks for a limit gets this stand-in for the kernel's killer.
import fs from "node:fs";
import { pids, read } from "./proc.ts";

const EVENTS = "/sys/fs/cgroup/user/memory.events";
const EVERY_MS = 100;

let kills = 0;
let watch: NodeJS.Timeout | undefined;

export function reportMemory(): void {
  fs.writeFileSync(EVENTS, `oom_kill ${String(kills)}\n`);
}

export function limitMemory(mebibytes: number): void {
  clearInterval(watch);
  watch = setInterval(() => {
    killIfOver(mebibytes * 1024);
  }, EVERY_MS);
}

function killIfOver(limitKb: number): void {
  const processes = pids()
    .filter((pid) => Number(pid) > process.pid)
    .map((pid) => {
      const kb = Number(/^RssAnon:\s+(\d+)/m.exec(read(`/proc/${pid}/status`))?.[1] ?? 0);
      return { pid, kb, score: kb + (Number(read(`/proc/${pid}/oom_score_adj`)) * limitKb) / 1000 };
    });
  const [victim] = processes.sort((a, b) => b.score - a.score);
  if (!victim || processes.reduce((sum, { kb }) => sum + kb, 0) <= limitKb) return;
  kills++;
  reportMemory();
  process.kill(Number(victim.pid), "SIGKILL");
}
