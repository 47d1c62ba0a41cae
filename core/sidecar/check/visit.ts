import { setTimeout as sleep } from "node:timers/promises";
import { until, within } from "../time.ts";
import type { Tab } from "./browser.ts";
import type { LazyImports } from "./lazy.ts";
import type { Sight } from "./probe.ts";
import { Recorder } from "./recorder.ts";
import { type Settled, settle } from "./settle.ts";
import type { Site } from "./site.ts";

/** When a page fails after its first bytes are out, Astro logs the error and sends the overlay 200 ms later. */
const OVERLAY_DELAY_MS = 300;
/** How long the other scripts get once one has failed, so that all faults are found at once. */
const STRAGGLERS_MS = 1000;

export interface Trip {
  tab: Tab;
  site: Site;
  /** The folder of the project that the server runs in. */
  folder: string;
  deadline: number;
  /** How long another origin may keep the page from running, if not the usual time. */
  stallMs?: number;
  signal: AbortSignal;
  /** What the server has printed since the trip began. */
  log: () => string;
}

export interface Visit extends Settled {
  path: string;
  recorder: Recorder;
  sight?: Sight;
}

/** Opens a path as a first-time visitor would, and watches until the page settles. */
export async function visit(trip: Trip, path: string, lazy: LazyImports): Promise<Visit> {
  const { tab, site, deadline } = trip;
  const storageTypes = "local_storage,indexeddb,service_workers,cache_storage,file_systems";
  await Promise.all([
    tab.session.send("Storage.clearDataForOrigin", { origin: site.origin, storageTypes }),
    tab.session.send("Network.clearBrowserCookies"),
  ]);
  const recorder = new Recorder(tab, site);
  // The recorder hears how the navigation ends.
  tab.session.send("Page.navigate", { url: site.origin + path }).catch(() => undefined);
  return watch(trip, path, recorder, async () => {
    const mayShowOverlay = recorder.hotSocket !== undefined && trip.log().includes("[ERROR]");
    const [followed] = await Promise.all([
      lazy.follow(tab, recorder, deadline),
      mayShowOverlay && sleep(OVERLAY_DELAY_MS),
    ]);
    return followed || mayShowOverlay;
  });
}

/** Has the app's own router go on from the last visit's page, which is far quicker than loading the app again. */
export async function visitInPage(trip: Trip, path: string, last: Visit): Promise<Visit> {
  const recorder = new Recorder(trip.tab, trip.site, last.recorder.document);
  const expression = `__pawl.navigate(${JSON.stringify(path)})`;
  trip.tab.session.send("Runtime.evaluate", { expression }).catch(() => undefined);
  return watch(trip, path, recorder, () => Promise.resolve(false));
}

async function watch(trip: Trip, path: string, recorder: Recorder, examine: () => Promise<boolean>): Promise<Visit> {
  const { tab, deadline, signal } = trip;
  try {
    const settled = await settle(tab, recorder, deadline, signal, examine, trip.stallMs);
    if (settled.ending === "FAILED")
      await until(Date.now() + STRAGGLERS_MS, () => !recorder.pending().some(({ essential }) => essential));
    const finished = tab.session
      .send("Runtime.evaluate", { expression: "__pawl.finish()", returnByValue: true })
      .catch(() => undefined);
    const reply = settled.ending === "RENDERED" ? await within(2000, finished) : undefined;
    return { ...settled, path, recorder, sight: reply?.result.value as Sight | undefined };
  } finally {
    recorder.stop();
  }
}
