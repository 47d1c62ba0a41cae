// Keeps private files from visitors. A URL that only a dev server understands is refused at once. Any other may be a route
// of the app's that shares a file's name, so it goes through, and its answer is withheld if it turns out to be the file.
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { STATIC_SERVER } from "../../server/kind.ts";
import type { Port } from "../../server/ports.ts";
import { hasContent, isListing, isVitesFile, isVitesModule, mayBeTheFile, sizeOf } from "./answers.ts";
import { runsOnServer } from "./back-end.ts";
import { isMounted, isRoute } from "./mentions.ts";
import { CODE, RECORDS, UPLOADS } from "./names.ts";
import { mayListUploads, servesOwnFolder } from "./own-folder.ts";
import { isOnlyForServer } from "./server-code.ts";
import { spellingsOf } from "./spellings.ts";
import { type Script, scriptsAt, statOf, type Target, targetsOf } from "./targets.ts";

/** These open an editor or a debugger, or show the server's own modules, code, settings and logs. */
const FOR_THE_DEVELOPER = new RegExp(
  "^[^?]*/(__open-(stack-frame-)?in-editor|webpack-dev-server/(open-editor|invalidate)" +
    "|__nextjs_(launch-editor|attach-nodejs-inspector|source-map|original-stack-frames?)" +
    "|_next/mcp|__nuxt_vite_node__|_vfs|__inspect(_api)?|__file-code-frame" +
    "|@id/[^?]{0,99}env/(server|(static|dynamic)/private))\\b",
  "i",
);
/** These lead elsewhere for the server than for the sidecar. */
const OWN_PROCESS = /\/proc\/(self|thread-self)\/|\/dev\/(fd\/\d|std(in|out|err)$)/;
/** The endpoints for source maps, stack frames and pictures take a file in their query. */
const TAKES_A_FILE = /^[^?]*\/(__[\w-]+|_image)\/?\?/;
const FILE_PARAMETERS = ["file", "filename", "fileName", "filePath", "href"];
const MOST_FILES_NAMED = 4;
const FOR_A_DEV_SERVER = /^[^?]*\/(@fs|@id|\.\.)\/|[?&](import|raw|url|inline)=?(?![\w=%/.])/;
const SOURCE_MAP = /\.map$/;
/** What may stand before a file's path. Anything else belongs to a package or to a virtual module. */
const PLAIN_LEAD = /^(\/(?!node_modules\b)[\w.-]+)*(\/@fs|\/@id)?$/;

/** What a request needs: nothing, a refusal, or a look at whether its answer gives a private file away. */
export type Ruling = "pass" | "refuse" | ((answer: IncomingMessage) => Promise<boolean>);

/** `server` would answer, and has its pages beneath the path `base`. */
export function ruleOn(url: string, server: Port, base: string): Ruling {
  const { owner } = server;
  const readings = readingsOf(url, owner);
  const query = TAKES_A_FILE.test(url) ? new URLSearchParams(url.slice(url.indexOf("?"))) : undefined;
  const named = FILE_PARAMETERS.flatMap((name) => query?.getAll(name) ?? []);
  if (!readings || named.length > MOST_FILES_NAMED || named.some((value) => namesPrivateFile(value, owner))) return "refuse";
  if (readings.some(({ isForDevServer, targets }) => isForDevServer && mostLikelyPrivate(targets))) return "refuse";
  const withFiles = readings.filter(({ targets }) => targets.some(({ privacy }) => privacy));
  const withCode = readings.map(({ path }) => scriptsAt(path, owner)).filter((all) => all.some(({ path }) => runsOnServer(path)));
  const mayList = readings.some(({ path }) => mayListUploads(path, owner));
  if (withFiles.length === 0 && withCode.length === 0 && !mayList) return "pass";
  return async (answer) =>
    (mayList && isListing(answer)) ||
    (await some(withFiles, (reading) => givesFileAway(answer, reading, server, base))) ||
    some(withCode, (scripts) => givesCodeAway(answer, scripts));
}

/** A service may be an editor, which shows any file on purpose. So only what Vite itself hands out is withheld. */
export async function isServiceLeak(url: string, answer: IncomingMessage): Promise<boolean> {
  // A tool's own code may lie anywhere.
  const isHidden = ({ privacy, file }: Target) => privacy === "secret" || (privacy === "outside" && !CODE.test(file));
  if (!isVitesFile(answer) && !(await isVitesModule(answer))) return false;
  return readingsOf(url)?.some(({ targets }) => mostLikelyPrivate(targets, isHidden)) ?? true;
}

/** For a path or a module's id that comes in a query or a message. */
export function namesPrivateFile(name: string, owner?: string): boolean {
  // A relative path is as usual here as it is odd in a URL.
  const readings = readingsOf(`/?/../${name.replaceAll("#", "%23")}`, owner);
  return readings?.some(({ targets }) => mostLikelyPrivate(targets)) ?? true;
}

/** For a module's id that comes in a message. */
export function namesServerCode(id: string): boolean {
  return mostLikelyServerCode(scriptsAt(id.split("?", 1)[0] ?? ""));
}

interface Reading {
  path: string;
  isForDevServer: boolean;
  targets: Target[];
}

/** Undefined for a URL that is refused whatever files there are. */
function readingsOf(url: string, owner?: string): Reading[] | undefined {
  const spellings = spellingsOf(url);
  if (!spellings) return undefined;
  const { texts, paths } = spellings;
  if (texts.some((text) => FOR_THE_DEVELOPER.test(text)) || paths.some((path) => OWN_PROCESS.test(path))) return undefined;
  const hasMarks = texts.some((text) => FOR_A_DEV_SERVER.test(text));
  const climbs = texts.some((text) => text.includes("/../"));
  const read = (path: string, isForDevServer: boolean) => ({ path, isForDevServer, targets: targetsOf(path, climbs, owner) });
  const mapped = paths.filter((path) => SOURCE_MAP.test(path)).map((path) => path.replace(SOURCE_MAP, ""));
  return [...paths.map((path) => read(path, hasMarks)), ...mapped.map((path) => read(path, true))];
}

function mostLikelyPrivate(targets: Target[], isPrivate = ({ privacy }: Target) => privacy !== undefined): boolean {
  return targets.some((target) => isPrivate(target) && !targets.some((other) => !isPrivate(other) && other.fit > target.fit));
}

async function givesFileAway(answer: IncomingMessage, { path, targets }: Reading, server: Port, base: string): Promise<boolean> {
  const type = answer.headers["content-type"];
  // Vite's page for a module that does not parse quotes the file.
  const isModule = answer.statusCode === 500 ? type === undefined : answer.statusCode === 200 && /javascript|text\/css/.test(type ?? "");
  if (isModule) return mostLikelyPrivate(targets);
  // Such as public/db.json, which a server prefers to the db.json beside that folder.
  if (!hasContent(answer) || targets.some(({ privacy, stats }) => !privacy && stats.size === sizeOf(answer))) return false;
  return some(targets, async (target) => {
    const { privacy, prefix, root } = target;
    if (!privacy || prefix === undefined) return false;
    if (isVitesFile(answer)) return true;
    if ((prefix !== "" && prefix !== base) || privacy === "outside" || (privacy === "data" && !holdsRecords(path))) return false;
    if (!(await mayBeTheFile(answer, target))) return false;
    if (privacy !== "data") return privacy === "secret" || !isRoute(path);
    const isChosen = isRoute(path) || isMounted(path) || /^attachment/i.test(answer.headers["content-disposition"] ?? "");
    return answer.headers.server === STATIC_SERVER || (!isChosen && servesOwnFolder(server, prefix, root));
  });
}

/** The address of an upload or a picture often comes from the app's database, so no code has to mention it. */
function holdsRecords(path: string): boolean {
  return RECORDS.test(path) || (!UPLOADS.test(path) && /\.(txt|dat|bak|toml|ini)$|\/[^./]+$/.test(path));
}

async function givesCodeAway(answer: IncomingMessage, scripts: Script[]): Promise<boolean> {
  if (await isVitesModule(answer)) return mostLikelyServerCode(scripts);
  const alike: Script[] = [];
  for (const script of scripts) if (script.prefix !== undefined && (await mayBeTheFile(answer, script))) alike.push(script);
  return alike.length > 0 && alike.every(({ path }) => isOnlyForServer(path));
}

/** Vite changes a script, so its answer does not show which it is. Its root is taken to be a folder with a page. */
function mostLikelyServerCode(scripts: Script[]): boolean {
  const hasPage = (root: string) => ["index.html", "vite.config.js", "vite.config.ts"].some((name) => statOf(join(root, name)));
  const rank = ({ fit, root }: Script) => fit + (root && hasPage(root) ? 2 : 0);
  const best = Math.max(...scripts.map(rank));
  const likeliest = scripts.filter((script) => rank(script) === best);
  return likeliest.length > 0 && likeliest.every(({ lead, path }) => PLAIN_LEAD.test(lead) && isOnlyForServer(path));
}

/** One after another, since each may read the answer. */
async function some<T>(all: T[], test: (each: T) => Promise<boolean>): Promise<boolean> {
  for (const each of all) if (await test(each)) return true;
  return false;
}
