import { readFileSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { unescape } from "node:querystring";
import { WebSocket } from "ws";
import { config } from "../config.ts";
import { type Address, get, socketUrl } from "../server/address.ts";
import { serverProcesses } from "../server/dev-server.ts";
import { parseHotMessage, STATIC_SERVER } from "../server/kind.ts";
import { isBusy, openFiles, unlessGone } from "../server/proc.ts";
import { until } from "../time.ts";
import type { HotSocket, Recorder } from "./recorder.ts";
import { projectFile } from "./sources.ts";
import { pathOf } from "./visit.ts";

/** How long a watcher may sit on an event. Vite's holds a deletion back for 100 ms. */
const DEBOUNCE_MS = 140;
/** How long a busy server, or one that polls the disk, gets to notice a change. */
const LONGEST_MS = 2500;
const ANNOUNCEMENTS = {
  vite: ["update", "full-reload", "error"],
  next: ["built", "serverComponentChanges", "serverOnlyChanges", "addedPage", "removedPage", "reloadPage"],
};

/** Listens on the dev server's hot-update socket, to learn when it has seen the files that were just written. */
export class Watcher {
  hot: HotSocket | undefined;
  /** Whether the sidecar's own file server answers. It reads the disk for each request. */
  isStatic = false;
  /** When Vite last told pages that what they had loaded was out of date. */
  reloadedAt = 0;
  private announcedAt = 0;
  private building = false;
  private socket: WebSocket | undefined;
  /** The paths of the modules that Vite has served to checks, without their queries. */
  private served = new Map<string, string>();

  /** A visit shows where the socket is, and which files the server has cached. */
  learn(recorder: Recorder, address: Address): void {
    this.hot = recorder.hotSocket ?? this.hot;
    this.isStatic = recorder.document?.response?.headers.Server === STATIC_SERVER;
    for (const { essential, type, url, status, failure } of recorder.requests.values()) {
      if (essential && type === "Script" && !failure && status < 400)
        this.served.set(unescape(new URL(url).pathname), pathOf(url));
    }
    this.connect(address);
  }

  get connected(): boolean {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  async awaitSeen(files: string[], address: Address, deadline: number): Promise<void> {
    if (files.length === 0 || this.isStatic) return;
    const changes = [...files, ...this.touchImportersOfMoved(files)].map((file) => ({
      ...changeOf(file),
      path: this.servedAt(file),
    }));
    const latest = (some: typeof changes) => some.reduce((time, { at }) => Math.max(time, at), 0);
    const wait = (end: number, condition: () => boolean | Promise<boolean>) =>
      until(Math.min(deadline, end), condition);

    const cached = changes.filter(({ path, deleted }) => path && !deleted);
    const writtenAt = latest(cached.length > 0 ? cached : changes);
    const announced = () => this.announcedAt >= writtenAt;
    if (this.hot) await wait(writtenAt + DEBOUNCE_MS, announced);
    // A change that does not concern the server is never announced.
    if (!announced()) {
      const processes = serverProcesses();
      const isNotified = processes.flatMap(openFiles).includes("anon_inode:inotify");
      if (!isNotified && !this.hot) return;
      const hasDealtWithIt = () => isNotified && Date.now() > writtenAt + DEBOUNCE_MS && !processes.some(isBusy);
      await wait(writtenAt + LONGEST_MS, () => announced() || hasDealtWithIt());
    }
    await wait(writtenAt + LONGEST_MS, () => !this.building);

    const deletions = changes.filter(({ deleted }) => deleted);
    await wait(latest(deletions) + DEBOUNCE_MS, () => false);
    for (const { path, at } of deletions) {
      if (path) await wait(at + LONGEST_MS, async () => !(await servesScript(address, path)));
    }
  }

  /** When x.js becomes x.ts or x/index.js, Vite keeps pointing unchanged importers at the old file. */
  private touchImportersOfMoved(files: string[]): string[] {
    const stem = (file: string) => file.replace(/(\/index)?\.\w+$/, "");
    const written = new Set(files.filter((file) => !changeOf(file).deleted).map(stem));
    const moved = files.filter((file) => this.servedAt(file) && changeOf(file).deleted && written.has(stem(file)));
    if (moved.length === 0) return [];
    const names = moved.map((file) => basename(stem(file)));
    const importers = [...this.served.keys()]
      .flatMap((path) => projectFile(path) ?? [])
      .filter((file) => {
        const code = readFileSync(join(config.project, file), "utf8");
        return names.some((name) => code.includes(`/${name}`));
      });
    importers.forEach((file) => utimesSync(join(config.project, file), new Date(), new Date()));
    return importers;
  }

  private servedAt(file: string): string | undefined {
    if (this.hot?.protocol !== "vite") return undefined;
    // Vite's root may be a folder of the project.
    return this.served.get(`/${file}`) ?? this.served.get(file.slice(file.indexOf("/")));
  }

  private connect(address: Address): void {
    if (!this.hot || this.socket) return;
    const { protocol, path } = this.hot;
    const headers = { host: `localhost:${address.port}` };
    this.socket = new WebSocket(socketUrl(address, path), protocol === "vite" ? ["vite-hmr"] : [], {
      headers,
      handshakeTimeout: 10_000,
    })
      .on("message", (data: Buffer) => {
        const { type = "" } = parseHotMessage(data);
        if (type === "building" || type === "built") this.building = type === "building";
        if (ANNOUNCEMENTS[protocol].includes(type)) this.announcedAt = Date.now();
        if (type === "full-reload" || type === "update") this.reloadedAt = Date.now();
      })
      .on("error", () => undefined)
      // The next server may be of another kind.
      .on("open", () => this.socket?.once("close", () => (this.hot = undefined)))
      .on("close", () => {
        this.socket = undefined;
        this.building = false;
        this.served.clear();
      });
  }
}

/** A deletion is dated by the nearest folder that remains. */
function changeOf(file: string): { at: number; deleted: boolean } {
  const at = unlessGone(() => Math.floor(statSync(join(config.project, file)).ctimeMs), undefined);
  if (at !== undefined || file === ".") return { at: at ?? 0, deleted: false };
  return { at: changeOf(dirname(file)).at, deleted: true };
}

async function servesScript(address: Address, path: string): Promise<boolean> {
  const response = await get(address, path, 1000);
  await response?.body?.cancel();
  return response?.ok === true && response.headers.get("content-type")?.includes("javascript") === true;
}
