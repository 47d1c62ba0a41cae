// Adds Pawl's scripts to pages and workers as they stream by. Text is handled as bytes, so any encoding survives.
import { createHash } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { PassThrough, pipeline, type Readable, Transform } from "node:stream";
import { LOCAL_ORIGIN } from "../server/address.ts";
import { opensPage, publicOrigin, publicUrls, startsWebWorker } from "./headers.ts";
import { adaptCalls, pageScript, workerScript } from "./page-script.ts";

export const PAGE_SCRIPT_URL = "pawl-page-script";

const SCRIPT = `(${pageScript.toString()})(${adaptCalls.toString()})//# sourceURL=${PAGE_SCRIPT_URL}`;
const SCRIPT_HASH = `'sha256-${createHash("sha256").update(SCRIPT).digest("base64")}'`;

/** What must stay before the script. */
const OPENING =
  /^(?:\xEF\xBB\xBF|\s|<!--[^]*?-->|<(?:!doctype|\?xml|html)(?:\s[^>]*)?>)*(<head(?:\s[^>]*)?>(?:\s*<meta[^>]*charset[^>]*>)?)?/i;
/** What must stay first in a script. */
const PROLOGUE = /^(?:\xEF\xBB\xBF|\s+|(?:#!|\/\/)[^\n]*\n|\/\*[^]*?\*\/|["']use strict["'])*/;
const UNFINISHED = /^(?:<[^>]*|<!--[^]*)?$/;
const UTF_16 = /^(?:\xFF\xFE|\xFE\xFF)/;
const LINKING = /(?<=\s(?:src|href|action|formaction|poster)=["']?)https?:[^\s"'>]+/gi;
const MOST_HELD_BACK = 16_384;

/** The body for the visitor. It changes `headers` to match. */
export function bodyFor(
  { method, headers: visitor }: IncomingMessage,
  answer: IncomingMessage,
  headers: IncomingHttpHeaders,
  ports: () => number[],
): Readable {
  const type = headers["content-type"] ?? "";
  const isWhole = method !== "HEAD" && ![204, 206, 304].includes(answer.statusCode ?? 0) && !headers["content-encoding"];
  const isPage = opensPage(visitor) && type.startsWith("text/html") && !headers["content-disposition"];
  const isWebWorker = startsWebWorker(visitor) && type.includes("javascript");
  if (!isWhole || !(isPage || isWebWorker || (visitor["service-worker"] && type.includes("javascript")))) return answer;
  delete headers["content-length"];
  for (const name of ["content-security-policy", "content-security-policy-report-only"]) {
    const policies = headers[name];
    if ((isPage || isWebWorker) && policies) headers[name] = String(policies).replace(/[^,]+/g, (each) => admit(each, publicOrigin(visitor)));
  }
  if (isPage) return pipeline(answer, withPageScript(publicOrigin(visitor), ports()), () => undefined);
  const edit = isWebWorker
    ? withAdaptedCalls(ports())
    : new PassThrough({ flush: (done) => done(null, `\n;(${workerScript.toString()})()\n`) });
  return pipeline(answer, edit, () => undefined);
}

/** It adds no line, so errors keep their places. */
function withAdaptedCalls(ports: number[]): Transform {
  const call = `;(${adaptCalls.toString()})(${JSON.stringify(ports.map(String))});`;
  let script = "";
  return new Transform({
    transform(chunk: Buffer, _, done) {
      script += chunk.toString("latin1");
      done();
    },
    flush: (done) => done(null, Buffer.from(UTF_16.test(script) ? script : script.replace(PROLOGUE, (start) => start + call), "latin1")),
  });
}

function withPageScript(origin: string, ports: number[]): Transform {
  let tag = `<script data-ports="${ports.join(" ")}">${SCRIPT}</script>`;
  let held = "";
  const pass = (isLast: boolean): Buffer | undefined => {
    const mayWait = !isLast && held.length < MOST_HELD_BACK;
    if (tag) {
      const [opening = "", head] = OPENING.exec(held) ?? [];
      if (mayWait && !head && UNFINISHED.test(held.slice(opening.length))) return undefined;
      if (!UTF_16.test(held)) held = opening + tag + held.slice(opening.length);
      tag = "";
    }
    // A tag that a chunk cuts in two waits for its end.
    const cut = held.lastIndexOf("<");
    const end = !isLast && held.length - cut < MOST_HELD_BACK && /^<(?:[a-z][^>]*)?$/i.test(held.slice(cut)) ? cut : held.length;
    const text = held.slice(0, end);
    held = held.slice(end);
    const relink = (each: string) => each.replace(LINKING, (url) => publicUrls(url, origin, ports));
    return Buffer.from(LOCAL_ORIGIN.test(text) ? text.replace(/<[a-z][^<>]*>/gi, relink) : text, "latin1");
  };
  return new Transform({
    transform(chunk: Buffer, _, done) {
      held += chunk.toString("latin1");
      done(null, pass(false));
    },
    flush: (done) => done(null, pass(true)),
  });
}

/** Lets the script run and report, and changes nothing else that a content security policy allows or forbids. */
function admit(policy: string, origin: string): string {
  const directives = policy.split(";").map((each) => each.trim().split(/\s+/));
  const governing = (...names: string[]) =>
    names.flatMap((name) => directives.filter(([each]) => each?.toLowerCase() === name))[0];
  const scripts = governing("script-src-elem", "script-src", "default-src");
  // A hash would switch 'unsafe-inline' off, as a nonce does.
  const allowsInline = scripts?.includes("'unsafe-inline'") && !/'(nonce-|sha\d|strict-dynamic)/.test(scripts.join());
  const calls = governing("connect-src", "default-src");
  if (!allowsInline) scripts?.push(SCRIPT_HASH);
  calls?.push(`${origin}/__pawl/`, `${origin.replace("http", "ws")}/__pawl/`);
  const withoutNone = (each: string[]) => each.filter((word) => word !== "'none'" || each.length === 2);
  return directives.map((each) => withoutNone(each).join(" ")).join("; ");
}
