// To the app, each visitor looks like a browser on localhost. To the visitor, the app looks to be at the public origin.
import type { IncomingHttpHeaders } from "node:http";
import { isLocal } from "../server/address.ts";

const HOP_BY_HOP = /^(connection|keep-alive|proxy-connection|te|upgrade|expect)$/;
const NOT_FOR_THE_APP = /^(e2b-.*|x-pawl-.*|forwarded|x-forwarded-(host|proto|port))$/;
const NAME_A_URL = [
  "location",
  "content-location",
  "refresh",
  "x-action-redirect",
  "x-nextjs-redirect",
  "access-control-allow-origin",
];

export function toApp(visitor: IncomingHttpHeaders, port: number): IncomingHttpHeaders {
  const headers = without(visitor, HOP_BY_HOP, NOT_FOR_THE_APP);
  const origin = publicOrigin(visitor);
  headers.host = `localhost:${port}`;
  // Another site's Origin stays as it is, so the app's own defence against forged requests still works.
  for (const name of ["origin", "referer"] as const) {
    const value = headers[name];
    if (value === origin || value?.startsWith(`${origin}/`)) {
      headers[name] = `http://${headers.host}${value.slice(origin.length)}`;
    }
  }
  return headers;
}

export function toVisitor(app: IncomingHttpHeaders, visitor: IncomingHttpHeaders, port: number): IncomingHttpHeaders {
  const headers = without(app, HOP_BY_HOP, /^(x-frame-options|transfer-encoding)$/);
  const origin = publicOrigin(visitor);
  for (const name of NAME_A_URL) {
    const value = headers[name];
    if (typeof value === "string") {
      headers[name] = value.replace(/https?:\/\/[^/?#;\s]+/, (found) => (isLocal(found, port) ? origin : found));
    }
  }
  const policy = headers["content-security-policy"];
  if (policy) headers["content-security-policy"] = String(policy).replace(/frame-ancestors[^;,]*;?/gi, "");
  const cookies = headers["set-cookie"]?.map((cookie) => cookie.replace(/;\s*domain=\.?localhost\s*(?=;|$)/i, ""));
  if (cookies) headers["set-cookie"] = takesSecureCookies(visitor) ? cookies.map(usableInFrames) : cookies;
  return headers;
}

function publicOrigin(visitor: IncomingHttpHeaders): string {
  return String(visitor["x-pawl-origin"] ?? `http://${visitor.host}`);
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
