// Runs inside each sandbox, so that every path, process and port is resolved there and never on the host.
// The server checks tokens before a request gets here, and never forwards /control.
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { copyViteCaches } from "./caches.ts";
import { type Handler, sendJson, unary } from "./connect.ts";
import { filesystemRoutes } from "./filesystem.ts";
import { forwardPorts } from "./forwarder.ts";
import { accept } from "./ingress.ts";
import { limitMemory, reportMemory } from "./memory.ts";
import { addEnv, processRoutes } from "./processes.ts";
import { transferRoutes } from "./transfer.ts";

function signalEveryone(signal: NodeJS.Signals): void {
  try {
    process.kill(-1, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

const routes: Record<string, Handler> = {
  ...processRoutes,
  ...filesystemRoutes,
  ...transferRoutes,
  "GET /health": async (_, response) => {
    await once(response.writeHead(204).end(), "close");
  },
  "POST /control/env": unary(addEnv),
  "POST /control/memory": unary(limitMemory),
  "POST /control/signal": unary(signalEveryone),
};

const api = http.createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (request, response) => {
  const route = routes[`${request.method ?? ""} ${request.url?.split("?")[0] ?? ""}`];
  if (route) route(request, response).catch(() => response.destroy());
  else sendJson(response, 501, { code: "unimplemented", message: "local sandboxes do not support this call" });
});

if (process.argv.includes("--on-snapshot")) copyViteCaches();

// E2B's envd belongs to root and outlives `pkill node` and `kill 0`. So must this one.
process.title = "envd";
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGUSR1"]) process.on(signal, () => undefined);
process.on("uncaughtException", (error) => {
  console.error(error);
});
process.umask(0o022);
forwardPorts();
reportMemory();

api.listen("/run/handover/envd.sock", () => {
  net.createServer(accept).listen("/run/handover/ingress.sock", () => process.stdout.write("ready\n"));
});
