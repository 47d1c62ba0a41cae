// The Connect protocol's JSON encoding, as envd speaks it.
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";

const STATUS = { invalid_argument: 400, unauthenticated: 401, not_found: 404, already_exists: 409, internal: 500, unimplemented: 501, deadline_exceeded: 504 };
const STREAM_TYPE = "application/connect+json";
const HEADER_BYTES = 5;
const LAST_FRAME = 2;

export class RpcError extends Error {
  readonly code: keyof typeof STATUS;

  constructor(code: keyof typeof STATUS, message: string) {
    super(message);
    this.code = code;
  }

  get status(): number {
    return STATUS[this.code];
  }

  static from(error: unknown): RpcError {
    if (error instanceof RpcError) return error;
    const { code, message } = error as NodeJS.ErrnoException;
    if (error instanceof SyntaxError) return new RpcError("invalid_argument", message);
    return new RpcError(code === "ENOENT" ? "not_found" : "internal", message);
  }
}

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export function sendJson(response: ServerResponse, status: number, body: unknown, type = "application/json"): void {
  response.statusCode = status;
  response.setHeader("Content-Type", type).end(JSON.stringify(body));
}

/** The reply to a streaming call. Writes after its end are dropped. */
export class Stream {
  readonly response: ServerResponse;

  constructor(response: ServerResponse) {
    this.response = response.setHeader("Content-Type", STREAM_TYPE);
  }

  /** Returns false when the reader has fallen behind. */
  send(message: unknown, flag = 0): boolean {
    if (this.response.writableEnded || this.response.destroyed) return true;
    const json = Buffer.from(JSON.stringify(message));
    const header = Buffer.alloc(HEADER_BYTES, flag);
    header.writeUInt32BE(json.length, 1);
    return this.response.write(Buffer.concat([header, json]));
  }

  end(error?: RpcError): void {
    this.send(error ? { error: { code: error.code, message: error.message } } : {}, LAST_FRAME);
    this.response.end();
  }
}

function accepting(type: string, handler: Handler): Handler {
  return async (request, response) => {
    if (request.headers["content-type"]?.split(";")[0] === type) await handler(request, response);
    else response.writeHead(415, { "Accept-Post": type }).end();
  };
}

export function unary(method: (message: never, request: IncomingMessage) => unknown): Handler {
  return accepting("application/json", async (request, response) => {
    try {
      const message = JSON.parse((await buffer(request)).toString()) as never;
      sendJson(response, 200, (await method(message, request)) ?? {});
    } catch (error) {
      const { status, code, message } = RpcError.from(error);
      sendJson(response, status, { code, message });
    }
  });
}

export function streaming(method: (message: never, request: IncomingMessage, stream: Stream) => unknown): Handler {
  return accepting(STREAM_TYPE, async (request, response) => {
    const stream = new Stream(response);
    try {
      const frame = await buffer(request);
      if (frame.length < HEADER_BYTES || frame[0] !== 0 || frame.readUInt32BE(1) !== frame.length - HEADER_BYTES) {
        throw new RpcError("invalid_argument", "protocol error: the request is not one uncompressed frame");
      }
      await method(JSON.parse(frame.subarray(HEADER_BYTES).toString()) as never, request, stream);
    } catch (error) {
      stream.end(RpcError.from(error));
    }
  });
}
