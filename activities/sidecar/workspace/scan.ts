// Finds how the project's folder differs from the version that it was brought to.
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";
import { clearCommands } from "./command.ts";
import { listOutputs, makeFolders, placedAttachments, sha256, statOf, sweep } from "./folders.ts";
import { installedFiles } from "./installed.ts";

interface Entry {
  hash: string;
  size: number;
  executable: boolean;
}

interface Request {
  /** The command whose record must stay. */
  command: string;
  /** The version's files. As in git, they count even if they are ignored. */
  tracked: Record<string, Entry>;
  /** The paths that are about to be written. Anything there counts too, or it would be lost. */
  incoming: string[];
  /** The changes that Pawl made itself: a hash, a space, and a path. */
  harmless: string[];
  /** Where to put the contents of the changed files, end to end. */
  pack: string;
  fileBytes: number;
  packBytes: number;
  newFiles: number;
}

/** A project's own .gitignore can take these back. */
const GENERATED = `/dist/ /build/ /out/ /coverage/ .next/ .nuxt/ .output/ .svelte-kit/ .astro/ .vite/ .turbo/ .cache/ .angular/
  .parcel-cache/ .vercel/ .react-router/ .docusaurus/ .pnpm-store/ .yarn/cache/ .yarn/install-state.gz *.tsbuildinfo
  __pycache__/ .venv/ venv/ .pytest_cache/ .mypy_cache/ .ruff_cache/ *.egg-info/ *.log nohup.out *.swp`.split(/\s+/);

const HASHES = join(config.state, "hashes.json");

/** A file that is this new could change again within one tick of the file system's clock. */
const SETTLED_MS = 2000;

export async function scan(request: Request) {
  await clearCommands(request.command);
  const installed = await installedFiles(request.command !== "0", request.fileBytes);
  makeFolders();
  const tracked = new Map(Object.entries(request.tracked));
  const watched = new Set([...tracked.keys(), ...request.incoming]);
  const known = new Map(unlessGone(() => JSON.parse(fs.readFileSync(HASHES, "utf8")) as [string, string][], []));
  const unchanged: [string, string][] = [];
  const changed: (Entry & { path: string })[] = [];
  const deleted: string[] = [];
  const skipped: string[] = [];
  sweep("changes-", "upload-");
  fs.writeFileSync(request.pack, "");
  let room = request.packBytes;

  const examine = (path: string) => {
    const stats = statOf(path);
    const before = tracked.get(path);
    if (!stats || stats.isDirectory()) return void (before && !installed.has(path) && deleted.push(path));
    const executable = (stats.mode & 0o100) !== 0;
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs} ${before?.hash} ${before?.executable}`;
    if (known.get(path) === stamp) return void unchanged.push([path, stamp]);
    const fits = stats.isFile() && stats.size <= request.fileBytes;
    const content = fits ? unlessGone(() => fs.readFileSync(join(config.project, path)), undefined) : undefined;
    const hash = content && sha256(content);
    if (before && before.hash === hash && before.executable === executable) {
      if (Date.now() - stats.ctimeMs > SETTLED_MS) unchanged.push([path, stamp]);
    } else if (installed.has(path) || request.harmless.includes(`${hash} ${path}`)) {
      return;
    } else if (content && hash && content.length <= room) {
      room -= content.length;
      fs.appendFileSync(request.pack, content);
      changed.push({ path, hash, size: content.length, executable });
    } else {
      skipped.push(path);
    }
  };

  watched.forEach(examine);
  const added = walk("", [{ folder: "", rules: newRules().add(GENERATED) }]).filter((path) => !watched.has(path) && !installed.has(path));
  let slots = request.newFiles;
  // All or none of each: half of a generator's files would be a broken version.
  for (const paths of byNewFolder(added, [...tracked.keys()])) {
    const sizes = paths.map((path) => statOf(path)?.size ?? 0).filter((size) => size <= request.fileBytes);
    if (paths.length <= slots && sizes.reduce((sum, size) => sum + size, 0) <= room) {
      slots -= paths.length;
      paths.forEach(examine);
    } else {
      paths.forEach((path) => skipped.push(path));
    }
  }

  installed.remember();
  if (changed.length === 0) fs.rmSync(request.pack);
  fs.writeFileSync(HASHES, JSON.stringify(unchanged));
  return {
    changed,
    deleted: withoutMoves(deleted, tracked, skipped),
    skipped: skipped.slice(0, 10),
    skippedCount: skipped.length,
    installed: installed.news().slice(0, 10),
    attachments: placedAttachments(),
    outputs: listOutputs().slice(0, 10_000),
  };
}

/** Groups new files by their outermost new folder, or else by the folder that they are in. The fewest come first. */
function byNewFolder(added: string[], tracked: string[]): string[][] {
  const foldersOf = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  const old = new Set(added.length === 0 ? [] : tracked.flatMap(foldersOf));
  const groups = new Map<string, string[]>();
  for (const path of added) {
    const folder = foldersOf(path).find((each) => !old.has(each)) ?? dirname(path);
    const group = groups.get(folder) ?? [];
    group.push(path);
    groups.set(folder, group);
  }
  return [...groups.values()].sort((one, other) => one.length - other.length);
}

/** Leaves out each file whose name or content is among the skipped ones: no version would have it any more. */
function withoutMoves(deleted: string[], tracked: Map<string, Entry>, skipped: string[]): string[] {
  if (deleted.length === 0) return deleted;
  const sizes = new Set(deleted.map((path) => tracked.get(path)?.size));
  const names = new Set(skipped.map((path) => basename(path)));
  const hashes = new Set<string | undefined>();
  for (const path of skipped) {
    const stats = statOf(path);
    if (stats?.isFile() && sizes.has(stats.size)) hashes.add(unlessGone(() => sha256(fs.readFileSync(join(config.project, path))), ""));
  }
  return deleted.filter((path) => !names.has(basename(path)) && !hashes.has(tracked.get(path)?.hash));
}

/** The paths that no rule ignores. The rules of the innermost folder come first. */
function walk(folder: string, outer: { folder: string; rules: Ignore }[]): string[] {
  const own = unlessGone(() => fs.readFileSync(join(config.project, folder, ".gitignore"), "utf8"), "");
  const layers = own ? [{ folder, rules: newRules().add(own) }, ...outer] : outer;
  return unlessGone(() => fs.readdirSync(join(config.project, folder), { withFileTypes: true }), []).flatMap((entry) => {
    if (entry.name === "node_modules" || entry.name === ".git") return [];
    const path = folder + entry.name + (entry.isDirectory() ? "/" : "");
    const verdict = layers.map((layer) => layer.rules.test(path.slice(layer.folder.length))).find((each) => each.ignored || each.unignored);
    if (verdict?.ignored) return [];
    if (!entry.isDirectory()) return [path];
    // What a rule took back is no longer ignored by the rules further out.
    return walk(path, verdict ? layers.filter((layer) => !layer.rules.ignores(path.slice(layer.folder.length))) : layers);
  });
}

function newRules(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}
