// What the sidecar tells the worker. Observation.java has the same shape.

export interface CheckRequest {
  epoch: number;
  checkPaths: string[];
  changedFiles: string[];
  /** Further pages, of which as many are opened as `routesMs` allows. */
  routes: Route[];
  routesMs: number;
  /** Matches the page that the framework serves while it starts. */
  loadingScreen?: string;
  /** Matches what the framework prints when it has compiled, well or not. */
  compiled?: string;
  limitMs: number;
}

export interface Route {
  name: string;
  /** For a route with dynamic segments, it matches the links that lead there. */
  pattern?: string;
  /** With a pattern, what to open if no link matches. */
  path?: string;
  /** Whether a router in the browser shows it, with no new document. */
  inPage: boolean;
}

export interface Observation {
  /** The first is always "/". Empty when the server is gone. */
  pages: Page[];
  exitCode?: number;
  log: string;
}

export interface Page {
  path: string;
  /** The name of the route, for a further page. */
  route?: string;
  /** Whether a page of this check links to it. */
  linked: boolean;
  ending: Ending;
  /** 0 when the server gave no answer. */
  status: number;
  /** With an error status, the page. After a failed load, the reason. For another origin, its URL. */
  body?: string;
  look?: Look;
  exceptions: Exception[];
  failedRequests: FailedRequest[];
  consoleErrors: string[];
  /** The error that Vite's overlay showed. */
  overlay?: string;
  /** The app's own documents, scripts and styles that had not arrived. */
  pending: string[];
  /** What the server printed during the visit. */
  log: string;
}

export type Ending =
  "RENDERED" | "BLANK" | "NOT_HTML" | "LEFT_ORIGIN" | "FAILED" | "TIMED_OUT" | "FROZEN" | "RELOADING";

export interface Look {
  /** The characters of visible text, less words such as "Loading". */
  textLength: number;
  styleRules: number;
  /** A utility class such as "p-4", if the page has some and none of them has any effect. */
  idleClass?: string;
}

export interface Source {
  file: string;
  line?: number;
}

export interface Exception {
  /** As in "TypeError: x is not a function". */
  message: string;
  kind: "THROWN" | "REJECTED" | "CAUGHT_BY_BOUNDARY";
  /** Whose code is on the stack: none of the app's if it is all other origins' or the hot-update client's. */
  foreign: boolean;
  /** Whether the browser raised it to refuse something, such as a camera or autoplay. */
  refusal: boolean;
  source?: Source;
  stack: string;
}

export interface FailedRequest {
  /** A path for the app's own origin, otherwise a whole URL. */
  url: string;
  method: string;
  external: boolean;
  /** Whether it is one of the page's own scripts or styles. */
  essential: boolean;
  /** Whether a module imports it, and so cannot run without it. */
  imported: boolean;
  /** Chromium's resource type, such as Script, Stylesheet, Fetch or Image. */
  type: string;
  /** 0 when there was no answer. */
  status: number;
  reason: string;
  body?: string;
  /** Where the app asked for it. */
  source?: Source;
}
