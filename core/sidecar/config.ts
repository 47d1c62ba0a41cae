import { homedir } from "node:os";
import { join } from "node:path";

const { env } = process;
const state = env.PAWL_STATE ?? join(homedir(), ".pawl");

/** The defaults match SandboxLayout on the Java side. */
export const config = {
  frontPort: Number(env.PAWL_FRONT_PORT ?? 49100),
  controlPort: Number(env.PAWL_CONTROL_PORT ?? 49101),
  servicesPort: 49102,
  address: env.PAWL_ADDRESS ?? "0.0.0.0",
  project: env.PAWL_PROJECT ?? join(homedir(), "project"),
  dataDir: join(state, "../data"),
  state,
  /** This file exists while visitors are held, for the process that fronts the services. It is empty until their writes have ended. */
  heldFlag: join(state, "held"),
  /** This file exists while a service has a request that may write. */
  writingFlag: join(state, "writing"),
  browserArgs: env.PAWL_BROWSER_ARGS ?? "",
  /** How long a held visitor waits for a page before getting one that refreshes itself. */
  patienceMs: Number(env.PAWL_PATIENCE_MS ?? 10_000),
};
