import { batch, computed, signal } from "@preact/signals";
import { followEvents } from "../api/events.ts";
import { isRefusal, messageOf } from "../api/http.ts";
import { type ProjectApi, projectApi } from "../api/projects.ts";
import { type Build, isUnderWay, type LogLine, type Project } from "../api/types.ts";

const BUILDS_A_PAGE = 40;
const MOST_ROWS = 1000;
const BREATH_MS = 80;
const RETRY_MS = 1500;

/** A project's state, builds and log, kept current by its events. It only reads the store, so it wakes nothing. */
export class Feed {
  readonly api: ProjectApi;
  readonly project = signal<Project | undefined>(undefined);
  /** Newest first, with no gaps. */
  readonly builds = signal<Build[]>([]);
  readonly log = signal<LogLine[]>([]);
  readonly connected = signal(true);
  /** Why the API will not show this project. */
  readonly refusal = signal<string | undefined>(undefined);

  /** The newest build that was judged, if it broke. */
  readonly broken = computed(() => {
    const judged = this.builds.value.find(({ status }) => ["ready", "failed", "rolled_back"].includes(status));
    return judged?.error ? { ...judged, error: judged.error } : undefined;
  });

  #following = false;
  #stale = false;
  #loading = false;
  #arrived: LogLine[] = [];

  constructor(name: string) {
    this.api = projectApi(name);
  }

  /** Returns the function that stops it. */
  follow(): () => void {
    this.#following = true;
    this.refresh();
    const stop = followEvents(this.api.eventsUrl, {
      opened: (position) => {
        this.connected.value = true;
        this.refresh();
        if (this.log.value.length === 0) this.#loadLog(position);
      },
      event: (type, data, id) => {
        if (type === "log") return this.#addToLog([{ ...(data as LogLine), id }]);
        if (type === "notice") this.#addToLog([{ id, source: "pawl", line: (data as { message: string }).message }]);
        this.refresh();
      },
      broke: () => {
        this.connected.value = false;
        this.refresh();
      },
    });
    return () => {
      this.#following = false;
      stop();
    };
  }

  /** A burst of calls costs two loads at most. */
  refresh() {
    this.#stale = true;
    if (!this.#loading) void this.#loadWhileStale();
  }

  async loadOlder() {
    const oldest = this.builds.value.at(-1);
    if (oldest) this.#addBuilds(await this.api.builds(oldest.version, BUILDS_A_PAGE));
  }

  async #loadWhileStale() {
    this.#loading = true;
    while (this.#stale && this.#following) {
      this.#stale = false;
      let pauseMs = BREATH_MS;
      try {
        await this.#load();
      } catch (error) {
        if (isRefusal(error)) this.refusal.value = messageOf(error);
        else this.#stale = true;
        pauseMs = RETRY_MS;
      }
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
    this.#loading = false;
  }

  async #load() {
    const project = await (this.project.value ? this.api.again(this.project.value) : this.api.get());
    const known = this.builds.value;
    const oldestOpen = known.findLast(isUnderWay) ?? known[0];
    const count = oldestOpen ? project.headVersion - oldestOpen.version + 1 : BUILDS_A_PAGE;
    const builds = await this.api.builds(project.headVersion + 1, Math.min(count, MOST_ROWS));
    batch(() => {
      if (count > MOST_ROWS) this.builds.value = [];
      this.#addBuilds(builds);
      this.project.value = project;
      this.refusal.value = undefined;
    });
  }

  #addBuilds(builds: Build[]) {
    const byVersion = new Map([...this.builds.value, ...builds].map((build) => [build.version, build]));
    this.builds.value = [...byVersion.values()].sort((a, b) => b.version - a.version);
  }

  #loadLog(position: number) {
    // Event ids count from 1 within a project, so this is the end of its log.
    this.api.logs(Math.max(0, position - MOST_ROWS), MOST_ROWS).then(
      (lines) => this.#addToLog(lines),
      () => undefined,
    );
  }

  #addToLog(lines: LogLine[]) {
    if (lines.length === 0 || this.#arrived.push(...lines) > lines.length) return;
    setTimeout(() => {
      const byId = new Map([...this.log.value, ...this.#arrived.splice(0)].map((line) => [line.id, line]));
      this.log.value = [...byId.values()].sort((a, b) => a.id - b.id).slice(-MOST_ROWS);
    }, BREATH_MS);
  }
}
