// Tells the code that only a server runs from the code that it shares with a page. To refuse a page's script would break
// the app, so any doubt counts as a page's use.
import { basename, dirname, join } from "node:path";
import { isKeptFromPages, runsOnServer } from "./back-end.ts";
import { forThisVersion, layout } from "./layout.ts";
import { SCRIPT, SETTINGS, TEMPLATE } from "./names.ts";
import { isImport, type Mention, outlineOf } from "./outline.ts";
import { ANY_NAME, endsLike, filesMeant, mayNameScript, nameIn, namesOf } from "./references.ts";

const TOOL = /\.(config|test|spec)\.\w+$|(^|\/)(scripts|tests?|__tests__|migrations|prisma)\/|(^|\/)(seed|migrate)[^/]*$/;

/** A short search mostly finds the page, and saves reading a large project. */
const SEARCHES = [100, 1000, Infinity];

const answers = forThisVersion(() => new Map<string, boolean>());
/** The file through which a page last reached each one. It is tried first, which mostly saves reading the project. */
const lastUsers = new Map<string, string>();

/** Each file is read only once a search gets to it. Those near the root come first, as a page's first files do. */
const candidates = forThisVersion(() =>
  layout()
    .code.toSorted((a, b) => a.split("/").length - b.split("/").length)
    .map((path): { path: string; names?: Set<string> } => ({ path })),
);

export function isOnlyForServer(path: string): boolean {
  const isShared = () => !isKeptFromPages(path) && SEARCHES.some((most) => isReached(path, most, new Set()));
  const answer = answers().get(path) ?? (runsOnServer(path) && !isShared());
  answers().set(path, answer);
  return answer;
}

/** Whether a page leads to the file, directly or through others, among the first `most` files. */
function isReached(path: string, most: number, seen: Set<string>): boolean {
  if (seen.has(path)) return false;
  seen.add(path);
  const leadsHere = (user: string) => handsToBrowsers(user, path) || (uses(user, path) && (mayBePage(user) || isReached(user, most, seen)));
  const last = lastUsers.get(path);
  if (last !== undefined && leadsHere(last)) return true;
  const wanted = [...namesOf(path), ANY_NAME];
  const user = candidates().slice(0, most).find((each) => {
    const names = (each.names ??= new Set(outlineOf(each.path).mentions.map(({ text }) => nameIn(text))));
    return wanted.some((name) => names.has(name)) && leadsHere(each.path);
  })?.path;
  if (user !== undefined) lastUsers.set(path, user);
  return user !== undefined;
}

/** Frameworks load files that nothing imports, so each is a page's unless there is a sign against it. */
function mayBePage(path: string): boolean {
  if (TEMPLATE.test(path)) return true;
  return !SETTINGS.test(path) && !TOOL.test(path) && !runsOnServer(path) && !outlineOf(path).isWrittenForNode;
}

function uses(user: string, path: string): boolean {
  return outlineOf(user).mentions.some((mention) => mayNameScript(mention) && mayMean(mention, user, path));
}

/** Code that no browser runs can still send one to a file: by a tag that it writes, a URL that it has, or an alias. */
function handsToBrowsers(user: string, path: string): boolean {
  const { quoted, mentions } = outlineOf(user);
  if (quoted.some((mention) => mayNameScript(mention) && mayMean(mention, user, path))) return true;
  const { serves, needsNode } = outlineOf(path);
  const isUrl = ({ text, kind }: Mention) => text.startsWith("/") && SCRIPT.test(text) && kind !== "tail";
  const isAlias = (mention: Mention) => SETTINGS.test(user) && !isImport(mention) && !mention.text.startsWith("/");
  const isSure = (mention: Mention) => hasNameOf(path, mention) && filesMeant(mention, user)?.includes(path);
  const isPlain = !serves && !needsNode && !SETTINGS.test(path);
  return isPlain && mentions.some((mention) => (isUrl(mention) || isAlias(mention)) && isSure(mention));
}

function mayMean(mention: Mention, user: string, path: string): boolean {
  const { text } = mention;
  if (!hasNameOf(path, mention)) return false;
  const { serves, usesBrowser } = outlineOf(path);
  const mayGuess = !serves || usesBrowser;
  if (text.includes("*")) {
    if (isImport(mention) && text.startsWith(".")) return fits(path, join(dirname(user), text));
    return (mayGuess || isImport(mention)) && fits(path, text.replace(/^([@~#$][\w-]*\/|\*\/|[./]+)/, ""));
  }
  const meant = filesMeant(mention, user);
  if (meant?.length === 0) return nameIn(text) !== ANY_NAME && (mayGuess || isImport(mention));
  return meant !== undefined && meant.includes(path) && (mayGuess || (isImport(mention) ? meant.length === 1 : !hasNamesake(path)));
}

/** A server often has the name of a page's script, such as app.js. */
function hasNamesake(path: string): boolean {
  return layout().code.some((other) => other !== path && basename(other) === basename(path));
}

function fits(path: string, pattern: string): boolean {
  return endsLike(path, pattern) || endsLike(path.replace(SCRIPT, ""), pattern.replace(SCRIPT, ""));
}

function hasNameOf(path: string, { text }: Mention): boolean {
  return [...namesOf(path), ANY_NAME].includes(nameIn(text));
}
