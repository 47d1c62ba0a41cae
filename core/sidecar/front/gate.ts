import { EventEmitter, once } from "node:events";

/**
 * Keeps visitors away from a version that is on trial. Emits "hold" when it closes, and "release" when it opens, with
 * whether a trial was abandoned in between. It starts closed, since nothing has vouched for the files on disk.
 */
export class Gate extends EventEmitter<{ hold: []; release: [abandoned: boolean] }> {
  epoch = -Infinity;
  held = true;
  openedAt = 0;
  /** Changes whenever the gate closes, so that a request can tell if a trial overtook it. */
  closings = 0;
  /** Whether the last closing saw a trial that never passed. */
  abandoned = false;

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  hold(epoch: number): "begun" | "repeated" | "stale" {
    if (epoch <= this.epoch) return epoch === this.epoch && this.held ? "repeated" : "stale";
    this.epoch = epoch;
    this.abandoned = this.held;
    if (!this.held) {
      this.held = true;
      this.closings++;
      this.emit("hold");
    }
    return "begun";
  }

  /** Returns false for an older epoch. */
  release(epoch: number): boolean {
    if (epoch < this.epoch) return false;
    this.abandoned ||= epoch > this.epoch;
    this.epoch = epoch;
    if (this.held) {
      this.held = false;
      this.openedAt = Date.now();
      this.emit("release", this.abandoned);
    }
    return true;
  }

  /** Resolves to whether the gate is open: false if `ms` passed first. */
  async opened(ms: number): Promise<boolean> {
    if (this.held) await once(this, "release", { signal: AbortSignal.timeout(ms) }).catch(() => undefined);
    return !this.held;
  }
}
