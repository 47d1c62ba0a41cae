// A person at the console, and the API as another client sees it.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 40_000;

/** Repeats a check until it stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class Project {
  constructor({ apiUrl, apiKey }, name) {
    Object.assign(this, { apiUrl, apiKey, name });
  }

  async call(path, body, method = body ? "POST" : "GET") {
    const response = await fetch(`${this.apiUrl}/v1/projects/${this.name}${path}`, {
      method,
      headers: { Authorization: `Bearer ${this.apiKey}`, Prefer: "wait=120" },
      body: body && new Blob([JSON.stringify(body)], { type: "application/json" }),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    assert.ok(response.ok, `${path}: ${bytes}`);
    return bytes;
  }

  async json(path = "", body) {
    return JSON.parse(await this.call(path, body));
  }

  write(contents, more) {
    const files = Object.entries(contents).map(([path, content]) => ({
      path,
      content: Buffer.from(content).toString("base64"),
      encoding: "base64",
    }));
    return this.json("/builds", { files, ...more });
  }

  holds(path, content) {
    return eventually(async () =>
      assert.equal(
        (await this.call(`/files/${encodeURI(path).replaceAll("#", "%23")}`)).toString("latin1"),
        Buffer.from(content).toString("latin1"),
      ),
    );
  }
}

export class User {
  /** What the console threw, or its policy refused. */
  faults = [];

  constructor(browser, project) {
    Object.assign(this, { browser, project });
  }

  /** Follows the link that bin/dev prints, in a new tab. */
  async arrive(fragment = `key=${this.project.apiKey}&project=${this.project.name}`) {
    await this.page?.close();
    this.page = await this.browser.newPage();
    await this.page.exposeFunction("reportFault", (fault) => void this.faults.push(fault));
    await this.page.evaluateOnNewDocument(() => {
      if (self !== top) return;
      addEventListener("error", ({ message }) => globalThis.reportFault(message));
      addEventListener("unhandledrejection", ({ reason }) => globalThis.reportFault(String(reason.stack ?? reason)));
      addEventListener("securitypolicyviolation", (event) => globalThis.reportFault(`refused ${event.blockedURI}`));
    });
    await this.page.setViewport({ width: 1280, height: 800 });
    await this.page.goto(`${this.project.apiUrl}/#${fragment}`, { waitUntil: "domcontentloaded" });
  }

  text(selector) {
    return this.page.$$eval(selector, (all) => all.map((one) => one.innerText.replaceAll("\u00a0", " ")).join("\n"));
  }

  sees(selector, expected) {
    return eventually(async () => {
      const text = await this.text(selector);
      assert.ok(text.includes(expected), `${selector} shows ${JSON.stringify(text)}, and not "${expected}"`);
    });
  }

  seesNo(selector) {
    return eventually(async () => assert.ok(!(await this.page.$(selector)), `${selector} is still there`));
  }

  previewShows(expected) {
    return eventually(async () => assert.equal(await this.inPreview(() => document.body.innerText.trim()), expected));
  }

  async inPreview(script) {
    return (await (await this.page.$("iframe")).contentFrame()).evaluate(script);
  }

  isEditing(name) {
    return this.isIn(`.monaco-editor[data-uri*="${name}"]`);
  }

  isIn(selector) {
    const focused = () => this.page.evaluate((wanted) => !!document.activeElement.closest(wanted), selector);
    return eventually(async () => assert.ok(await focused(), `The focus is not in ${selector}`));
  }

  click(selector, text) {
    return eventually(async () => (await this.page.$(`${selector}::-p-text(${text})`)).click());
  }

  /** Each chord is keys joined by "+". */
  async press(...chords) {
    for (const keys of chords.map((chord) => chord.split("+"))) {
      for (const key of keys) await this.page.keyboard.down(key);
      for (const key of keys.reverse()) await this.page.keyboard.up(key);
    }
  }

  type(text) {
    return this.page.keyboard.type(text);
  }

  async goTo(name) {
    await this.sees("[role=tree]", ".");
    await eventually(async () => {
      await this.press("Control+p");
      assert.ok(await this.page.$("dialog[open]"));
    });
    await this.type(name);
    await this.sees("dialog [aria-selected=true]", name);
    await this.press("Enter");
    await this.sees(".file-tabs [aria-selected=true]", name);
  }

  async edit(name) {
    await this.goTo(name);
    await this.isEditing(name);
  }

  /** Answers the dialog that is opening. */
  async answer(text) {
    await this.isIn("dialog input");
    await this.press("Control+a");
    await this.type(`${text}\n`);
  }
}
