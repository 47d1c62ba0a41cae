// Finds how the project's folder differs from the version that it was brought to.
import * as fs from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";
import { clearCommands } from "./command.ts";
import { listOutputs, makeFolders, placedAttachments, sha256 } from "./folders.ts";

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
  /** The changes that Pawl made itself: a hash or a star, a space, and a path. */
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
  makeFolders();
  const tracked = new Map(Object.entries(request.tracked));
  const watched = new Set([...tracked.keys(), ...request.incoming]);
  const known = new Map(unlessGone(() => JSON.parse(fs.readFileSync(HASHES, "utf8")) as [string, string][], []));
  const unchanged: [string, string][] = [];
  const changed: (Entry & { path: string })[] = [];
  const deleted: string[] = [];
  const skipped: string[] = [];
  for (const name of fs.readdirSync(config.state)) {
    if (name.startsWith("changes-")) fs.rmSync(join(config.state, name), { force: true });
  }
  fs.writeFileSync(request.pack, "");
  let room = request.packBytes;

  const examine = (path: string) => {
    const stats = statOf(path);
    const before = tracked.get(path);
    if (!stats || stats.isDirectory()) return void (before && deleted.push(path));
    const executable = (stats.mode & 0o100) !== 0;
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs} ${before?.hash} ${before?.executable}`;
    if (known.get(path) === stamp) return void unchanged.push([path, stamp]);
    const fits = stats.isFile() && stats.size <= request.fileBytes;
    const content = fits ? unlessGone(() => fs.readFileSync(join(config.project, path)), undefined) : undefined;
    const hash = content && sha256(content);
    if (request.harmless.includes(`${hash} ${path}`) || request.harmless.includes(`* ${path}`)) return;
    if (before && before.hash === hash && before.executable === executable) {
      if (Date.now() - stats.ctimeMs > SETTLED_MS) unchanged.push([path, stamp]);
    } else if (content && hash && content.length <= room) {
      room -= content.length;
      fs.appendFileSync(request.pack, content);
      changed.push({ path, hash, size: content.length, executable });
    } else {
      skipped.push(path);
    }
  };

  watched.forEach(examine);
  const added = walk("", [{ folder: "", rules: newRules().add(GENERATED) }]).filter((path) => !watched.has(path));
  const sizes = added.map((path) => statOf(path)?.size ?? 0).filter((size) => size <= request.fileBytes);
  // All or none: half of a generator's files would be a broken version.
  if (added.length <= request.newFiles && sizes.reduce((sum, size) => sum + size, 0) <= room) added.forEach(examine);
  else added.forEach((path) => skipped.push(path));

  if (changed.length === 0) fs.rmSync(request.pack);
  fs.writeFileSync(HASHES, JSON.stringify(unchanged));
  return {
    changed,
    deleted,
    skipped: skipped.slice(0, 10),
    skippedCount: skipped.length,
    attachments: placedAttachments(),
    outputs: listOutputs().slice(0, 10_000),
  };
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

function statOf(path: string): fs.Stats | undefined {
  return unlessGone(() => fs.lstatSync(join(config.project, path)), undefined);
}
