// Moves installed packages to the folders that a tree gives them.
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { idOf, type Manifest, type Tree } from "./tree.ts";

interface Folder {
  id: string;
  /** Whether the packages inside it came with it. */
  isWhole: boolean;
}

/** Gives the paths that now hold a package. It throws, with nothing changed, if one that is required is nowhere. */
export function arrange(tree: Tree): string[] {
  const folders = new Map(scan("node_modules"));
  const sources = new Map([...folders].map(([path, { id }]) => [id, path]));
  const wanted = new Map<string, string>();
  for (const [path, entry] of Object.entries(tree).sort(([a], [b]) => a.length - b.length)) {
    if (!path || entry.inBundle) continue;
    const hasHome = parentsOf(path).every((parent) => wanted.has(parent));
    if (hasHome && sources.has(idOf(path, entry))) wanted.set(path, idOf(path, entry));
    else if (!entry.optional) throw new Error(`${path} was not installed`);
  }
  const isInPlace = (path: string) => [path, ...parentsOf(path)].every((each) => folders.get(each)?.id === wanted.get(each));

  const stage = mkdtempSync("node_modules/.pawl-");
  const moving = [...wanted].filter(([path]) => !isInPlace(path));
  moving.forEach(([, id], index) => {
    const source = sources.get(id) ?? "";
    const filter = (path: string) => folders.get(source)?.isWhole === true || path !== join(source, "node_modules");
    cpSync(source, `${stage}/${index}`, { recursive: true, verbatimSymlinks: true, filter });
  });
  [...folders.keys()].filter((path) => !isInPlace(path)).forEach((path) => rmSync(path, { recursive: true, force: true }));
  moving.forEach(([path], index) => {
    mkdirSync(dirname(path), { recursive: true });
    renameSync(`${stage}/${index}`, path);
  });
  rmSync(stage, { recursive: true });
  linkPrograms(tree, [...wanted.keys()]);
  return [...wanted.keys()];
}

function scan(folder: string): [string, Folder][] {
  return list(folder)
    .filter((path) => !basename(path).startsWith("."))
    .flatMap((path) => (basename(path).startsWith("@") ? list(path) : [path]))
    .filter((path) => existsSync(`${path}/package.json`))
    .flatMap((path) => {
      const manifest = JSON.parse(readFileSync(`${path}/package.json`, "utf8")) as Manifest & Record<string, unknown>;
      const bundled = manifest.bundleDependencies ?? manifest.bundledDependencies;
      const isWhole = bundled === true || (Array.isArray(bundled) && bundled.length > 0);
      return [[path, { id: idOf(path, manifest), isWhole }], ...(isWhole ? [] : scan(`${path}/node_modules`))];
    });
}

function list(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => `${folder}/${name}`) : [];
}

function parentsOf(path: string): string[] {
  return [...path.matchAll(/\/node_modules\//g)].map(({ index }) => path.slice(0, index));
}

function linkPrograms(tree: Tree, paths: string[]): void {
  list("node_modules/.bin").filter((link) => !existsSync(link)).forEach((link) => rmSync(link));
  for (const path of paths) {
    const folder = `${path.slice(0, path.lastIndexOf("node_modules/"))}node_modules/.bin`;
    for (const [name, file] of Object.entries(tree[path]?.bin ?? {})) {
      const [link, program] = [join(folder, basename(name)), join(path, file)];
      if (existsSync(link) || !existsSync(program)) continue;
      mkdirSync(folder, { recursive: true });
      rmSync(link, { force: true });
      symlinkSync(relative(folder, program), link);
      chmodSync(program, 0o755);
    }
  }
}
