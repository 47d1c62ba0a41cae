import { batch, computed, signal } from "@preact/signals";
import { hasCode, isRefusal, messageOf } from "../api/http.ts";
import { type ProjectApi, projectApi } from "../api/projects.ts";
import type { Change, FileEntry, Project } from "../api/types.ts";
import { Drafts } from "./drafts.ts";
import { type Content, OpenFile } from "./open-file.ts";
import { randomId } from "./random-id.ts";

export const MOST_EDITED_BYTES = 2 << 20;
const SAVE_AFTER_MS = 300;
const RETRY_MS = 2000;

/**
 * A project's files at head, and the tabs that edit them.
 *
 * Saves, reads and changes to the tree take turns in one queue. So no reply is overtaken by a later one, and a save of
 * ours is never mistaken for somebody else's change.
 */
export class Files {
  readonly api: ProjectApi;
  readonly entries = signal<Map<string, FileEntry> | undefined>(undefined);
  readonly tabs = signal<OpenFile[]>([]);
  readonly active = signal<OpenFile | undefined>(undefined);
  /** Why the last turn failed. */
  readonly trouble = signal<string | undefined>(undefined);
  readonly unsaved = computed(() => this.tabs.value.some((file) => file.unsaved.value));

  /** The version that `entries` lists. */
  version = 0;

  readonly #project: Project;
  readonly #drafts: Drafts;
  #head = 0;
  #queue: Promise<unknown> = Promise.resolve();
  #typingTimer: number | undefined;
  #retryTimer: number | undefined;

  constructor(project: Project) {
    this.api = projectApi(project.id);
    this.#project = project;
    this.#drafts = new Drafts(project);
    this.#head = project.headVersion;
    this.#drafts.paths().forEach((path) => this.open(path));
  }

  headIs(version: number) {
    this.#head = Math.max(this.#head, version);
    void this.#work();
  }

  open(path: string) {
    const known = this.tabs.value.find((file) => file.path === path);
    const file = known ?? new OpenFile(path);
    batch(() => {
      if (!known) this.tabs.value = [...this.tabs.value, file];
      this.active.value = file;
    });
    void this.saveNow();
  }

  /** A tab stays open while it holds the only copy of its text. Says whether it closed. */
  async close(file: OpenFile): Promise<boolean> {
    if (file.unsaved.value) await this.saveNow();
    if (file.unsaved.value) this.active.value = file;
    else this.#drop(file);
    return !file.unsaved.value;
  }

  type(file: OpenFile, text: string) {
    file.type(text);
    this.#keepDraft(file);
    clearTimeout(this.#typingTimer);
    this.#typingTimer = window.setTimeout(() => void this.saveNow(), SAVE_AFTER_MS);
  }

  /** Carries out the user's decision about unsaved text. */
  decide(file: OpenFile, decision: () => void) {
    decision();
    this.#settle(file);
    void this.saveNow();
  }

  /** Never rejects: `trouble` and each file's obstacle say what stands in the way. */
  saveNow(): Promise<void> {
    clearTimeout(this.#typingTimer);
    this.#typingTimer = undefined;
    return this.#work();
  }

  /** Another window may have taken over our drafts. */
  beforeClosing() {
    for (const file of this.tabs.value) {
      if (file.unsaved.value) this.#keepDraft(file);
    }
    void this.saveNow();
  }

  /** Saves what was typed, and then makes a version from what `entries` lists. */
  async change(describe: (entries: Map<string, FileEntry>) => Change | Promise<Change>) {
    await this.saveNow();
    await this.#inTurn(async () => {
      const change = await describe(this.entries.value ?? new Map<string, FileEntry>());
      await this.api.again(this.#project);
      this.#head = (await this.api.change({ ...change, baseVersion: this.version })).version;
    });
    await this.#work();
  }

  async restore(version: number) {
    await this.saveNow();
    await this.api.again(this.#project);
    this.headIs((await this.api.restore(version)).version);
  }

  #inTurn(task: () => Promise<void>): Promise<void> {
    const turn = this.#queue.then(task);
    this.#queue = turn.catch(() => undefined);
    return turn;
  }

  #work() {
    return this.#inTurn(async () => {
      clearTimeout(this.#retryTimer);
      try {
        await this.api.again(this.#project);
        for (const file of this.tabs.value) await this.#save(file);
        if (this.#head > this.version) await this.#catchUp();
        const entries = (this.entries.value ??= new Map<string, FileEntry>());
        for (const file of this.tabs.value) {
          if (file.kind.value === "loading") await this.#reread(file, entries, this.version);
        }
        this.trouble.value = undefined;
      } catch (error) {
        this.trouble.value = messageOf(error);
        if (!isRefusal(error)) this.#retryTimer = window.setTimeout(() => void this.#work(), RETRY_MS);
      }
    });
  }

  async #save(file: OpenFile) {
    while (file.attempt.value ?? (file.unsaved.value && !file.obstacle.value && this.#typingTimer === undefined)) {
      const { path } = file;
      file.attempt.value ??= { key: randomId(), text: file.text.value, baseVersion: file.baseVersion };
      const { key, text, baseVersion } = file.attempt.value;
      try {
        const change = { files: [{ path, content: text }], baseVersion, message: `Edit ${path}` };
        const { version } = await this.api.change(change, key);
        file.stored(version, text);
        this.#keepDraft(file);
        this.#noteSave(path, version);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        file.attempt.value = undefined;
        if (hasCode(error, "VERSION_CONFLICT")) await this.#catchUp();
        else file.obstacle.value = { kind: "refused", message: messageOf(error) };
      }
    }
  }

  /** A save that follows the listed version directly needs no new listing, which may be megabytes long. */
  #noteSave(path: string, version: number) {
    this.#head = Math.max(this.#head, version);
    if (version === this.version + 1 && this.entries.value?.has(path)) this.version = version;
  }

  async #catchUp() {
    const { version, files } = await this.api.files();
    const entries = new Map(files.map((entry) => [entry.path, entry]));
    for (const file of this.tabs.value) await this.#reread(file, entries, version);
    this.version = version;
    this.entries.value = entries;
  }

  async #reread(file: OpenFile, entries: Map<string, FileEntry>, version: number) {
    const entry = entries.get(file.path);
    if (entry && entry.sha256 === file.sha256) return file.confirm(version);

    let content: Content = { kind: entry ? "huge" : "missing" };
    if (entry && entry.size <= MOST_EDITED_BYTES) content = await this.#read(file.path, version);
    const draft = file.kind.value === "loading" && this.#drafts.recover(file.path);
    if (draft) file.recover(draft, await this.#read(file.path, draft.baseVersion));
    // Our own saves leave the listing's hash behind, so only a fresh listing's can be trusted.
    file.sha256 = entries === this.entries.value ? undefined : entry?.sha256;
    file.meet(version, content);
    this.#settle(file);
  }

  async #read(path: string, version: number): Promise<Content> {
    try {
      const blob = await this.api.file(path, version);
      if (!blob.type.startsWith("text/")) return { kind: "binary" };
      // Blob.text() would drop a BOM.
      return { kind: "text", text: new TextDecoder("utf-8", { ignoreBOM: true }).decode(await blob.arrayBuffer()) };
    } catch (error) {
      if (hasCode(error, "FILE_NOT_FOUND")) return { kind: "missing" };
      throw error;
    }
  }

  #settle(file: OpenFile) {
    this.#keepDraft(file);
    if (file.kind.value === "missing") this.#drop(file);
  }

  #keepDraft(file: OpenFile) {
    if (file.unsaved.value) this.#drafts.put(file.path, { baseVersion: file.baseVersion, text: file.text.value });
    else this.#drafts.remove(file.path);
  }

  #drop(file: OpenFile) {
    const index = this.tabs.value.indexOf(file);
    batch(() => {
      this.tabs.value = this.tabs.value.filter((other) => other !== file);
      if (this.active.value === file) this.active.value = this.tabs.value[index] ?? this.tabs.value.at(-1);
    });
  }
}
