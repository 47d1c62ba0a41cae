import { readFileSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { unescape } from "node:querystring";
import { WebSocket } from "ws";
import { config } from "../config.ts";
import { socketUrl } from "../server/address.ts";
import type { DevServer } from "../server/dev-server.ts";
import { Rest, serverProcesses } from "../server/job.ts";
import { parseHotMessage, STATIC_SERVER } from "../server/kind.ts";
import { openFiles, unlessGone } from "../server/proc.ts";
import { until } from "../time.ts";
import type { HotSocket, Recorder } from "./recorder.ts";
import { pathOf, type Site } from "./site.ts";
import { projectFile } from "./sources.ts";

/** How long a watcher may sit on an event. Vite's holds a deletion back for 100 ms. */
const DEBOUNCE_MS = 140;
/** How long a server that polls the disk gets to notice a change. */
const LONGEST_MS = 2500;
/** How long a server that is busy gets to deal with one. */
const BUSY_MS = 10_000;
/** With more changes than this, a server may announce the first before it has seen the last. */
const FEW_CHANGES = 4;
/** A compiler gathers changes for a while before it starts. */
const COMPILER_REST_MS = 800;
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

  private readonly server: DevServer;
  private readonly site: Site;

  constructor(server: DevServer, site: Site) {
    this.server = server;
    this.site = site;
  }

  /** A visit shows where the socket is, and which files the server has cached. */
  learn(recorder: Recorder): void {
    this.hot = recorder.hotSocket ?? this.hot;
    this.isStatic = recorder.document?.response?.headers.server === STATIC_SERVER;
    for (const { essential, type, url, status, failure } of recorder.requests.values()) {
      if (essential && type === "Script" && !failure && status < 400)
        this.served.set(unescape(new URL(url).pathname), pathOf(url));
    }
    this.connect();
  }

  get connected(): boolean {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  /** `compiled` matches what a server that serves its last good bundle prints once it has tried to make a new one. */
  async awaitSeen(files: string[], compiled: string | undefined, deadline: number): Promise<void> {
    if (files.length === 0 || this.isStatic) return;
    if (compiled) {
      const [rest, processes] = [new Rest(), serverProcesses()];
      const hasCompiled = () => new RegExp(compiled, "m").test(this.server.log());
      // Its errors follow that line.
      return until(deadline, () => rest.of(processes) > (hasCompiled() ? 50 : COMPILER_REST_MS), 10);
    }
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
      const isNotified = processes.flatMap(({ pid }) => openFiles(pid)).includes("anon_inode:inotify");
      if (!isNotified && !this.hot) return;
      const rest = new Rest();
      const hasDealtWithIt = () => rest.of(processes) > 0 && Date.now() > writtenAt + (isNotified ? DEBOUNCE_MS : LONGEST_MS);
      await wait(writtenAt + BUSY_MS, () => announced() || hasDealtWithIt());
    }
    if (changes.length > FEW_CHANGES) {
      const [rest, processes] = [new Rest(), serverProcesses()];
      await wait(writtenAt + LONGEST_MS, () => rest.of(processes) > 0);
    }
    await wait(writtenAt + BUSY_MS, () => !this.building);

    const deletions = changes.filter(({ deleted }) => deleted);
    await wait(latest(deletions) + DEBOUNCE_MS, () => false);
    for (const { path, at } of deletions) {
      if (path) await wait(at + LONGEST_MS, async () => !(await servesScript(this.site, path)));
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
      .flatMap((path) => projectFile(path, this.server.folder()) ?? [])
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
    const folders = file.split("/");
    const { base } = this.server;
    return folders.map((_, start) => this.served.get(`${base}/${folders.slice(start).join("/")}`)).find(Boolean);
  }

  private connect(): void {
    if (!this.hot || this.socket) return;
    const { protocol, path } = this.hot;
    
    this.socket = new WebSocket(socketUrl(this.site.front, path), protocol === "vite" ? ["vite-hmr"] : [], {
      handshakeTimeout: 10_000,
    })
      .on("message", (data: Buffer) => {
        const { type = "" } = parseHotMessage(data);
        if (type === "building" || type === "built") this.building = type === "building";
        if (ANNOUNCEMENTS[protocol].includes(type)) this.announcedAt = Date.now();
        if ((type === "full-reload" || type === "update") && !isAboutWarmUp(data)) this.reloadedAt = Date.now();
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

/** Vite keeps a spare's stylesheet in its graph, and updates it for each file that Tailwind scans. */
function isAboutWarmUp(message: Buffer): boolean {
  const paths = [...String(message).matchAll(/"path":"(.*?)"/g)];
  return paths.length > 0 && paths.every(([, path]) => path?.includes("/pawl-warm-up/"));
}

/** A deletion is dated by the nearest folder that remains. */
function changeOf(file: string): { at: number; deleted: boolean } {
  const at = unlessGone(() => Math.floor(statSync(join(config.project, file)).ctimeMs), undefined);
  if (at !== undefined || file === ".") return { at: at ?? 0, deleted: false };
  return { at: changeOf(dirname(file)).at, deleted: true };
}

async function servesScript(site: Site, path: string): Promise<boolean> {
  const response = await site.get(path, 1000);
  await response?.body?.cancel();
  return response?.ok === true && response.headers.get("content-type")?.includes("javascript") === true;
}
