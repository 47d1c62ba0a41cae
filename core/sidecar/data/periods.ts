// Tells who wrote a file from when it was last written. The times on disk are in microseconds.
import * as fs from "node:fs";
import { join } from "node:path";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";
import { installedPaths } from "../workspace/installed.ts";

/** The file system's clock may be this far behind. */
export const TICK_MS = 25;

/** pawl.sh adds a line when it begins to bring a version up, and the sidecar one when it lets visitors in. */
const VISITS = "visits";

export function noteVisitorsLetIn(): void {
  // A full disk must not keep them out.
  unlessGone(() => fs.appendFileSync(join(config.state, VISITS), `${(Date.now() - TICK_MS) * 1000} 1\n`), undefined);
}

/** Whether a file was last written while visitors were let in. */
export function visits(): (stats: fs.Stats | undefined) => boolean {
  let turns: number[][] | undefined;
  return (stats) => (turns ??= linesOf(VISITS)).findLast(([at = 0]) => at <= (stats?.ctimeMs ?? 0) * 1000)?.[1] === 1;
}

/** Whether an install was the last to write a file, or else perhaps a service beside it. pawl.sh notes when each ran. */
export function installs(): (path: string, stats: fs.Stats | undefined) => "install" | "install or service" | undefined {
  const [spans, named] = [linesOf("installs"), installedPaths()];
  return (path, stats) => {
    const at = stats?.isDirectory() === false ? stats.ctimeMs * 1000 : -1;
    const span = spans.find(([began = 0, ended = 0]) => began <= at && at <= ended);
    if (span?.[2] === 1) return "install or service";
    return span || named.has(path) ? "install" : undefined;
  };
}

function linesOf(name: string): number[][] {
  const lines = unlessGone(() => fs.readFileSync(join(config.state, name), "utf8").trim().split("\n"), []);
  return lines.map((line) => line.split(" ").map(Number));
}
