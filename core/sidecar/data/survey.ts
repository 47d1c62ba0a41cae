// Finds what the project's folder and PAWL_DATA_DIR hold beside the version's own files.
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import ignore from "ignore";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";
import { readSmall, sha256 } from "../workspace/folders.ts";
import { entriesOf, rememberedStats, remembers } from "./disk.ts";
import { type DataFile, readJson, type Source, writeJson } from "./manifest.ts";
import { installs, TICK_MS, visits } from "./periods.ts";

export interface Rules {
  /** In the form of a .gitignore: what is no data. */
  passedOver: string[];
  /** The same form: what is a build's, unless it was written while visitors were let in. */
  built: string[];
  /** And what is data whatever those say, and what is none whatever else says. */
  added: string[];
  leftOut: string[];
  keepsGenerated: boolean;
  mostBytes: number;
  mostFiles: number;
}

export interface Found {
  path: string;
  /** Undefined for a file of the version that is gone. */
  stats: fs.Stats | undefined;
  /** Undefined while the file is so new that it could change again within one tick of the file system's clock. */
  stamp: string | undefined;
  source: string | null;
  /** Whether a tool owns this path, or else a build or an install was the last to write it. */
  madeBy?: "tool" | "build" | "install" | "install or service";
  hasLog?: boolean;
}

/** Stands for PAWL_DATA_DIR in a path. */
const DATA_DIR = "@data/";
const UNCHANGED = "unchanged.json";

export function fileAt(path: string): string {
  return path.startsWith(DATA_DIR) ? join(config.dataDir, path.slice(DATA_DIR.length)) : join(config.project, path);
}

/** The database that a log or a journal belongs to. Any other path is its own. */
export function databaseOf(path: string): string {
  return path.replace(/-(wal|journal)$/, "");
}

export function kindOf({ stats }: Found): DataFile["kind"] {
  return !stats ? "DELETED" : stats.isDirectory() ? "FOLDER" : stats.isSymbolicLink() ? "LINK" : "FILE";
}

export function survey(rules: Rules, sources: Map<string, Source>): Found[] {
  const { isData, mayBeBuilt } = matchersOf(rules);
  const [installerOf, wasVisited] = [installs(), visits()];
  const makerOf = (found: Found): Found["madeBy"] => {
    if (!isData(found.path)) return "tool";
    if (mayBeBuilt(found.path) && !wasVisited(found.stats)) return "build";
    return installerOf(found.path, found.stats);
  };
  const look = (path: string, stats = unlessGone(() => fs.lstatSync(fileAt(path)), undefined)): Found => {
    const isSettled = !stats || Date.now() - stats.ctimeMs > TICK_MS;
    const stamp = isSettled ? `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}` : undefined;
    return { path, stats, stamp, source: sources.get(path)?.hash ?? null };
  };

  const isWanted = (path: string) => !sources.has(path) && isData(path);
  const others = [...walk("", isWanted), ...walk(DATA_DIR, isWanted)].map((path) =>
    mayBeBuilt(path) ? look(path, rememberedStats(path)) : look(path),
  );
  const found = [
    ...altered(sources, look),
    // A name that is not UTF-8 cannot be looked up. It stays in the list, to be reported as left out.
    ...others.filter(({ path, stats }) => stats ?? path.includes("\uFFFD")),
  ].map((each): Found => ({ ...each, madeBy: makerOf(each) }));

  // A log is of use only with the very database that it was written for.
  const byPath = new Map(found.map((each) => [each.path, each]));
  for (const { path, stats, madeBy } of found) {
    const database = path !== databaseOf(path) && stats?.size && !madeBy ? look(databaseOf(path)) : undefined;
    if (database?.stats) byPath.set(database.path, { ...database, hasLog: true });
  }
  return [...byPath.values()];
}

/** The stamps of the version's files that were last found to be as Pawl wrote them. */
let unchanged: Map<string, string> | undefined;
const verified = new WeakMap<fs.Stats, string>();

/** The version's files that are gone or have other content. */
function altered(sources: Map<string, Source>, look: (path: string, stats?: fs.Stats) => Found): Found[] {
  const known = (unchanged ??= new Map(readJson<[string, string][]>(UNCHANGED)));
  const found: Found[] = [];
  let hasLearned = false;
  for (const [path, source] of sources) {
    const { hash } = source;
    const stats = rememberedStats(path);
    if (stats && verified.get(stats) === hash) continue;
    const each = look(path, stats);
    const isKnown = each.stamp !== undefined && known.get(path) === `${each.stamp} ${hash}`;
    if (!isKnown && !isAsWritten(path, stats, source)) {
      found.push(stats?.isDirectory() ? { ...each, stats: undefined } : each);
    } else if (stats && each.stamp) {
      verified.set(stats, hash);
      known.set(path, `${each.stamp} ${hash}`);
      hasLearned ||= !isKnown;
    }
  }
  if (hasLearned && !remembers()) writeJson(UNCHANGED, [...known].filter(([path]) => sources.has(path)));
  return found;
}

/** The start script takes the byte order mark off some files, which is no change of the app's. */
function isAsWritten(path: string, stats: fs.Stats | undefined, { hash, size }: Source): boolean {
  const mark = Buffer.from(stats?.size === size ? "" : "\uFEFF");
  const content = stats?.size === size - mark.length && readSmall(path, size);
  return Boolean(content && sha256(Buffer.concat([mark, content])) === hash);
}

/** Files, links, and folders with nothing in them. A folder's path is asked about with its final slash. */
function walk(folder: string, isWanted: (path: string) => boolean): string[] {
  const entries = entriesOf(resolve(fileAt(folder)));
  if (entries?.length === 0 && folder !== "" && folder !== DATA_DIR) return [folder.slice(0, -1)];
  return (entries ?? []).flatMap((entry) => {
    const path = folder + entry.name;
    if (!entry.isDirectory()) return (entry.isFile() || entry.isSymbolicLink()) && isWanted(path) ? path : [];
    // The project's own folder of that name is spelt apart.
    const inner = `${path}/` === DATA_DIR ? `./${DATA_DIR}` : `${path}/`;
    return entry.name !== "node_modules" && isWanted(inner) ? walk(inner, isWanted) : [];
  });
}

type Matcher = (path: string) => boolean;

/** A matcher remembers each path that it was asked about, so they are made anew now and then. */
let uses = 0;
let matchers: { key: string; isData: Matcher; mayBeBuilt: Matcher } | undefined;

function matchersOf(rules: Rules): { isData: Matcher; mayBeBuilt: Matcher } {
  const key = JSON.stringify(rules);
  if (matchers?.key === key && ++uses % 100 !== 0) return matchers;
  const [isPassedOver, isBuilt, isAdded, isLeftOut] = [rules.passedOver, rules.built, rules.added, rules.leftOut].map((patterns) => {
    const all = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
    return (path: string) => all.ignores(path);
  });
  const leadsToAdded = (path: string) => path.endsWith("/") && rules.added.some((each) => each.replace(/^\//, "").startsWith(path));
  matchers = {
    key,
    isData: (path) => !isLeftOut?.(path) && (isAdded?.(path) === true || leadsToAdded(path) || !isPassedOver?.(path)),
    mayBeBuilt: (path) => isBuilt?.(path) === true && !isAdded?.(path),
  };
  return matchers;
}
