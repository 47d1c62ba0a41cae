import type { Look } from "./observation.ts";

/** What the page says of itself once its main thread is idle. */
export interface PageState {
  rendered: boolean;
  scriptsRan: boolean;
  loaded: boolean;
  /** Whether the framework has yet to take over the server's HTML. */
  hydrating: boolean;
  /** When the app's next timer fires, by the wall clock. */
  nextTimer: number | null;
  /** Whether the app has an interval running. */
  ticking: boolean;
  overlay: string | null;
}

export interface Sight extends Look {
  path: string;
  /** Where the page's links lead within the app. */
  links: string[];
  /** Enough of the text to tell one page from another. */
  text: string;
}

export interface Probe {
  state(): Promise<PageState>;
  /** Also stops hot updates, so that the screenshot shows the version that was checked. */
  finish(): Sight;
  /** Goes to a path as the back button would, which every router in a browser follows. */
  navigate(path: string): void;
}

/** Runs in the page before the app does. It is sent as text, so it can use nothing outside itself. */
export function installProbe(): void {
  if (window !== top) return;
  const setTimeout = window.setTimeout.bind(window);
  const requestAnimationFrame = window.requestAnimationFrame.bind(window);
  const now = Date.now.bind(Date);
  const { scheduler } = window;
  const timers = new Map<unknown, number>();
  const intervals = new Set<unknown>();
  let muted = false;
  let scriptsRan = false;
  addEventListener("DOMContentLoaded", () => (scriptsRan = true), true);

  // Libraries set timers for their own upkeep. The app's may change the page, as may React's, which reveal Suspense.
  function watchCalls<T extends object>(original: T, note: (id: unknown, delay: number) => void): T {
    return new Proxy(original, {
      apply(target, _, args: unknown[]) {
        const id: unknown = Reflect.apply(target as () => unknown, window, args);
        const caller = new Error().stack?.split("\n")[2] ?? "";
        const isOwn = caller.includes(location.host) || caller.includes("webpack-internal:");
        const isLibrary = /node_modules|\/@vite\/|\/@react-refresh|turbopack|next[_/]dist|\/webpack\.js/.test(caller);
        if (isOwn && (!isLibrary || caller.includes("react-dom"))) note(id, Number(args[1]) || 0);
        return id;
      },
    });
  }
  window.setTimeout = watchCalls(globalThis.setTimeout, (id, delay) => {
    timers.set(id, now() + delay);
    setTimeout(() => timers.delete(id), delay);
  });
  window.setInterval = watchCalls(globalThis.setInterval, (id) => intervals.add(id));
  for (const name of ["clearTimeout", "clearInterval"] as const) {
    const clear = window[name].bind(window);
    window[name] = (id) => {
      timers.delete(id);
      intervals.delete(id);
      clear(id as number);
    };
  }
  window.WebSocket = new Proxy(WebSocket, {
    construct(target, args: unknown[], subclass) {
      const socket = Reflect.construct(target, args, subclass) as WebSocket;
      for (const type of ["message", "close"]) {
        socket.addEventListener(type, (event) => muted && event.stopImmediatePropagation());
      }
      return socket;
    },
  });

  const TOOLS =
    "script, style, noscript, nextjs-portal, next-route-announcer, astro-dev-toolbar, vite-error-overlay, [id^=__vue-devtools], #vue-inspector-container";
  const CONTENT =
    "canvas, img, svg, video, audio, iframe, embed, object, input, textarea, select, button, progress, meter";

  function shows(node: Node): boolean {
    if (node instanceof Text) {
      if (!node.data.trim()) return false;
      const range = document.createRange();
      range.selectNode(node);
      return (
        range.getBoundingClientRect().width > 0 &&
        (!node.parentElement || getComputedStyle(node.parentElement).visibility === "visible")
      );
    }
    if (!(node instanceof Element) || node.matches(TOOLS)) return false;
    return [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])].some(shows) || paints(node);
  }

  /** An empty mount point or page-wide wrapper is not content, whatever its colour. */
  function paints(element: Element): boolean {
    const { width, height } = element.getBoundingClientRect();
    const style = getComputedStyle(element);
    if (element.matches("body, #root, #app, #__next") || width * height === 0 || style.visibility !== "visible")
      return false;
    if (element.matches(CONTENT) || style.backgroundImage.includes("url(")) return true;
    const coloured =
      style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none" || style.borderWidth !== "0px";
    return coloured && (width < innerWidth * 0.9 || height < innerHeight * 0.9);
  }

  function hydrating(): boolean {
    const isNext = "__next_f" in window || document.getElementById("__NEXT_DATA__") !== null;
    if (isNext) return document.querySelector("next-route-announcer") === null;
    return document.querySelector("astro-island[ssr]:is([client=load], [client=only], [client=idle])") !== null;
  }

  function idleClass(): string | undefined {
    const effects: [RegExp, (style: CSSStyleDeclaration) => boolean][] = [
      [/^p[xy]?-[1-9]\d?$/, (style) => style.padding !== "0px"],
      [/^bg-[a-z]+-\d00$/, (style) => style.backgroundColor !== "rgba(0, 0, 0, 0)"],
      [/^(flex|grid)$/, (style) => /flex|grid/.test(style.display)],
    ];
    let idle: string | undefined;
    // A browser's own styles give padding and colour to buttons, lists and cells.
    for (const element of document.querySelectorAll("[class]:not(button, input, select, textarea, ul, ol, td, th, dialog)")) {
      for (const [pattern, applies] of effects) {
        const name = [...element.classList].find((each) => pattern.test(each));
        if (name && applies(getComputedStyle(element))) return undefined;
        idle ??= name;
      }
    }
    return idle;
  }

  function countRules(sheet: CSSStyleSheet): number {
    // Another origin's rules cannot be read.
    return sheet.href && !sheet.href.startsWith(location.origin) ? 1 : sheet.cssRules.length;
  }

  const probe: Probe = {
    async state() {
      // No frame is drawn while a stylesheet blocks rendering.
      await new Promise((resolve) => {
        requestAnimationFrame(resolve);
        setTimeout(resolve, 100);
      });
      // A page that is never idle, such as a game, still gets an answer.
      await new Promise((resolve) => {
        void scheduler.postTask(() => resolve(0), { priority: "background" });
        setTimeout(resolve, 500);
      });
      const overlay = document.querySelector("vite-error-overlay")?.shadowRoot;
      return {
        rendered: [...(document.documentElement?.children ?? [])].some(
          (child) => child !== document.head && shows(child),
        ),
        scriptsRan: scriptsRan || document.readyState === "complete",
        loaded: document.readyState === "complete",
        hydrating: hydrating(),
        nextTimer: timers.size > 0 ? Math.min(...timers.values()) : null,
        ticking: intervals.size > 0,
        overlay: overlay
          ? [...overlay.querySelectorAll(".message-body, .file, #message-content")]
              .map((part) => part.textContent)
              .join("\n")
          : null,
      };
    },
    finish() {
      muted = true;
      const text = document.body?.innerText ?? "";
      const pathOf = ({ pathname, hash }: Location | HTMLAnchorElement) => pathname + (hash.startsWith("#/") ? hash : "");
      const anchors = [...document.querySelectorAll("a")].filter(({ origin }) => origin === location.origin);
      return {
        path: pathOf(location),
        links: [...new Set(anchors.map(pathOf))].slice(0, 1000),
        text: text.slice(0, 20_000),
        textLength: text.replace(/(loading|please wait)\W*|\s+/gi, "").length,
        styleRules: [...document.styleSheets, ...document.adoptedStyleSheets].reduce((sum, each) => sum + countRules(each), 0),
        idleClass: idleClass(),
      };
    },
    navigate(path) {
      timers.clear();
      history.pushState(null, "", path);
      dispatchEvent(new PopStateEvent("popstate"));
      if (path.includes("#")) dispatchEvent(new HashChangeEvent("hashchange"));
    },
  };
  Object.defineProperty(window, "__pawl", { value: probe });
}
