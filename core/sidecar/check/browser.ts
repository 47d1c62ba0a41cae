import { existsSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContext, type CDPSession, launch, type Page } from "puppeteer-core";
import { config } from "../config.ts";
import { within } from "../time.ts";
import { installProbe } from "./probe.ts";
import type { Site } from "./site.ts";

const ARGS = [
  "--headless",
  "--no-first-run",
  "--no-startup-window",
  "--mute-audio",
  "--hide-scrollbars",
  "--password-store=basic",
  "--autoplay-policy=no-user-gesture-required",
  "--deny-permission-prompts",
  // WebGL in software, so that 3D apps render.
  "--enable-unsafe-swiftshader",
  "--disable-gpu",
  // The one tab keeps compiled scripts in memory, so looking each up on disk as well only costs time.
  "--v8-cache-options=none",
  // Ports that dev servers use and Chromium would refuse.
  "--explicitly-allowed-ports=5060,5061,6000,6566,6665,6666,6667,6668,6669,6697,10080",
  "--disable-back-forward-cache",
  "--disable-background-networking",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-breakpad",
  "--disable-component-extensions-with-background-pages",
  "--disable-component-update",
  "--disable-default-apps",
  "--disable-dev-shm-usage",
  "--disable-extensions",
  "--disable-hang-monitor",
  "--disable-quic",
  "--disable-renderer-backgrounding",
  "--disable-sync",
  "--disable-features=HttpsUpgrades,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,RenderDocument,ProactivelySwapBrowsingInstance,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

const RESOLVER_RULES = "--host-resolver-rules=";

/** A visitor's browser would look for these on the visitor's own machine. */
export const LOCALHOST_URLS = ["localhost", "127.0.0.1", "0.0.0.0"].flatMap((host) => [`http://${host}:*`, `https://${host}:*`]);

export interface Tab {
  page: Page;
  session: CDPSession;
  frameId: string;
}

/** One Chromium with one tab, kept warm between checks. Either is replaced when it dies or hangs. */
export class WarmBrowser {
  private browser: Browser | undefined;
  private current: Promise<Tab | undefined> = Promise.resolve(undefined);

  private readonly sites: Site[];

  constructor(sites: Site[]) {
    this.sites = sites;
  }

  /** A tab that shows nothing and runs nothing. Calls take turns. */
  blankTab(): Promise<Tab> {
    const next = this.current.then(async (tab) => (tab && (await park(tab)) ? tab : this.open(tab)));
    this.current = next.catch(() => undefined);
    return next;
  }

  /** A context with its own cookies, storage and processes. The caller closes it. */
  async newContext(): Promise<BrowserContext> {
    await this.current;
    if (!this.browser?.connected) await this.blankTab();
    if (!this.browser) throw new Error("The browser did not start");
    return this.browser.createBrowserContext({ downloadBehavior: { policy: "deny" } });
  }

  private async open(old: Tab | undefined): Promise<Tab> {
    if (
      old &&
      !(await within(
        3000,
        old.page.close().then(
          () => true,
          () => false,
        ),
      ))
    ) {
      this.browser?.process()?.kill("SIGKILL");
      this.browser = undefined;
    }
    if (!this.browser?.connected) this.browser = await launchChromium(this.sites);
    return prepareTab(await this.browser.newPage());
  }
}

export async function prepareTab(page: Page): Promise<Tab> {
  page.on("dialog", (dialog) => void dialog.accept().catch(() => undefined));
  page.on("popup", (popup) => void popup?.close().catch(() => undefined));
  const session = await page.createCDPSession();
  const [{ frameTree }] = await Promise.all([
    session.send("Page.getFrameTree"),
    session.send("Page.enable"),
    session.send("Network.enable"),
    session.send("Network.setBlockedURLs", { urls: LOCALHOST_URLS }),
    session.send("Runtime.enable"),
    session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
    session.send("Page.addScriptToEvaluateOnNewDocument", { source: `(${installProbe.toString()})()` }),
  ]);
  return { page, session, frameId: frameTree.frame.id };
}

async function park({ page, session }: Tab): Promise<boolean> {
  const leave = async () => {
    // Nothing outside the page can clear this once the page is gone.
    const expression = `location.href === "about:blank" || addEventListener("pagehide", () => sessionStorage.clear())`;
    const { result } = await session.send("Runtime.evaluate", { expression });
    if (result.value !== true) await page.goto("about:blank");
    return true;
  };
  return (
    (await within(
      1000,
      leave().catch(() => false),
    )) ?? false
  );
}

function launchChromium(sites: Site[]): Promise<Browser> {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error("chromium is not on the PATH");
  const userDataDir = join(config.state, "browser");
  rmSync(userDataDir, { recursive: true, force: true, maxRetries: 5 });
  // A flag's value may hold spaces, so flags are split where the next one begins.
  const extra = config.browserArgs.split(/\s+(?=--)/).flatMap((flag) => flag.trim() || []);
  const hosts = sites.map(({ origin }) => new URL(origin).hostname);
  // Chromium takes only one list of rules, and the first that matches.
  const rules = [
    ...sites.map(({ front }, index) => `MAP ${hosts[index]}:80 ${front.host}:${front.port}`),
    ...hosts.map((host) => `MAP ${host} ~NOTFOUND`),
    ...extra.flatMap((flag) => (flag.startsWith(RESOLVER_RULES) ? flag.slice(RESOLVER_RULES.length) : [])),
  ];
  return launch({
    executablePath,
    args: [
      ...ARGS,
      `--user-data-dir=${userDataDir}`,
      `--unsafely-treat-insecure-origin-as-secure=${sites.map(({ origin }) => origin).join()}`,
      ...extra,
      RESOLVER_RULES + rules.join(", "),
    ],
    env: { ...process.env, no_proxy: [...hosts, process.env.no_proxy ?? process.env.NO_PROXY ?? []].flat().join() },
    ignoreDefaultArgs: true,
    // Over a pipe, Chromium opens no port and ends with the sidecar.
    pipe: true,
    waitForInitialPage: false,
    networkEnabled: false,
    issuesEnabled: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
    downloadBehavior: { policy: "deny" },
    defaultViewport: { width: 1280, height: 800 },
  });
}
