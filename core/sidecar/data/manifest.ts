// What the sandbox knows of the store's saves, and of the files that Pawl wrote. DataClient.java has the same shapes.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";

export interface DataFile {
  path: string;
  kind: "FILE" | "LINK" | "FOLDER" | "DELETED";
  size: number;
  mode: number;
  modifiedMs: number;
  /** The hash of the version's file that it stands in place of. */
  source: string | null;
  /** An install or a build tool made it. A rollback needs it, and a new sandbox makes its own. */
  generated: boolean;
  chunks: string[];
  /** Tells that the file has not changed since it was read. It stays in the sandbox. */
  stamp?: string;
}

export interface Save {
  number: number;
  token: string;
  /** One with no files needs no manifest. */
  isEmpty: boolean;
}

export interface Manifest {
  files: Map<string, DataFile>;
  /** The paths that did not fit. */
  left: string[];
}

export interface Source {
  size: number;
  hash: string;
}

export const DATA_STATE = join(config.state, "data");
/** pawl.sh adds to it at each write. A later record of a path wins, and one with no hash is a delete. */
const SOURCES = join(config.state, "sources");

/** Undefined if this disk has never held that save. */
export function readManifest(save: Save): Manifest | undefined {
  const stored = readJson<{ files: DataFile[]; left: string[] }>(nameOf(save)) ?? (save.isEmpty ? { files: [], left: [] } : undefined);
  return stored && { files: new Map(stored.files.map((file) => [file.path, file])), left: stored.left };
}

export function writeManifest(save: Save, files: DataFile[], left: string[]): void {
  writeJson(nameOf(save), { files, left });
}

export function nextSave({ number }: Save): Save {
  return { number: number + 1, token: randomUUID(), isEmpty: false };
}

/** Removes all packs, and the manifests that the store has moved past. */
export function forgetBefore(save: Save): void {
  for (const name of unlessGone(() => fs.readdirSync(DATA_STATE), [])) {
    const isPast = parseInt(name) <= save.number && name !== nameOf(save);
    if (isPast || name.startsWith("pack-")) fs.rmSync(join(DATA_STATE, name), { force: true });
  }
}

/** The version whose files are on disk. */
export function versionOnDisk(): number {
  return parseInt(unlessGone(() => fs.readFileSync(join(config.state, "files"), "utf8"), "0"));
}

let read = { inode: 0, bytes: 0, sources: new Map<string, Source>() };

/** Undefined in a sandbox whose first files an older release wrote, until the worker has sent the list. */
export function readSources(): Map<string, Source> | undefined {
  const stats = fs.statSync(SOURCES, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.ino !== read.inode || stats.size < read.bytes) read = { inode: stats.ino, bytes: 0, sources: new Map() };
  const all = fs.readFileSync(SOURCES);
  const end = all.lastIndexOf(0) + 1;
  for (const record of all.toString("utf8", read.bytes, end).split("\0").slice(0, -1)) {
    const [hash = "", size = ""] = record.split(" ", 2);
    const path = record.slice(hash.length + size.length + 2);
    if (hash) read.sources.set(path, { hash, size: Number(size) });
    else read.sources.delete(path);
  }
  read.bytes = end;
  return read.sources;
}

export function writeSources(records: string): void {
  replaceFile(SOURCES, records);
}

export function readJson<T>(name: string): T | undefined {
  return unlessGone(() => JSON.parse(fs.readFileSync(join(DATA_STATE, name), "utf8")) as T, undefined);
}

export function writeJson(name: string, value: unknown): void {
  fs.mkdirSync(DATA_STATE, { recursive: true });
  replaceFile(join(DATA_STATE, name), JSON.stringify(value));
}

function replaceFile(file: string, content: string): void {
  fs.writeFileSync(`${file}.new`, content);
  fs.renameSync(`${file}.new`, file);
}

function nameOf({ number, token }: Save): string {
  return `${number}-${token}.json`;
}
