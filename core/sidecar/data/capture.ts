// Reads the data as it is at one instant, and readies what differs from the store's last save for a download.
import { setTimeout as sleep } from "node:timers/promises";
import { openFiles } from "../server/proc.ts";
import { sha256 } from "../workspace/folders.ts";
import { chunksOf, isSqlite, Packs } from "./chunks.ts";
import { catchUp } from "./disk.ts";
import { whileFrozen } from "./freeze.ts";
import { type DataFile, forgetBefore, type Manifest, nextSave, readManifest, readSources, type Save, versionOnDisk, writeManifest, writeSources } from "./manifest.ts";
import { databaseOf, fileAt, type Found, kindOf, type Rules, survey } from "./survey.ts";

export interface CaptureRequest {
  save: Save;
  rules: Rules;
  /** The version's files, for a sandbox that has no list of them. */
  sources?: { version: number; records: string } | null;
}

export interface Captured {
  status: "SAME" | "CHANGED" | "NEEDS_SOURCES" | "OLDER_DISK" | "HELD";
  version?: number;
  token?: string;
  changed?: DataFile[];
  removed?: string[];
  left?: string[];
  packs?: string[];
}

/** A file that has rested this long is read before the app is stopped. */
const RESTED_MS = 1000;
const WRITING_MS = 200;
const TRIES = 10;
const MOST_PATH_BYTES = 1024;

let queue: Promise<unknown> = Promise.resolve();

/**
 * One runs at a time, or the end of one would let the app go on in the middle of another.
 *
 * @param isRoutine whether nobody waits for it
 */
export function capture(request: CaptureRequest, isRoutine = false): Promise<Captured> {
  const next = queue.then(() => catchUp(isRoutine)).then(() => captureNow(request));
  queue = next.catch(() => undefined);
  return next;
}

async function captureNow({ save, rules, sources: sent }: CaptureRequest): Promise<Captured> {
  const version = versionOnDisk();
  if (sent?.version === version) writeSources(sent.records);
  const [sources, base] = [readSources(), readManifest(save)];
  if (!sources) return { status: "NEEDS_SOURCES", version };
  if (!base) return { status: "OLDER_DISK" };
  forgetBefore(save);

  const next = nextSave(save);
  const reader = new Reader(base, rules, new Packs(next.token));
  const first = reader.choose(survey(rules, sources));
  const isAsSaved = first.taken.length === base.files.size && first.taken.every((each) => reader.hasRead(each));
  if (isAsSaved && first.left.join() === base.left.join()) return { status: "SAME", left: base.left };

  first.taken.filter(({ stats }) => Date.now() - (stats?.ctimeMs ?? 0) > RESTED_MS).forEach((each) => reader.read(each));
  let now: Manifest | undefined;
  for (let tries = 1; !now; tries++) {
    now = await whileFrozen(async (pids) => {
      await catchUp(false);
      const chosen = reader.choose(survey(rules, sources));
      return tries < TRIES && reader.findsHalfWritten(chosen.taken, pids) ? undefined : reader.readAll(chosen);
    });
    if (!now) await sleep(25);
  }

  const { files, left } = now;
  const changed = [...files.values()].filter((file) => describe(file) !== describe(base.files.get(file.path)));
  const removed = [...base.files.keys()].filter((path) => !files.has(path));
  const isSame = changed.length + removed.length === 0 && left.join() === base.left.join();
  writeManifest(isSame ? save : next, [...files.values()], left);
  const unstamped = changed.map((file) => ({ ...file, stamp: undefined }));
  return isSame
    ? { status: "SAME", left }
    : { status: "CHANGED", version, token: next.token, changed: unstamped, removed, left, packs: reader.packs.names };
}

function describe(file: DataFile | undefined): string {
  return JSON.stringify([file?.kind, file?.mode, file?.source, file?.generated, file?.chunks]);
}

function stampOf({ stamp, source, madeBy, hasLog }: Found): string | undefined {
  return stamp && [stamp, source, madeBy, hasLog].join();
}

class Reader {
  readonly packs: Packs;
  private readonly base: Manifest;
  private readonly rules: Rules;
  private readonly latest: Map<string, DataFile>;

  constructor(base: Manifest, rules: Rules, packs: Packs) {
    this.base = base;
    this.rules = rules;
    this.packs = packs;
    this.latest = new Map(base.files);
  }

  /** The smallest come first, and what is generated last. A database and its log fit together or not at all. */
  choose(found: Found[]): { taken: Found[]; left: string[] } {
    const groups = new Map<string, Found[]>();
    for (const each of found.filter((one) => this.isWorthKeeping(one))) {
      groups.set(databaseOf(each.path), [...(groups.get(databaseOf(each.path)) ?? []), each]);
    }
    const weighed = [...groups.values()].map((group) => ({
      group,
      bytes: group.reduce((sum, { stats }) => sum + (stats?.isDirectory() ? 0 : (stats?.size ?? 0)), 0),
      generated: Number(group.every((each) => this.isGenerated(each))),
    }));
    const [taken, left]: [Found[], string[]] = [[], []];
    let room = this.rules.mostBytes;
    for (const { group, bytes, generated } of weighed.sort((a, b) => a.generated - b.generated || a.bytes - b.bytes)) {
      const canBeNamed = group.every(({ path, stats, source }) => Buffer.byteLength(path) <= MOST_PATH_BYTES && (stats ?? source));
      if (canBeNamed && bytes <= room && taken.length + group.length <= this.rules.mostFiles) {
        room -= bytes;
        taken.push(...group);
      } else if (!generated) {
        left.push(...group.map(({ path }) => path));
      }
    }
    return { taken, left: left.sort() };
  }

  hasRead(found: Found): boolean {
    const stamp = stampOf(found);
    return stamp !== undefined && this.latest.get(found.path)?.stamp === stamp;
  }

  /** Most apps save a JSON file by emptying it and writing it anew. */
  findsHalfWritten(found: Found[], pids: string[]): boolean {
    const suspects = found.filter(({ path, stats }) => {
      const isEmptied = stats?.size === 0 && (this.base.files.get(path)?.size ?? 0) > 0;
      return stats?.isFile() && (isEmptied || Date.now() - stats.ctimeMs < WRITING_MS);
    });
    const open = new Set(suspects.length === 0 ? [] : pids.flatMap(openFiles));
    return suspects.some(({ path }) => open.has(fileAt(path)) && !isSqlite(fileAt(path)));
  }

  /** A file that is left out keeps the copy that the store has. */
  readAll({ taken, left }: { taken: Found[]; left: string[] }): Manifest {
    const unread = taken.filter((each) => !this.read(each)).map(({ path }) => path);
    const allLeft = [...left, ...unread].sort();
    const files = [...taken.map(({ path }) => this.latest.get(path)), ...left.map((path) => this.base.files.get(path))];
    return { files: new Map(files.flatMap((file) => (file ? [[file.path, file]] : []))), left: allLeft };
  }

  /** False if the file cannot be read. */
  read(found: Found): boolean {
    if (this.hasRead(found)) return true;
    const { path, stats, source } = found;
    const before = this.base.files.get(path);
    const stored = new Set(before?.chunks);
    const chunks = [];
    let size = 0;
    try {
      for (const chunk of stats ? chunksOf(fileAt(path), stats) : []) {
        const hash = sha256(chunk);
        if (!stored.has(hash)) this.packs.add(hash, chunk);
        chunks.push(hash);
        size += chunk.length;
      }
    } catch (error) {
      if (/^(ENOENT|EACCES|EISDIR|EINVAL)$/.test((error as NodeJS.ErrnoException).code ?? "")) return false;
      throw error;
    }
    // A restore gives a file a new time, which must not turn an install's file into data.
    const isAsRestored = before?.generated === true && before.chunks.join() === chunks.join() && !found.hasLog;
    this.latest.set(path, {
      path,
      kind: kindOf(found),
      size,
      mode: (stats?.mode ?? 0) & 0o777,
      modifiedMs: Math.round(stats?.mtimeMs ?? Date.now()),
      source,
      generated: isAsRestored || this.isGenerated(found),
      chunks,
      stamp: stampOf(found),
    });
    return true;
  }

  /** Data stays data when an install or a new version migrates it, and so does the log that they leave. */
  private isGenerated({ path, madeBy }: Found): boolean {
    return madeBy === "tool" || (madeBy !== undefined && this.base.files.get(databaseOf(path))?.generated !== false);
  }

  /** The next build or install makes its own files again, but a rollback has neither. */
  private isWorthKeeping(found: Found): boolean {
    const { path, madeBy, source } = found;
    if (!this.isGenerated(found)) return true;
    if (this.rules.keepsGenerated) return madeBy !== "build" || source !== null;
    return madeBy === "install or service" || this.base.files.has(path);
  }
}
