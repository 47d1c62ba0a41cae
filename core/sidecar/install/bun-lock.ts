// Reads Bun's lockfile as npm's.
import { existsSync, readFileSync } from "node:fs";
import { type Entry, type Manifest, type Tree } from "./tree.ts";

interface Facts extends Manifest {
  optionalPeers?: string[];
  bundled?: boolean;
  os?: string | string[];
  cpu?: string | string[];
  libc?: string | string[];
}

interface Installed {
  scripts?: Record<string, string>;
  bin?: string | Record<string, string>;
  engines?: object;
  license?: unknown;
}

/** Call it in the project's folder, with the packages installed. It throws for one that is not from a registry. */
export function treeOf(bunLock: string, project: Manifest): Tree {
  const { packages } = JSON.parse(bunLock.replace(/,(\s*[}\]])/g, "$1")) as {
    packages: Record<string, [id: string, url: string, Facts, integrity: string]>;
  };
  const tree: Tree = { "": project };
  const placed = Object.entries(packages).map(([key, value]) => [key.match(/(?:@[^/]+\/)?[^/]+/g) ?? [], value] as const);
  for (const [names, [id, url, facts, integrity]] of placed.sort(([a], [b]) => a.length - b.length)) {
    const [, name, version] = /^(.[^@]*)@(\d.*)$/.exec(id) ?? [];
    if (!name) throw new Error(`${id} is not from a registry`);
    const parent = names.length > 1 ? tree[pathOf(names.slice(0, -1))] : undefined;
    if (parent && facts.bundled) (parent.bundleDependencies ??= []).push(names.at(-1) ?? "");
    const inBundle = facts.bundled ?? parent?.inBundle;
    tree[pathOf(names)] = {
      name: name === names.at(-1) ? undefined : name,
      version,
      ...(inBundle ? { inBundle } : { resolved: url || undefined, integrity: integrity || undefined }),
      ...fromFacts(facts),
      ...fromDisk(pathOf(names), name),
    };
  }
  return tree;
}

function pathOf(names: readonly string[]): string {
  return names.map((name) => `node_modules/${name}`).join("/");
}

function fromFacts({ os, cpu, libc, dependencies, optionalDependencies, peerDependencies, optionalPeers }: Facts): object {
  const peerDependenciesMeta = optionalPeers && Object.fromEntries(optionalPeers.map((name) => [name, { optional: true }]));
  const list = (value: Facts["os"]) => value && [value].flat();
  return { cpu: list(cpu), os: list(os), libc: list(libc), dependencies, optionalDependencies, peerDependencies, peerDependenciesMeta };
}

/** From a lockfile, npm links only the programs and runs only the scripts that the lockfile tells it of. */
function fromDisk(path: string, name: string): Entry & Omit<Installed, "scripts" | "bin"> {
  if (!existsSync(`${path}/package.json`)) return {};
  const { scripts = {}, bin, engines, license } = JSON.parse(readFileSync(`${path}/package.json`, "utf8")) as Installed;
  const builds = ["preinstall", "install", "postinstall"].some((event) => scripts[event]) || existsSync(`${path}/binding.gyp`);
  const programs = Object.entries(typeof bin === "string" ? { [name.replace(/.*\//, "")]: bin } : (bin ?? {}));
  return {
    hasInstallScript: builds || undefined,
    license,
    bin: programs.length > 0 ? Object.fromEntries(programs.map(([program, file]) => [program, file.replace(/^\.\//, "")])) : undefined,
    engines,
  };
}
