// To the app, each visitor looks like a browser on localhost. To the visitor, the app looks to be at the public origin.
import type { IncomingHttpHeaders } from "node:http";
import { type Address, LOCAL_ORIGIN } from "../server/address.ts";

const HOP_BY_HOP = /^(connection|keep-alive|proxy-connection|te|upgrade|expect)$/;
const NOT_FOR_THE_APP = /^(e2b-.*|x-pawl-.*|forwarded|x-forwarded-(host|proto|port))$/;
const SHORTEN_A_BODY = /^(accept-encoding|if-none-match|if-modified-since)$/;
const NAME_A_URL = [
  "location",
  "content-location",
  "refresh",
  "x-action-redirect",
  "x-nextjs-redirect",
  "access-control-allow-origin",
];

/** Beneath this, a page reaches the app's other ports. */
export const PORT_PATH = "/__pawl/port/";

/** `page` is where the visitor's page is from, and `port` is where the request goes. */
export function toApp(visitor: IncomingHttpHeaders, page: Address, port = page.port): IncomingHttpHeaders {
  // The sidecar adds to these, so it needs them whole and as they are.
  const isEdited = opensPage(visitor) || startsWebWorker(visitor) || "service-worker" in visitor;
  const headers = without(visitor, HOP_BY_HOP, NOT_FOR_THE_APP, ...(isEdited ? [SHORTEN_A_BODY] : []));
  const origin = publicOrigin(visitor);
  headers.host = `localhost:${port}`;
  // These agree with Origin, which Next.js compares them with. What the app builds from them is mended on the way out.
  headers["x-forwarded-host"] = headers.host;
  headers["x-forwarded-proto"] = page.secure ? "https" : "http";
  // Another site's Origin stays as it is, so the app's own defence against forged requests still works.
  for (const name of ["origin", "referer"] as const) {
    const value = headers[name];
    if (value === origin || value?.startsWith(`${origin}/`)) {
      headers[name] = `${page.secure ? "https" : "http"}://localhost:${page.port}${value.slice(origin.length)}`;
    }
  }
  return headers;
}

/** `port` gave the answer. `ports` are those that a visitor can reach, with the page's first. */
export function toVisitor(
  app: IncomingHttpHeaders,
  visitor: IncomingHttpHeaders,
  port: number,
  ports: () => number[],
  prefix = "",
): IncomingHttpHeaders {
  const headers = without(app, HOP_BY_HOP, /^(x-frame-options|transfer-encoding)$/);
  for (const name of NAME_A_URL) {
    const value = headers[name];
    if (typeof value !== "string") continue;
    const named = LOCAL_ORIGIN.exec(value)?.[1];
    const reachable = named === undefined || (!prefix && Number(named) === port) ? [port] : ports();
    headers[name] = /^\/(?!\/)/.test(value) ? prefix + value : publicUrls(value, publicOrigin(visitor), reachable);
  }
  const policy = headers["content-security-policy"];
  if (policy) headers["content-security-policy"] = String(policy).replace(/frame-ancestors[^;,]*;?/gi, "");
  const cookies = headers["set-cookie"]?.map((cookie) =>
    cookie.replace(/;\s*domain=\.?localhost\s*(?=;|$)/i, "").replace(/(?<=;\s*path=)(?=\/[^;\s])/i, prefix),
  );
  if (cookies) headers["set-cookie"] = takesSecureCookies(visitor) ? cookies.map(usableInFrames) : cookies;
  return headers;
}

/** Points a URL that names one of these ports at the visitor's origin. A URL in its query stays as it is. */
export function publicUrls(text: string, origin: string, ports: number[]): string {
  return text.replace(/https?:\/\/[^/?#;\s]+/, (found) => {
    const port = Number(LOCAL_ORIGIN.exec(found)?.[1]);
    return port === ports[0] ? origin : ports.includes(port) ? origin + PORT_PATH + port : found;
  });
}

export function publicOrigin(visitor: IncomingHttpHeaders): string {
  return String(visitor["x-pawl-origin"] ?? `http://${visitor.host}`);
}

/** Whether a browser will show the answer as a page, perhaps by way of a service worker. */
export function opensPage(visitor: IncomingHttpHeaders): boolean {
  return visitor.accept?.startsWith("text/html") === true && visitor["sec-fetch-mode"] !== "cors";
}

export function startsWebWorker(visitor: IncomingHttpHeaders): boolean {
  return visitor["sec-fetch-dest"] === "worker" || visitor["sec-fetch-dest"] === "sharedworker";
}

/** Browsers send Sec-Fetch-Site only to origins that they treat as secure, localhost among them. */
function takesSecureCookies(visitor: IncomingHttpHeaders): boolean {
  return publicOrigin(visitor).startsWith("https:") || "sec-fetch-site" in visitor;
}

/** A partitioned cookie works in another site's iframe, and is kept apart for each site that embeds the preview. */
function usableInFrames(cookie: string): string {
  return `${cookie.replace(/;\s*(samesite=\w*|secure|partitioned)\s*(?=;|$)/gi, "")}; SameSite=None; Secure; Partitioned`;
}

function without(headers: IncomingHttpHeaders, ...names: RegExp[]): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.some((pattern) => pattern.test(name))));
}
