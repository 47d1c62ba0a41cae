import { relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { config } from "../config.ts";
import { until, within } from "../time.ts";
import { exitCode, logSince, logSize, markDown, Rest, serverProcesses } from "./job.ts";
import { type Expected, PagePort } from "./page-port.ts";
import { ask, isMeant, openPorts, type Port, recentPorts, wasGivenUp } from "./ports.ts";
import { folderOf } from "./proc.ts";

export interface ServerRequest extends Expected {
  /** The path beneath which the app's configuration puts its pages, such as "/shop". */
  base: string;
  /** Matches what a process prints when it gives up, while a file watcher or its siblings keep the job running. */
  lastWords: string;
  /** Whether to wait on after such words. */
  patient: boolean;
  limitMs: number;
}

export interface ServerState {
  status: "LISTENING" | "EXITED" | "SILENT" | "TIMED_OUT";
  port?: number;
  exitCode?: number;
  log: string;
}

/** The usual ports of those of Chromium, Node, Wrangler and Bun. */
const DEBUGGERS = /^(9222|9229|923\d|6499)$/;
/** A file watcher starts its app again within this time, if it is going to. */
const GIVEN_UP_MS = 1000;
/** A server whose port is taken tries the next few. */
const FURTHEST_MOVE = 10;

/** The app's servers, as seen through their job and the ports that they open. */
export class DevServer {
  base = "";
  /** Since when one of its ports has been closed, while the others go on. */
  lostPortAt: number | undefined;
  /** The port that has the app's pages, the number that it was chosen by, and all that were open then. */
  private page: { port: Port; chosenAs: number; beside: Port[] } | undefined;
  private lastWords = /(?!)/;
  private logStart = 0;
  private readonly meant = new WeakSet<Port>();
  private vigil: NodeJS.Timeout | undefined;

  /** The port that has the app's pages. A server that restarts itself finds it taken by E2B's twin, and moves up. */
  get address(): Port | undefined {
    if (!this.page) return undefined;
    const { port: last, beside } = this.page;
    if (wasGivenUp(last)) {
      const isNext = ({ owner, port }: Port) => owner === last.owner && port >= last.port && port <= last.port + FURTHEST_MOVE;
      const opened = recentPorts().filter((each) => isNext(each) && !beside.includes(each));
      this.page.port = opened.sort((a, b) => a.port - b.port)[0] ?? last;
    }
    return this.page.port;
  }

  isListening(): boolean {
    const { address } = this;
    return openPorts().some(({ port }) => port === address?.port);
  }

  /** The folder of the project that the pages' server runs in. */
  folder(): string {
    return relative(config.project, folderOf(this.address?.owner ?? "") || config.project);
  }

  /** The ports that a page may call, with its own first. */
  ports(): number[] {
    const own = this.siblings().map(({ port }) => port);
    return this.address ? [...new Set([this.address.port, ...own])] : [];
  }

  /** Undefined for any port but one on which the app's own processes serve. */
  async sibling(number: number): Promise<Port | undefined> {
    const found = this.siblings().find(({ port }) => port === number);
    // A server that only takes sockets may never answer.
    return found && (await within(2000, ask(found))) !== "debugger" ? found : undefined;
  }

  /** Earlier output is not this trial's fault, and ports may close during one. */
  beginTrial(): void {
    this.logStart = logSize();
    this.lostPortAt = undefined;
    clearInterval(this.vigil);
  }

  /** What was printed since the trial began. */
  log(): string {
    return logSince(this.logStart);
  }

  async await(request: ServerRequest): Promise<ServerState> {
    this.base = request.base;
    this.lastWords = new RegExp(request.lastWords, "m");
    const choice = new PagePort(request);
    const rest = new Rest();
    for (const deadline = Date.now() + request.limitMs; ; await sleep(15)) {
      const [code, open, log] = [exitCode(), openPorts(), this.log()];
      if (code !== undefined) return { status: "EXITED", exitCode: code, log: this.log() };
      const { address } = this;
      const kept = open.find((each) => each === address && (!request.portIsFixed || this.page?.chosenAs === request.port));
      const found = kept ?? choice.choose(open, log);
      if (typeof found === "object") {
        if (!kept) this.page = { port: found, chosenAs: found.port, beside: open };
        return { status: "LISTENING", port: found.port, log };
      }
      if (found === "gone") return { status: "EXITED", exitCode: 1, log };
      if (this.lastWords.test(log) && rest.of(serverProcesses()) > GIVEN_UP_MS && !request.patient)
        return { status: "SILENT", log };
      if (Date.now() >= deadline) return { status: "TIMED_OUT", log };
    }
  }

  /** Waits until the time is up, or one of the app's servers has died. */
  async outlive(ms: number): Promise<ServerState> {
    const hasLostOne = this.watchPorts();
    let code: number | undefined;
    await until(Date.now() + ms, () => (code = exitCode() ?? (hasLostOne() ? 1 : undefined)) !== undefined, 200);
    return { status: code === undefined ? "LISTENING" : "EXITED", exitCode: code, log: this.log() };
  }

  /** Until the next trial, a server that dies beside others counts as the death of the whole job. */
  keepVigil(): void {
    const hasLostOne = this.watchPorts();
    clearInterval(this.vigil);
    this.vigil = setInterval(() => exitCode() === undefined && hasLostOne() && markDown(), 500).unref();
  }

  private watchPorts(): () => boolean {
    const [ports, since] = [this.ports(), logSize()];
    let rest: Rest | undefined;
    return () => {
      // Reading the ports costs more than reading the log, which seldom has such words.
      const open = this.lastWords.test(logSince(since)) ? openPorts().map(({ port }) => port) : ports;
      rest = ports.every((port) => open.includes(port)) ? undefined : (rest ?? new Rest());
      this.lostPortAt = rest && (this.lostPortAt ?? Date.now());
      return rest !== undefined && rest.of(serverProcesses()) > GIVEN_UP_MS;
    };
  }

  private siblings(): Port[] {
    const own = recentPorts().filter(({ owner, port }) => owner && !DEBUGGERS.test(String(port)));
    // The line that named a port will scroll out of reach.
    own.filter((each) => !this.meant.has(each) && isMeant(each, logSince(0))).forEach((each) => this.meant.add(each));
    return own.filter((each) => this.meant.has(each));
  }
}
