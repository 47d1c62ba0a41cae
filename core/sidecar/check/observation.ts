// What the sidecar tells the worker. Observation.java has the same shape.

export interface CheckRequest {
  epoch: number;
  checkPaths: string[];
  changedFiles: string[];
  limitMs: number;
}

export interface Observation {
  /** The first is always "/". Empty when the server is gone. */
  pages: Page[];
  exitCode?: number;
  /** What kind of server answers. It is only looked into when "/" is a 404. */
  server: "STATIC" | "NEXT" | "VITE" | "OTHER";
  /** Whether "/" rendered in the last check that passed. */
  liveHadPage: boolean;
  log: string;
}

export interface Page {
  path: string;
  ending: Ending;
  /** 0 when the server gave no answer. */
  status: number;
  /** Only with an error status. */
  body?: string;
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
