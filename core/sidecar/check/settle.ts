// Decides when a page has shown what it is going to show. Nothing waits a fixed time: each bound below applies only
// while something is known to be under way, or while the page is still empty.
import { until, within } from "../time.ts";
import type { Tab } from "./browser.ts";
import type { Ending } from "./observation.ts";
import type { PageState } from "./probe.ts";
import type { Recorder, Request } from "./recorder.ts";

/** How long a rendered page is watched while it fetches data or hydrates. A long poll never ends. */
const DATA_MS = 3000;
/** The same for timers, images and fonts. */
const EXTRAS_MS = 1100;
/** How long an empty page with nothing under way gets, for work that cannot be seen from here. */
const EMPTY_IDLE_MS = 2000;
/** How long an empty page gets while its timers or requests are pending. */
const EMPTY_BUSY_MS = 12_000;
/** How long another origin's script or stylesheet may keep the page from running. */
const STALL_MS = 4000;
const FROZEN_MS = 10_000;
const MOST_NAVIGATIONS = 25;

export interface Settled {
  ending: Ending;
  overlay?: string;
  /** Requests to other origins that block the page and show no sign of ending. */
  stalled?: Request[];
}

/** `examine` runs once the page has rendered, and returns whether the page then deserves another look. */
export async function settle(
  tab: Tab,
  recorder: Recorder,
  deadline: number,
  signal: AbortSignal,
  examine: () => Promise<boolean>,
  stallMs = STALL_MS,
): Promise<Settled> {
  let examined: Request | undefined;
  let loadedAt: number | undefined;
  let busyAt = Date.now();
  let state: PageState | undefined;
  for (let navigations = 0; Date.now() < deadline;) {
    signal.throwIfAborted();
    if (recorder.crashed || tab.session.detached) throw new Error("The browser's tab crashed");
    const ending = endingOfLoad(recorder);
    if (ending) return { ending };
    const stalled = recorder
      .pending()
      .filter(blocksPage)
      .filter(({ startedAt }) => Date.now() - startedAt > stallMs);
    if (stalled.length > 0) return { ending: "TIMED_OUT", stalled };
    if (navigations !== recorder.navigations) [navigations, loadedAt] = [recorder.navigations, undefined];

    const { activity } = recorder;
    const loading = !recorder.document || recorder.pending().some(isAwaited);
    if (!loading) {
      const answer = await within(Math.min(FROZEN_MS, deadline - Date.now()), readState(tab));
      if (answer === undefined && !recorder.crashed && Date.now() < deadline) return { ending: "FROZEN" };
      state = answer ?? undefined;
      if (state?.overlay) return { ending: "FAILED", overlay: state.overlay };
    }
    if (state?.scriptsRan && !loading && !recorder.pending().some(isAwaited) && navigations === recorder.navigations) {
      loadedAt ??= Date.now();
      const age = Date.now() - loadedAt;
      const timerIn = (state.nextTimer ?? Infinity) - loadedAt;
      const fetching =
        activity !== recorder.activity || recorder.pending().some(({ type }) => type === "Fetch" || type === "XHR");
      const threw = recorder.exceptions.some(({ foreign, kind }) => !foreign && kind !== "REJECTED");
      if (state.rendered) {
        const waitsForData = age < DATA_MS && (fetching || (state.hydrating && !threw));
        const waitsForExtras =
          age < EXTRAS_MS && (!state.loaded || timerIn < EXTRAS_MS || recorder.pending().length > 0);
        if (!waitsForData && !waitsForExtras) {
          if (examined === recorder.document) return { ending: "RENDERED" };
          examined = recorder.document;
          if (await examine()) continue;
          return { ending: "RENDERED" };
        }
      } else {
        const busy = fetching || state.ticking || timerIn < EMPTY_BUSY_MS || recorder.pending().length > 0;
        if (busy) busyAt = Date.now();
        const idleFor = Date.now() - Math.max(busyAt, loadedAt);
        if (age > EMPTY_BUSY_MS || idleFor > EMPTY_IDLE_MS || (threw && !fetching)) return { ending: "BLANK" };
      }
    }
    await until(Date.now() + 25, () => activity !== recorder.activity);
  }
  return { ending: loadedAt === undefined || !state ? "TIMED_OUT" : state.rendered ? "RENDERED" : "BLANK" };
}

/** What the network alone settles. */
function endingOfLoad(recorder: Recorder): Ending | undefined {
  const { document } = recorder;
  if (document?.external) return "LEFT_ORIGIN";
  if (recorder.navigations > MOST_NAVIGATIONS) return "RELOADING";
  if (recorder.failed().some(({ essential, type, status }) => essential && (status >= 500 || type === "Script")))
    return "FAILED";
  if (!document) return undefined;
  if (document.response && !document.response.mimeType.includes("html") && document.status < 400) return "NOT_HTML";
  if (document.done && (document.status >= 400 || document.failure)) return "FAILED";
  // A download, or an answer with no content.
  return document.done && !document.response ? "NOT_HTML" : undefined;
}

function isAwaited(request: Request): boolean {
  return request.essential || blocksPage(request);
}

function blocksPage({ external, type }: Request): boolean {
  return external && (type === "Script" || type === "Stylesheet");
}

/** Null while one document gives way to the next. */
async function readState({ session }: Tab): Promise<PageState | null> {
  const reply = await session
    .send("Runtime.evaluate", { expression: "__pawl.state()", awaitPromise: true, returnByValue: true })
    .catch(() => undefined);
  return reply && !reply.exceptionDetails ? (reply.result.value as PageState) : null;
}
