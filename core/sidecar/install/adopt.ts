// Makes the packages that Bun has installed a tree of npm's, or fails if npm would not accept them.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { arrange } from "./arrange.ts";
import { treeOf } from "./bun-lock.ts";
import { type Entry, faultsOf, flag, idOf, LISTS, type Manifest, type Tree, withPeersApart } from "./tree.ts";

/** npm's record of what node_modules holds. Vite keys its cache by it. */
const ON_DISK = "node_modules/.package-lock.json";

/** Runs in the project's folder, and prints the folder of each package that has an install script. */
export function adopt(bunLock: string, lockfile: string): void {
  const manifest = JSON.parse(readFileSync("package.json", "utf8")) as Manifest;
  const { name, version, peerDependenciesMeta } = manifest;
  const lists = Object.fromEntries(LISTS.filter((list) => Object.keys(manifest[list] ?? {}).length > 0).map((list) => [list, manifest[list]]));
  const fetched = treeOf(readFileSync(bunLock, "utf8"), { name, version, ...lists, peerDependenciesMeta });
  const locked = readTree(lockfile);
  const isCurrent = "" in locked && LISTS.every((list) => isDeepStrictEqual(locked[""]?.[list] ?? {}, manifest[list] ?? {}));
  const tree = isCurrent ? locked : resolved(fetched, locked);
  const [fault] = faultsOf(tree);
  if (fault) throw new Error(`${fault.from || "The project"} needs ${fault.edge.name}@${fault.edge.range}`);
  // Bun takes any folder with the right name and version for the package that it wants.
  requireSameArchives(fetched, readTree(ON_DISK));
  requireSameArchives(fetched, tree);

  const installed = arrange(tree);
  const write = (file: string, paths: string[]) => {
    const packages = Object.fromEntries(paths.sort().map((path) => [path, tree[path]]));
    writeFileSync(file, `${JSON.stringify({ name, version, lockfileVersion: 3, requires: true, packages }, null, 2)}\n`);
  };
  if (!isCurrent) write(lockfile, Object.keys(tree));
  write(ON_DISK, installed);
  installed.filter((path) => tree[path]?.hasInstallScript).forEach((path) => console.log(`./${path}`));
}

function readTree(file: string): Tree {
  return existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as { packages: Tree }).packages : {};
}

/** What npm's lockfile said of a package stays, since Bun's says less, above all of those for other platforms. */
function resolved(fetched: Tree, locked: Tree): Tree {
  const known = byId(locked);
  const unflagged = { dev: undefined, optional: undefined, devOptional: undefined, peer: undefined };
  const entries = Object.entries(withPeersApart(fetched)).map(([path, entry]): [string, Entry] => {
    const old = entry.inBundle ? undefined : known.get(idOf(path, entry));
    return [path, path && old ? { ...old, ...unflagged, name: entry.name } : entry];
  });
  const tree = Object.fromEntries(entries);
  flag(tree);
  return tree;
}

function requireSameArchives(fetched: Tree, other: Tree): void {
  const archives = byId(fetched);
  for (const [path, entry] of Object.entries(other)) {
    const { integrity } = archives.get(idOf(path, entry)) ?? {};
    if (integrity && entry.integrity?.includes(integrity) === false) throw new Error(`${path} is from another archive`);
  }
}

function byId(tree: Tree): Map<string, Entry> {
  return new Map(Object.entries(tree).flatMap(([path, entry]) => (path && !entry.inBundle ? [[idOf(path, entry), entry]] : [])));
}
