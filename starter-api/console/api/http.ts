import { apiKey } from "./key.ts";

const TIME_LIMIT_MS = 90_000;

/** A call that failed. Its status is 0 if no answer came. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export const hasCode = (error: unknown, code: string) => error instanceof ApiError && error.code === code;

/** Whether the API read the request and said no, so that repeating it is of no use. */
export const isRefusal = (error: unknown) =>
  error instanceof ApiError && error.status >= 400 && error.status < 500 && ![401, 408, 429].includes(error.status);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export interface Call {
  method?: string;
  body?: object;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  key?: string;
}

export async function send(path: string, { method, body, headers, signal, key }: Call = {}): Promise<Response> {
  const bearer = key ?? apiKey.peek();
  if (bearer === null) throw new ApiError(401, "UNAUTHORIZED", "Sign in first.");
  const response = await fetch(path, {
    method: method ?? (body ? "POST" : "GET"),
    headers: { Authorization: `Bearer ${bearer}`, ...(body && { "Content-Type": "application/json" }), ...headers },
    body: body && JSON.stringify(body),
    signal: signal ?? AbortSignal.timeout(TIME_LIMIT_MS),
    credentials: "omit",
    cache: "no-store",
  }).catch(() => {
    throw new ApiError(0, "UNREACHABLE", "Pawl cannot be reached.");
  });
  if (response.ok) return response;

  if (response.status === 401 && bearer === apiKey.peek()) apiKey.value = null;
  // A proxy's error page is not JSON.
  const problem = (await response.json().catch(() => ({}))) as { code?: string; detail?: string };
  throw new ApiError(response.status, problem.code ?? "", problem.detail ?? `Pawl answered ${response.status}.`);
}

export async function json<T>(path: string, call?: Call): Promise<T> {
  return (await (await send(path, call)).json()) as T;
}
