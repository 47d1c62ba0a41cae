// Linux's /proc says which ports are open, and who opened them.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import type { Address } from "./address.ts";

export interface Listener extends Address {
  inode: string;
}

const LISTEN = "0A";

export function listeners(): Listener[] {
  return ["tcp", "tcp6"]
    .flatMap((table) => unlessGone(() => readFileSync(`/proc/net/${table}`, "utf8").split("\n"), []))
    .map((row) => row.trim().split(/\s+/))
    .filter((fields) => fields[3] === LISTEN)
    .map(([, local = "", , , , , , , , inode = ""]) => {
      const [host = "", port = ""] = local.split(":");
      return { host: reachedAt(host), port: parseInt(port, 16), inode };
    });
}

/** The processes that listen on a port. */
export function ownersOfPort(port: number): string[] {
  const sockets = listeners().flatMap((each) => (each.port === port ? `socket:[${each.inode}]` : []));
  return allProcesses().filter((pid) => openFiles(pid).some((file) => sockets.includes(file)));
}

/** The processes with a variable whose NAME=VALUE matches. */
export function processesMarked(mark: RegExp): string[] {
  const variablesOf = (pid: string) => unlessGone(() => readFileSync(`/proc/${pid}/environ`, "latin1"), "").split("\0");
  return allProcesses().filter((pid) => variablesOf(pid).some((variable) => mark.test(variable)));
}

export interface Process {
  pid: string;
  parent: string;
}

/** A session's processes and their descendants. */
export function processesOf(session: number): Process[] {
  const processes = allProcesses().map((pid) => ({ pid, ...status(`/proc/${pid}`) }));
  const members = new Set(processes.filter((each) => each.session === session));
  for (const member of members) {
    processes.filter((each) => each.parent === member.pid).forEach((child) => members.add(child));
  }
  return [...members];
}

/** The program that a process runs, and the script that it was given, such as "node /app/.bin/vite". */
export function programOf(pid: string): string {
  const words = wordsOf(pid);
  const isShell = words[1] === "-c";
  return isShell ? "" : words.filter((word) => !word.startsWith("-")).slice(0, 2).join(" ");
}

export function wordsOf(pid: string): string[] {
  return unlessGone(() => readFileSync(`/proc/${pid}/cmdline`, "utf8"), "").split("\0");
}

export function folderOf(pid: string): string {
  return unlessGone(() => readlinkSync(`/proc/${pid}/cwd`), "");
}

/** What a process has open, such as "socket:[123]". */
export function openFiles(pid: string): string[] {
  return descriptors(pid).map(fileBehind);
}

export function descriptors(pid: string): string[] {
  return list(`/proc/${pid}/fd`).map((fd) => `/proc/${pid}/fd/${fd}`);
}

export function fileBehind(descriptor: string): string {
  return unlessGone(() => readlinkSync(descriptor), "");
}

/** Whether any of a process's threads is working, or waiting for a core or the disk. */
export function isBusy(pid: string): boolean {
  return list(`/proc/${pid}/task`).some((thread) => /[RD]/.test(status(`/proc/${pid}/task/${thread}`).state));
}

function status(folder: string): { state: string; parent: string; session: number } {
  const stat = unlessGone(() => readFileSync(`${folder}/stat`, "utf8"), "");
  const [state = "", parent = "", , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { state, parent, session: Number(session) };
}

function allProcesses(): string[] {
  return list("/proc").filter((name) => /^\d+$/.test(name));
}

function list(folder: string): string[] {
  return unlessGone(() => readdirSync(folder), []);
}

/** The kernel prints an address as little-endian words in hexadecimal. */
function reachedAt(hex: string): string {
  const bytes = Buffer.from(hex, "hex").swap32();
  const tail = bytes.subarray(-4).join(".");
  if (tail === "0.0.0.0") return "127.0.0.1";
  return bytes.length === 16 && tail === "0.0.0.1" ? "::1" : tail;
}

/** Processes and their files come and go while they are being read. */
export function unlessGone<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}
