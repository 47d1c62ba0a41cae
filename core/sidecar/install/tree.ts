// A tree of packages, in the form that npm's lockfile has it.
import satisfies from "semver/functions/satisfies.js";

type Ranges = Record<string, string>;

export interface Manifest {
  name?: string;
  version?: string;
  dependencies?: Ranges;
  devDependencies?: Ranges;
  optionalDependencies?: Ranges;
  peerDependencies?: Ranges;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
}

export interface Entry extends Manifest {
  resolved?: string;
  integrity?: string;
  dev?: boolean;
  optional?: boolean;
  devOptional?: boolean;
  peer?: boolean;
  inBundle?: boolean;
  bundleDependencies?: string[];
  hasInstallScript?: boolean;
  bin?: Record<string, string>;
}

/** By path, with the project at "". */
export type Tree = Record<string, Entry>;

interface Edge {
  name: string;
  range: string;
  kind: "dev" | "optional" | "peer" | "optionalPeer" | "plain";
  /** The path at which Node would find it. */
  to: string | undefined;
}

export const LISTS = ["peerDependencies", "dependencies", "optionalDependencies", "devDependencies"] as const;

export function idOf(path: string, { name, version }: Manifest): string {
  return `${name ?? path.slice(path.lastIndexOf("node_modules/") + "node_modules/".length)}@${version}`;
}

/** As in npm, a later list wins. */
function edgesOf(tree: Tree, path: string): Edge[] {
  const entry = tree[path] ?? {};
  const kinds = { peerDependencies: "peer", dependencies: "plain", optionalDependencies: "optional", devDependencies: "dev" } as const;
  const edges = LISTS.flatMap((list) =>
    Object.entries(entry[list] ?? {}).map(([name, range]): [string, Edge] => {
      const kind = list === "peerDependencies" && entry.peerDependenciesMeta?.[name]?.optional ? "optionalPeer" : kinds[list];
      return [name, { name, range, kind, to: lookUp(tree, path, name) }];
    }),
  );
  return [...new Map(edges).values()];
}

function lookUp(tree: Tree, from: string, name: string): string | undefined {
  const path = `${from && `${from}/`}node_modules/${name}`;
  if (path in tree) return path;
  return from ? lookUp(tree, from.slice(0, Math.max(0, from.lastIndexOf("/node_modules/"))), name) : undefined;
}

/** The dependencies that npm would find unmet. */
export function faultsOf(tree: Tree): { from: string; edge: Edge }[] {
  const isMet = (from: string, { name, range, kind, to }: Edge) => {
    if (to === undefined) return kind === "optionalPeer" || tree[from]?.bundleDependencies?.includes(name) === true;
    // A peer is shared with the package's own dependent, so it cannot lie inside the package.
    if (from && /peer/i.test(kind) && to === `${from}/node_modules/${name}`) return false;
    const wanted = range.replace(/^npm:.[^@]*@?/, "");
    return /^([a-z]{2,}|\*)$/.test(wanted) || satisfies(tree[to]?.version ?? "", wanted, true);
  };
  return Object.keys(tree)
    .filter((from) => !tree[from]?.inBundle)
    .flatMap((from) => edgesOf(tree, from).filter((edge) => !isMet(from, edge)).map((edge) => ({ from, edge })));
}

/** Bun hoists a package to where it sees the wrong version of a peer. npm keeps one of the two with its dependents. */
export function withPeersApart(tree: Tree): Tree {
  const faults = faultsOf(tree);
  for (const path of faults.flatMap(({ from, edge }) => [from, edge.to ?? ""])) {
    const other = pushedDown(tree, path);
    if (faultsOf(other).length < faults.length) return withPeersApart(other);
  }
  return tree;
}

function pushedDown(tree: Tree, path: string): Tree {
  const isInside = (each: string) => `${each}/`.startsWith(`${path}/`);
  const dependents = Object.keys(tree).filter(
    (from) => !isInside(from) && edgesOf(tree, from).some(({ to, kind }) => to === path && kind !== "optionalPeer"),
  );
  if (!path || dependents.includes("")) return tree;
  const folder = path.slice(path.lastIndexOf("node_modules/"));
  const entries = Object.entries(tree).flatMap(([each, entry]) =>
    isInside(each) ? dependents.map((from) => [`${from}/${folder}${each.slice(path.length)}`, { ...entry }] as const) : [[each, entry] as const],
  );
  return Object.fromEntries(entries);
}

/** Flags the packages that only some kinds of dependency lead to. With no flag, one for another platform fails npm. */
export function flag(tree: Tree): void {
  const reachedWithout = (...kinds: Edge["kind"][]) => {
    const found = new Set([""]);
    for (const path of found) for (const { kind, to } of edgesOf(tree, path)) if (to && !kinds.includes(kind)) found.add(to);
    return found;
  };
  const inProduction = reachedWithout("dev", "optionalPeer");
  const required = reachedWithout("optional", "optionalPeer");
  const always = reachedWithout("dev", "optional", "optionalPeer");
  const notAsPeer = reachedWithout("peer", "optionalPeer");
  for (const [path, entry] of Object.entries(tree)) {
    if (!inProduction.has(path)) entry.dev = true;
    if (!required.has(path)) entry.optional = true;
    if (!always.has(path) && !entry.dev && !entry.optional) entry.devOptional = true;
    if (!notAsPeer.has(path)) entry.peer = true;
  }
}
