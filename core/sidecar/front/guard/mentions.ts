// Tells from the project's code which files it hands to browsers on purpose.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { config } from "../../config.ts";
import { unlessGone } from "../../server/proc.ts";
import { readSmall } from "../../workspace/folders.ts";
import { forThisVersion, layout, upFrom } from "./layout.ts";
import { BACK_END, RECORDS, SENSITIVE } from "./names.ts";

const LARGEST_SCRIPT = 4 * 1024 * 1024;

const SERVER_FILE = /(^|[/.+])server\.\w+$|\.(config|test|spec)\.\w+$/;
const SERVER_CODE =
  /\b(from |require\()["'](node:|bun:|(fs|path|https?|express|fastify|koa|hono|lowdb|json-server|[\w-]*sqlite3)["'/])/;
const PAGE_FILE = /\.(html?|[jt]sx|vue|svelte|astro|mdx|css|s[ac]ss|less)$/;
const PAGE_CODE = /\b(fetch\(|document\.|window\.|import\.meta\.|axios|XMLHttpRequest|d3\.|\$\.|\w*(URL|Url|_url|url)\w* ?[=:])/;

/** Comments, Astro's part for the server, and the name that a download is saved under. */
const NO_MENTION = /^[ \t]*(\/\/|\/?\* ).*|(?<![^])---[^]*?^---|\bdownload ?= ?["'`][^"'`\n]*/gm;
const COMPUTED = /\$\{[^{}\n]{0,200}\}|(?<=[\w/]{2})["'] ?\+ ?[^"'\n;]{1,100}\+ ?["']/g;
const TEXT = /(from ?|import[ (]?|glob(?:<\w+>)?\(\[?|[+,] ?)?(?:["'`]|\burl\(|\b(?:src|href)=)([^\s"'`()<>?#]{1,300})(?=["'`)?#>]| \w+=)/g;

interface Mention {
  /** A path, with a star for each part that is computed. */
  text: string;
  /** The folder of the code. */
  from: string;
}

const mentions = forThisVersion(() => {
  const byPages: Mention[] = [];
  const serverUrls = new Set<string>();
  for (const path of layout().code.filter((each) => !/\.(map|wasm|woff2?|[ot]tf)$/.test(each))) {
    const code = String(readSmall(path, LARGEST_SCRIPT) ?? "").replace(NO_MENTION, "").replace(COMPUTED, "*");
    const isServer = BACK_END.test(path) || SERVER_FILE.test(path) || SERVER_CODE.test(code);
    const isPage = PAGE_FILE.test(path) || PAGE_CODE.test(code);
    for (const [, before = "", text = ""] of code.matchAll(TEXT)) {
      const isImport = /^\w/.test(before);
      // After a plus or a comma, it is the end of a path on the disk.
      if (isServer && !before && text.startsWith("/")) serverUrls.add(text);
      if (isServer || !(isPage || isImport) || !/[./]/.test(text)) continue;
      const from = dirname(join(config.project, path));
      byPages.push({ text, from });
      if (isImport) byPages.push({ text: `${text}.json`, from });
      if (isImport && /^\..*\*/.test(text)) byPages.push({ text: join(dirname(path), text), from });
    }
  }
  return { byPages, serverUrls, answers: new Map<string, boolean>() };
});

/** Whether a page imports, fetches or links to this path of the project, or it is an upload that the server links to. */
export function isPublished(path: string): boolean {
  const { byPages, serverUrls, answers } = mentions();
  const isUpload = !RECORDS.test(path) && !SENSITIVE.test(path);
  const isLinkedUpload = (url: string) => isUpload && fits(url.replace(/^\/[\w-]+$/, "$&/"), path, isUpload);
  const answer =
    answers.get(path) ??
    (byPages.some((each) => fits(each.text, path, isUpload) || leadsTo(each, path)) || [...serverUrls].some(isLinkedUpload));
  answers.set(path, answer);
  return answer;
}

/** Whether the server's code has a route for just this URL. */
export function isRoute(urlPath: string): boolean {
  return mentions().serverUrls.has(urlPath);
}

/** A name stands for the nearest file that has it, so a page's own db.json does not publish the server's. */
function leadsTo({ text, from }: Mention, path: string): boolean {
  if (!text.endsWith(basename(path))) return false;
  const spelt = text.replace(/^(https?:\/\/[^/]*|[*@~$]+)/, "");
  const meant = upFrom(from)
    .flatMap((folder) => [
      ...["public", "static", ""].map((inner) => join(folder, inner, spelt)),
      join(folder, "node_modules", text),
    ])
    .find((file) => existsSync(file));
  return meant !== undefined && unlessGone(() => realpathSync.native(meant), "") === join(config.project, path);
}

/** A computed path must name a folder, and for anything but an upload the kind of file too. */
function fits(text: string, path: string, isUpload: boolean): boolean {
  if (!text.includes("*") && !text.endsWith("/")) return false;
  const pattern = text.replace(/^[*@~$./]+/, "").replace(/\/$/, "/*");
  if (!/^[\w-]+\//.test(pattern) || !(isUpload || /\.[\w{,}]+$/.test(pattern))) return false;
  const source = pattern
    .replace(/[^\w/*{,}]/g, "\\$&")
    .replace(/\*[*/]*\*|\*/g, ".*")
    .replace(/\{([^{}]*)\}/g, (_, choices: string) => `(${choices.replaceAll(",", "|")})`);
  return unlessGone(() => new RegExp(`(^|/)${source}$`).test(path), false);
}
