// Vite's socket is a second way to its files. On a port of its own it takes any subprotocol, so every socket is watched.
import { unlessGone } from "../../server/proc.ts";
import { namesPrivateFile, namesServerCode } from "./guard.ts";

/** The first fetches any module. Developer tools read files and settings through the others. */
const REMOTE_CALL = /^vite:invoke$|:rpc$|devtools|inspect/i;
/** Most messages need no parsing. JSON can spell a letter as an escape. */
const MAY_BE_CUSTOM = ['"custom"', "\\u"];
const ERROR_START = Buffer.from('{"type":"error"');

interface HotMessage {
  type?: unknown;
  event?: unknown;
  err?: { id?: unknown };
}

/** For a visitor's message. */
export function isRemoteCall(data: Buffer): boolean {
  const message = MAY_BE_CUSTOM.some((text) => data.includes(text)) ? parse(data) : undefined;
  return message?.type === "custom" && typeof message.event === "string" && REMOTE_CALL.test(message.event);
}

/** For the server's message. When a file does not parse, Vite sends lines of it to every tab. */
export function quotesPrivateFile(data: Buffer): boolean {
  const id = data.subarray(0, ERROR_START.length).equals(ERROR_START) ? parse(data)?.err?.id : undefined;
  return typeof id === "string" && (namesPrivateFile(id) || namesServerCode(id));
}

function parse(data: Buffer): HotMessage | undefined {
  return unlessGone(() => JSON.parse(data.toString()) as HotMessage, undefined);
}
