import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { config } from "../config.ts";
import { until } from "../time.ts";

const LONGEST_DRAIN_MS = 5000;
/** An app may answer first and write just after. */
export const AFTER_WRITE_MS = 100;

/**
 * Keeps visitors away from a version that is on trial. Emits "closing" when it stops letting them in, "hold" once their
 * writes have ended, and "release" when it opens, with whether a trial was abandoned in between.
 * It starts closed, since nothing has vouched for the files on disk.
 */
export class Gate extends EventEmitter<{ closing: []; hold: []; release: [abandoned: boolean] }> {
  epoch = -Infinity;
  held = true;
  openedAt = 0;
  /** Changes whenever the gate closes, so that a request can tell if a trial overtook it. */
  closings = 0;
  /** Whether the last closing saw a trial that never passed. */
  abandoned = false;
  /** Resolves once the requests that may write have ended, or have had their time. */
  drained = Promise.resolve();
  private writes = 0;
  private wroteAt = 0;

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  static alwaysOpen(): Gate {
    const gate = new Gate();
    gate.release(0);
    return gate;
  }

  hold(epoch: number): "begun" | "repeated" | "stale" {
    if (epoch <= this.epoch) return epoch === this.epoch && this.held ? "repeated" : "stale";
    this.epoch = epoch;
    this.abandoned = this.held;
    if (!this.held) {
      this.held = true;
      this.emit("closing");
      this.drained = this.drain();
    }
    return "begun";
  }

  /** Notes a request or a message that may write. Call the result when it has ended. */
  beginWrite(): () => void {
    this.writes++;
    return () => {
      this.writes--;
      this.wroteAt = Date.now();
    };
  }

  private async drain(): Promise<void> {
    const isQuiet = () => this.writes === 0 && Date.now() - this.wroteAt > AFTER_WRITE_MS && !existsSync(config.writingFlag);
    await until(Date.now() + LONGEST_DRAIN_MS, isQuiet);
    if (!this.held) return;
    this.closings++;
    this.emit("hold");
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
