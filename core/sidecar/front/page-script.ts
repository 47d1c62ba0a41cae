/**
 * Runs in each visitor's page before the app does. It is sent as text on one line, so it can use nothing outside
 * itself. It reports errors and real input, and sends calls to localhost where a visitor can reach them.
 */
export function pageScript(adapt: typeof adaptCalls): void {
  const tag = document.currentScript;
  const ports = tag?.dataset.ports?.split(" ") ?? [];
  // A framework that hydrates the whole document must find only its own nodes.
  tag?.remove();
  const plainFetch = fetch.bind(window);
  const reroute = adapt(ports);
  if (!reroute) return;

  const report = (kind: string, body?: string) =>
    void plainFetch(`${location.origin}/__pawl/report/${kind}`, { method: "POST", body, keepalive: true }).catch(
      () => undefined,
    );

  let inputAt = -Infinity;
  for (const type of ["pointerdown", "pointermove", "keydown", "wheel", "input"]) {
    const note = (event: Event) => {
      const isStill = type === "pointermove" && !(event as MouseEvent).movementX && !(event as MouseEvent).movementY;
      if (!event.isTrusted || isStill || Date.now() - inputAt < 2000) return;
      inputAt = Date.now();
      report("input");
    };
    addEventListener(type, note, { capture: true, passive: true });
  }

  const reported = new Set<string>();
  const describe = (thrown: unknown) => String(thrown);
  function reportError(error: unknown, place = "") {
    // An object with no prototype cannot be made a string.
    const message = (Object(error) !== error || error instanceof Object ? describe(error) : "Error").slice(0, 1000);
    const stack = (error instanceof Error ? String(error.stack) : "").slice(0, 4000);
    const isNoise = /^(Script error|ResizeObserver loop)/.test(message) || (stack + place).includes("-extension://");
    if (isNoise || reported.size === 10 || reported.has(message)) return;
    reported.add(message);
    report("errors", JSON.stringify({ message, stack, place, path: location.pathname.slice(0, 300) }));
  }
  addEventListener("error", (event: Event) => {
    if (!(event instanceof ErrorEvent) || !event.isTrusted) return;
    reportError(event.error ?? event.message, `${event.filename.slice(0, 500)}:${event.lineno}:${event.colno}`);
  });
  addEventListener("unhandledrejection", ({ reason }) => reportError(reason));

  const mend = (name: string) => (event: Event) => {
    const url = event.target instanceof Element && event.target.getAttribute(name);
    if (!url || reroute(url) === url) return;
    event.target.setAttribute(name, reroute(url));
    if (event.type === "error") event.stopImmediatePropagation();
  };
  addEventListener("error", mend("src"), true);
  addEventListener("submit", mend("action"), true);
  // Links, and scripts that set the location.
  window.navigation?.addEventListener("navigate", (event) => {
    const { url } = event.destination;
    if (reroute(url) === url) return;
    event.preventDefault();
    location.assign(reroute(url));
  });
}

/** Runs first in each page and each web worker, and is sent as text too. Gives its rule, or nothing if it has run before. */
export function adaptCalls(ports: string[]): (<T>(target: T) => T | string) | undefined {
  const INSTALLED = Symbol.for("pawl");
  if (INSTALLED in self) return undefined;
  Object.defineProperty(self, INSTALLED, { value: true });
  const plainFetch = fetch.bind(self);

  /** The same URL, unless it names one of the app's ports. Vite's socket belongs to the app whatever its port. */
  function reroute<T>(target: T, isVites = false): T | string {
    const parts = /^(http|ws)s?:\/\/([^/?#]+):(\d+)(.*)/.exec(String(target));
    const [, scheme = "", host = "", port = "", rest = ""] = parts ?? [];
    const isHere = ["localhost", "127.0.0.1", "0.0.0.0", "[::1]", location.hostname].includes(host);
    if (!isHere || `${host}:${port}` === location.host || !(ports.includes(port) || isVites)) return target;
    const prefix = ports.indexOf(port) > 0 ? `/__pawl/port/${port}` : "";
    return location.origin.replace("http", scheme) + prefix + (rest.startsWith("/") ? rest : `/${rest}`);
  }

  self.fetch = function (input, init) {
    if (!(input instanceof Request)) return plainFetch(reroute(input), init);
    const url = reroute(input.url);
    if (url === input.url) return plainFetch(input, init);
    // A request's body is a stream, which only HTTP/2 can carry.
    const request = new Request(input, init);
    const { method, headers, credentials, redirect, signal } = request;
    return request
      .blob()
      .then((body) => plainFetch(url, { method, headers, credentials, redirect, signal, body: body.size ? body : null }));
  };
  XMLHttpRequest.prototype.open = new Proxy(Reflect.get(XMLHttpRequest.prototype, "open"), {
    apply: (open, request, [method, url, ...rest]: unknown[]) =>
      void Reflect.apply(open, request, [method, reroute(url), ...rest]),
  });
  const opener: ProxyHandler<typeof WebSocket & typeof EventSource> = {
    construct: (type, [url, ...rest]: unknown[], subclass) =>
      Reflect.construct(type, [reroute(url, String(rest[0]).startsWith("vite-")), ...rest], subclass) as object,
  };
  self.WebSocket = new Proxy<typeof WebSocket>(WebSocket, opener);
  self.EventSource = new Proxy<typeof EventSource>(EventSource, opener);
  return reroute;
}

/** Runs at the end of the app's service worker, so that what it has cached cannot hide a newer version. */
export function workerScript(): void {
  type Match = (request: RequestInfo | URL, options?: CacheQueryOptions) => Promise<Response | undefined>;
  for (const owner of [Cache.prototype, CacheStorage.prototype]) {
    const match: Match = Reflect.get(owner, "match");
    owner.match = async function (request: RequestInfo | URL, options?: CacheQueryOptions) {
      const kept = await match.call(this, request, options);
      if (!kept?.url.startsWith(`${location.origin}/`)) return kept;
      const isPage = request instanceof Request && request.mode === "navigate";
      const headers = kept.headers.get("content-type")?.includes("html") ? { accept: "text/html" } : undefined;
      const fresh = await (isPage ? fetch(request) : fetch(kept.url, { headers, mode: "same-origin" })).catch(() => kept);
      return fresh.status < 500 && !fresh.redirected ? fresh : kept;
    };
  }
}
