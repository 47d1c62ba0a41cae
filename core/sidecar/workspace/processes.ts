import { type ChildProcess, execFile, spawn } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { config } from "../config.ts";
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

/** Kills each process with a variable whose NAME=VALUE matches the pattern. */
export function killMarked(pattern: string): Promise<void> {
  return callScript("kill_marked", pattern);
}

/** Waits for E2B to let go of the ports of servers that have just ended. */
export function awaitFreePorts(): Promise<void> {
  return callScript("await_free_ports");
}

async function callScript(...words: string[]): Promise<void> {
  await promisify(execFile)("/bin/bash", [join(config.state, "pawl.sh"), ...words]);
}
