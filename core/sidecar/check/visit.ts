import { setTimeout as sleep } from "node:timers/promises";
import { type Address, get } from "../server/address.ts";
import { within } from "../time.ts";
import type { Tab } from "./browser.ts";
import type { LazyImports } from "./lazy.ts";
import type { Exception, FailedRequest, Page } from "./observation.ts";
import { type RawException, Recorder, type Request } from "./recorder.ts";
import { type Settled, settle } from "./settle.ts";
import { findImport, Sources } from "./sources.ts";

/** When a page fails after its first bytes are out, Astro logs the error and sends the overlay 200 ms later. */
const OVERLAY_DELAY_MS = 300;
const MOST_FAILURES = 20;
const MOST_BODY_CHARS = 200_000;

export interface Trip {
  tab: Tab;
  address: Address;
  deadline: number;
  signal: AbortSignal;
  /** What the server has printed since the trip began. */
  log: () => string;
}

export interface Visit extends Settled {
  path: string;
  recorder: Recorder;
}

/** Opens a path as a first-time visitor would, and watches until the page settles. */
export async function visit(trip: Trip, path: string, lazy: LazyImports): Promise<Visit> {
  const { tab, address, deadline, signal } = trip;
  const origin = `http://localhost:${address.port}`;
  const storageTypes = "local_storage,indexeddb,service_workers,cache_storage,file_systems";
  await Promise.all([
    tab.session.send("Storage.clearDataForOrigin", { origin, storageTypes }),
    tab.session.send("Network.clearBrowserCookies"),
  ]);
  const recorder = new Recorder(tab, address.port);
  try {
    // The recorder hears how the navigation ends.
    tab.session.send("Page.navigate", { url: origin + path }).catch(() => undefined);
    const settled = await settle(tab, recorder, deadline, signal, async () => {
      const mayShowOverlay = recorder.hotSocket !== undefined && trip.log().includes("[ERROR]");
      const [followed] = await Promise.all([
        lazy.follow(tab, recorder, deadline),
        mayShowOverlay && sleep(OVERLAY_DELAY_MS),
      ]);
      return followed || mayShowOverlay;
    });
    return { ...settled, path, recorder };
  } finally {
    recorder.stop();
    tab.session.send("Runtime.evaluate", { expression: "__pawl.mute()" }).catch(() => undefined);
  }
}

/** Adds what is worth fetching only after a failure: the bodies of error responses, and source lines. */
export async function report({ tab, address, log }: Trip, { path, ending, overlay, recorder }: Visit): Promise<Page> {
  const sources = new Sources(tab, address.port);
  const { document } = recorder;

  async function bodyOf({ id, url }: Request): Promise<string | undefined> {
    const kept = await within(
      500,
      tab.session.send("Network.getResponseBody", { requestId: id }).catch(() => undefined),
    );
    if (kept?.body)
      return Buffer.from(kept.body, kept.base64Encoded ? "base64" : "utf8")
        .toString()
        .slice(0, MOST_BODY_CHARS);
    // Chromium discards the body of a script that failed.
    const again = await get(address, pathOf(url), 3000);
    return (await again?.text().catch(() => undefined))?.slice(0, MOST_BODY_CHARS);
  }

  async function failure(request: Request): Promise<FailedRequest> {
    const { url, external, essential, imported, type, status, from } = request;
    return {
      url: external ? url : pathOf(url),
      external,
      essential,
      imported,
      type,
      status,
      reason: status >= 400 ? `status ${status}` : (request.failure ?? ""),
      body: essential && status >= 500 ? await bodyOf(request) : undefined,
      source: essential && from && status < 500 ? await sources.locateRequest(url, from) : undefined,
    };
  }

  async function exception({ frames, ...rest }: RawException): Promise<Exception> {
    // Chromium blames the page for a specifier that any of its modules could not resolve.
    const specifier = /Failed to resolve module specifier "(.+?)"/.exec(rest.message)?.[1];
    const served = [...recorder.requests.values()].flatMap(({ essential, url }) => (essential ? url : []));
    return { ...rest, source: specifier ? findImport(served, specifier) : await sources.locate(frames) };
  }

  const failed = recorder.failed().sort((a, b) => Number(b.essential) - Number(a.essential));
  return {
    path,
    ending,
    overlay,
    status: document?.status ?? 0,
    body: document && ending === "FAILED" && document.status >= 400 ? await bodyOf(document) : document?.failure,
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

export function pathOf(url: string): string {
  const { pathname, search } = new URL(url);
  return pathname + search;
}
