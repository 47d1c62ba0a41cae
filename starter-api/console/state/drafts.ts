import type { Project } from "../api/types.ts";
import { randomId } from "./random-id.ts";

export interface Draft {
  baseVersion: number;
  text: string;
}

/** Text that the API does not have yet, kept in the browser so that it outlives the tab. Each window has its own. */
export class Drafts {
  readonly #prefix: string;
  readonly #window = randomId();
  /** For each path, the item of another window that was recovered here. */
  readonly #recovered = new Map<string, string>();

  constructor(project: Project) {
    // A name can be used again, and by another tenant.
    this.#prefix = `pawl.draft ${project.id} ${project.createdAt} `;
  }

  paths(): string[] {
    return this.#all().map(({ path }) => path);
  }

  /** One of the drafts that were left for this path. Any others stay for the next time. */
  recover(path: string): Draft | undefined {
    const item = this.#all().find((draft) => draft.path === path)?.item;
    const stored = item && localStorage.getItem(item);
    if (!stored) return undefined;
    if (item !== this.#own(path)) this.#recovered.set(path, item);
    return JSON.parse(stored) as Draft;
  }

  put(path: string, draft: Draft) {
    try {
      localStorage.setItem(this.#own(path), JSON.stringify(draft));
      this.#removeRecovered(path);
    } catch {
      // The storage is full. The text is still being saved, and the browser asks before it closes the tab.
    }
  }

  remove(path: string) {
    localStorage.removeItem(this.#own(path));
    this.#removeRecovered(path);
  }

  #removeRecovered(path: string) {
    const item = this.#recovered.get(path);
    if (item) localStorage.removeItem(item);
    this.#recovered.delete(path);
  }

  #own(path: string) {
    return `${this.#prefix}${this.#window} ${path}`;
  }

  #all() {
    return Object.keys(localStorage)
      .filter((item) => item.startsWith(this.#prefix))
      .map((item) => ({ item, path: item.slice(item.indexOf(" ", this.#prefix.length) + 1) }));
  }
}
