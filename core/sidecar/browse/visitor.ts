import { once } from "node:events";
import { prepareTab, type WarmBrowser } from "../check/browser.ts";
import type { Site } from "../check/site.ts";
import type { Gate } from "../front/gate.ts";
import type { DevServer } from "../server/dev-server.ts";
import { within } from "../time.ts";
import { type BrowseRequest, Journey, type Sight } from "./journey.ts";

/** How long a request may wait for its turn and for checks to end. */
const PATIENCE_MS = 35_000;

/**
 * Uses the app for an agent, through the visitors' port, in a browser context that shares nothing with the check's.
 * A trial has the right of way: the page is closed when one begins, and a journey that has not acted yet is made again
 * after its verdict.
 * So a check never meets this page's requests, and a journey only ever sees one version that passed.
 */
export class Visitor {
  private readonly browser: WarmBrowser;
  private readonly gate: Gate;
  private readonly site: Site;
  private readonly server: DevServer;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(browser: WarmBrowser, gate: Gate, site: Site, server: DevServer) {
    this.browser = browser;
    this.gate = gate;
    this.site = site;
    this.server = server;
  }

  /** Requests take turns, so that they cannot fill the sandbox's memory with pages. */
  browse(request: BrowseRequest): Promise<Sight> {
    const deadline = Date.now() + PATIENCE_MS;
    const result = this.turn.then(() => this.betweenTrials(request, deadline));
    this.turn = result.catch(() => undefined);
    return result;
  }

  private async betweenTrials(request: BrowseRequest, deadline: number): Promise<Sight> {
    while (Date.now() < deadline && (await this.gate.opened(Math.max(0, deadline - Date.now())))) {
      const over = new AbortController();
      const trial = once(this.gate, "hold", over).then(
        () => undefined,
        () => undefined,
      );
      const context = await this.browser.newContext();
      try {
        const tab = await prepareTab(await context.newPage());
        const journey = new Journey(tab, this.site, this.server.folder(), over.signal);
        const sight = await Promise.race([trial, journey.run(request)]);
        if (sight) return sight;
        if (journey.acted) return journey.cutShort(request);
      } finally {
        over.abort();
        await within(3000, context.close()).catch(() => undefined);
      }
    }
    throw new Error("The preview is busy with a check or another visit. Try again.");
  }
}
