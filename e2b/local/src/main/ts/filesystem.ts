// envd's filesystem.Filesystem service.
import fs from "node:fs/promises";
import path from "node:path";
import { type Handler, RpcError, unary } from "./connect.ts";
import { requireRpcUser, resolve } from "./user.ts";

interface Request {
  path?: string;
  depth?: number;
  source?: string;
  destination?: string;
}

async function entry(file: string): Promise<object> {
  const own = await fs.lstat(file);
  const link = own.isSymbolicLink();
  const target = link ? await fs.stat(file).catch(() => own) : own;
  const kind = target.isSymbolicLink() ? "SYMLINK" : target.isDirectory() ? "DIRECTORY" : "FILE";
  const letters = "rwxrwxrwx".replace(/./g, (letter, index: number) => (own.mode & (0o400 >> index) ? letter : "-"));
  const owner = own.uid === process.getuid?.() ? "user" : "root";
  return {
    name: path.basename(file),
    path: file,
    type: `FILE_TYPE_${kind}`,
    size: own.size ? String(own.size) : undefined,
    mode: target.mode & 0o777,
    permissions: (link ? "L" : own.isDirectory() ? "d" : "-") + letters,
    owner,
    group: owner,
    modifiedTime: own.mtime.toISOString(),
    symlinkTarget: link ? await fs.realpath(file).catch(() => file) : undefined,
  };
}

async function stat(request: Request): Promise<object> {
  return { entry: await entry(resolve(request.path)) };
}

async function makeDir(request: Request): Promise<object> {
  const folder = resolve(request.path);
  const existing = await fs.stat(folder).catch(() => undefined);
  if (existing?.isDirectory()) throw new RpcError("already_exists", `directory already exists: ${folder}`);
  if (existing) throw new RpcError("invalid_argument", `path already exists but it is not a directory: ${folder}`);
  await fs.mkdir(folder, { recursive: true });
  return stat(request);
}

async function move(request: Request): Promise<object> {
  const destination = resolve(request.destination);
  await fs.mkdir(path.dirname(destination), { recursive: true });
  await fs.rename(resolve(request.source), destination);
  return stat({ path: destination });
}

async function walk(folder: string, depth: number, entries: object[]): Promise<void> {
  for (const child of await fs.readdir(folder, { withFileTypes: true })) {
    const file = path.join(folder, child.name);
    entries.push(await entry(file));
    if (depth > 1 && child.isDirectory()) await walk(file, depth - 1, entries);
  }
}

async function listDir(request: Request): Promise<object> {
  const folder = resolve(request.path);
  if (!(await fs.stat(folder)).isDirectory()) throw new RpcError("invalid_argument", `path is not a directory: ${folder}`);
  const entries: object[] = [];
  await walk(folder, request.depth ?? 1, entries);
  return entries.length > 0 ? { entries } : {};
}

function remove(request: Request): Promise<void> {
  return fs.rm(resolve(request.path), { recursive: true, force: true });
}

function rpc(method: (request: Request) => Promise<unknown>): Handler {
  return unary((message: Request, request) => {
    requireRpcUser(request);
    return method(message);
  });
}

export const filesystemRoutes: Record<string, Handler> = {
  "POST /filesystem.Filesystem/Stat": rpc(stat),
  "POST /filesystem.Filesystem/MakeDir": rpc(makeDir),
  "POST /filesystem.Filesystem/Move": rpc(move),
  "POST /filesystem.Filesystem/ListDir": rpc(listDir),
  "POST /filesystem.Filesystem/Remove": rpc(remove),
};
