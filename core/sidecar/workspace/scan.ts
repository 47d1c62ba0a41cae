// Finds how the project's folder differs from the version that it was brought to. The worker picks what to keep.
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";
import { clearCommands } from "./command.ts";
import { listOutputs, makeFolders, placedAttachments, readSmall, sha256, statOf, sweep } from "./folders.ts";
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
  /** Ignore rules that come before the project's own. */
  ignored: string[];
  /** New files whose hashes are wanted. */
  hashed: string[];
  /** No larger file is read. */
  fileBytes: number;
}

const HASHES = join(config.state, "hashes.json");

/** A file that is this new could change again within one tick of the file system's clock. */
const SETTLED_MS = 2000;

/** Keeps the reply small. It is many times what a version takes. */
const MOST_LISTED = 50_000;
const SAMPLE = 20;

export async function scan(request: Request) {
  await clearCommands(request.command);
  const installed = await installedFiles(request.command !== "0");
  makeFolders();
  sweep("changes-", "upload-");
  const tracked = new Map(Object.entries(request.tracked));
  const watched = new Set([...tracked.keys(), ...request.incoming]);
  const known = new Map(unlessGone(() => JSON.parse(fs.readFileSync(HASHES, "utf8")) as [string, string][], []));
  const unchanged: [string, string][] = [];
  const deleted: string[] = [];

  const describe = (path: string, wantsHash: (size: number) => boolean) => {
    const stats = statOf(path);
    const size = stats?.size ?? 0;
    const content = wantsHash(size) ? readSmall(path, request.fileBytes) : undefined;
    return { path, size, regular: stats?.isFile() === true, hash: content && sha256(content) };
  };

  const changed = [...watched].flatMap((path) => {
    const stats = statOf(path);
    const before = tracked.get(path);
    if (!stats || stats.isDirectory()) {
      if (before && !installed.has(path)) deleted.push(path);
      return [];
    }
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs} ${before?.hash} ${before?.executable}`;
    const found = known.get(path) === stamp ? undefined : describe(path, () => true);
    const differs = found && (!before || before.hash !== found.hash || before.executable !== isExecutable(stats));
    if (!differs && Date.now() - stats.ctimeMs > SETTLED_MS) unchanged.push([path, stamp]);
    return differs && !installed.has(path) ? found : [];
  });

  // A new file with the size or the name of a deleted one may be that one, moved.
  const deletedSizes = new Set(deleted.map((path) => tracked.get(path)?.size));
  const deletedNames = new Set(deleted.map((path) => basename(path)));
  const paths = walk("", [{ folder: "", rules: newRules().add(request.ignored) }]).filter((path) => !watched.has(path) && !installed.has(path));
  const groups = byNewFolder(paths, [...tracked.keys()]).map((group) =>
    group.map((path) => describe(path, (size) => deletedSizes.has(size) || request.hashed.includes(path))),
  );
  let listed = 0;
  const added = groups.filter((group) => (listed += group.length) <= MOST_LISTED);
  const unlisted = groups.slice(added.length).flat();

  installed.remember();
  fs.writeFileSync(HASHES, JSON.stringify(unchanged));
  return {
    changed,
    deleted,
    added,
    unlisted: unlisted.filter(({ path, hash }, index) => index < SAMPLE || hash || deletedNames.has(basename(path))).slice(0, MOST_LISTED),
    unlistedCount: unlisted.length,
    installed: installed.news().slice(0, SAMPLE),
    attachments: placedAttachments(),
    outputs: listOutputs().slice(0, 10_000),
  };
}

/** Puts these files' contents end to end in one, for a download. Those that cannot be read, or do not fit, are left out. */
export function pack({ paths, into, fileBytes, packBytes }: { paths: string[]; into: string; fileBytes: number; packBytes: number }) {
  let room = packBytes;
  fs.writeFileSync(into, "");
  const files = paths.flatMap((path) => {
    const content = readSmall(path, Math.min(fileBytes, room));
    if (!content) return [];
    room -= content.length;
    fs.appendFileSync(into, content);
    return { path, size: content.length, executable: isExecutable(statOf(path)) };
  });
  return { files };
}

function isExecutable(stats: fs.Stats | undefined): boolean {
  return ((stats?.mode ?? 0) & 0o100) !== 0;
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

/** The paths that no rule ignores. The rules of the innermost folder come first. */
function walk(folder: string, outer: { folder: string; rules: Ignore }[]): string[] {
  const own = unlessGone(() => ignoreRulesIn(fs.readFileSync(join(config.project, folder, ".gitignore"))), undefined);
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

/**
 * A rule that is misread would let out what it protects. PowerShell writes UTF-16, and appends it to UTF-8 too, which leaves
 * zeros between the letters. A letter in an older encoding stands for any letter.
 */
function ignoreRulesIn(content: Buffer): string[] {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[content.toString("hex", 0, 2)];
  const text = new TextDecoder(encoding).decode(content);
  return text.replaceAll("\0", "").replaceAll("\uFFFD", "?").split(/\r(?!])|\n/);
}

function newRules(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}
