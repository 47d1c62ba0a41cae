import type { DevServer } from "../server/dev-server.ts";
import { exitCode } from "../server/job.ts";
import { until, within } from "../time.ts";
import type { Tab, WarmBrowser } from "./browser.ts";
import { LazyImports } from "./lazy.ts";
import type { CheckRequest, Observation, Page } from "./observation.ts";
import type { Site } from "./site.ts";
import { NO_ANSWER, type Outfit, Tour } from "./tour.ts";
import { Watcher } from "./watcher.ts";

const SCREENSHOTS_KEPT = 4;
/** How long the next page waits for the last one's screenshot. */
const SCREENSHOT_WAIT_MS = 400;

/** Runs checks, one at a time, in the warm browser. */
export class Checker {
  private readonly outfit: Outfit;
  private readonly screenshots = new Map<number, Promise<string | undefined>>();
  private readonly running = new Map<string, { abort: AbortController; result: Promise<Observation> }>();
  private turn: Promise<unknown> = Promise.resolve();
  private lastScreenshot: Promise<unknown> = Promise.resolve();

  constructor(server: DevServer, browser: WarmBrowser, site: Site) {
    const watcher = new Watcher(server, site);
    this.outfit = { server, browser, site, watcher, lazy: new LazyImports(), stalled: new Map() };
  }

  warm(): void {
    this.outfit.browser.blankTab().catch((error) => console.error(error));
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

  screenshot(epoch: number): Promise<string | undefined> | undefined {
    return this.screenshots.get(epoch);
  }

  private async observe(request: CheckRequest, abort: AbortController): Promise<Observation> {
    const { server, browser, watcher } = this.outfit;
    if (!server.address) throw new Error("No dev server has been found yet");
    const deadline = Date.now() + request.limitMs;
    const exitWatch = setInterval(() => exitCode() !== undefined && abort.abort(), 25);
    let pages: Page[] = [];
    try {
      const [tab] = await Promise.all([
        within(SCREENSHOT_WAIT_MS, this.lastScreenshot).then(() => browser.blankTab()),
        watcher.awaitSeen(request.changedFiles, request.compiled, deadline),
      ]);
      // A running Vite or Next.js keeps the browser's cache honest. Any other server may have let it keep old files.
      if (!watcher.connected) await tab.session.send("Network.clearBrowserCache");
      const tour = new Tour(this.outfit, request, tab, deadline, abort.signal);
      pages = tour.pages;
      // "/" goes last of these, so that it is still there for the screenshot.
      for (const path of new Set([...request.checkPaths.filter((path) => path !== "/"), "/"])) await tour.open(path);
      console.log(`Looked at / of epoch ${request.epoch} until ${Date.now()}`);
      this.capture(request.epoch, tour.tab);
      pages.unshift(...pages.splice(-1));
      if (request.routes.length > 0 && !pages.some(stopsEveryPage)) {
        await within(5 * SCREENSHOT_WAIT_MS, this.lastScreenshot);
        await tour.openRoutes();
      }
      // A server that crashed on a request is noticed a moment after the request fails.
      if (pages.some(lostServer)) await until(Date.now() + 1000, () => abort.signal.aborted);
    } catch (error) {
      if (exitCode() === undefined) throw error;
    } finally {
      clearInterval(exitWatch);
    }
    return { pages, exitCode: exitCode(), log: server.log() };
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
}

function stopsEveryPage({ ending, status }: Page): boolean {
  return ["TIMED_OUT", "FROZEN", "RELOADING"].includes(ending) || (ending === "FAILED" && status < 400);
}

function lostServer({ status, ending, failedRequests }: Page): boolean {
  return (
    (status === 0 && ending === "FAILED") ||
    failedRequests.some((request) => !request.external && (NO_ANSWER.test(request.reason) || request.status === 502))
  );
}
