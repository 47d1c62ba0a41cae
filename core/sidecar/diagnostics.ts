import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { config } from "./config.ts";
import { within } from "./time.ts";
import { signal } from "./workspace/processes.ts";

export interface DiagnosticsRequest {
  epoch: number;
  script: string;
  limitMs: number;
}

/** The app comes first, for the processors and when memory runs out. */
const GIVE_WAY =
  "renice -n 19 $$ >/dev/null; { echo 19 >/proc/self/autogroup; echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null\n";

/** Runs the worker's script of checkers over the live version's files. The next trial ends it at once. */
export class Diagnostics {
  private readonly running = new Set<ChildProcess>();

  /** Undefined unless it ran to its end. */
  async run({ script, limitMs }: DiagnosticsRequest): Promise<string | undefined> {
    // The checkers are the project's own programs, so they get no sudo.
    const child = spawn("setpriv", ["--no-new-privs", "bash", "-c", GIVE_WAY + script], {
      cwd: config.project,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.running.add(child);
    const ended = await within(limitMs, Promise.all([text(child.stdout), once(child, "close")]));
    this.end(child);
    return child.exitCode === 0 ? ended?.[0] : undefined;
  }

  abandon(): void {
    this.running.forEach((child) => this.end(child));
  }

  private end(child: ChildProcess): void {
    this.running.delete(child);
    if (child.pid && child.exitCode === null) signal(-child.pid, "SIGKILL");
  }
}
