import { within } from "../time.ts";
import type { Exception, FailedRequest, Page } from "./observation.ts";
import type { RawException, Request } from "./recorder.ts";
import { pathOf } from "./site.ts";
import { Sources } from "./sources.ts";
import type { Trip, Visit } from "./visit.ts";

const MOST_FAILURES = 20;
const MOST_BODY_CHARS = 200_000;
const LIKE_AN_API = /\/(api|graphql|trpc)(\/|$)|\.json$/;

/** Adds what is worth fetching only after a failure: the bodies of error responses, and source lines. */
export async function report({ tab, site, folder, log }: Trip, seen: Visit): Promise<Page> {
  const { path, ending, overlay, recorder, sight } = seen;
  const sources = new Sources(site, folder, tab);
  const { document } = recorder;
  const requests = [...recorder.requests.values()];

  async function bodyOf({ id, url, essential }: Request): Promise<string | undefined> {
    const kept = await within(
      500,
      tab.session.send("Network.getResponseBody", { requestId: id }).catch(() => undefined),
    );
    if (kept?.body)
      return Buffer.from(kept.body, kept.base64Encoded ? "base64" : "utf8")
        .toString()
        .slice(0, MOST_BODY_CHARS);
    // Chromium discards the body of a script that failed.
    const again = essential ? await site.get(url, 3000) : undefined;
    return (await again?.text().catch(() => undefined))?.slice(0, MOST_BODY_CHARS);
  }

  async function failure(request: Request): Promise<FailedRequest> {
    const { url, method, external, essential, imported, type, status, from } = request;
    return {
      url: external ? url : pathOf(url),
      method,
      external,
      essential,
      imported,
      type,
      status,
      reason: status >= 400 ? `status ${status}` : (request.failure ?? ""),
      body: !external && status >= 500 ? await bodyOf(request) : undefined,
      source: essential && from && status < 500 ? await sources.locateRequest(url, from) : undefined,
    };
  }

  async function exception({ frames, ...rest }: RawException): Promise<Exception> {
    // Chromium blames the page for a specifier that any of its modules could not resolve.
    const specifier = /Failed to resolve module specifier "(.+?)"/.exec(rest.message)?.[1];
    const served = requests.flatMap(({ essential, url }) => (essential ? url : []));
    const source = specifier ? sources.findImport(served, specifier) : await sources.locate(frames);
    // The check's origin means nothing to anybody else.
    const plain = (text: string) => text.replaceAll(site.origin, "");
    return { ...rest, message: plain(rest.message), stack: plain(rest.stack), source };
  }

  /** A server of a single-page app gives its one page for any path that it does not know. */
  async function gotThePage(request: Request): Promise<boolean> {
    const { external, type, status, response, url } = request;
    const { pathname } = new URL(url);
    if (external || !["Fetch", "XHR"].includes(type) || status !== 200 || response?.mimeType !== "text/html") return false;
    if (/\/$|\.html$/.test(pathname) || url === document?.url) return false;
    const tag = response.headers.etag;
    if (tag && tag === document?.response?.headers.etag) return true;
    return LIKE_AN_API.test(pathname) && /<html|<!doctype/i.test((await bodyOf(request)) ?? "");
  }

  /** The page's script asks again for a picture that was on one of the app's other ports. */
  function wasMended({ url, external }: Request): boolean {
    const mended = `/${new URL(url).port}${pathOf(url)}`;
    return external && requests.some((each) => !each.external && (each.url.endsWith(mended) || pathOf(each.url) === pathOf(url)));
  }

  for (const request of requests) {
    if (await gotThePage(request)) request.failure ??= "it was answered with the app's HTML page, so no route serves it";
  }
  const failed = recorder
    .failed()
    .filter((request) => !request.url.includes("//localhost:") || !wasMended(request))
    .sort((a, b) => Number(b.essential) - Number(a.essential));
  const errorPage = document && ending === "FAILED" && document.status >= 400 ? await bodyOf(document) : undefined;
  return {
    path,
    linked: false,
    ending,
    overlay,
    status: document?.status ?? 0,
    body: ending === "LEFT_ORIGIN" ? document?.url : (errorPage ?? document?.failure),
    look: sight && { textLength: sight.textLength, styleRules: sight.styleRules, idleClass: sight.idleClass },
    exceptions: await Promise.all(recorder.exceptions.map(exception)),
    failedRequests: await Promise.all(failed.slice(0, MOST_FAILURES).map(failure)),
    consoleErrors: recorder.consoleErrors,
    pending: recorder
      .pending()
      .flatMap(({ essential, url }) => (essential ? pathOf(url) : []))
      .slice(0, MOST_FAILURES),
    log: log(),
  };
}
