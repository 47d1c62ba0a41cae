import { setTimeout as sleep } from "node:timers/promises";
import type { ElementHandle, KeyInput, Page } from "puppeteer-core";
import { readDom } from "./dom.ts";

/** The API has checked that each kind has the fields that it needs. */
export interface Action {
  action: "click" | "type" | "select" | "hover" | "press" | "wait";
  target: string | null;
  text: string | null;
  nth: number | null;
}

const FIND_MS = 2000;
const WAIT_MS = 10_000;

/** Throws, with a reason that a model can act on, if the action cannot be done. */
export async function perform(page: Page, { action, target, text, nth }: Action): Promise<void> {
  const waits = action === "wait";
  const element = target ? await find(page, target, waits ? (nth ?? 1) : nth, waits ? WAIT_MS : FIND_MS) : undefined;
  if (action === "press") {
    await element?.focus();
    return press(page, text ?? "");
  }
  if (!element || waits) return;
  if (action === "hover") return element.hover();
  if (await element.evaluate((found) => found.matches(":disabled"))) throw new Error("The element is disabled.");
  if (action === "click") return click(element);
  if (action === "select") return select(element, text ?? "");
  return type(page, element, text ?? "");
}

async function find(page: Page, target: string, nth: number | null, ms: number): Promise<ElementHandle> {
  for (const deadline = Date.now() + ms; ; await sleep(100)) {
    // This fails while one document gives way to the next.
    const dom = await page.evaluateHandle(readDom).catch(() => undefined);
    const found = await dom?.evaluateHandle((reader, wanted) => reader.find(wanted), target).catch(() => undefined);
    const count = (await found?.evaluate((all) => all.length)) ?? 0;
    if (dom && found && count > 1 && nth === null) {
      const first = await dom.evaluate((reader, all) => all.slice(0, 5).map(reader.describe), found);
      throw new Error(`${count} elements match, so give nth or a closer target. The first: ${first.join("; ")}`);
    }
    if (found && count >= (nth ?? 1)) return found.evaluateHandle((all, n) => all[n] as Element, (nth ?? 1) - 1);
    if (Date.now() > deadline) throw new Error(count > 0 ? `Only ${count} match.` : "No visible element matches.");
  }
}

/** A visitor could not click what lies under something else, and the caller wants to know that. */
async function click(element: ElementHandle): Promise<void> {
  const cover = await element.evaluate((found) => {
    found.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const { x, y, width, height } = found.getClientRects()[0] ?? found.getBoundingClientRect();
    const top = (found.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2);
    const reaches = !top || found.contains(top) || top.contains(found) || top.closest("label")?.control === found;
    return reaches ? undefined : (top.cloneNode() as Element).outerHTML.slice(0, 200);
  });
  if (cover) throw new Error(`The element is covered by ${cover}`);
  await element.click();
}

async function type(page: Page, element: ElementHandle, text: string): Promise<void> {
  const takesText = await element.evaluate((found) => found.matches(":read-write"));
  if (!takesText) throw new Error("The element does not take text.");
  await element.focus();
  await press(page, "Control+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.type(text);
}

async function select(element: ElementHandle, option: string): Promise<void> {
  const options = await element.evaluate((found) =>
    found instanceof HTMLSelectElement ? [...found.options].map(({ label, value }) => ({ label, value })) : undefined,
  );
  if (!options) throw new Error("The element is not a <select>. Click it, and then click the option.");
  const chosen = options.find(({ label }) => label === option) ?? options.find(({ value }) => value === option);
  if (!chosen) throw new Error(`The options are: ${options.map(({ label }) => label).join(", ")}`);
  await element.select(chosen.value);
}

/** Takes one key, or a chord such as Shift+Tab. */
async function press(page: Page, chord: string): Promise<void> {
  const keys = chord.split(/\+(?=.)/) as KeyInput[];
  for (const key of keys) await page.keyboard.down(key);
  for (const key of keys.reverse()) await page.keyboard.up(key);
}
