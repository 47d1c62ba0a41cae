import type { CDPEvents, Protocol } from "puppeteer-core";
import { PAGE_SCRIPT_URL } from "../front/bodies.ts";
import { REPORT_PATH } from "../front/proxy.ts";
import { LOCAL_ORIGIN } from "../server/address.ts";
import { type HotProtocol, hotProtocol } from "../server/kind.ts";
import type { Tab } from "./browser.ts";
import type { Exception } from "./observation.ts";
import type { Site } from "./site.ts";

/** A place in a script as it was served. Both numbers count from 0. */
export interface Frame {
  url: string;
  line: number;
  column: number;
}

export interface Request {
  id: string;
  url: string;
  method: string;
  type: string;
  external: boolean;
  /** Whether the page cannot work without it: its own document, scripts and styles. */
  essential: boolean;
  imported: boolean;
  startedAt: number;
  from?: Frame;
  response?: Protocol.Network.Response;
  status: number;
  failure?: string;
  done: boolean;
}

export type RawException = Omit<Exception, "source"> & { frames: Frame[] };

export interface HotSocket {
  protocol: HotProtocol;
  path: string;
}

const MOST_KEPT = 20;
const LATE_STATUS_MS = 100;
/** React, its router, Astro and Angular catch an error in rendering, and only log it. */
const CAUGHT =
  /The above error occurred in|React Router default ErrorBoundary|\[astro-island] Error hydrating|^ERROR (Type|Reference)Error/;
const ENDLESS_TYPES = ["EventSource", "Media", "Ping", "Prefetch", "Preflight", "CSPViolationReport", "Other"];

/** Notes what happens in a tab. It starts afresh with each document, so it describes the one that the visit ends on. */
export class Recorder {
  document: Request | undefined;
  requests = new Map<string, Request>();
  exceptions: RawException[] = [];
  consoleErrors: string[] = [];
  hotSocket: HotSocket | undefined;
  navigations = 0;
  /** Grows with each request that starts or ends. */
  activity = 0;
  crashed = false;
  private readonly errorStatuses = new Map<string, number>();
  private readonly subscriptions: (() => void)[] = [];
  private readonly tab: Tab;
  private readonly site: Site;

  /** `document` is the one that the tab shows already, if it is to stay. */
  constructor(tab: Tab, site: Site, document?: Request) {
    this.tab = tab;
    this.site = site;
    this.document = document;
    this.on("Network.requestWillBeSent", (event) => this.started(event));
    this.on("Network.responseReceived", ({ requestId, response }) => this.answered(requestId, response));
    this.on("Network.responseReceivedExtraInfo", ({ requestId, statusCode }) => {
      // The only word of an error status when Chromium refuses the response, as it does a stylesheet's 404.
      // It comes from another process, so it may be before or after the request's other events.
      if (statusCode < 400) return;
      this.errorStatuses.set(requestId, statusCode);
      const request = this.requests.get(requestId);
      if (request) request.status = statusCode;
    });
    this.on("Network.loadingFinished", ({ requestId }) => this.ended(requestId));
    this.on("Network.loadingFailed", ({ requestId, errorText, canceled, blockedReason, corsErrorStatus }) => {
      const isLocal = LOCAL_ORIGIN.test(this.requests.get(requestId)?.url ?? "");
      const refusal = isLocal ? "a visitor's localhost is not the app's" : "no answer in time";
      const blocked = blockedReason === "inspector" ? refusal : blockedReason;
      if (!canceled) this.ended(requestId, corsErrorStatus?.corsError ?? blocked ?? errorText);
      else if (this.requests.get(requestId)?.status === 0) setTimeout(() => this.ended(requestId), LATE_STATUS_MS);
      else this.ended(requestId);
    });
    this.on("Network.webSocketCreated", ({ url, initiator }) => {
      // The socket need not connect: a project may point it at a public port that only visitors can reach.
      const { pathname: path } = new URL(url);
      const protocol = initiator?.stack?.callFrames.some(isViteClient) ? "vite" : hotProtocol(path, "");
      if (protocol) this.hotSocket = { protocol, path };
    });
    this.on("Runtime.exceptionThrown", ({ exceptionDetails }) => this.thrown(exceptionDetails));
    this.on("Runtime.consoleAPICalled", ({ type, args, stackTrace }) => this.logged(type, args, framesIn(stackTrace)));
    this.on("Inspector.targetCrashed", () => (this.crashed = true));
  }

  stop(): void {
    this.subscriptions.forEach((unsubscribe) => unsubscribe());
  }

  pending(): Request[] {
    return [...this.requests.values()].filter(({ done, type }) => !done && !ENDLESS_TYPES.includes(type));
  }

  failed(): Request[] {
    return [...this.requests.values()].filter(
      (request) =>
        request !== this.document &&
        !["Other", "Preflight"].includes(request.type) &&
        (request.failure ?? request.status >= 400),
    );
  }

  private on<Name extends keyof CDPEvents>(name: Name, handler: (event: CDPEvents[Name]) => unknown): void {
    this.tab.session.on(name, handler);
    this.subscriptions.push(() => this.tab.session.off(name, handler));
  }

  private started({
    requestId,
    loaderId,
    frameId,
    request: { url, method, headers },
    type = "Other",
    initiator,
  }: Protocol.Network.RequestWillBeSentEvent): void {
    // A worker's script has no loader, and its end is reported elsewhere.
    if (!url.startsWith("http") || !loaderId || url.includes(REPORT_PATH)) return;
    const from = origin(initiator);
    // What a dev server's own client asks for is not the app's doing.
    if (type === "Fetch" && (isViteClient(from) || url.includes("/__nextjs_"))) return;
    const external = !this.site.owns(url);
    const inMainFrame = frameId === this.tab.frameId;
    const essential = inMainFrame && !external && ["Document", "Script", "Stylesheet"].includes(type);
    // A classic script that other code adds, such as analytics, is one that the page may do without.
    const askedByCode = type === "Script" && initiator.type === "script";
    const imported = askedByCode && initiator.url !== undefined;
    const optional = askedByCode && !imported && !("Origin" in headers) && !url.includes("/_next/");
    const status = this.errorStatuses.get(requestId) ?? 0;
    const request = {
      id: requestId,
      url,
      method,
      type,
      external,
      essential: essential && !optional,
      imported,
      startedAt: Date.now(),
      from,
      status,
      done: false,
    };
    if (inMainFrame && type === "Document") {
      this.document = request;
      this.navigations++;
      // What went wrong before a redirect to another origin is all that there is to judge.
      if (!external) [this.requests, this.exceptions, this.consoleErrors] = [new Map<string, Request>(), [], []];
    }
    this.requests.set(requestId, request);
    this.activity++;
  }

  private answered(id: string, response: Protocol.Network.Response): void {
    const request = this.requests.get(id);
    if (!request) return;
    request.response = response;
    request.status = response.status;
    // A dev server answers a missing script with the app's HTML page.
    if (request.type === "Script" && response.mimeType === "text/html" && response.status < 300)
      request.failure = "HTML in place of a script";
    if (response.mimeType === "text/event-stream") this.ended(id);
  }

  private ended(id: string, failure?: string): void {
    const request = this.requests.get(id);
    if (!request) return;
    request.done = true;
    request.failure ??= failure;
    this.activity++;
  }

  private thrown({
    text,
    exception,
    url,
    lineNumber,
    columnNumber,
    stackTrace,
  }: Protocol.Runtime.ExceptionDetails): void {
    const place = stackTrace?.callFrames[0]?.url || url;
    const frames = [...(place ? [{ url: place, line: lineNumber, column: columnNumber }] : []), ...framesIn(stackTrace?.parent)];
    this.keep(text.includes("(in promise)") ? "REJECTED" : "THROWN", exception, frames, text);
  }

  private logged(type: string, args: Protocol.Runtime.RemoteObject[], frames: Frame[]): void {
    if (type !== "error" && type !== "warning") return;
    const text = args.map(describe).join(" ");
    const error = args.find(({ subtype }) => subtype === "error");
    // When the stack of an error is all React's, this names the component.
    if (!error && /(above|An) error occurred in/.test(text)) this.exceptions.at(-1)?.frames.push(...framesOf(text), ...frames);
    if (type !== "error") return;
    if (error && CAUGHT.test(text)) this.keep("CAUGHT_BY_BOUNDARY", error, frames, text);
    else if (this.consoleErrors.length < MOST_KEPT) this.consoleErrors.push(text.slice(0, 500));
  }

  private keep(
    kind: Exception["kind"],
    error: Protocol.Runtime.RemoteObject | undefined,
    place: Frame[],
    text: string,
  ): void {
    const stack = (error ? describe(error) : text).slice(0, 8000);
    const [message = ""] = stack.split(/\n\s+(?:at|in) /);
    if (this.exceptions.length >= MOST_KEPT || this.exceptions.some((kept) => kept.message === message)) return;
    const frames = [...framesOf(stack), ...place].filter(({ url }) => url !== PAGE_SCRIPT_URL);
    const isForeign = (frame: Frame) =>
      isViteClient(frame) || (frame.url.startsWith("http") && !this.site.owns(frame.url));
    const foreign = frames.length > 0 && frames.every(isForeign);
    const refusal =
      error?.className === "DOMException" &&
      /^(NotAllowed|NotFound|NotReadable|NotSupported|Abort|Security)Error/.test(message);
    this.exceptions.push({ message, kind, foreign, refusal, stack, frames });
  }
}

function isViteClient(frame: { url: string } | undefined): boolean {
  return frame?.url.includes("/@vite/client") === true;
}

function describe(value: Protocol.Runtime.RemoteObject): string {
  const fields =
    value.className === "Object" && value.preview?.properties.map(({ name, value }) => `${name}: ${value}`);
  return fields ? `{${fields.join(", ")}}` : (value.description ?? String(value.value));
}

/** Reads a stack as Chromium, Firefox or Safari prints it. */
export function framesOf(stack: string): Frame[] {
  return [...stack.matchAll(/^(?:\s+at (?:.*? \(|async )?|[^@\s]*@)([\w-]+:\/\/.*?):(\d+):(\d+)\)?$/gm)].map(
    ([, url = "", line, column]) => ({ url, line: Number(line) - 1, column: Number(column) - 1 }),
  );
}

function framesIn(stack: Protocol.Runtime.StackTrace | undefined): Frame[] {
  const own = stack?.callFrames.map(({ url, lineNumber, columnNumber }) => ({ url, line: lineNumber, column: columnNumber }));
  return own ? [...own.filter(({ url }) => url.includes("://")), ...framesIn(stack?.parent)] : [];
}

function origin({ stack, url, lineNumber, columnNumber }: Protocol.Network.Initiator): Frame | undefined {
  const place = url ? { url, lineNumber, columnNumber } : stack?.callFrames.find((frame) => frame.url !== PAGE_SCRIPT_URL);
  return place && { url: place.url, line: place.lineNumber ?? 0, column: place.columnNumber ?? 0 };
}
