import { batch, signal } from "@preact/signals";
import type { Feed } from "../state/feed.ts";
import type { Files } from "../state/files.ts";

export type Pane = "Files" | "Code" | "Preview" | "Build";

/** What the project's page is showing. */
export class View {
  readonly feed: Feed;
  readonly files: Files;
  readonly side = signal<"Files" | "History">("Files");
  /** The version whose changes are shown in place of the editor. */
  readonly version = signal<number | undefined>(undefined);
  /** The one pane that a narrow window shows. */
  readonly pane = signal<Pane>("Code");
  /** Asks the editor to take the focus, once it shows this file. */
  readonly cursor = signal<{ path: string; line?: number } | undefined>(undefined);

  constructor(feed: Feed, files: Files) {
    this.feed = feed;
    this.files = files;
  }

  edit(path: string, line?: number) {
    batch(() => {
      this.files.open(path);
      this.version.value = undefined;
      this.pane.value = "Code";
      this.cursor.value = { path, line };
    });
  }

  backToEditor() {
    const path = this.files.active.value?.path;
    if (path === undefined) this.version.value = undefined;
    else this.edit(path);
  }
}
