import { setTimeout as sleep } from "node:timers/promises";
import type { DevServer } from "../server/dev-server.ts";
import { logSince, logSize } from "../server/job.ts";
import { until } from "../time.ts";
import { LOCALHOST_URLS, type Tab, type WarmBrowser } from "./browser.ts";
import type { LazyImports } from "./lazy.ts";
import type { CheckRequest, Page, Route } from "./observation.ts";
import { report } from "./report.ts";
import type { Site } from "./site.ts";
import { type Trip, type Visit, visit, visitInPage } from "./visit.ts";
import type { Watcher } from "./watcher.ts";

/** The front drops a request that the app's server does not answer. */
export const NO_ANSWER = /EMPTY_RESPONSE|ERR_CONNECTION/;

const MOST_ATTEMPTS = 4;
/** The text of a spare's page, which its server may go on serving for a moment after the project's files have come. */
const PLACEHOLDER = "pawl-placeholder-7c1f";
const PATIENT_MS = 20_000;
/** How long a URL that stalled is refused at once, so that each edit does not wait for it again. */
const STALL_MEMORY_MS = 60_000;

/** What outlasts a check. */
export interface Outfit {
  browser: WarmBrowser;
  site: Site;
  server: DevServer;
  watcher: Watcher;
  lazy: LazyImports;
  stalled: Map<string, number>;
}

/** One check's way through the app's pages. */
export class Tour {
  readonly pages: Page[] = [];
  tab: Tab;
  private readonly outfit: Outfit;
  private readonly request: CheckRequest;
  private readonly signal: AbortSignal;
  private readonly deadline: number;
  private readonly links = new Set<string>();
  /** The visit whose page the tab shows. */
  private last: Visit | undefined;

  constructor(outfit: Outfit, request: CheckRequest, tab: Tab, deadline: number, signal: AbortSignal) {
    this.outfit = outfit;
    this.request = request;
    this.tab = tab;
    this.deadline = deadline;
    this.signal = signal;
  }

  async open(path: string): Promise<void> {
    this.pages.push(await this.load(path));
  }

  /** Call it with "/" on show. Only routes are opened, since a mere link may have an effect, as /delete/3 does. */
  async openRoutes(): Promise<void> {
    const { base } = this.outfit.server;
    const prefix = this.last?.recorder.document?.url.startsWith(this.outfit.site.origin + base) ? base : "";
    const links = () => [...this.links].flatMap((link) => (link.startsWith(prefix) ? link.slice(prefix.length) : []));
    const pathOf = ({ pattern, path }: Route) =>
      (pattern && links().find((link) => new RegExp(pattern).test(link))) ?? path;
    const end = Math.min(Date.now() + this.request.routesMs, this.deadline);
    const left = new Set(this.request.routes);
    const opened = new Map<Page, string>();
    for (let route; Date.now() < end && (route = [...left].find(pathOf)); left.delete(route)) {
      const path = pathOf(route) ?? "";
      const page = (route.inPage && (await this.goInPage(prefix + path))) || (await this.load(prefix + path));
      // The check's time ran out, which says nothing about this page.
      if (Date.now() >= this.deadline) break;
      opened.set(Object.assign(page, { route: route.name, path }), path);
      this.pages.push(page);
    }
    const plain = (path: string) => path.replace(/(\/index)?(\.html)?\/?$/, "");
    const linked = new Set(links().map(plain));
    opened.forEach((path, page) => (page.linked = linked.has(plain(path))));
  }

  /** Undefined unless the page plainly works. Anything else is judged from a load of its own. */
  private async goInPage(path: string): Promise<Page | undefined> {
    const { last } = this;
    if (!last?.sight || last.recorder.exceptions.length > 0) return undefined;
    const trip = this.trip();
    const seen = await visitInPage(trip, path, last);
    this.note(seen);
    const hasMoved = seen.sight && (seen.sight.text !== last.sight.text || seen.sight.path !== path);
    return hasMoved && seen.recorder.exceptions.length === 0 ? report(trip, seen) : undefined;
  }

  private async load(path: string): Promise<Page> {
    const trip = this.trip();
    let page = await report(trip, await this.visitSteadily(trip, path));
    if (page.ending === "BLANK" && this.outfit.stalled.size > 0) {
      // The page cannot do without what was slow, so a visitor would wait for it too.
      this.outfit.stalled.clear();
      page = await report(trip, await this.visitSteadily(Object.assign(trip, { stallMs: PATIENT_MS }), path));
    }
    if (!page.exceptions.some(({ source, foreign, stack }) => !source && !foreign && stack.includes("react-dom"))) return page;
    // The stack is all React's. With this, which is too slow to leave on, it goes on to where the element was made.
    const { session } = this.tab;
    await session.send("Runtime.setAsyncCallStackDepth", { maxDepth: 4 });
    const again = await report(trip, await this.visitSteadily(trip, path));
    await session.send("Runtime.setAsyncCallStackDepth", { maxDepth: 0 }).catch(() => undefined);
    return again.exceptions.length > 0 ? again : page;
  }

  private trip(): Trip {
    const { tab, deadline, signal, outfit } = this;
    const logStart = logSize();
    return { tab, site: outfit.site, folder: outfit.server.folder(), deadline, signal, log: () => logSince(logStart) };
  }

  private note(seen: Visit): void {
    this.last = seen;
    this.outfit.watcher.learn(seen.recorder);
    seen.sight?.links.forEach((link) => this.links.add(link));
    seen.stalled?.forEach(({ url }) => this.outfit.stalled.set(`${new URL(url).origin}/*`, Date.now()));
  }

  /** Visits again when the first look was spoiled by something that is not the code's fault. */
  private async visitSteadily(trip: Trip, path: string): Promise<Visit> {
    const { browser, stalled, lazy } = this.outfit;
    for (let attempt = 1; ; attempt++) {
      if (this.last) trip.tab = this.tab = await browser.blankTab();
      stalled.forEach((at, url) => Date.now() - at > STALL_MEMORY_MS && stalled.delete(url));
      await trip.tab.session.send("Network.setBlockedURLs", { urls: [...LOCALHOST_URLS, ...stalled.keys()] });
      const seen = await visit(trip, path, lazy);
      this.note(seen);
      if (this.request.epoch > 0 && seen.sight?.text.includes(PLACEHOLDER)) {
        if (attempt === MOST_ATTEMPTS) throw new Error("The server still shows its placeholder");
        await sleep(attempt * 150);
        continue;
      }
      if (attempt === MOST_ATTEMPTS || Date.now() > trip.deadline) return seen;
      // An overlay must show twice, since it can be late word of an earlier visit's error.
      if (!(seen.overlay && attempt === 1) && !(await this.wasSpoiled(seen))) return seen;
    }
  }

  private async wasSpoiled({ recorder, stalled, path }: Visit): Promise<boolean> {
    const { deadline, signal } = this;
    const { watcher, server } = this.outfit;
    const startedAt = recorder.document?.startedAt ?? 0;
    if (this.request.loadingScreen && recorder.document?.status === 503) {
      await until(deadline, async () => signal.aborted || !(await this.showsLoadingScreen(path)), 200);
      return true;
    }
    // Vite answers 504 for dependencies that it is bundling anew, and announces when it is done.
    if (recorder.failed().some(({ essential, status }) => essential && status === 504)) {
      await until(Math.min(deadline, Date.now() + 500), () => watcher.reloadedAt > startedAt);
      return true;
    }
    // The server restarted by itself, as Vite and Next.js do when their configuration changes.
    if ([...recorder.requests.values()].some(({ essential, failure = "" }) => essential && NO_ANSWER.test(failure))) {
      await until(Math.min(deadline, Date.now() + 3000), () => signal.aborted || server.isListening());
      signal.throwIfAborted();
      return server.isListening();
    }
    return stalled !== undefined || watcher.reloadedAt > startedAt;
  }

  private async showsLoadingScreen(path: string): Promise<boolean> {
    const response = await this.outfit.site.get(path, this.deadline - Date.now());
    const body = await response?.text().catch(() => "");
    return response?.status === 503 && new RegExp(this.request.loadingScreen ?? "").test(body ?? "");
  }
}
