import { batch, computed, signal } from "@preact/signals";
import type { Draft } from "./drafts.ts";
import { type Clash, merge } from "./lines.ts";

/** What a version holds at a path. */
export type Content = { kind: "text"; text: string } | { kind: "binary" | "huge" | "missing" };

/** Why unsaved text waits for the user. */
export type Obstacle =
  { kind: "conflict"; version: number; theirs: Content } | { kind: "refused"; message: string } | { kind: "recovered" };

export type Side = "mine" | "theirs" | "both";

/** A file in a tab: its text, and how that relates to the store's. Only the user's word discards typed text. */
export class OpenFile {
  readonly path: string;
  readonly kind = signal<Content["kind"] | "loading">("loading");
  readonly text = signal("");
  readonly obstacle = signal<Obstacle | undefined>(undefined);
  /** The text at `baseVersion`, or null if that version has none. */
  readonly #base = signal<string | null>("");
  /** A save with no answer yet. It is repeated as it was, so that it makes one version at most. */
  readonly attempt = signal<(Draft & { key: string }) | undefined>(undefined);
  readonly unsaved = computed(
    () => this.text.value !== this.#base.value || !!this.attempt.value || this.obstacle.value?.kind === "conflict",
  );

  baseVersion = 0;
  /** The hash of the content that was last read from the store. */
  sha256: string | undefined;

  constructor(path: string) {
    this.path = path;
  }

  type(text: string) {
    this.text.value = text;
    if (this.obstacle.value?.kind !== "conflict") this.obstacle.value = undefined;
  }

  recover(draft: Draft, base: Content) {
    batch(() => {
      this.#rebase(draft.baseVersion, base, draft.text);
      this.obstacle.value = { kind: "recovered" };
    });
  }

  /** The store has taken this text as that version. */
  stored(version: number, text: string) {
    this.#rebase(version, { kind: "text", text }, this.text.value);
    this.attempt.value = this.obstacle.value = this.sha256 = undefined;
  }

  /** A newer version has the content that was last read. */
  confirm(version: number) {
    if (this.obstacle.value?.kind !== "conflict") this.baseVersion = version;
  }

  /** A newer version may have other content. Edits of different lines are merged. */
  meet(version: number, theirs: Content) {
    batch(() => {
      if (!this.unsaved.value) return this.#adopt(version, theirs);
      if (theirs.kind !== "text" && this.#base.value === null) return this.confirm(version);
      const parts = this.#mergeWith(theirs);
      if (theirs.kind === "text" && parts.every((part) => typeof part === "string")) {
        this.#rebase(version, theirs, parts.join(""));
        if (this.obstacle.value?.kind === "conflict" || !this.unsaved.value) this.obstacle.value = undefined;
      } else {
        this.obstacle.value = { kind: "conflict", version, theirs };
      }
    });
  }

  clashes(): Clash[] {
    const obstacle = this.obstacle.value;
    const parts = obstacle?.kind === "conflict" ? this.#mergeWith(obstacle.theirs) : [];
    return parts.filter((part) => typeof part !== "string");
  }

  /** Settles the lines that clash. Both sides' other edits stay. */
  resolve(side: Side) {
    const obstacle = this.obstacle.value;
    if (obstacle?.kind !== "conflict") return;
    const { version, theirs } = obstacle;
    const pick = (clash: Clash) => (side === "both" ? joined(clash) : clash[side]);
    const parts = this.#mergeWith(theirs).map((part) => (typeof part === "string" ? part : pick(part)));
    batch(() => {
      if (side === "theirs" && theirs.kind !== "text") return this.#adopt(version, theirs);
      this.#rebase(version, theirs, parts.join(""));
      this.obstacle.value = undefined;
    });
  }

  discard() {
    const text = this.#base.value;
    batch(() => this.#adopt(this.baseVersion, text === null ? { kind: "missing" } : { kind: "text", text }));
  }

  #mergeWith(theirs: Content) {
    const mine = this.text.value;
    return theirs.kind === "text" ? merge(this.#base.value ?? "", mine, theirs.text) : [mine];
  }

  #rebase(version: number, base: Content, text: string) {
    this.baseVersion = version;
    this.#base.value = base.kind === "text" ? base.text : null;
    this.text.value = text;
    this.kind.value = "text";
  }

  #adopt(version: number, content: Content) {
    this.baseVersion = version;
    this.#base.value = this.text.value = content.kind === "text" ? content.text : "";
    this.kind.value = content.kind;
    this.obstacle.value = undefined;
  }
}

function joined({ mine, theirs }: Clash) {
  const gap = /[^\r\n]$/.test(mine) ? (/\r?\n/.exec(theirs)?.[0] ?? "\n") : "";
  return mine + gap + theirs;
}
