import { readFileSync } from "node:fs";
import { unlessGone } from "./proc.ts";

/** E2B runs all of a sandbox's commands in this cgroup. */
const EVENTS = "/sys/fs/cgroup/user/memory.events";

/** How many processes the kernel has killed for lack of memory. The browser's tab is a likely one. */
export function memoryKills(): number {
  return Number(/^oom_kill (\d+)/m.exec(unlessGone(() => readFileSync(EVENTS, "utf8"), ""))?.[1] ?? 0);
}
