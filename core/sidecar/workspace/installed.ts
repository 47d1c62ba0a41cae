// What an install writes into the project may hold the project's secrets. It is no source until something changes it.
import * as fs from "node:fs";
import { join } from "node:path";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";
import { stopInstall } from "./command.ts";
import { sha256, statOf } from "./folders.ts";

const RECORD = join(config.state, "install.files");
const UNSCANNED = join(config.state, "install.unscanned");
const UNFINISHED = join(config.state, "install.unfinished");
const MOST_BYTES_HASHED = 32 * 1024 * 1024;

/** The paths that the last scan found as an install left them. */
export function installedPaths(): Map<string, string> {
  return new Map(unlessGone(() => JSON.parse(fs.readFileSync(RECORD, "utf8")) as [string, string][], []));
}

/** For files that an install left in an earlier sandbox, and that this one has just been given. */
export function noteInstalled(paths: string[]): void {
  record(new Map([...installedPaths(), ...paths.map((path): [string, string] => [path, describe(path, statOf(path))])]));
}

/** For one scan. If an install has run since the last, all that has changed since is that install's. */
export async function installedFiles(afterCommand: boolean) {
  const sinceMs = afterCommand ? undefined : fs.statSync(UNSCANNED, { throwIfNoEntry: false })?.mtimeMs;
  if (sinceMs !== undefined && fs.existsSync(UNFINISHED)) await stopInstall();
  const earlier = installedPaths();
  const found = new Map<string, string>();

  return {
    /** Whether this path, which differs from the version, is as an install left it. */
    has(path: string): boolean {
      if (sinceMs === undefined && !earlier.has(path)) return false;
      const stats = statOf(path);
      const now = describe(path, stats);
      const isNew = sinceMs !== undefined && (!stats || stats.ctimeMs > sinceMs);
      if (isNew || earlier.get(path) === now) found.set(path, now);
      return found.has(path);
    },
    /** The paths that this scan is the first to put down to an install. */
    news(): string[] {
      return [...found].flatMap(([path, now]) => (earlier.get(path) === now ? [] : path));
    },
    remember(): void {
      record(found);
      fs.rmSync(UNSCANNED, { force: true });
    },
  };
}

function describe(path: string, stats: fs.Stats | undefined): string {
  if (!stats) return "gone";
  const fits = stats.isFile() && stats.size <= MOST_BYTES_HASHED;
  return `${stats.mode} ${fits ? unlessGone(() => sha256(fs.readFileSync(join(config.project, path))), "") : stats.size}`;
}

function record(files: Map<string, string>): void {
  fs.writeFileSync(`${RECORD}.new`, JSON.stringify([...files]));
  fs.renameSync(`${RECORD}.new`, RECORD);
}
