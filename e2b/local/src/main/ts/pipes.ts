// Node gives children sockets for output, on which `echo > /dev/stderr` fails. These are real pipes.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import net from "node:net";

const BATCH = 32;
const spare: number[] = [];

// Making them in batches keeps a second process off the path of most commands.
function refill(): void {
  const folder = fs.mkdtempSync("/run/pipes-");
  const names = Array.from({ length: BATCH }, (_, index) => `${folder}/${String(index)}`);
  execFileSync("mkfifo", names);
  spare.push(...names.map((name) => fs.openSync(name, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK)));
  fs.rmSync(folder, { recursive: true });
}

export function openPipe(): { reader: net.Socket; writer: number } {
  const fd = spare.pop();
  if (fd === undefined) {
    refill();
    return openPipe();
  }
  const writer = fs.openSync(`/proc/self/fd/${String(fd)}`, fs.constants.O_WRONLY);
  return { reader: new net.Socket({ fd, writable: false }), writer };
}
