import { type Address, get } from "../server/address.ts";
import { type DevServer, logSize } from "../server/dev-server.ts";
import { until, within } from "../time.ts";
import { type Tab, WarmBrowser } from "./browser.ts";
import { LazyImports } from "./lazy.ts";
import type { CheckRequest, Observation, Page } from "./observation.ts";
import { report, type Trip, type Visit, visit } from "./visit.ts";
import { Watcher } from "./watcher.ts";

const MOST_ATTEMPTS = 4;
const SCREENSHOTS_KEPT = 4;
/** How long the next check waits for the last one's screenshot. */
const SCREENSHOT_WAIT_MS = 400;
/** How long a URL that stalled is refused at once, so that each edit does not wait for it again. */
const STALL_MEMORY_MS = 60_000;

/** Runs checks, one at a time, in the warm browser. */
export class Checker {
  readonly browser = new WarmBrowser();
  private readonly watcher = new Watcher();
  private readonly lazy = new LazyImports();
  private readonly screenshots = new Map<number, Promise<string | undefined>>();
  private readonly stalled = new Map<string, number>();
  private readonly server: DevServer;
  private readonly running = new Map<string, { abort: AbortController; result: Promise<Observation> }>();
  private turn: Promise<unknown> = Promise.resolve();
  private lastScreenshot: Promise<unknown> = Promise.resolve();
  private lastCheck = { epoch: 0, hadPage: false };
  private liveHasPage = false;

  constructor(server: DevServer) {
    this.server = server;
  }

  warm(): void {
    this.browser.blankTab().catch((error) => console.error(error));
  }

  /** A retry that arrives while its first attempt still runs shares the result. */
  check(request: CheckRequest): Promise<Observation> {
    const key = JSON.stringify({ ...request, limitMs: 0 });
    const same = this.running.get(key);
    if (same) return same.result;
    const abort = new AbortController();
    const result = this.turn.then(() => this.observe(request, abort)).finally(() => this.running.delete(key));
    this.running.set(key, { abort, result });
    this.turn = result.catch(() => undefined).then(() => void this.rest());
    return result;
  }

  /** A newer trial has begun. */
  abandon(): void {
    this.running.forEach(({ abort }) => abort.abort(new Error("A newer trial has begun")));
  }

  passed(epoch: number): void {
    if (this.lastCheck.epoch === epoch) this.liveHasPage = this.lastCheck.hadPage;
  }

  screenshot(epoch: number): Promise<string | undefined> | undefined {
    return this.screenshots.get(epoch);
  }

  private async observe(
    { epoch, checkPaths, changedFiles, limitMs }: CheckRequest,
    abort: AbortController,
  ): Promise<Observation> {
    const { address } = this.server;
    if (!address) throw new Error("No dev server has been found yet");
    const deadline = Date.now() + limitMs;
    const exitWatch = setInterval(() => this.server.exitCode() !== undefined && abort.abort(), 25);
    const pages: Page[] = [];
    try {
      const [tab] = await Promise.all([
        within(SCREENSHOT_WAIT_MS, this.lastScreenshot).then(() => this.browser.blankTab()),
        this.watcher.awaitSeen(changedFiles, address, deadline),
      ]);
      // A running Vite or Next.js keeps the browser's cache honest. Any other server may have let it keep old files.
      if (!this.watcher.connected) await tab.session.send("Network.clearBrowserCache");
      // "/" goes last, so that it is still there for the screenshot.
      for (const path of [...new Set(checkPaths.filter((path) => path !== "/")), "/"]) {
        const logStart = logSize();
        const trip = { tab, address, deadline, signal: abort.signal, log: () => this.server.log(logStart) };
        pages.push(await report(trip, await this.visitSteadily(trip, path, pages.length === 0)));
        if (path === "/") this.capture(epoch, trip.tab);
      }
      // A server that crashed on a request is noticed a moment after the request fails.
      if (pages.some(lostServer)) await until(Date.now() + 1000, () => abort.signal.aborted);
    } catch (error) {
      if (this.server.exitCode() === undefined) throw error;
    } finally {
      clearInterval(exitWatch);
    }
    const root = pages.at(-1);
    this.lastCheck = { epoch, hadPage: root?.ending === "RENDERED" };
    return {
      pages: [...pages.slice(-1), ...pages.slice(0, -1)],
      exitCode: this.server.exitCode(),
      server: root?.status === 404 ? await this.kindOfServer(address) : "OTHER",
      liveHadPage: this.liveHasPage,
      log: this.server.log(),
    };
  }

  /** Visits again when the first look was spoiled by something that is not the code's fault. */
  private async visitSteadily(trip: Trip, path: string, tabIsBlank: boolean): Promise<Visit> {
    for (let attempt = 1; ; attempt++) {
      if (attempt > 1 || !tabIsBlank) trip.tab = await this.browser.blankTab();
      this.stalled.forEach((at, url) => Date.now() - at > STALL_MEMORY_MS && this.stalled.delete(url));
      await trip.tab.session.send("Network.setBlockedURLs", { urls: [...this.stalled.keys()] });
      const seen = await visit(trip, path, this.lazy);
      this.watcher.learn(seen.recorder, trip.address);
      seen.stalled?.forEach(({ url }) => this.stalled.set(`${new URL(url).origin}/*`, Date.now()));
      if (attempt === MOST_ATTEMPTS || Date.now() > trip.deadline) return seen;
      // An overlay must show twice, since it can be late word of an earlier visit's error.
      if (!(seen.overlay && attempt === 1) && !(await this.wasSpoiled(seen, trip))) return seen;
    }
  }

  private async wasSpoiled({ recorder, stalled }: Visit, { deadline, signal }: Trip): Promise<boolean> {
    const startedAt = recorder.document?.startedAt ?? 0;
    // Vite answers 504 for dependencies that it is bundling anew, and announces when it is done.
    if (recorder.failed().some(({ essential, status }) => essential && status === 504)) {
      await until(Math.min(deadline, Date.now() + 500), () => this.watcher.reloadedAt > startedAt);
      return true;
    }
    // The server restarted by itself, as Vite and Next.js do when their configuration changes.
    if (
      [...recorder.requests.values()].some(({ essential, failure }) => essential && failure?.includes("ERR_CONNECTION"))
    ) {
      await until(Math.min(deadline, Date.now() + 3000), () => signal.aborted || this.server.isListening());
      signal.throwIfAborted();
      return this.server.isListening();
    }
    return stalled !== undefined || this.watcher.reloadedAt > startedAt;
  }

  private capture(epoch: number, { session }: Tab): void {
    const shot = session.send("Page.captureScreenshot", { optimizeForSpeed: true }).then(
      ({ data }) => data,
      () => undefined,
    );
    const png = within(5000, shot);
    this.screenshots.set(epoch, png);
    [...this.screenshots.keys()].slice(0, -SCREENSHOTS_KEPT).forEach((old) => this.screenshots.delete(old));
    this.lastScreenshot = png;
  }

  /** A page left open would use the sandbox's cores, and call the app's API, for as long as the preview runs. */
  private async rest(): Promise<void> {
    const { lastScreenshot } = this;
    await lastScreenshot;
    if (this.running.size === 0 && lastScreenshot === this.lastScreenshot) this.warm();
  }

  private async kindOfServer(address: Address): Promise<Observation["server"]> {
    const serves = async (path: string) => (await get(address, path, 2000))?.ok === true;
    if (this.watcher.isStatic) return "STATIC";
    if (this.watcher.hot?.protocol === "next" || (await serves("/_next/static/development/_devPagesManifest.json"))) return "NEXT";
    return (await serves("/@vite/client")) ? "VITE" : "OTHER";
  }
}

function lostServer({ status, ending, failedRequests }: Page): boolean {
  return (
    (status === 0 && ending === "FAILED") ||
    failedRequests.some((request) => !request.external && /EMPTY_RESPONSE|ERR_CONNECTION/.test(request.reason))
  );
}
