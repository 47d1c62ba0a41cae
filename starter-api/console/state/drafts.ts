import type { Project } from "../api/types.ts";

export interface Draft {
  baseVersion: number;
  text: string;
}

/** Text that the API does not have yet, kept in the browser so that it outlives the tab. */
export class Drafts {
  readonly #prefix: string;

  constructor(project: Project) {
    // A name can be used again, and by another tenant.
    this.#prefix = `pawl.draft ${project.id} ${project.createdAt} `;
  }

  paths(): string[] {
    return Object.keys(localStorage)
      .filter((item) => item.startsWith(this.#prefix))
      .map((item) => item.slice(this.#prefix.length));
  }

  get(path: string): Draft | null {
    return JSON.parse(localStorage.getItem(this.#prefix + path) ?? "null") as Draft | null;
  }

  put(path: string, draft: Draft) {
    try {
      localStorage.setItem(this.#prefix + path, JSON.stringify(draft));
    } catch {
      // The storage is full. The text is still being saved, and the browser asks before it closes the tab.
    }
  }

  remove(path: string) {
    localStorage.removeItem(this.#prefix + path);
  }
}
