// Which code there is evidence that a server runs. Each request for a script asks this, so it reads few files.
import { relative, resolve } from "node:path";
import { config } from "../../config.ts";
import { recentPorts } from "../../server/ports.ts";
import { folderOf, wordsOf } from "../../server/proc.ts";
import { forThisVersion, landmarks } from "./layout.ts";
import { COMPONENT, HIDDEN_FOLDER, PUBLISHED, RECORDS, SCRIPT } from "./names.ts";
import { isImport, outlineOf } from "./outline.ts";
import { fileAt, filesMeant } from "./references.ts";

/** Deeper down, a folder of this name may be a page's. */
const FOLDER = /^((apps|packages|services)\/)?(server|backend)\/|(^|\/)src\/(lib\/)?(server|backend)\//;
const NAME = /[.+]server\.[jt]s$|(^|\/)(vite|webpack)\.config\.\w+$/;
const IN_REMIX = /^((?:[^/]+\/){0,2}?app\/).*\.server(\/.+)?\.[jt]sx?$/;
/** A framework hands these to browsers with no import, and takes out what is for the server. */
const LOADED_BY_NAME = /(^|\/)((app|src)\/(routes\/|root\.)|pages\/)|\bclient\.\w+$/;

/** The servers' first files, all that those import, and the records that any of them opens. */
export const backEnd = forThisVersion(() => {
  const entries = [...new Set([...startedScripts(), ...landmarks().mains])].filter((path) => {
    const { serves, needsNode } = outlineOf(path);
    return serves || needsNode;
  });
  const files = new Set(entries);
  for (const path of files) {
    const imports = SCRIPT.test(path) ? outlineOf(path).mentions.filter(isImport) : [];
    imports.flatMap((mention) => filesMeant(mention, path) ?? []).forEach((file) => files.add(file));
  }
  return { entries, files, records: [...new Set([...files].filter((path) => SCRIPT.test(path)).flatMap(recordsOpenedBy))] };
});

/**
 * How their paths end, with a star for a computed name in a known folder. A URL, and what the script only quotes for a
 * browser, may be meant for a page.
 */
function recordsOpenedBy(script: string): string[] {
  const { mentions, quoted } = outlineOf(script);
  return mentions
    .filter(({ text, kind }) => RECORDS.test(text) && !text.includes("//") && (kind === "tail" || !text.startsWith("/")))
    .filter(({ text }) => !quoted.some((each) => each.text === text))
    .map(({ text }) => text.replace(/^(\*?\.*\/)+/, ""))
    .filter((ending) => !ending.startsWith("*"));
}

/** A page may use the same file. */
export function runsOnServer(path: string): boolean {
  if (isKeptFromPages(path)) return true;
  if (!SCRIPT.test(path) || PUBLISHED.test(path) || HIDDEN_FOLDER.test(path)) return false;
  const isImported = backEnd().files.has(path);
  if (COMPONENT.test(path)) return isImported && (FOLDER.test(path) || outlineOf(path).serves);
  if (isImported || NAME.test(path)) return true;
  const { serves, needsNode, usesBrowser } = outlineOf(path);
  return serves || (!LOADED_BY_NAME.test(path) && (needsNode || (FOLDER.test(path) && !usesBrowser)));
}

/** A route of Remix or React Router imports such a module for its loader, and fails if the page would need it. */
export function isKeptFromPages(path: string): boolean {
  const app = IN_REMIX.exec(path)?.[1];
  return app !== undefined && fileAt(`${app}root`).length > 0;
}

/** Those that the processes which listen were given. */
function startedScripts(): string[] {
  return recentPorts()
    .flatMap(({ owner }) => owner ?? [])
    .flatMap((pid) => wordsOf(pid).slice(1).map((word) => relative(config.project, resolve(folderOf(pid), word))))
    .filter((path) => !PUBLISHED.test(path))
    .flatMap((path) => fileAt(path || "."))
    .filter((path) => SCRIPT.test(path));
}
