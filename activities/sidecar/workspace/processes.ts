import { type ChildProcess, spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { unlessGone } from "../server/proc.ts";

/** Runs another call of this program, which outlives this one. */
export function detach(...words: string[]): ChildProcess {
  const child = spawn(process.execPath, [process.argv[1] ?? "", "workspace", ...words], { detached: true, stdio: "ignore" });
  child.unref();
  return child;
}

/** Signals a process, or with a negative number a group. False if there is none. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  return unlessGone(() => process.kill(pid, name), false);
}

/** Kills each process with a variable that starts so, which finds the children that left their group. */
export async function killMarked(...marks: string[]): Promise<void> {
  for (let round = 0; round < 100; round++) {
    const marked = readdirSync("/proc").filter((pid) => {
      const variables = /^\d+$/.test(pid) ? unlessGone(() => readFileSync(`/proc/${pid}/environ`, "latin1"), "") : "";
      return marks.some((mark) => `\0${variables}`.includes(`\0${mark}`));
    });
    if (marked.length === 0) return;
    marked.forEach((pid) => signal(Number(pid), "SIGKILL"));
    await sleep(10);
  }
}
