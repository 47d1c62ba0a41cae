// Finds the files that a path could lead a server to. The server's base, root and aliases are not known for sure, so each
// tail of the path is tried in each folder that could be the root.
import { realpathSync, type Stats, statSync } from "node:fs";
import { config } from "../../config.ts";
import { folderOf, unlessGone } from "../../server/proc.ts";
import { landmarks, layout, upFrom } from "./layout.ts";
import { CODE, SCRIPT, SECRET } from "./names.ts";
import { type Privacy, privacyOf, within } from "./privacy.ts";

/** How many segments a base and a prefix such as /@fs may have together. */
const LONGEST_PREFIX = 8;
const ALIAS = /\/(?!@fs\/|@vite\/|@react-refresh$)[@~$]/;
const USUAL_ALIASES = ["", "/src", "/app"];
/** Vite tries these after a name. Inside the project, only those of data matter. */
const DATA_ENDINGS = ["", ".json", "/index.json"];
const SCRIPT_ENDINGS = [".js", ".mjs", ".ts", ".mts", ".jsx", ".tsx", "/index.js", "/index.ts"];
const ALL_ENDINGS = [...DATA_ENDINGS, ...SCRIPT_ENDINGS];

export interface Found {
  file: string;
  stats: Stats;
}

interface Match extends Found {
  /** The folder in which the path's tail was found, and what the path has before that tail. */
  root: string;
  lead: string;
  /** What the path has before the file's own, or undefined if it does not end with the file's name. */
  prefix: string | undefined;
  /** Greater for a file that the path is more likely to mean. */
  fit: number;
}

export interface Target extends Match {
  privacy: Privacy | undefined;
}

export interface Script extends Match {
  /** Its path in the project. For a source map, that of its script. */
  path: string;
}

interface Root {
  /** Empty for the top of the file system. */
  folder: string;
  endings: string[];
  hasPage: boolean;
}

const TOP: Root = { folder: "", endings: ALL_ENDINGS, hasPage: false };
const AROUND_THE_PROJECT = upFrom(config.project).map((folder): Root => ({ ...TOP, folder: folder.replace(/^\/$/, "") }));

/** `climbs` says that the path had "..", and so may start in any folder. `owner` is the server's process. */
export function targetsOf(path: string, climbs: boolean, owner = ""): Target[] {
  // Most requests are for code, which is private only outside the project.
  const isCode = CODE.test(path) && !SECRET.test(path);
  const roots = [...(climbs ? AROUND_THE_PROJECT : [TOP]), ...(isCode ? [] : innerRoots(owner, climbs || ALIAS.test(path)))];
  const matches = search(path, isCode ? roots.map((root) => ({ ...root, endings: [""] })) : roots);
  return matches.map((match) => ({ ...match, privacy: privacyOf(match.file, match.stats) }));
}

/** The project's scripts that a path could lead to. Vite finds one with no extension, and TypeScript by the name of its output. */
export function scriptsAt(path: string, owner = ""): Script[] {
  const isNamed = SCRIPT.test(path.replace(/\.map$/, ""));
  if (!isNamed && CODE.test(path)) return [];
  const inner = path.includes("/@id/") ? USUAL_ALIASES : [""];
  const folders = new Set([folderOf(owner) || config.project, ...landmarks().roots].flatMap((root) => inner.map((name) => root + name)));
  const roots = ["", ...folders].map((folder) => ({ folder, endings: isNamed ? [""] : SCRIPT_ENDINGS, hasPage: false }));
  const asTypeScript = path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2");
  const found = search(path, roots);
  return (found.length > 0 || asTypeScript === path ? found : search(asTypeScript, roots)).flatMap((match) => {
    const own = within(config.project, unlessGone(() => realpathSync.native(match.file), match.file));
    return { ...match, path: own?.replace(/\.map$/, "") ?? "" };
  });
}

function search(path: string, roots: Root[]): Match[] {
  const matches: Match[] = [];
  for (let skipped = 0, start = 0; start >= 0 && skipped <= LONGEST_PREFIX; skipped++) {
    const next = path.indexOf("/", start + 1);
    for (const { folder, endings, hasPage } of roots) {
      if (next >= 0 && !statOf(folder + path.slice(start, next))) continue;
      for (const ending of endings) {
        const file = folder + path.slice(start) + ending;
        const stats = statOf(file);
        if (!stats || stats.isDirectory()) continue;
        // The longest tail comes first, then a root with a page, then the name as it stands.
        const fit = -4 * skipped + (hasPage ? 2 : 0) + (ending ? 0 : 1);
        const lead = path.slice(0, start);
        matches.push({ file, stats, root: folder, lead, prefix: ending ? undefined : lead, fit });
      }
    }
    start = next;
  }
  return matches;
}

function innerRoots(owner: string, mayBeAny: boolean): Root[] {
  const { folders, pageFolders } = layout();
  const started = folderOf(owner) || config.project;
  // Nuxt gives its Vite the folder app or src.
  const nearServer = ["", "/public", "/static", "/app", "/src"].map((name) => started + name);
  const nearPages = pageFolders.flatMap((folder) => [folder, `${folder}/public`]);
  return [...new Set([...nearServer, ...nearPages, ...(mayBeAny ? folders : [])])].map((folder) => ({
    folder,
    endings: DATA_ENDINGS,
    hasPage: pageFolders.includes(folder),
  }));
}

export function statOf(file: string): Stats | undefined {
  return unlessGone(() => statSync(file, { throwIfNoEntry: false }), undefined);
}
