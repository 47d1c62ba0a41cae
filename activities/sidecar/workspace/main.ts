// The worker's calls about commands, files and services. Each request is an uploaded file, since E2B logs arguments.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";
import { follow, runCommand, stopInstall } from "./command.ts";
import { attach, forget } from "./folders.ts";
import { scan } from "./scan.ts";
import { ensureServices, supervise } from "./supervisor.ts";

const SUPERSEDED = 10;
const CALLS: Record<string, (request: never) => unknown> = { scan, attach, forget, stopInstall, ensureServices };

export async function main([call = "", ...words]: string[]): Promise<void> {
  // Out of reach of a command that kills every process named node.
  process.title = "pawl";
  if (call === "supervise") return supervise();
  if (call === "run") return runCommand(words[0] ?? "");

  const [epoch, subject = "", offset] = words;
  const latest = unlessGone(() => readFileSync(join(config.state, "epoch"), "utf8"), "0");
  if (Number(latest) > Number(epoch)) process.exit(SUPERSEDED);
  if (call === "follow") return follow(subject, Number(offset));

  const request = JSON.parse(readFileSync(subject, "utf8")) as never;
  rmSync(subject);
  process.stdout.write(JSON.stringify((await CALLS[call]?.(request)) ?? {}));
}
