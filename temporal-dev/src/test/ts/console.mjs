// The scenarios of ConsoleTest.java. Each line of input names one and its project, and gets "passed" or why not.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { launchChromium } from "./chromium.mjs";
import { eventually, Project, User } from "./console-user.mjs";

const SITE = {
  "index.html": '<body><script src="app.js"></script></body>',
  "app.js": 'let text = "One";\ndocument.body.append(text);\n',
};
const ONLY_STORE = { build: false };

const scenarios = {
  async editBreakAndRestore(user, project) {
    await project.write(SITE);
    await user.arrive();
    await user.previewShows("One");

    await user.edit("app.js");
    await user.press("End");
    await user.type(' text = "Two";');
    await user.previewShows("Two");
    await user.sees(".timeline", "Check page");
    // An app that grabs the focus does not get the next keystrokes.
    await user.press("End");
    await user.inPreview(() => document.body.appendChild(document.createElement("input")).focus());
    await user.isEditing("app.js");

    await user.press("Control+End");
    await user.type("missing();");
    await user.sees(".problem", "missing is not defined");
    await user.sees(".problem", "app.js:3");
    await user.sees(".error-line-number", "3");
    await user.sees(".timeline", "Rolled back");
    await user.previewShows("Two");
    await user.inPreview(() => document.body.append(" as loaded before"));
    await user.page.click("[aria-label='Reload the preview']");
    await user.previewShows("Two");

    await user.click("[role=tab]", "History");
    await user.click(".history button", "Version 1");
    await user.click("[role=tab]", "If restored");
    await user.sees(".diff-row.removed", "missing();");
    await user.click(".version button", "Restore");
    await user.click("dialog button", "Restore");
    await user.previewShows("One");
    await user.seesNo(".problem");
    await eventually(async () => assert.doesNotMatch(await user.text(".view-lines"), /Two|missing/));
    await project.holds("app.js", SITE["app.js"]);
  },

  async conflict(user, project) {
    await project.write({ ...SITE, "notes.txt": "a\nb\nc\nd\ne\n" }, ONLY_STORE);
    await user.arrive();
    await user.edit("notes.txt");
    const notes = (content) => ({ files: [{ path: "notes.txt", content }] });
    async function typeWhileAnotherChanges(typed, change) {
      await user.page.setOfflineMode(true);
      await user.type(typed);
      await user.sees(".save-state", "Not saved");
      await project.json("/builds", { ...change, ...ONLY_STORE });
      await user.page.setOfflineMode(false);
      await user.press("Control+s");
    }

    await typeWhileAnotherChanges("my ", notes("a\nb\nc\nd\ntheir e\n"));
    await project.holds("notes.txt", "my a\nb\nc\nd\ntheir e\n");
    await user.sees(".view-lines", "their e");
    // The next clash shows that this took back nothing of theirs.
    await user.press("Control+z");

    await typeWhileAnotherChanges("own ", notes("their a\nb\ntheir c\nd\ntheir e\n"));
    await user.sees(".clashes", "their a");
    await user.sees(".view-lines", "my own a");
    await project.holds("notes.txt", "their a\nb\ntheir c\nd\ntheir e\n");

    // The tab closes with the conflict unsettled.
    await user.arrive();
    await user.sees(".clashes", "my own a");
    await user.click(".decision button", "Keep both");
    await project.holds("notes.txt", "my own a\ntheir a\nb\ntheir c\nd\ntheir e\n");
    await user.sees(".save-state", "Saved");

    await user.isEditing("notes.txt");
    await user.press("Control+a");
    await typeWhileAnotherChanges("only mine", { delete: ["notes.txt"] });
    await user.sees(".decision", "deleted this file");
    await user.click(".decision button", "Keep mine");
    await project.holds("notes.txt", "only mine");
  },

  async saving(user, project) {
    await project.write({ ...SITE, "windows.txt": "\uFEFFé\r\nb\r\nmixed\nd\r\n", "other.txt": "" }, ONLY_STORE);
    await user.arrive();
    await user.edit("windows.txt");
    await user.page.evaluate(() => {
      const real = (globalThis.realFetch = fetch);
      globalThis.fetch = async (url, call) => {
        if (call.method !== "POST") return real(url, call);
        await real(url, call);
        throw new TypeError("The reply was lost");
      };
    });
    await user.page.keyboard.sendCharacter("ü");
    await user.sees(".save-state", "Not saved");
    await user.page.evaluate(() => void (globalThis.fetch = globalThis.realFetch));
    await user.press("Control+s");
    await user.sees(".save-state", "Saved");
    assert.equal((await project.json()).headVersion, 2);

    await user.type("\nnew ");
    await user.edit("other.txt");
    await project.holds("windows.txt", "\uFEFFü\r\nnew é\r\nb\r\nmixed\nd\r\n");

    await user.page.setOfflineMode(true);
    await user.type("kept");
    await user.sees(".decision", "cannot be reached");
    await user.arrive();
    await user.sees(".view-lines", "kept");
    await user.click(".decision button", "Save");
    await project.holds("other.txt", "kept");
  },

  async twoWindows(user, project) {
    await project.write({ ...SITE, "notes.txt": "" }, ONLY_STORE);
    const other = new User(user.browser, project);
    for (const each of [other, user]) {
      await each.arrive();
      await each.edit("notes.txt");
    }
    await user.page.setOfflineMode(true);
    await user.type("first");
    await other.page.bringToFront();
    await other.type("second");
    await project.holds("notes.txt", "second");
    await other.sees(".save-state", "Saved");
    await other.page.close();
    await user.arrive();
    await user.sees(".clashes", "first");
  },

  async nameUsedAgain(user, project) {
    await project.write(SITE, ONLY_STORE);
    await user.arrive();
    await user.edit("app.js");
    await project.call("", undefined, "DELETE");
    await project.write(SITE, ONLY_STORE);
    await user.type("stale");
    await user.sees(".decision", "a new one has its name");
    await user.sees(".view-lines", "stale");
    assert.equal((await project.json()).headVersion, 1);
  },

  async markupAndSleep(user, project) {
    const markup = "<img src=x id=injected>";
    const server = `console.log("${markup} logged");
      require("http").createServer((request, response) => response.setHeader("content-type", "text/html").end("Up"))
        .listen(process.env.PORT);`;
    const app = { "package.json": '{"scripts": {"start": "node server.js"}}', "server.js": server };
    await project.write({ ...app, [`${markup}.txt`]: markup }, { message: `${markup} noted` });
    await project.write({ "server.js": `throw new Error("${markup} thrown");` });
    await project.json("/pause", {});
    const asleep = await project.json();

    await user.arrive();
    await user.sees(".problem", `${markup} thrown`);
    await user.sees("[role=log]", `${markup} logged`);
    await user.edit("injected");
    await user.sees("[role=tree]", `${markup}.txt`);
    await user.click("[role=tab]", "History");
    await user.click(".history button", "noted");
    await user.sees(".diff-row.added", markup);
    await user.seesNo("#injected");

    await user.sees(".preview", "The project is paused");
    const { state, pending, activeAt } = await project.json();
    assert.deepEqual({ state, pending, activeAt }, { state: "paused", pending: null, activeAt: asleep.activeAt });
    await user.click(".preview button", "Start");
    await user.previewShows("Up");
    await user.click(".top-bar button", "Stop");
    await user.sees(".preview", "The project is stopped");
  },

  async treeByKeyboard(user, project) {
    const bytes = Buffer.from([0, 255, 1, 254]);
    await project.write({ ...SITE, "data/a #1%.bin": bytes, "data/huge.txt": "x".repeat(3 << 20) }, ONLY_STORE);
    await user.arrive();
    await user.goTo("huge.txt");
    await user.sees(".editor-pane", "The editor opens up to 2.0 MiB");
    await user.goTo("%.bin");
    await user.sees(".editor-pane", "not UTF-8 text");

    await user.edit("app.js");
    await user.press("Escape");
    await user.isIn(".file-tabs");
    await user.press("Shift+F6");
    await user.isIn("[role=tree]");
    await user.press("Home", "F2");
    await user.answer("app.js");
    await user.sees("dialog", "app.js already exists");
    await user.answer("é/kept");
    await project.holds("é/kept/a #1%.bin", bytes);
    await user.seesNo("dialog");

    await user.page.click("[aria-label='New file']");
    await user.answer("zebra.txt");
    await user.isEditing("zebra.txt");
    await user.type("new");
    await project.holds("zebra.txt", "new");
    await user.press("Shift+F6", "Delete");
    await user.sees("dialog", "zebra.txt");
    await user.press("Tab", "Enter");
    await user.seesNo("[title='zebra.txt']");
    const paths = (await project.json("/files")).files.map(({ path }) => path);
    assert.deepEqual(paths, ["app.js", "index.html", "é/kept/a #1%.bin", "é/kept/huge.txt"]);
  },

  async signInAndCreate(user, project) {
    await user.arrive(`key=${project.apiKey}`);
    await user.sees("h1", "Projects");
    assert.equal(await user.page.evaluate(() => location.href), `${project.apiUrl}/`);
    await user.page.click("[aria-label='Sign out']");
    await user.page.locator("input[name=key]").fill("wrong");
    await user.press("Enter");
    await user.sees("[role=alert]", "does not know this key");
    await user.press("Control+a");
    await user.type(`${project.apiKey}\n`);

    await user.click("button", "New project");
    await user.answer(project.name);
    await user.sees(".preview", "Live v1");
    await user.sees("[role=log]", "Serving");
    await user.page.click(".brand");
    const screenshot = `.card[href='#project=${project.name}'] img`;
    await eventually(async () => assert.ok(await user.page.$eval(screenshot, (image) => image.naturalWidth)));
    assert.deepEqual(await user.browser.cookies(), []);
  },
};

const browser = await launchChromium(process.argv[2]);
for await (const line of createInterface({ input: process.stdin })) {
  const [scenario, name] = line.split(" ");
  const project = new Project({ apiUrl: process.env.PAWL_API_URL, apiKey: process.env.PAWL_API_KEY }, name);
  const user = new User(browser, project);
  try {
    await scenarios[scenario](user, project);
    assert.deepEqual(user.faults, []);
    console.log("passed");
  } catch (error) {
    console.log(JSON.stringify([error.stack, user.faults, await user.text("body").catch(String)]));
  }
  await user.page?.close();
}
await browser.close();
