// What an answer shows of who made it, and from what.
import { closeSync, openSync, readSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { unlessGone } from "../../server/proc.ts";
import { type Found, statOf } from "./targets.ts";

/** Size and time in decimal. Express writes them in hexadecimal. */
const VITE_FILE_TAG = /^W\/"\d+-\d{13}"$/;
const CONTENT_TAG = /^W\/"[\da-f]+-[\w+/]{27}"$/;
/** Express has the same tag, and adds a charset to these. */
const VITE_TYPE = /^((text|application)\/javascript|application\/json|text\/css)$/;

export function isVitesFile({ headers }: IncomingMessage): boolean {
  return VITE_FILE_TAG.test(headers.etag ?? "");
}

/** A module, its source map, or the page that quotes one which does not parse. */
export async function isVitesModule(answer: IncomingMessage): Promise<boolean> {
  const { statusCode, headers } = answer;
  const type = headers["content-type"];
  if (statusCode === 200) return VITE_TYPE.test(type ?? "") && CONTENT_TAG.test(headers.etag ?? "");
  return statusCode === 500 && !type && Boolean(sizeOf(answer)) && (await firstBytes(answer)).includes("<!DOCTYPE html>");
}

/** That of serve-index. An app that sends this header mostly has a policy too, and a page that is a file has a time. */
export function isListing({ statusCode, headers }: IncomingMessage): boolean {
  const isBare = !headers["content-security-policy"] && !headers["last-modified"];
  return statusCode === 200 && headers["x-content-type-options"] === "nosniff" && isBare;
}

export function hasContent({ statusCode }: IncomingMessage): boolean {
  return statusCode === 200 || statusCode === 206;
}

/** That of all the content, if the headers give it. */
export function sizeOf({ headers }: IncomingMessage): number | undefined {
  const length = headers["content-range"]?.split("/")[1] ?? headers["content-length"];
  return length === undefined || headers["content-encoding"] ? undefined : Number(length);
}

/** False once the size or the first bytes show other content. It leaves the answer unread. */
export async function mayBeTheFile(answer: IncomingMessage, { file, stats }: Found): Promise<boolean> {
  if (!hasContent(answer)) return false;
  if (statOf(file)?.ctimeMs !== stats.ctimeMs) return true;
  const size = sizeOf(answer);
  if (size !== undefined) return size === stats.size;
  if (answer.statusCode === 206 || answer.headers["content-encoding"]) return true;
  const start = await firstBytes(answer);
  return unlessGone(() => startOf(file, start.length).equals(start), true);
}

async function firstBytes(answer: IncomingMessage): Promise<Buffer> {
  if (answer.readableLength === 0 && !answer.destroyed) {
    await new Promise((resolve) => answer.once("readable", resolve).once("close", resolve));
  }
  const bytes = answer.read() as Buffer | null;
  if (bytes) answer.unshift(bytes);
  return bytes ?? Buffer.of();
}

function startOf(file: string, length: number): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}
