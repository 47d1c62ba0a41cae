import { setTimeout as sleep } from "node:timers/promises";
import type { Tab } from "../check/browser.ts";
import type { Ending } from "../check/observation.ts";
import { Recorder } from "../check/recorder.ts";
import { settle } from "../check/settle.ts";
import { report } from "../check/report.ts";
import { pathOf, type Site } from "../check/site.ts";
import { within } from "../time.ts";
import { type Action, perform } from "./actions.ts";
import { type Outline, readDom } from "./dom.ts";

export interface BrowseRequest {
  path: string;
  actions: Action[];
  width: number;
  screenshot: boolean;
}

/** BrowsedPage.java has the same shape. */
export interface Sight extends Partial<Outline> {
  url: string;
  status: number;
  errors: string[];
  failure?: string;
  screenshot?: string;
}

/** Shorter than the 30 seconds for which a visit keeps any project awake. */
const LIMIT_MS = 24_000;
const OUT_OF_TIME = `The visit passed its limit of ${LIMIT_MS / 1000} seconds.`;
const LOOK_MS = 2500;
/** A click's navigation or request starts a moment after it. */
const REACTION_MS = 50;
const MOST_ERROR_CHARS = 1000;

const TROUBLE: Partial<Record<Ending, string>> = {
  FROZEN: "The page is frozen: a script does not end.",
  RELOADING: "The page keeps reloading.",
  LEFT_ORIGIN: "The page went to another site, and only the preview can be used.",
};

/** One visitor's way through the app, from opening a path to the last action. */
export class Journey {
  acted = false;
  private readonly tab: Tab;
  private readonly site: Site;
  private readonly folder: string;
  private readonly signal: AbortSignal;
  private readonly recorder: Recorder;
  private readonly errors = new Set<string>();
  private readonly deadline = Date.now() + LIMIT_MS;
  private doing = "Opening the page";

  constructor(tab: Tab, site: Site, folder: string, signal: AbortSignal) {
    this.tab = tab;
    this.site = site;
    this.folder = folder;
    this.signal = signal;
    this.recorder = new Recorder(tab, site);
  }

  async run(request: BrowseRequest): Promise<Sight> {
    const steps = this.steps(request).then(
      () => "",
      (error: Error) => error.message.slice(0, MOST_ERROR_CHARS),
    );
    const trouble = (await within(LIMIT_MS, steps)) ?? OUT_OF_TIME;
    const { page } = this.tab;
    const url = page.url();
    const isOwn = this.site.owns(url);
    const look = <T>(work: () => Promise<T>) => (isOwn ? within(LOOK_MS, work()).catch(() => undefined) : undefined);
    const [outline, screenshot] = await Promise.all([
      look(async () => (await page.evaluateHandle(readDom)).evaluate((reader) => reader.outline())),
      request.screenshot ? look(() => page.screenshot({ encoding: "base64" })) : undefined,
    ]);
    if (isOwn && !outline) this.errors.add("The page does not respond. A script may never end.");
    return {
      ...outline,
      url: isOwn ? pathOf(url) + new URL(url).hash : (this.recorder.document?.url ?? url),
      status: this.recorder.document?.status ?? 0,
      errors: [...this.errors],
      failure: trouble ? `${this.doing}: ${trouble}` : undefined,
      screenshot,
    };
  }

  /** To start again could order twice. */
  cutShort({ path }: BrowseRequest): Sight {
    const reason = "A build's check began, so the page was closed. The actions up to this one may have had their effect.";
    return { url: path, status: this.recorder.document?.status ?? 0, errors: [...this.errors], failure: `${this.doing}: ${reason}` };
  }

  private async steps({ path, actions, width }: BrowseRequest): Promise<void> {
    const { page, session } = this.tab;
    await page.setViewport({ width, height: 800 });
    // The recorder hears how the navigation ends.
    session.send("Page.navigate", { url: this.site.origin + path }).catch(() => undefined);
    await this.watch();
    for (const [index, action] of actions.entries()) {
      if (Date.now() >= this.deadline) throw new Error(OUT_OF_TIME);
      this.doing = `Action ${index + 1} (${action.action} ${JSON.stringify(action.target ?? action.text)})`;
      this.acted ||= action.action !== "wait";
      await perform(page, action);
      await sleep(REACTION_MS);
      await this.watch();
    }
  }

  /** Waits until the page is at rest, and notes what went wrong on the way. */
  private async watch(): Promise<void> {
    const { tab, site, folder, recorder, deadline, signal } = this;
    const settled = await settle(tab, recorder, deadline, signal, () => Promise.resolve(false));
    const trip = { tab, site, folder, deadline, signal, log: () => "" };
    const seen = await report(trip, { ...settled, path: "", recorder });
    [
      ...(seen.overlay ? [seen.overlay] : []),
      ...seen.exceptions.map(({ message, source }) =>
        source ? `${message} (${[source.file, source.line].filter(Boolean).join(":")})` : message,
      ),
      ...seen.consoleErrors.map((text) => `console.error: ${text}`),
      ...seen.failedRequests.map(({ url, reason }) => `Request for ${url} failed: ${reason}`),
      ...(settled.stalled ?? []).map(({ url }) => `Request for ${url} has no answer, and blocks the page`),
    ].forEach((error) => this.errors.add(error.slice(0, MOST_ERROR_CHARS)));
    const unanswered = seen.status === 0 ? `The server gave no answer. ${seen.body ?? ""}` : undefined;
    const trouble = TROUBLE[settled.ending] ?? unanswered;
    if (trouble) throw new Error(trouble);
  }
}
