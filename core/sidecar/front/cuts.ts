import { logSince, logSize } from "../server/job.ts";

/** A request that had waited longer than this when the server died was only waiting. */
const LONG_POLL_MS = 2000;
const MOST_KEPT = 1000;
/** What a dev server's proxy prints when its back end takes a request and drops it. One that was dead refuses it. */
const DROPPED = /socket hang up|ECONNRESET|other side closed/;

/** The requests that the app took and dropped with no answer. One of them may be what killed a server. */
export class Cuts {
  private cutAt = 0;
  private failures: { at: number; logStart: number }[] = [];

  /** Call it as a request is sent, and call the result with how the request ended. */
  begin(): (end: "dropped" | "failed") => void {
    const [sentAt, logStart] = [Date.now(), logSize()];
    return (end) => {
      const at = Date.now();
      if (at - sentAt >= LONG_POLL_MS) return;
      if (end === "dropped") this.cutAt = at;
      else this.failures = [...this.failures.slice(-MOST_KEPT), { at, logStart }];
    };
  }

  /** Behind a proxy the visitor gets a 5xx in either case, so only the log tells. */
  anySince(time: number): boolean {
    const starts = this.failures.filter(({ at }) => at > time).map(({ logStart }) => logStart);
    return this.cutAt > time || (starts.length > 0 && DROPPED.test(logSince(Math.min(...starts))));
  }
}
