// Keeps private files from visitors. A URL that only a dev server understands is refused at once. Any other may be a route
// of the app's that shares a file's name, so it goes through, and its answer is withheld if it turns out to be the file.
import type { IncomingMessage } from "node:http";
import { isRoute } from "./mentions.ts";
import { spellingsOf } from "./spellings.ts";
import { statOf, type Target, targetsOf } from "./targets.ts";

/** These open an editor or a debugger, or show the server's own modules, settings and logs. */
const FOR_THE_DEVELOPER = new RegExp(
  "^[^?]*/(__open-(stack-frame-)?in-editor|__nextjs_(launch-editor|attach-nodejs-inspector)|webpack-dev-server/open-editor" +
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
/** Size and time in decimal. Express writes them in hexadecimal. */
const VITE_FILE_TAG = /^W\/"\d+-\d{13}"$/;

/** What a request needs: nothing, a refusal, or a look at whether its answer gives a private file away. */
export type Ruling = "pass" | "refuse" | ((answer: IncomingMessage) => boolean);

/** `owner` is the process that would answer, and `base` the path beneath which it has its pages. */
export function ruleOn(url: string, owner: string | undefined, base: string): Ruling {
  const readings = readingsOf(url, owner);
  const query = TAKES_A_FILE.test(url) ? new URLSearchParams(url.slice(url.indexOf("?"))) : undefined;
  const named = FILE_PARAMETERS.flatMap((name) => query?.getAll(name) ?? []);
  if (!readings || named.length > MOST_FILES_NAMED || named.some((value) => namesPrivateFile(value, owner))) return "refuse";
  if (readings.some(({ isForDevServer, targets }) => isForDevServer && mostLikelyPrivate(targets))) return "refuse";
  if (!readings.some(({ targets }) => targets.some(({ privacy }) => privacy))) return "pass";
  return (answer) => readings.some(({ path, targets }) => givesAway(answer, path, targets, base));
}

/** For a path or a module's id that comes in a query or a message. */
export function namesPrivateFile(name: string, owner?: string): boolean {
  // A relative path is as usual here as it is odd in a URL.
  const readings = readingsOf(`/?/../${name.replaceAll("#", "%23")}`, owner);
  return readings?.some(({ targets }) => mostLikelyPrivate(targets)) ?? true;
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

function mostLikelyPrivate(targets: Target[]): boolean {
  return targets.some(({ privacy, fit }) => privacy && !targets.some((other) => !other.privacy && other.fit > fit));
}

function givesAway({ statusCode: status = 0, headers }: IncomingMessage, path: string, targets: Target[], base: string): boolean {
  const type = headers["content-type"];
  // Vite's page for a module that does not parse quotes the file.
  const isModule = status === 500 ? type === undefined : status === 200 && /javascript|text\/css/.test(type ?? "");
  if (isModule && mostLikelyPrivate(targets)) return true;
  if (isModule || (status !== 200 && status !== 206)) return false;

  const length = headers["content-range"]?.split("/")[1] ?? headers["content-length"];
  const size = length === undefined || headers["content-encoding"] ? undefined : Number(length);
  // Such as public/db.json, which a server prefers to the db.json beside that folder.
  if (targets.some(({ privacy, stats }) => !privacy && stats.size === size)) return false;
  return targets.some(({ file, stats, privacy, prefix }) => {
    if (!privacy || prefix === undefined) return false;
    if (VITE_FILE_TAG.test(headers.etag ?? "")) return true;
    const mayBeTheFile = size === undefined || size === stats.size || statOf(file)?.ctimeMs !== stats.ctimeMs;
    const isWholePath = prefix === "" || prefix === base;
    return mayBeTheFile && isWholePath && (privacy === "secret" || (privacy === "sensitive" && !isRoute(path)));
  });
}
