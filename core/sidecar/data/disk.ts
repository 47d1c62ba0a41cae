// A long-lived sidecar remembers what it has seen of the disk until the kernel reports a change, so that a survey of
// a large project costs little more than one of a small project.
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";

/** The kernel drops reports once 16,384 wait, and Node does not say so. */
const MOST_REPORTS = 5000;
/** A write through a memory map is never reported. */
const LONGEST_MEMORY_MS = 45_000;

interface Folder {
  watcher: fs.FSWatcher;
  entries?: fs.Dirent[] | undefined;
}

const folders = new Map<string, Folder>();
const stats = new Map<string, fs.Stats | undefined>();
let isRemembering = false;
let reports = 0;
let since = 0;

export function startRemembering(): void {
  isRemembering = true;
}

export function remembers(): boolean {
  return isRemembering;
}

/** Takes in the changes so far. The second turn of the event loop is sure to have read them. */
export async function catchUp(mayStartOver: boolean): Promise<void> {
  await nextTurn();
  await nextTurn();
  if (reports > MOST_REPORTS || (mayStartOver && Date.now() - since > LONGEST_MEMORY_MS)) forget();
  reports = 0;
}

export function entriesOf(folder: string): fs.Dirent[] | undefined {
  const known = watch(folder);
  const entries = known?.entries ?? unlessGone(() => fs.readdirSync(folder, { withFileTypes: true }), undefined);
  if (known) known.entries = entries;
  return entries;
}

/** Of a path in the project. It is the same object for as long as the file is known not to have changed. */
export function rememberedStats(path: string): fs.Stats | undefined {
  const known = stats.get(path);
  if (known) return known;
  const file = join(config.project, path);
  const isWatched = watch(dirname(file));
  const now = unlessGone(() => fs.lstatSync(file), undefined);
  if (isWatched) stats.set(path, now);
  return now;
}

/** Its parents are watched too, since it may be moved. */
function watch(folder: string): Folder | undefined {
  const isRoot = folder === config.project || folder === config.dataDir;
  if (!isRemembering || folders.has(folder) || !(isRoot || watch(dirname(folder)))) return folders.get(folder);
  const watcher = unlessGone(() => fs.watch(folder, { persistent: false }), undefined);
  if (!watcher) return undefined;
  const known: Folder = { watcher };
  watcher.on("error", forget).on("change", (_, name) => {
    const file = join(folder, String(name));
    reports++;
    known.entries = undefined;
    stats.delete(file.slice(config.project.length + 1));
    // A folder that is removed or moved reports its own name.
    if (folders.has(file) || (isRoot && name === basename(folder))) forget();
  });
  folders.set(folder, known);
  return known;
}

function forget(): void {
  folders.forEach(({ watcher }) => watcher.close());
  folders.clear();
  stats.clear();
  since = Date.now();
}
