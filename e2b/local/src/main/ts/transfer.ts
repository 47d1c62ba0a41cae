// envd's /files: uploads and downloads.
import { Busboy } from "@fastify/busboy";
import { on } from "node:events";
import fs from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import path from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { type Handler, RpcError, sendJson } from "./connect.ts";
import { requireUser, resolve } from "./user.ts";

type Transfer = (request: IncomingMessage, response: ServerResponse, file: string | undefined) => Promise<void>;

function refuseDirectory(file: string): void {
  if (fs.statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    throw new RpcError("invalid_argument", `path is a directory: ${file}`);
  }
}

const download: Transfer = async (request, response, given) => {
  const file = resolve(given);
  refuseDirectory(file);
  const { size } = fs.statSync(file);
  const [, from, to] = /^bytes=(\d*)-(\d*)$/.exec(request.headers.range ?? "") ?? [];
  const start = from ? Number(from) : to ? Math.max(0, size - Number(to)) : 0;
  const end = from && to ? Math.min(Number(to), size - 1) : size - 1;
  const ranged = Boolean(from) || Boolean(to);
  if (ranged && size > 0 && start > end) {
    response.writeHead(416, { "Content-Range": `bytes */${String(size)}` }).end();
    return;
  }
  if (size === 0) {
    response.end();
    return;
  }
  const content = (await fs.promises.open(file)).createReadStream({ start, end });
  if (ranged) response.setHeader("Content-Range", `bytes ${String(start)}-${String(end)}/${String(size)}`);
  response.writeHead(ranged ? 206 : 200, { "Content-Type": "application/octet-stream", "Content-Length": end - start + 1 });
  await pipeline(content, response);
};

async function* parts(body: Readable, type: string, signal: AbortSignal): AsyncGenerator<[string, Readable]> {
  const form = new Busboy({ headers: { "content-type": type }, preservePath: true, isPartAFile: (name) => name === "file" });
  // The next await reports a failure; without a listener it would end the process.
  form.on("file", (_, content) => content.on("error", () => undefined));
  const files = on(form, "file", { close: ["finish"], signal }) as AsyncIterable<[string, Readable, string]>;
  form.on("error", () => undefined);
  body.pipe(form);
  for await (const [, content, name] of files) yield [name, content];
}

const upload: Transfer = async (request, response, given) => {
  const type = request.headers["content-type"] ?? "";
  const raw = type.startsWith("application/octet-stream");
  if (raw ? !given : !type.startsWith("multipart/")) {
    throw new RpcError("invalid_argument", "send multipart/form-data, or application/octet-stream with a path");
  }
  const body: Readable = request.headers["content-encoding"] === "gzip" ? request.pipe(createGunzip()) : request;
  const broken = new AbortController();
  for (const source of [request, body]) {
    source.on("error", (error: Error) => {
      broken.abort(error);
    });
  }
  const written = new Set<string>();
  for await (const [name, content] of raw ? [["", body] as const] : parts(body, type, broken.signal)) {
    const file = resolve(given ?? name);
    if (written.has(file)) throw new RpcError("invalid_argument", `you cannot upload multiple files to the same path '${file}'`);
    refuseDirectory(file);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    await fs.promises.writeFile(file, content, { signal: broken.signal });
    written.add(file);
  }
  const entries = [...written].map((file) => ({ name: path.basename(file), path: file, type: "file" }));
  sendJson(response, 200, entries, "text/plain; charset=utf-8");
};

function handler(transfer: Transfer): Handler {
  return async (request, response) => {
    try {
      const query = new URL(request.url ?? "", "http://envd").searchParams;
      requireUser(query.get("username"));
      await transfer(request, response, query.get("path") ?? undefined);
    } catch (error) {
      if (response.headersSent) throw error;
      const { status, message } = RpcError.from(error);
      const code = (error as NodeJS.ErrnoException).code === "ENOSPC" ? 507 : status;
      request.unpipe().resume();
      sendJson(response, code, { code, message });
    }
  };
}

export const transferRoutes: Record<string, Handler> = { "GET /files": handler(download), "POST /files": handler(upload) };
