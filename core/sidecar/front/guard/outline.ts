// What one file's text says of the files that it uses, and of where it runs.
import { readSmall, statOf } from "../../workspace/folders.ts";

const LARGEST_SCRIPT = 4 * 1024 * 1024;

/** Comments, Astro's part for the server, imports of types, and the name that a download is saved under. */
const NO_MENTION =
  /^[ \t]*(\/\/|\/?\* ).*|(?<![^])---[^]*?^---|\b(im|ex)port type [\w\s{},*]+["'].*?["']|\bdownload ?= ?["'`][^"'`\n]*/gm;
const COMPUTED = /\$\{[^{}\n]{0,200}\}|(?<=[\w./][\w/])["'] ?\+ ?[^"'\n;]{1,100}\+ ?["']/g;
const TEXT =
  /(from ?|import[ (]?|glob(?:<\w+>)?\(\[?|require\(|\.(?:get|post|put|patch|delete)\(|== ?|[+,] ?)?(?:["'`]|\burl\(|\b(?:src|href)=)(#?[^\s"'`()<>?#]{1,300})(?=["'`)?#>]| \w+=)/g;
/** As Express, Hono and Koa write it, and as Fastify does. */
const MOUNT =
  /["'`](\/[\w/-]*\w)\/?\*?["'`],(?:[^;\n{]{0,100}[sS]tatic| ?serve)\(|[sS]tatic\b[^;]{0,300}?\bprefix: ?["'`](\/[\w/-]*\w)/g;
const QUOTED = /`[^`]*`|<script[^]{0,20000}?<\\?\/script>|<a [^<>]{0,300}>/g;

const SERVES = new RegExp(
  `${importOf("https?|http2|express|fastify|koa|hono|@hono/node-server|@nestjs/\\w+|@hapi/hapi|elysia|json-server|socket\\.io")}` +
    "|^(from|import) (flask|django|fastapi)\\b|\\.listen\\(\\s*(\\d|[\\w.]*(port|PORT))|\\b(Bun|Deno)\\.serve\\(",
  "m",
);
const NEEDS_NODE = new RegExp(
  importOf(
    "fs(/promises|-extra)?|child_process|net|bun:\\w+|sqlite|[\\w-]*sqlite3|lowdb(/node)?|pg|postgres|mysql2?(/promise)?" +
      "|mongodb|mongoose|sequelize|(io)?redis|@neondatabase/serverless|jsonwebtoken|bcrypt|passport|nodemailer|dotenv(/config)?",
  ),
  "m",
);
const MAY_BE_SERVER =
  /\b(from |require\()["'](node:|bun:|(fs|path|https?|express|fastify|koa|hono|lowdb|json-server|[\w-]*sqlite3)["'/])/;
const WRITTEN_FOR_NODE = /\brequire\(|\bmodule\.exports\b|\bprocess\.(exit|argv)\b|\b__dirname\b/;
const USES_BROWSER = /(?<![\w.])(document\.(getElement|querySelector|createElement|body)|(window|self|navigator)\.\w|importScripts\()/;
const MAY_BE_PAGE = /\b(fetch\(|document\.|window\.|import\.meta\.|axios|XMLHttpRequest|d3\.|\$\.|\w*(URL|Url|_url|url)\w* ?[=:])/;

export interface Mention {
  /** A path or a module's name, with a star for each part that is computed. */
  text: string;
  /** A "tail" ends a path that starts elsewhere, and a "route" is a URL that a server answers, with nothing beneath it. */
  kind: "import" | "require" | "tail" | "route" | "text";
}

export interface Outline {
  mentions: Mention[];
  /** Those in code that the file only quotes for a browser, such as a server's page or a plugin's virtual module. */
  quoted: Mention[];
  /** The paths beneath which it has a server hand out a folder. */
  mounts: string[];
  /** It starts a server, or has routes for one. */
  serves: boolean;
  /** It imports what no browser has. */
  needsNode: boolean;
  isWrittenForNode: boolean;
  usesBrowser: boolean;
  mayBeServer: boolean;
  mayBePage: boolean;
}

const known = new Map<string, { stamp: string; outline: Outline }>();

/** For a path in the project. A file is read again only once it has changed. */
export function outlineOf(path: string): Outline {
  const stats = statOf(path);
  const stamp = `${stats?.ctimeMs} ${stats?.size}`;
  const last = known.get(path);
  const outline = last?.stamp === stamp ? last.outline : read(String(readSmall(path, LARGEST_SCRIPT) ?? ""));
  known.set(path, { stamp, outline });
  return outline;
}

export function isImport({ kind }: Mention): boolean {
  return kind === "import" || kind === "require";
}

function read(source: string): Outline {
  const code = source.replace(NO_MENTION, "").replace(COMPUTED, "*");
  const own = code.replace(QUOTED, "");
  const usesBrowser = USES_BROWSER.test(own);
  return {
    mentions: mentionsIn(code),
    quoted: (code.match(QUOTED) ?? []).filter((text) => /<script|<a |\b(im|ex)port /.test(text)).flatMap(mentionsIn),
    mounts: structuredClone([...code.matchAll(MOUNT)].map(([, path, prefix]) => path ?? prefix ?? "")),
    serves: SERVES.test(own),
    // A library that runs anywhere has a branch for each.
    needsNode: !usesBrowser && NEEDS_NODE.test(own),
    isWrittenForNode: !usesBrowser && WRITTEN_FOR_NODE.test(own),
    usesBrowser,
    mayBeServer: MAY_BE_SERVER.test(code),
    mayBePage: MAY_BE_PAGE.test(code),
  };
}

function mentionsIn(code: string): Mention[] {
  const distinct = new Map<string, Mention>();
  for (const [, before = "", text = ""] of code.matchAll(TEXT)) {
    const kind = kindAfter(before);
    distinct.set(`${kind} ${text}`, { text, kind });
  }
  // A copy, since a slice would keep the whole file in memory.
  return structuredClone([...distinct.values()]);
}

function kindAfter(before: string): Mention["kind"] {
  if (/^\w/.test(before)) return before === "require(" ? "require" : "import";
  if (/^[.=]/.test(before)) return "route";
  return before ? "tail" : "text";
}

/** Only at the start of a line, where no bundle and no branch has it. */
function importOf(names: string): string {
  return `^(import (.{0,200} from )?|\\} from |((const|let|var) .{1,200}= ?|\\} = )?require\\()["'](node:)?(${names})["']`;
}
