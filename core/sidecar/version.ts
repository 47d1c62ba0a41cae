import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/** The hash of this program, by which a later release of Pawl tells that it must be replaced. */
export function version(): string {
  return createHash("sha256").update(readFileSync(process.argv[1] ?? "")).digest("hex");
}
