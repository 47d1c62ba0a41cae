// Dev servers rewrite a URL before they look for its file, and each version does it in its own way. So the guard
// considers all that a URL could come to.
import { resolve } from "node:path";
import { unescape } from "node:querystring";

/** Vite takes this out wherever it stands, even from the middle of a name. */
const TIMESTAMP = /\bt=\d{13}&?\b/;
/** The escapes that decodeURI leaves as they are. */
const RESERVED = /%(2[346bcf]|3[abdf]|40)/gi;

const withoutTimestamp = (url: string) => url.replace(TIMESTAMP, "");
const withSlashes = (url: string) => url.replaceAll("\\", "/");
const partlyDecoded = (url: string) => unescape(url.replace(RESERVED, "%25$1"));
/** A module's id may start with the mark of a virtual module, or with that of an alias. */
const withoutIdMark = (url: string) => url.replace(/(?<=\/@id\/)(__x00__|[@~$]+)/, "");

const AS_A_URL = [withoutTimestamp, partlyDecoded, withoutTimestamp, withoutTimestamp, withSlashes];
const AS_A_PATH = [unescape, withoutIdMark];

/** No browser sends these, and where they lead depends on the process that follows them. */
const UNFOLLOWABLE = /^[^?]*\/(\.\.([/?]|$)|@id\/file:)/i;

export interface Spellings {
  /** The URL, in each form that a server may give it. */
  texts: string[];
  /** The paths that those stand for. Each starts with a slash, and has no empty or dot segment. */
  paths: string[];
}

/** Undefined for a URL that no page has a use for. */
export function spellingsOf(url: string): Spellings | undefined {
  const urls = rewritten([url], AS_A_URL);
  if (url.includes("#") || urls.some((each) => UNFOLLOWABLE.test(each))) return undefined;
  const texts = rewritten(urls, AS_A_PATH);
  const paths = rewritten(texts.flatMap(pathsIn), [withoutFlags]).map((path) => resolve("/", path));
  return { texts, paths: paths.filter((path) => path !== "/") };
}

/** The texts as they are, and after any choice of the steps. */
function rewritten(texts: string[], steps: ((text: string) => string)[]): string[] {
  return steps.reduce((all, step) => [...new Set([...all, ...all.map((text) => step(text))])], texts);
}

/** Vite resolves a ".." in the query against the path. */
function pathsIn(text: string): string[] {
  return (text.includes("/..") ? [text, resolve("/", text)] : [text]).map((each) => each.split("?", 1)[0] ?? "");
}

/** Vite drops flags that follow a name with no "?". */
function withoutFlags(path: string): string {
  const flags = path.indexOf("&", path.lastIndexOf("/"));
  return flags < 0 ? path : path.slice(0, flags);
}
