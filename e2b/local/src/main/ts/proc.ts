import fs from "node:fs";

/** Processes and their files come and go while they are being read. */
function unlessGone<T>(look: () => T, fallback: T): T {
  try {
    return look();
  } catch {
    return fallback;
  }
}

export function read(path: string): string {
  return unlessGone(() => fs.readFileSync(path, "latin1"), "");
}

export function target(link: string): string {
  return unlessGone(() => fs.readlinkSync(link), "");
}

export function pids(): string[] {
  return fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name));
}

/** The links to a process's open files. */
export function descriptors(pid: string): string[] {
  return unlessGone(() => fs.readdirSync(`/proc/${pid}/fd`), []).map((fd) => `/proc/${pid}/fd/${fd}`);
}
