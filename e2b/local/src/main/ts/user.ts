// A sandbox has one real account. "root" is accepted as another name for it.
import type { IncomingMessage } from "node:http";
import path from "node:path";
import { RpcError } from "./connect.ts";

const HOME = "/home/user";

export function requireUser(name: string | null | undefined): void {
  if (name && name !== "user" && name !== "root") {
    throw new RpcError("unauthenticated", `invalid username: '${name}'`);
  }
}

export function requireRpcUser(request: IncomingMessage): void {
  const basic = request.headers.authorization?.replace(/^Basic /, "") ?? "";
  requireUser(Buffer.from(basic, "base64").toString().split(":")[0]);
}

export function resolve(given = ""): string {
  return path.resolve(HOME, given.replace(/^~(?=\/|$)/, HOME));
}
