// The worker's calls about commands, files, data and services. pawl.sh fences each, and gives its request as input.
import { json } from "node:stream/consumers";
import { capture } from "../data/capture.ts";
import { lacking, restore } from "../data/restore.ts";
import { follow, runCommand, stopInstall } from "./command.ts";
import { attach, forget, sweep } from "./folders.ts";
import { pack, scan } from "./scan.ts";
import { ensureServices, shutOutVisitors, supervise } from "./supervisor.ts";


const CALLS: Record<string, (request: never) => unknown> = { scan, pack, attach, forget, stopInstall, ensureServices, shutOutVisitors, capture, lacking, restore };

export async function main([call = "", ...words]: string[]): Promise<void> {
  // Out of reach of a command that kills every process named node.
  process.title = "pawl";
  if (call === "supervise") return supervise();
  if (call === "run") return runCommand(words[0] ?? "");

  if (call === "follow") return follow(words[0] ?? "", Number(words[1]));

  const request = await json(process.stdin);
  sweep("request-");
  process.stdout.write(JSON.stringify((await CALLS[call]?.(request as never)) ?? {}));
}
