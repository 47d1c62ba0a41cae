// The two folders beside the project: attachments come in through one, and artifacts go out through the other.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";

const ATTACHMENTS = join(dirname(config.project), "attachments");
const DISPLAY = join(dirname(config.project), "output/display");
const PLACED = join(config.state, "attachments.json");

export function makeFolders(): void {
  [config.project, ATTACHMENTS, DISPLAY].forEach((folder) => fs.mkdirSync(folder, { recursive: true }));
}

/** Of a path in the project. */
export function statOf(path: string): fs.Stats | undefined {
  return unlessGone(() => fs.lstatSync(join(config.project, path)), undefined);
}

/** The content of a plain file in the project, unless it is larger than this or cannot be read. */
export function readSmall(path: string, mostBytes: number): Buffer | undefined {
  const stats = statOf(path);
  return stats?.isFile() && stats.size <= mostBytes ? unlessGone(() => fs.readFileSync(join(config.project, path)), undefined) : undefined;
}

/** Removes the files that calls which failed have left in Pawl's own folder. */
export function sweep(...prefixes: string[]): void {
  for (const name of fs.readdirSync(config.state)) {
    if (prefixes.some((prefix) => name.startsWith(prefix))) fs.rmSync(join(config.state, name), { force: true });
  }
}

export function sha256(content: Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The attachments that were put here and are still here, each with the hash that it came with. */
export function placedAttachments(): Record<string, string> {
  const placed = unlessGone(() => JSON.parse(fs.readFileSync(PLACED, "utf8")) as Record<string, string>, {});
  return Object.fromEntries(Object.entries(placed).filter(([name]) => fs.existsSync(join(ATTACHMENTS, name))));
}

/** Moves uploads in, so that none is seen half written, and removes the attachments that were deleted. */
export function attach({ wanted, uploads }: { wanted: Record<string, string>; uploads: Record<string, string> }): void {
  const stale = Object.keys(placedAttachments()).filter((name) => !Object.hasOwn(wanted, name));
  [...stale, ...Object.keys(uploads)].forEach((name) => fs.rmSync(join(ATTACHMENTS, name), { recursive: true, force: true }));
  Object.entries(uploads).forEach(([name, upload]) => fs.renameSync(upload, join(ATTACHMENTS, name)));
  fs.writeFileSync(PLACED, JSON.stringify(wanted));
}

export function listOutputs(folder = ""): { path: string; size: number; readable: boolean }[] {
  return unlessGone(() => fs.readdirSync(join(DISPLAY, folder), { withFileTypes: true }), []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return listOutputs(path);
    const file = join(DISPLAY, path);
    const readable = entry.isFile() && unlessGone(() => fs.accessSync(file, fs.constants.R_OK) ?? true, false);
    return [{ path, size: unlessGone(() => fs.lstatSync(file).size, 0), readable }];
  });
}

/** Removes the files that were stored, unless they have changed since. */
export function forget({ stored }: { stored: Record<string, string> }): void {
  for (const [path, hash] of Object.entries(stored)) {
    const file = join(DISPLAY, path);
    unlessGone(() => sha256(fs.readFileSync(file)) === hash && fs.rmSync(file), false);
  }
}
