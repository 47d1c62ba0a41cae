// A visitor's tab, for Tab.java. Each line of input is a command, and gets one line of JSON in reply.
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { launchChromium } from "./chromium.mjs";

const browser = await launchChromium(process.argv[2]);
const page = await browser.newPage();

/** Every text that the page has shown, and every error that it has thrown. */
const seen = new Set();
page.on("pageerror", (error) => seen.add(`error: ${error.message}`));
await page.exposeFunction("saw", (text) => void seen.add(text));
await page.evaluateOnNewDocument(() => {
  new MutationObserver(() => {
    const text = document.querySelector("vite-error-overlay") ? "error overlay" : document.body?.innerText.trim();
    if (text) globalThis.saw(text);
  }).observe(document, { childList: true, characterData: true, subtree: true });
});

const app = () => page.frames().find((frame) => frame.url().includes(".localhost")) ?? page.mainFrame();

const commands = {
  open: (url) => page.goto(url).then(() => true),
  async embed(url) {
    const site = createServer((request, response) =>
      response.setHeader("content-type", "text/html").end(`<iframe width="780" height="580" src="${url}"></iframe>`),
    ).listen(0, "127.0.0.1");
    await once(site, "listening");
    return commands.open(`http://127.0.0.1:${site.address().port}`);
  },
  // A page that is reloading has no answer yet.
  evaluate: (expression) => app().evaluate(expression).then(String, String),
  keepReloading() {
    const again = () => page.reload().finally(() => setTimeout(again, 300)).catch(() => undefined);
    again();
    return true;
  },
  press: (key) => page.keyboard.press(key).then(() => true),
  seen: () => [...seen],
};

for await (const line of createInterface({ input: process.stdin })) {
  const [command, argument] = JSON.parse(line);
  console.log(JSON.stringify(await commands[command](argument)));
}
await browser.close();
process.exit();
