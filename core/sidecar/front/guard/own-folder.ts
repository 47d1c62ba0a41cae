// A server that hands out the folder which it lives in, as express.static(".") does, has not chosen what it publishes.
import type { IncomingMessage } from "node:http";
import { basename, dirname, join } from "node:path";
import { config } from "../../config.ts";
import { type Address, send } from "../../server/address.ts";
import { folderOf, programOf } from "../../server/proc.ts";
import { mayBeTheFile } from "./answers.ts";
import { backEnd } from "./back-end.ts";
import { UPLOADS } from "./names.ts";
import { statOf } from "./targets.ts";

const LIMIT_MS = 5000;

/** Asks the server for its own package.json and code. It has `folder` beneath the path `prefix`. */
export async function servesOwnFolder(server: Address, prefix: string, folder: string): Promise<boolean> {
  const entries = backEnd().entries.map((path) => join(config.project, path));
  for (const file of [join(folder, "package.json"), ...entries.filter((entry) => dirname(entry) === folder)]) {
    const stats = statOf(file);
    if (!stats) continue;
    const answer = await get(server, `${prefix}/${encodeURIComponent(basename(file))}`);
    const isServed = answer !== undefined && (await mayBeTheFile(answer, { file, stats }));
    answer?.destroy();
    if (isServed) return true;
  }
  return false;
}

/** Only its name keeps an upload from other visitors, and webpack's server lists the names in each folder. */
export function mayListUploads(path: string, owner = ""): boolean {
  return UPLOADS.test(`${path}/`) && programOf(owner).includes("webpack") && statOf(folderOf(owner) + path)?.isDirectory() === true;
}

function get(server: Address, path: string): Promise<IncomingMessage | undefined> {
  const options = { path, headers: { host: `localhost:${server.port}` }, signal: AbortSignal.timeout(LIMIT_MS) };
  return new Promise((resolve) => send(server, options, resolve).on("error", () => resolve(undefined)).end());
}
