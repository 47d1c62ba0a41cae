// Tells from the project's code which files it hands to browsers on purpose.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { config } from "../../config.ts";
import { unlessGone } from "../../server/proc.ts";
import { forThisVersion, layout, upFrom } from "./layout.ts";
import { BACK_END, COMPONENT, RECORDS, SENSITIVE, TEMPLATE } from "./names.ts";
import { outlineOf } from "./outline.ts";
import { endsLike } from "./references.ts";

const SERVER_FILE = /(^|[/.+])server\.\w+$|\.(config|test|spec)\.\w+$/;
const STYLES = /\.(css|s[ac]ss|less)$/;

interface Mention {
  /** A path, with a star for each part that is computed. */
  text: string;
  /** The folder of the code. */
  from: string;
}

const mentions = forThisVersion(() => {
  const byPages: Mention[] = [];
  const serverUrls = new Set<string>();
  const mounts: string[] = [];
  for (const path of layout().code.filter((each) => !each.endsWith(".json"))) {
    const outline = outlineOf(path);
    const isInBackEnd = BACK_END.test(path) && !outline.usesBrowser;
    const isServer = !TEMPLATE.test(path) && (isInBackEnd || SERVER_FILE.test(path) || outline.mayBeServer);
    const isPage = TEMPLATE.test(path) || COMPONENT.test(path) || STYLES.test(path) || outline.mayBePage;
    if (isServer) mounts.push(...outline.mounts);
    for (const { text, kind } of outline.mentions) {
      const isImport = kind === "import";
      if (isServer && (kind === "text" || kind === "route") && text.startsWith("/")) serverUrls.add(text);
      if (isServer || !(isPage || isImport) || !/[./]/.test(text)) continue;
      const from = dirname(join(config.project, path));
      byPages.push({ text, from });
      if (isImport) byPages.push({ text: `${text}.json`, from });
      if (isImport && /^\..*\*/.test(text)) byPages.push({ text: join(dirname(path), text), from });
    }
  }
  return { byPages, serverUrls, mounts, answers: new Map<string, boolean>() };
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

/** Whether the server's code hands out a folder beneath a path of its own, which this URL has. */
export function isMounted(urlPath: string): boolean {
  return mentions().mounts.some((mount) => urlPath.startsWith(`${mount}/`));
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
  return endsLike(path, pattern);
}
