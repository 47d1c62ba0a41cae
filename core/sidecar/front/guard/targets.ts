// Finds the files that a path could lead a server to. The server's base, root and aliases are not known for sure, so each
// tail of the path is tried in each folder that could be the root.
import { type Stats, statSync } from "node:fs";
import { config } from "../../config.ts";
import { folderOf, unlessGone } from "../../server/proc.ts";
import { layout, upFrom } from "./layout.ts";
import { CODE, SECRET } from "./names.ts";
import { type Privacy, privacyOf } from "./privacy.ts";

/** How many segments a base and a prefix such as /@fs may have together. */
const LONGEST_PREFIX = 8;
const ALIAS = /\/(?!@fs\/|@vite\/|@react-refresh$)[@~$]/;
/** Vite tries these after a name. Inside the project, only those of data matter. */
const DATA_ENDINGS = ["", ".json", "/index.json"];
const ALL_ENDINGS = [...DATA_ENDINGS, ".js", ".mjs", ".ts", ".mts", ".jsx", ".tsx", "/index.js"];

export interface Target {
  file: string;
  stats: Stats;
  privacy: Privacy | undefined;
  /** What the path has before the file's own, or undefined if it does not end with the file's name. */
  prefix: string | undefined;
  /** Greater for a file that the path is more likely to mean. */
  fit: number;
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
  const targets: Target[] = [];
  for (let skipped = 0, start = 0; start >= 0 && skipped <= LONGEST_PREFIX; skipped++) {
    const next = path.indexOf("/", start + 1);
    for (const { folder, endings, hasPage } of roots) {
      if (next >= 0 && !statOf(folder + path.slice(start, next))) continue;
      for (const ending of isCode ? [""] : endings) {
        const file = folder + path.slice(start) + ending;
        const stats = statOf(file);
        if (!stats || stats.isDirectory()) continue;
        // The longest tail comes first, then a root with a page, then the name as it stands.
        const fit = -4 * skipped + (hasPage ? 2 : 0) + (ending ? 0 : 1);
        targets.push({ file, stats, privacy: privacyOf(file, stats), prefix: ending ? undefined : path.slice(0, start), fit });
      }
    }
    start = next;
  }
  return targets;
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
