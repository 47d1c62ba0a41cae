// Makes the data equal to a save. The server is stopped, and pawl.sh holds its lock.
import * as fs from "node:fs";
import { dirname } from "node:path";
import { unlessGone } from "../server/proc.ts";
import { noteInstalled } from "../workspace/installed.ts";
import { Shelf } from "./chunks.ts";
import { type DataFile, forgetBefore, readJson, readManifest, readSources, type Save, type Source, writeJson, writeManifest } from "./manifest.ts";
import { databaseOf, fileAt, type Rules, survey } from "./survey.ts";

interface RestoreRequest {
  epoch: number;
  save: Save;
  rules: Rules;
  files: DataFile[];
  /** Those of the save's paths that are to stay as they are. */
  skipped: string[];
  packs: string[];
  /** A workspace is only given a save while it is new. A used preview also loses the data that the save does not have. */
  into: "WORKSPACE" | "NEW_PREVIEW" | "USED_PREVIEW";
}

const DONE = "restored.json";
/** PostgreSQL refuses a folder that others can read. */
const FOLDERS = { recursive: true, mode: 0o700 };

/** The chunks that the disk does not have, by path. */
export function lacking(request: RestoreRequest): { lacking: Record<string, string[]> } {
  if (isDone(request)) return { lacking: {} };
  const pairs = wanted(request).map(({ path, chunks }): [string, string[]] => {
    const present = new Set(shelve(path, new Shelf()));
    return [path, [...new Set(chunks)].filter((hash) => !present.has(hash))];
  });
  return { lacking: Object.fromEntries(pairs) };
}

export function restore(request: RestoreRequest): void {
  if (isDone(request)) return;
  const { save, files, packs } = request;
  const left = readManifest(save)?.left ?? [];
  if (request.into === "USED_PREVIEW") removeAllBut(request, new Set([...files.map(({ path }) => path), ...left]));
  const toPut = wanted(request);
  const placed = new Set(toPut.map(({ path }) => path));
  // SQLite would replay any other log, such as an install's, over the database.
  const strayLogs = [...placed].flatMap((path) => [`${path}-wal`, `${path}-journal`]).filter((log) => !placed.has(log));
  strayLogs.filter((log) => fs.existsSync(fileAt(log)) && !readSources()?.has(log)).forEach(remove);
  const sent = new Shelf();
  packs.forEach((name) => sent.addPack(name));
  toPut.forEach((file) => put(file, sent));
  if (request.into === "WORKSPACE") noteInstalled(toPut.flatMap(({ path, generated }) => (generated ? path : [])));
  writeManifest(save, files, left);
  forgetBefore(save);
  writeJson(DONE, request.epoch);
}

/** A stalled worker's repeat must not undo what visitors have entered since. */
function isDone({ epoch }: RestoreRequest): boolean {
  return readJson(DONE) === epoch;
}

/** The store's copy of a file that did not fit is older than this disk's. */
function wanted({ save, files, skipped }: RestoreRequest): DataFile[] {
  const spared = new Set([...skipped, ...(readManifest(save)?.left ?? [])]);
  return files.filter(({ path }) => !spared.has(path));
}

/** It goes round again for the folders that it has emptied. */
function removeAllBut(request: RestoreRequest, kept: Set<string>): void {
  const extra = survey(request.rules, readSources() ?? new Map<string, Source>()).filter(
    ({ path, stats, source, madeBy }) => stats && !source && !madeBy && !kept.has(path),
  );
  extra.forEach(({ path }) => remove(path));
  if (extra.length > 0) removeAllBut(request, kept);
}

function put({ path, kind, mode, modifiedMs, chunks }: DataFile, sent: Shelf): void {
  const file = fileAt(path);
  if (kind === "FOLDER") return void fs.mkdirSync(file, FOLDERS);
  if (kind === "DELETED") return void (isFolder(file) || remove(path));
  const own = new Shelf();
  if (shelve(path, own)?.join() === chunks.join() && kind === "FILE") return fs.chmodSync(file, mode);

  const chunk = (hash: string) => own.get(hash) ?? sent.get(hash) ?? fail(`A part of ${path} did not arrive`);
  const beside = `${dirname(file)}/.pawl-restoring`;
  fs.mkdirSync(dirname(file), FOLDERS);
  fs.rmSync(beside, { force: true });
  if (kind === "LINK") {
    fs.symlinkSync(Buffer.concat(chunks.map(chunk)), beside);
  } else {
    fs.writeFileSync(beside, "");
    chunks.forEach((hash) => fs.appendFileSync(beside, chunk(hash)));
    fs.chmodSync(beside, mode);
    fs.utimesSync(beside, modifiedMs / 1000, modifiedMs / 1000);
  }
  remove(path);
  fs.renameSync(beside, file);
}

/** Undefined unless a plain file is there. */
function shelve(path: string, shelf: Shelf): string[] | undefined {
  return unlessGone(() => {
    const stats = fs.lstatSync(fileAt(path));
    return stats.isFile() ? shelf.addFile(fileAt(path), stats) : undefined;
  }, undefined);
}

/** SQLite's index of a log goes with the database or the log that it describes. */
function remove(path: string): void {
  const index = `${databaseOf(path)}-shm`;
  [path, ...(fs.existsSync(fileAt(index)) ? [index] : [])].forEach((each) => fs.rmSync(fileAt(each), { recursive: true, force: true }));
}

function isFolder(file: string): boolean {
  return unlessGone(() => fs.lstatSync(file).isDirectory(), false);
}

function fail(message: string): never {
  throw new Error(message);
}
