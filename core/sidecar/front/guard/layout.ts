// The project's folders and files, as far as the guard needs them.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { config } from "../../config.ts";
import { readSources, type Source } from "../../data/manifest.ts";
import { unlessGone } from "../../server/proc.ts";
import { BUILD_OUTPUT, CODE, SETTINGS, TEMPLATE, UPLOADS } from "./names.ts";

const NOT_THE_APPS = /^(\..*|node_modules|venv|__pycache__)$/;
const NO_TEXT = /\.(map|wasm|woff2?|[ot]tf)$/;
const MARKS_A_ROOT = /^([^/]+\/){1,3}(index\.html|vite\.config\.\w+|package\.json)$/;
const USUAL_MAIN = /^((apps\/|packages\/)?(server|backend|api)\/)?(src\/)?(server|app|index|main)\.[cm]?[jt]sx?$/;
const MOST_ROOTS = 12;
const DEEPEST_ALIAS = 4;
const SHORTEST_MEMORY_MS = 2000;
/** A large project is read less often, so that reading takes at most one part in this many of the time. */
const IDLE_PARTS = 50;

export interface Layout {
  sources: Map<string, Source> | undefined;
  /** The paths of the project's own code, templates and settings. A script that a visitor has uploaded is none of it. */
  code: string[];
  /** Those with an index.html, which a server may have as its root wherever it was started. */
  pageFolders: string[];
  /** Those that an alias may stand for. */
  folders: string[];
}

export const layout = forThisVersion((): Layout => {
  const sources = readSources();
  const paths = walk("");
  const isGenerated = (path: string) => (BUILD_OUTPUT.test(path) || /(^|\/)src\//.test(path)) && !UPLOADS.test(path);
  const isCode = (path: string) => (CODE.test(path) && !NO_TEXT.test(path)) || TEMPLATE.test(path) || SETTINGS.test(path);
  const code = paths.filter((path) => isCode(path) && (!sources || sources.has(path) || isGenerated(path)));
  const folders = paths.filter((path) => path.endsWith("/") && path.split("/").length <= DEEPEST_ALIAS + 1);
  return {
    sources,
    code,
    pageFolders: code.filter((path) => /(^|\/)index\.html$/.test(path)).map((path) => dirname(join(config.project, path))),
    folders: [config.project, ...folders.map((path) => join(config.project, path.slice(0, -1)))],
  };
});

/** What the version's list of files tells with no walk through the project. */
export const landmarks = forThisVersion(() => {
  const paths = [...(readSources()?.keys() ?? layout().code)];
  const marks = paths.filter((path) => MARKS_A_ROOT.test(path)).sort((a, b) => a.length - b.length);
  return {
    /** The files that may be a server's first, by their names. */
    mains: paths.filter((path) => USUAL_MAIN.test(path)),
    /** The folders that are likeliest to be a server's root. */
    roots: [config.project, ...marks.slice(0, MOST_ROOTS).map((path) => dirname(join(config.project, path)))],
  };
});

/** Keeps a result until Pawl writes other files, and otherwise for a short while, since tools write files too. */
export function forThisVersion<T>(read: () => T): () => T {
  let kept: { value: T; version: string; until: number } | undefined;
  return () => {
    const version = unlessGone(() => readFileSync(join(config.state, "files"), "utf8"), "");
    const now = Date.now();
    if (kept?.version === version && now < kept.until) return kept.value;
    const value = read();
    kept = { value, version, until: now + Math.max(SHORTEST_MEMORY_MS, (Date.now() - now) * IDLE_PARTS) };
    return value;
  };
}

/** A folder and all that hold it, the nearest first. */
export function upFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder))];
}

/** A folder's path ends with a slash. */
function walk(folder: string): string[] {
  return unlessGone(() => readdirSync(join(config.project, folder), { withFileTypes: true }), []).flatMap((entry) => {
    const path = folder + entry.name;
    if (!entry.isDirectory()) return path;
    return NOT_THE_APPS.test(entry.name) ? [] : [`${path}/`, ...walk(`${path}/`)];
  });
}
