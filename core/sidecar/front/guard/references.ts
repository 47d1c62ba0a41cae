// Which of the project's files a mention may mean. Aliases and mounts are not known for sure, so it errs towards more.
import { existsSync, realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, join } from "node:path";
import { config } from "../../config.ts";
import { unlessGone } from "../../server/proc.ts";
import { statOf } from "../../workspace/folders.ts";
import { upFrom } from "./layout.ts";
import { SCRIPT } from "./names.ts";
import { isImport, type Mention } from "./outline.ts";

const EXTENSIONS = [".js", ".ts", ".jsx", ".tsx", ".mjs", ".mts", ".cjs", ".json"];
const ENDINGS = ["", ...EXTENSIONS, ...EXTENSIONS.map((extension) => `/index${extension}`)];
const BENEATH_A_ROOT = ["", "src", "app", "public", "static"];
const OWN_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1)[^/]*/;
/** Stands for the name of a mention that may mean a file of any name. */
export const ANY_NAME = "*";

/** Undefined for a package or another site's URL. Empty if no file is found, as with an alias that is not a folder's name. */
export function filesMeant(mention: Mention, importer: string): string[] | undefined {
  const text = mention.text.replace(OWN_ORIGIN, "");
  const isRelative = text.startsWith(".");
  const found = isRelative ? fileAt(join(dirname(importer), text)) : [];
  if (isRelative && isImport(mention) && found.length > 0) return found;
  const folders = upFrom(dirname(importer));
  if (text.includes("//") || (isImport(mention) && /^@?\w/.test(text) && isPackage(text, folders))) return undefined;
  for (const folder of folders) {
    found.push(...BENEATH_A_ROOT.flatMap((inner) => fileAt(join(folder, inner, text.replace(/^[@~#$./]+/, "")))));
    if (found.length > 0 && ["index.html", "package.json"].some((name) => statOf(join(folder, name)))) break;
  }
  return [...new Set(found)];
}

/** The file that an import of this path gives, if there is one. */
export function fileAt(path: string): string[] {
  const stems = [...new Set([path, path.replace(/\.[cm]?jsx?$/, "")])];
  const file = stems.flatMap((stem) => ENDINGS.map((ending) => join(stem + ending))).find((each) => statOf(each)?.isFile());
  return file === undefined || file.startsWith("../") ? [] : [file];
}

/** Whether the text could be a script's, as opposed to a word or the URL of an API. */
export function mayNameScript(mention: Mention): boolean {
  return isImport(mention) || SCRIPT.test(mention.text) || /^(\.\.?|[@~$][\w-]*)\//.test(mention.text);
}

/** What a mention and a file must share for one to mean the other. */
export function nameIn(text: string): string {
  return /\*|(^|\/)\.\.?\/?$/.test(text) ? ANY_NAME : basename(text).replace(/^[@~#$]/, "").replace(SCRIPT, "");
}

/** An index also goes by the name of its folder, or of its package. */
export function namesOf(path: string): string[] {
  const name = nameIn(path);
  return name === "index" ? [name, ...upFrom(dirname(path)).slice(0, 2).map(nameIn)] : [name];
}

/** Whether a path ends as a pattern with stars and choices in braces says. */
export function endsLike(path: string, pattern: string): boolean {
  const source = pattern
    .replace(/[^\w/*{,}]/g, "\\$&")
    .replace(/\*[*/]*\*|\*/g, ".*")
    .replace(/\{([^{}]*)\}/g, (_, choices: string) => `(${choices.replaceAll(",", "|")})`);
  return unlessGone(() => new RegExp(`(^|/)${source}$`).test(path), false);
}

/** A package of the project's own is only linked into node_modules. */
function isPackage(text: string, folders: string[]): boolean {
  const [name = ""] = /^(@[^/]*\/)?[^/]*/.exec(text) ?? [];
  const installed = folders.map((folder) => join(config.project, folder, "node_modules", name)).find((each) => existsSync(each));
  return installed ? unlessGone(() => realpathSync.native(installed), "").includes("/node_modules/") : isBuiltin(text);
}
