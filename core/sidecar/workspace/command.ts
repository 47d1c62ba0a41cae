// A command runs under a process of its own, which keeps its time limit and writes what it prints to a file, one line
// of JSON at a time. The last line has its exit. Any worker can follow that file, from any point.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { Socket } from "node:net";
import { constants } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";
import { awaitFreePorts, detach, killMarked, signal } from "./processes.ts";
import { Transcript } from "./transcript.ts";

interface Spec {
  command: string;
  cwd: string;
  env: Record<string, string>;
  timeoutSeconds: number;
}

const COMMANDS = join(config.state, "commands");
const MARK = "PAWL_COMMAND";
const GRACE_MS = 1000;

/** Starts the command unless it was ever started, and prints its record from an offset until its process is gone. */
export async function follow(id: string, offset: number): Promise<void> {
  const file = (name: string) => join(COMMANDS, id, name);
  // A second runner finds the claim of the first, and exits.
  const starting = !runnerOf(id) && fs.existsSync(file("spec")) ? detach("run", id) : undefined;
  while (starting?.exitCode === null && starting.signalCode === null && !runnerOf(id)) await sleep(5);

  const runner = runnerOf(id);
  const buffer = Buffer.alloc(1 << 16);
  const record = runner && fs.openSync(file("record"), "a+");
  while (record) {
    const wasOver = fs.existsSync(file("over")) || !signal(runner, 0);
    const length = fs.readSync(record, buffer, { position: offset });
    offset += length;
    if (length > 0) await new Promise((written) => process.stdout.write(buffer.subarray(0, length), written));
    else if (wasOver) break;
    else await sleep(15);
  }
}

export async function runCommand(id: string): Promise<void> {
  const file = (name: string) => join(COMMANDS, id, name);
  fs.symlinkSync(String(process.pid), file("runner"));
  const spec = JSON.parse(fs.readFileSync(file("spec"), "utf8")) as Spec;
  fs.rmSync(file("spec"));
  const write = (line: object) => fs.appendFileSync(file("record"), `${JSON.stringify(line)}\n`);

  execFileSync("mkfifo", [file("stdout"), file("stderr")]);
  const out = openPipe(file("stdout"));
  const err = openPipe(file("stderr"));
  await awaitFreePorts();
  const started = performance.now();
  const child = spawn("/bin/bash", ["-c", 'cd -- "$1" && exec /bin/bash -c "$2" bash', "cwd", resolve(config.project, spec.cwd), spec.command], {
    detached: true,
    env: { PYTHONUNBUFFERED: "1", ...process.env, ...spec.env, [MARK]: id },
    stdio: ["ignore", out.writeEnd, err.writeEnd],
  });
  [out, err].forEach((pipe) => fs.closeSync(pipe.writeEnd));
  const signalGroup = (name: NodeJS.Signals) => child.pid && signal(-child.pid, name);

  let status = "COMPLETED";
  const watch = setInterval(() => {
    const printed = { stdout: out.transcript.takeLines(), stderr: err.transcript.takeLines() };
    if (printed.stdout || printed.stderr) write(printed);
    const isLate = performance.now() - started > spec.timeoutSeconds * 1000;
    if (status === "COMPLETED" && (isLate || fs.existsSync(file("cancel")))) {
      status = isLate ? "TIMED_OUT" : "CANCELLED";
      signalGroup("SIGTERM");
      setTimeout(() => signalGroup("SIGKILL"), GRACE_MS);
    }
  }, 100);
  const [code, killer] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  const exit = { status, code: code ?? 128 + constants.signals[killer], durationMs: Math.round(performance.now() - started) };
  clearInterval(watch);

  // A process substitution may still be passing on the last lines.
  const drained = (limitMs: number) => Promise.race([Promise.all([out.closed, err.closed]), sleep(limitMs)]);
  await drained(200);
  signalGroup("SIGKILL");
  await killMarked(`${MARK}=.*`);
  await drained(GRACE_MS);
  write({ stdout: out.transcript.takeRest(), stderr: err.transcript.takeRest(), exit });
  fs.writeFileSync(file("over"), "");
  process.exit();
}

export function stopInstall(): Promise<void> {
  return killMarked("PAWL_JOB=install");
}

/** Ends whatever a lost command left running, and forgets each command but one. */
export async function clearCommands(kept: string): Promise<void> {
  await killMarked(`${MARK}=.*`);
  for (const id of unlessGone(() => fs.readdirSync(COMMANDS), [])) {
    if (id !== kept) fs.rmSync(join(COMMANDS, id), { recursive: true, force: true });
  }
}

function runnerOf(id: string): number {
  return Number(unlessGone(() => fs.readlinkSync(join(COMMANDS, id, "runner")), "0"));
}

/** A real pipe. Node's own are sockets, on which a write to /dev/stdout fails. */
function openPipe(path: string) {
  const reader = new Socket({ fd: fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK), writable: false });
  const transcript = new Transcript();
  reader.setEncoding("utf8").on("data", (text: string) => transcript.add(text));
  return { transcript, writeEnd: fs.openSync(path, "w"), closed: once(reader, "close") };
}
