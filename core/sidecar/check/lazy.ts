import { init, parse } from "es-module-lexer";
import { within } from "../time.ts";
import type { Tab } from "./browser.ts";
import type { Frame, Recorder, Request } from "./recorder.ts";

const NOT_THE_APPS = /\/node_modules\/|\/@vite\/|\/@react-refresh|\/@id\/|\/_next\//;

/** Loads and links the modules that the page would import later, so that their faults show now. None of them runs. */
export class LazyImports {
  private known = new Map<string, Import[]>();

  /** Returns whether there were any. */
  async follow(tab: Tab, recorder: Recorder, deadline: number): Promise<boolean> {
    await init();
    const read = new Set<Request>();
    const linked = new Set<string>();
    while (Date.now() < deadline) {
      const scripts = [...recorder.requests.values()].filter((request) => isAppScript(request) && !read.has(request));
      scripts.forEach((script) => read.add(script));
      const imports = (await Promise.all(scripts.map((script) => this.importsOf(tab, script)))).flat();
      const fresh = imports.filter(({ target }) => !linked.has(target) && linked.add(target));
      if (fresh.length === 0) break;
      const expression = `(${link.toString()})(${JSON.stringify(fresh.map(({ target }) => target))})`;
      await within(
        deadline - Date.now(),
        tab.session.send("Runtime.evaluate", { expression, awaitPromise: true }).catch(() => undefined),
      );
      const sites = new Map(fresh.map(({ target, site }) => [target, site]));
      recorder.failed().forEach((request) => (request.from = sites.get(request.url) ?? request.from));
    }
    if (this.known.size > 4 * read.size + 1000) this.known.clear();
    return linked.size > 0;
  }

  private async importsOf({ session }: Tab, { id, url, response }: Request): Promise<Import[]> {
    const etag = Object.entries(response?.headers ?? {}).find(([name]) => name.toLowerCase() === "etag")?.[1];
    const key = `${url} ${etag}`;
    const cached = this.known.get(key);
    if (cached) return cached;
    const reply = await session.send("Network.getResponseBody", { requestId: id }).catch(() => undefined);
    const imports = dynamicImports(url, reply?.body ?? "");
    if (etag && reply) this.known.set(key, imports);
    return imports;
  }
}

interface Import {
  target: string;
  site: Frame;
}

function isAppScript({ essential, type, url, status, failure }: Request): boolean {
  return essential && type === "Script" && status < 400 && !failure && !NOT_THE_APPS.test(url);
}

function dynamicImports(url: string, code: string): Import[] {
  try {
    return parse(code)[0].flatMap((found) => {
      if (
        found.type !== "dynamic" ||
        found.glob ||
        !found.specifier ||
        found.attributesStart >= 0 ||
        !/^\.{0,2}\/(?!\/)/.test(found.specifier)
      )
        return [];
      const before = code.slice(0, found.start).split("\n");
      return {
        target: new URL(found.specifier, url).href,
        site: { url, line: before.length - 1, column: before.at(-1)?.length ?? 0 },
      };
    });
  } catch {
    // The browser has already reported a script that does not parse.
    return [];
  }
}

/** Runs in the page. A graph is fetched and linked whole before any of it runs, and here the first module throws. */
async function link(targets: string[]): Promise<void> {
  const module = (code: string) => `data:text/javascript,${encodeURIComponent(code)}`;
  const linkOne = (target: string) => import(module(`import "${module("throw 0")}"; import ${JSON.stringify(target)}`));
  await Promise.all(
    targets.map((target) => linkOne(target).catch((error) => error instanceof SyntaxError && reportError(error))),
  );
}
