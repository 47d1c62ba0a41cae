// The worker's calls about commands, files and services. Each request is an uploaded file, since E2B logs arguments.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";
import { follow, runCommand, stopInstall } from "./command.ts";
import { attach, forget, sweep } from "./folders.ts";
import { scan } from "./scan.ts";
import { ensureServices, shutOutVisitors, supervise } from "./supervisor.ts";

const SUPERSEDED = 10;
const CALLS: Record<string, (request: never) => unknown> = { scan, attach, forget, stopInstall, ensureServices, shutOutVisitors };

export async function main([call = "", ...words]: string[]): Promise<void> {
  // Out of reach of a command that kills every process named node.
  process.title = "pawl";
  if (call === "supervise") return supervise();
  if (call === "run") return runCommand(words[0] ?? "");

  const [epoch, subject = "", offset] = words;
  // A request may hold a credential, so it leaves the disk even if it is refused.
  const request = call === "follow" ? "" : readFileSync(subject, "utf8");
  if (call !== "follow") rmSync(subject, { force: true });
  const latest = unlessGone(() => readFileSync(join(config.state, "epoch"), "utf8"), "0");
  if (Number(latest) > Number(epoch)) process.exit(SUPERSEDED);
  if (call === "follow") return follow(subject, Number(offset));

  sweep("request-");
  process.stdout.write(JSON.stringify((await CALLS[call]?.(JSON.parse(request) as never)) ?? {}));
}
